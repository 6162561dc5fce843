/** A constraint or a transform does not say which event broke it, so halves of the events are tried out. */
import { LochanError } from '../../core/errors';
import { countEvents, type Events } from '../../core/events';
import { copyVector } from '../../core/slice';
import { isVector } from './schema';

/** By its place among all that were given, why each of some events cannot be stored. */
export type Misfits = ReadonlyMap<number, string>;

/** What an event's own values can cause: a broken key or check, or a transform that fails. */
export const isFaultInData = (error: unknown): error is LochanError =>
  error instanceof LochanError && ['constraint', 'conversion', 'overflow', 'invalid_argument'].includes(error.code);

/** The events from `start` to `end`, counted over all parts. */
function sliced(parts: readonly Events[], start: number, end: number): Events[] {
  let first = 0;
  return parts.flatMap(({ count, fields }) => {
    const [from, to] = [Math.max(0, start - first), Math.min(count, end - first)];
    first += count;
    if (from >= to) return [];
    const cut = fields.map(({ name, values }) => ({
      name,
      values: isVector(values) ? copyVector(values, from, to) : values.slice(from, to),
    }));
    return { count: to - from, fields: cut };
  });
}

interface Search {
  /** Gives the fault that storing these events would meet, and stores nothing. */
  readonly rehearse: (parts: readonly Events[]) => Promise<LochanError | undefined>;
  /** An event's fate depends on those before it. */
  readonly hasKeys: boolean;
  /** How many misfits are enough. */
  readonly most: number;
}

export async function findMisfits(
  parts: readonly Events[],
  fault: LochanError,
  { rehearse, hasKeys, most }: Search,
): Promise<Misfits> {
  const misfits = new Map<number, string>();
  const passed: Events[] = [];
  async function search(start: number, end: number, { message }: LochanError): Promise<void> {
    if (end - start === 1) return void misfits.set(start, message.replace(/\.$/, ''));
    const bounds = [start, (start + end) >> 1, end];
    for (let half = 0; half < 2 && misfits.size < most; half++) {
      const tried = sliced(parts, bounds[half], bounds[half + 1]);
      const found = await rehearse([...passed, ...tried]);
      if (found) await search(bounds[half], bounds[half + 1], found);
      else if (hasKeys) passed.push(...tried);
    }
  }
  await search(0, countEvents(parts), fault);
  if (misfits.size === 0) throw fault;
  return misfits;
}
