/** ISO 8601 intervals, and conditions on them. Times are microseconds since 1970. */
import * as v from 'valibot';
import { civilOfDays, daysOfCivil, floorDivide, joinTimestamp, splitTimestamp } from '../../core/calendar';
import { padded } from '../../core/format';
import { UTC, type Zone } from '../../core/zones';
import { ISO_PATTERN, jodaWriter } from '../../functions/druid/joda';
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

/** A year in which every day exists, to stand in for those that have no four digits. */
const LEAP_YEAR = 2000;

const withYear = (time: bigint, year: number): bigint => {
  const [days, clock] = splitTimestamp(time);
  const { month, day } = civilOfDays(days);
  return joinTimestamp(daysOfCivil(year, month, day), clock);
};

const FAR_YEAR = /^(?:-\d{1,9}|\+?\d{5,9}|0000)(?=$|-)/;

function parseTime(given: string, zone: Zone): bigint | undefined {
  const [year] = FAR_YEAR.exec(given) ?? [];
  const time = parseIsoTime(given.replace(FAR_YEAR, String(LEAP_YEAR)), zone);
  return year && time !== undefined ? withYear(time, Number(year)) : time;
}

export function requireTime(given: string, zone = UTC): bigint {
  const time = parseTime(given, zone);
  if (time === undefined)
    throw invalid(`"${given}" is no time. Write it as in ISO 8601, such as "2024-01-31T12:00:00Z".`);
  return time;
}

const writeIso = jodaWriter(ISO_PATTERN);

export function spellTime(time: bigint, zone = UTC): string {
  const isFar = time < FIRST || time >= LAST;
  const spelled = writeIso(isFar ? withYear(time, LEAP_YEAR) : time, isFar ? UTC : zone).replace(/\+00:00$/, 'Z');
  if (!isFar) return spelled;
  const { year } = civilOfDays(splitTimestamp(time)[0]);
  return `${year < 0 ? '-' : ''}${padded(Math.abs(year), 4)}${spelled.slice(4)}`;
}

export const interval = converted(text, (given): Interval => {
  const sides = given.split('/').map((side) => parseTime(side, UTC));
  const [from, to] = sides;
  const [start, end] =
    sides.length === 2 && from !== undefined && to !== undefined && from <= to ? [from, to] : requireSpan(given, UTC);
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
