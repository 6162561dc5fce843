/** Events on their way to a worker. Cloning costs far more for each item of an array than for a buffer or one long string. */
import type { EventField, Events } from './events';
import { textVector } from './text-vector';
import { VARCHAR } from './types';
import type { Vector } from './vector';

type Kind = 'number' | 'boolean' | 'date' | 'string';

/** Values that are all of one kind. */
interface Packed {
  readonly kind: Kind;
  /** For strings, where each ends in `text`. */
  readonly numbers: Float64Array;
  readonly text: string;
  /** For each value, its place in `GAPS`, or 0. */
  readonly gaps: Uint8Array;
}

export interface PackedEvents {
  readonly count: number;
  readonly fields: readonly { readonly name: string; readonly values: EventField['values'] | Packed }[];
}

const GAPS = [0, null, undefined];
/** Well below the longest string that a browser has. */
const MOST_CHARACTERS = 2 ** 27;

function kindOf(value: unknown): Kind | undefined {
  if (typeof value === 'string') return 'string';
  if (typeof value === 'number') return 'number';
  return typeof value === 'boolean' ? 'boolean' : value instanceof Date ? 'date' : undefined;
}

/** Text that no event lacks and that is no date needs no second look, and so goes as the vector that will be stored. */
const isPlainText = (first: unknown, values: readonly unknown[]): boolean =>
  typeof first === 'string' &&
  !/^\d{4}-/.test(first) &&
  values.every((value) => typeof value === 'string' || value === null);

function pack(values: readonly unknown[]): Packed | Vector | undefined {
  const first = values.find((value) => value !== null && value !== undefined);
  if (isPlainText(first, values)) return textVector(VARCHAR, values, () => null);
  const kind = kindOf(first);
  if (!kind) return undefined;
  const [numbers, gaps] = [new Float64Array(values.length), new Uint8Array(values.length)];
  for (let row = 0, end = 0; row < values.length; row++) {
    const value = values[row];
    if (value === null || value === undefined) gaps[row] = value === null ? 1 : 2;
    else if (kindOf(value) !== kind || end > MOST_CHARACTERS) return undefined;
    else if (typeof value === 'string') numbers[row] = end += value.length;
    else numbers[row] = value instanceof Date ? value.getTime() : Number(value);
  }
  return { kind, numbers, gaps, text: kind === 'string' ? values.join('') : '' };
}

function unpack({ kind, numbers, text, gaps }: Packed): unknown[] {
  const values = new Array<unknown>(gaps.length).fill(undefined);
  for (let row = 0, start = 0; row < gaps.length; row++) {
    const number = numbers[row];
    if (gaps[row]) values[row] = GAPS[gaps[row]];
    else if (kind === 'string') values[row] = text.slice(start, (start = number));
    else values[row] = kind === 'number' ? number : kind === 'date' ? new Date(number) : number !== 0;
  }
  return values;
}

export const packEvents = ({ count, fields }: Events): PackedEvents => ({
  count,
  fields: fields.map(({ name, values }) => ({ name, values: (Array.isArray(values) && pack(values)) || values })),
});

export const unpackEvents = ({ count, fields }: PackedEvents): Events => ({
  count,
  fields: fields.map(({ name, values }) => ({ name, values: 'gaps' in values ? unpack(values) : values })),
});
