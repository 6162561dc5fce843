/** Which values of one type are the same, in the sense of IS NOT DISTINCT FROM. */
import { formatHex } from '../../core/format';
import { intervalMicros, type Interval, type Value } from '../../core/values';

/** A key for a `Map` or a `Set`, which take all NaNs for one and both zeros for one, as SQL does. */
export function identityOf(value: Value): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Uint8Array) return formatHex(value);
  if (!Array.isArray(value)) return intervalMicros(value as Interval);
  return JSON.stringify(value.map((item: Value) => (item === null ? null : String(identityOf(item)))));
}

export interface Tally {
  readonly value: Value;
  count: number;
}

/** In the order in which the values first occur. */
export function tallies(values: readonly Value[]): Tally[] {
  const byKey = new Map<unknown, Tally>();
  for (const value of values) {
    const key = identityOf(value);
    const tally = byKey.get(key);
    if (tally) tally.count++;
    else byKey.set(key, { value, count: 1 });
  }
  return [...byKey.values()];
}

/** Without NULLs and repeats. */
export const distinct = (values: readonly Value[]): Value[] =>
  tallies(values.filter((value) => value !== null)).map(({ value }) => value);

/** A test for whether a value is among these. */
export function among(values: readonly Value[]): (value: Value) => boolean {
  const keys = new Set(values.map(identityOf));
  return (value) => keys.has(identityOf(value));
}
