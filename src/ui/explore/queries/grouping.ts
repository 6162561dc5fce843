/** How one split sorts rows into groups. */
import type { Dimension } from '../model/fields';
import type { Key } from '../state/view';
import { isAmong } from './conditions';
import { valueOf } from './from';
import type { Bind, Sql } from './statement';

interface Bins {
  /** Such as "hour" or "10". */
  readonly size: string;
  /** About how many there are. */
  readonly count: number;
  /** Where the bin that starts at a key ends. */
  end(key: number): number;
  /** From the start of the first bin that can have rows to the end of the last. */
  readonly extent?: readonly [from: number, to: number];
  /** Where the dataset has any rows. Outside it, nothing is known, which is not the same as zero. */
  readonly known?: readonly [from: number, to: number];
}

export interface Grouping {
  readonly dimension: Dimension;
  readonly sql: Sql;
  /** The key for a value of `sql`. */
  keyOf(value: unknown): Key;
  /** The condition for the rows of some groups. */
  among(keys: readonly Key[], bind: Bind): string;
  readonly bins?: Bins;
}

/** JSON has no NaN or infinity, but SQL reads their names. */
export const plainKey = (value: unknown): Key =>
  typeof value === 'number' && !Number.isFinite(value) ? String(value) : (value as Key);

export const byValue = (dimension: Dimension): Grouping => ({
  dimension,
  sql: () => valueOf(dimension),
  keyOf: plainKey,
  among: (keys, bind) => isAmong(valueOf(dimension), keys, bind),
});

/** Without the noise of binary fractions. */
const tidy = (number: number): number => (Number.isInteger(number) ? number + 0 : Number(number.toPrecision(15)));

/** A round width that cuts a range into at most about `most` bins. */
export function roundWidth({ type }: Dimension, [from, to]: readonly [number, number], most: number): number {
  const rough = to / most - from / most;
  if (!(rough > 0)) return 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const width = tidy(power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10));
  return type.kind === 'integer' ? Math.max(1, width) : width;
}

/** Bins start at the multiples of their width. */
export function byBin(dimension: Dimension, width: number, [from, to]: readonly [number, number]): Grouping {
  const sql: Sql = (bind) => {
    const quotient = `${valueOf(dimension)} / ${bind(width)}`;
    // In binary, 0.3 / 0.1 is just under 3.
    return `floor(${Number.isInteger(width) ? quotient : `round(${quotient}, 9)`})`;
  };
  const indexOf = (key: Key): Key => (typeof key === 'number' ? Math.round(key / width) : key);
  return {
    dimension,
    sql,
    keyOf: (index) => plainKey(typeof index === 'number' ? tidy(index * width) : index),
    among: (keys, bind) => isAmong(sql(bind), keys.map(indexOf), bind),
    bins: { size: String(width), count: to / width - from / width + 1, end: (key) => tidy(key + width) },
  };
}
