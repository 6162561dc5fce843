import { LochanError } from './errors';
import type { Vector } from './vector';

/** A field's value in each event: typed already, or as JavaScript has it, with `undefined` where an event lacks it. */
export interface EventField {
  readonly name: string;
  readonly values: readonly unknown[] | Vector;
}

/** Events by field, which is cheaper to send to a worker than objects are. */
export interface Events {
  readonly count: number;
  readonly fields: readonly EventField[];
}

export const countEvents = (parts: readonly Events[]): number => parts.reduce((sum, { count }) => sum + count, 0);

/** Whether a value is an object whose properties are its fields. */
export const isRecord = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === 'object' &&
  value !== null &&
  !(Symbol.iterator in value || value instanceof Date || value instanceof ArrayBuffer);

export function eventsOf(objects: readonly unknown[]): Events {
  const count = objects.length;
  const byName = new Map<string, { name: string; values: unknown[] }>();
  // Most events have the keys of the one before, in the same order.
  const expected: { name: string; values: unknown[] }[] = [];
  for (let row = 0; row < count; row++) {
    const event = objects[row];
    if (!isRecord(event))
      throw new LochanError('invalid_argument', `Event ${row + 1} of ${count} is not an object. Nothing was appended.`);
    let place = 0;
    for (const name in event) {
      let field = expected[place];
      if (field?.name !== name) {
        field = expected[place] = byName.get(name) ?? { name, values: new Array<unknown>(count).fill(undefined) };
        byName.set(name, field);
      }
      field.values[row] = event[name];
      place++;
    }
  }
  return { count, fields: [...byName.values()] };
}
