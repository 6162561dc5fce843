/** How a column's values are spread. The SQL here calls the column `x`. */
import { isFloating, isNumeric, type SqlType } from '../../core/types';
import { roundStep } from '../charts/extent';
import type { Whole } from './whole';

export type Role = 'number' | 'time' | 'category';

export const roleOf = (type: SqlType): Role =>
  isNumeric(type) ? 'number' : ['date', 'timestamp', 'timestamptz'].includes(type.kind) ? 'time' : 'category';

export interface Survey {
  readonly row_count: number;
  readonly value_count: number;
  readonly distinct_count: number;
  readonly isExact: boolean;
  readonly least: string | null;
  readonly most: string | null;
  /** The same as numbers, or as milliseconds, without infinities and NaN. */
  readonly low: number | null;
  readonly high: number | null;
}

/** Counting more values exactly takes too long and too much memory. */
const MOST_COUNTED_EXACTLY = 2_000_000;

const DAY = 86_400_000;
const GRAINS = {
  second: 1000,
  minute: 60_000,
  hour: 3_600_000,
  day: DAY,
  week: 7 * DAY,
  month: 30 * DAY,
  quarter: 91 * DAY,
  year: 365 * DAY,
};

/** The values of a number or a time that have a place on an axis. */
export const placeable = (x: string, type: SqlType): string =>
  isFloating(type) || roleOf(type) === 'time' ? `isfinite(${x})` : `${x} IS NOT NULL`;

export async function survey(whole: Whole, column: number, signal: AbortSignal): Promise<Survey> {
  const { type } = whole.fields[column];
  const role = roleOf(type);
  const isExact = !whole.isTruncated && whole.pages.rowCount <= MOST_COUNTED_EXACTLY;
  const bound = (end: string): string => {
    const finite = `${end}(x) FILTER (WHERE ${placeable('x', type)})`;
    return role === 'number' ? `CAST(${finite} AS DOUBLE)` : `CAST(epoch_ms(${finite}) AS DOUBLE)`;
  };
  const bounds =
    role === 'category'
      ? 'NULL AS least, NULL AS most, NULL AS low, NULL AS high'
      : `CAST(min(x) AS VARCHAR) AS least, CAST(max(x) AS VARCHAR) AS most, ${bound('min')} AS low, ${bound('max')} AS high`;
  const distinct = isExact ? 'count(DISTINCT x)' : 'least(approx_count_distinct(x), count(x))';
  const [found] = await whole.rows<Survey>(
    `SELECT count(*) AS row_count, count(x) AS value_count, ${distinct} AS distinct_count, ${bounds} FROM ${whole.table({ x: column })}`,
    signal,
  );
  return { ...found, isExact };
}

/** SQL for the start of a value's bin, and for the end of the bin that starts there. */
export interface Bins {
  readonly start: (x: string) => string;
  readonly end: (start: string) => string;
  /** For people. */
  readonly size: string;
}

/** Round bins, of which the values fill at most about `most`. */
export function binsFor(type: SqlType, { low, high }: Survey, most: number): Bins {
  const [from, to] = [low ?? 0, high ?? 0];
  if (roleOf(type) === 'time') {
    const isFit = ([, millis]: [string, number]): boolean =>
      (to - from) / millis <= most && (type.kind !== 'date' || millis >= DAY);
    const [grain] = Object.entries(GRAINS).find(isFit) ?? [
      (to - from) / GRAINS.year > 10 * most ? 'century' : 'decade',
    ];
    return {
      start: (x) => `date_trunc('${grain}', ${x})`,
      end: (start) => `${start} + INTERVAL '1 ${grain}'`,
      size: grain,
    };
  }
  const step = Number(
    Math.max(from < to ? roundStep([from, to], most) : 1, type.kind === 'integer' ? 1 : 1e-300).toPrecision(1),
  );
  // 0.3 / 0.1 is less than 3, but 0.3 * 10 is not.
  const [size, per] = [step, Number((1 / step).toPrecision(1))].map((factor) => `${factor.toExponential()}`);
  return {
    start: (x) => (step < 1 ? `floor(${x} * ${per}) / ${per}` : `floor(${x} / ${size}) * ${size}`),
    end: (start) => `${start} + ${size}`,
    size: String(step),
  };
}

export interface Frequent {
  /** Null for NULL. */
  readonly text: string | null;
  readonly count: number;
}

/** The commonest values among the rows that meet a condition. */
export const commonest = (
  whole: Whole,
  column: number,
  limit: number,
  signal: AbortSignal,
  where = 'true',
): Promise<Frequent[]> =>
  whole.rows(
    `SELECT CAST(x AS VARCHAR) AS text, count FROM (
       SELECT x, count(*) AS count FROM ${whole.table({ x: column })} WHERE ${where} GROUP BY x ORDER BY count DESC, x LIMIT ${limit}
     ) ORDER BY count DESC, x`,
    signal,
  );
