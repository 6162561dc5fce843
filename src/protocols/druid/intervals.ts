/** ISO 8601 intervals, and conditions on them. Times are microseconds since 1970. */
import * as v from 'valibot';
import { civilOfDays, daysOfCivil, floorDivide, joinTimestamp, splitTimestamp } from '../../core/calendar';
import { padded } from '../../core/format';
import { UTC } from '../../core/zones';
import { formatIsoTime } from '../../functions/druid/joda';
import { parseIsoTime, requireSpan } from '../../functions/druid/periods';
import { converted, invalid, shape, text, variants, type Reader } from '../body';
import { junction } from './terms';

/** Without its end. */
export interface Interval {
  readonly start: bigint;
  readonly end: bigint;
}

/** Druid's first and last instant. */
export const ETERNITY = '-146136543-09-08T08:23:32.096Z/146140482-04-24T15:36:27.903Z';

/** A bound outside the years 1 to 9999 is no bound. */
const [FIRST, LAST] = [1, 10_000].map((year) => joinTimestamp(daysOfCivil(year, 1, 1), 0));

export function requireTime(given: string, zone = UTC): bigint {
  const time = parseIsoTime(given, zone);
  if (time === undefined)
    throw invalid(`"${given}" is no time. Write it as in ISO 8601, such as "2024-01-31T12:00:00Z".`);
  return time;
}

/** Also for the ends of eternity, which no timestamp holds. */
export function spellTime(time: bigint, zone = UTC): string {
  if (FIRST <= time && time < LAST)
    return zone.isUtc ? new Date(Number(floorDivide(time, 1000n))).toISOString() : formatIsoTime(time, zone);
  const [days, clock] = splitTimestamp(time);
  const { year, month, day } = civilOfDays(days);
  const date = `${year < 0 ? '-' : ''}${padded(Math.abs(year), 4)}-${padded(month)}-${padded(day)}`;
  return date + formatIsoTime(BigInt(clock), UTC).slice(10);
}

export const interval = converted(text, (given): Interval => {
  const [start, end] = requireSpan(given, UTC);
  return { start, end };
});

/** In order, with those that meet made one. */
export function condensed(given: readonly Interval[]): Interval[] {
  const result: Interval[] = [];
  for (const next of given.toSorted((a, b) => Number(a.start - b.start))) {
    const last = result.at(-1);
    if (!last || last.end < next.start) result.push(next);
    else if (last.end < next.end) result[result.length - 1] = { start: last.start, end: next.end };
  }
  return result;
}

const listed = converted(v.array(interval), condensed);
const spelledOut = variants(
  { intervals: shape({ intervals: listed }, (spec) => spec.intervals) },
  { short: converted(interval, (one) => [one]) },
);

export const intervals: Reader<Interval[]> = v.lazy((given) => (Array.isArray(given) ? listed : spelledOut));

export function timeLiteral(time: bigint): string {
  const held = time < FIRST ? FIRST : time >= LAST ? LAST - 1n : time;
  const fraction = held - floorDivide(held, 1_000_000n) * 1_000_000n;
  return `TIMESTAMP '${spellTime(held).slice(0, 19).replace('T', ' ')}${fraction ? `.${padded(fraction, 6)}` : ''}'`;
}

/** The condition that a time is in one of the intervals. Bounds that every time in `known` meets are left out. */
export function within(
  time: string,
  given: readonly Interval[],
  known: Interval = { start: FIRST, end: LAST },
): string {
  const tests = given.map(({ start, end }) =>
    junction('AND', [
      ...(start > known.start ? [`${time} >= ${timeLiteral(start)}`] : []),
      ...(end < known.end ? [`${time} < ${timeLiteral(end)}`] : []),
    ]),
  );
  return tests.length === 1 ? tests[0] : junction('OR', tests);
}
