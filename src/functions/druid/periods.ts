/** ISO 8601 periods and intervals, and the buckets that Druid cuts time into. Times are microseconds since 1970 UTC. */
import {
  civilOfDays,
  daysInMonth,
  daysOfCivil,
  floorDivide,
  joinTimestamp,
  MICROS_PER_HOUR,
  splitTimestamp,
} from '../../core/calendar';
import { findDatePart, isUnit, units, validInterval, type Unit } from '../../core/calendar-units';
import { showValue } from '../../core/format';
import { fractionMicros, parseOffset, parseTime } from '../../core/parse-time';
import { VARCHAR } from '../../core/types';
import { MICROS_PER_DAY, type Interval } from '../../core/values';
import { requireZone, toInstant, toLocal, UTC, type Zone } from '../../core/zones';
import { refuse } from '../entries';

/** From a start to just before an end. */
export type Span = readonly [start: bigint, end: bigint];

const count = (letter: string): string => `(?:(-?\\d{1,15})${letter})?`;
const PERIOD = new RegExp(
  `^P(?!$)${[...'YMWD'].map(count).join('')}(?:T(?!$)${count('H')}${count('M')}(?:(-?\\d{1,15})(?:[.,](\\d+))?S)?)?$`,
  'i',
);

function parsePeriod(text: string): Interval | undefined {
  const match = PERIOD.exec(text);
  if (!match) return undefined;
  const [, years = 0, months = 0, weeks = 0, days = 0, hours = 0, minutes = 0, seconds = '0', fraction] = match;
  const whole = (BigInt(hours) * 60n + BigInt(minutes)) * 60n + BigInt(seconds);
  const part = BigInt(seconds.startsWith('-') ? -fractionMicros(fraction) : fractionMicros(fraction));
  return validInterval(12 * +years + +months, 7 * +weeks + +days, whole * 1_000_000n + part);
}

/** An ISO 8601 period, or the name of a unit up to a decade. */
export function requirePeriod(text: string): Interval {
  const part = findDatePart(text);
  const period = part && isUnit(part) && units[part].months <= units.decade.months ? units[part] : parsePeriod(text);
  return (
    period ??
    refuse(`${showValue(text, VARCHAR)} is no period. Write it as in ISO 8601, such as 'PT15M', 'P1D' or 'P3M'.`)
  );
}

/** The unit that a period is exactly one of. */
export const unitOfPeriod = ({ months, days, micros }: Interval): Unit | undefined =>
  (Object.keys(units) as Unit[]).find(
    (unit) =>
      months <= 12 && units[unit].months === months && units[unit].days === days && units[unit].micros === micros,
  );

/** Druid also takes an offset from UTC for a zone. */
export function zoneNamed(name: string): Zone {
  const offset = parseOffset(name);
  if (offset === undefined || Math.abs(offset) >= 86_400) return requireZone(name);
  return offset ? { name, isUtc: false, offsetAt: () => offset } : UTC;
}

/** When a zone's clocks show a time. Where they show it twice, Druid takes the first. */
export function firstInstant(local: bigint, zone: Zone): bigint {
  const later = toInstant(local, zone);
  const earlier = local - BigInt(zone.offsetAt(later - MICROS_PER_DAY) * 1e6);
  return toLocal(earlier, zone) === local ? earlier : later;
}

/** Months and days go by the zone's clocks, and the rest elapses. */
export function shifted(time: bigint, { months, days, micros }: Interval, steps: bigint, zone: Zone): bigint {
  if (steps === 0n || (months === 0 && days === 0)) return time + micros * steps;
  const [today, clock] = splitTimestamp(toLocal(time, zone));
  const { year, month, day } = civilOfDays(today);
  const target = month + months * Number(steps);
  const date = daysOfCivil(year, target, Math.min(day, daysInMonth(year, target))) + days * Number(steps);
  return firstInstant(joinTimestamp(date, clock), zone) + micros * steps;
}

const MEAN_MONTH = 2_629_746_000_000n;
const MONDAY = 4n * MICROS_PER_DAY;
/** Some zones have moved by part of an hour since 1970. Their buckets of hours start on the hours of this time. */
const MODERN_TIME = joinTimestamp(daysOfCivil(2020, 1, 1), 0);

/** The start of 1970 on the zone's clocks, or a Monday for single weeks. */
export function defaultOrigin(period: Interval, zone: Zone): bigint {
  const start = firstInstant(unitOfPeriod(period) === 'week' ? MONDAY : 0n, zone);
  const drift = BigInt((zone.offsetAt(MODERN_TIME) - zone.offsetAt(start)) * 1e6) % MICROS_PER_HOUR;
  return period.months || period.days ? start : start - drift;
}

export function requireWidth(period: Interval): Interval {
  const fields = [period.months, period.days, period.micros];
  return fields.every((field) => field >= 0) && fields.some(Boolean)
    ? period
    : refuse('The period of a bucket must be longer than zero.');
}

/** Gives the bucket that a time is in. Their edges are whole numbers of periods from the origin. */
export function bucketsOf(period: Interval, zone: Zone, origin?: bigint): (time: bigint) => Span {
  const { months, days, micros } = requireWidth(period);
  const length = BigInt(months) * MEAN_MONTH + BigInt(days) * MICROS_PER_DAY + micros;
  const followsClock = origin === undefined && MICROS_PER_HOUR % length === 0n;
  const first = origin ?? defaultOrigin(period, zone);
  const edge = (index: bigint): bigint => shifted(first, period, index, zone);
  const find = (time: bigint): Span => {
    if (followsClock) {
      const local = toLocal(time, zone);
      const start = time - local + floorDivide(local, length) * length;
      return [start, start + length];
    }
    let index = floorDivide(time - first, length);
    while (edge(index) > time) index--;
    while (edge(index + 1n) <= time) index++;
    return [edge(index), edge(index + 1n)];
  };
  if (followsClock) return find;
  let last: Span = [0n, 0n];
  return (time) => (time >= last[0] && time < last[1] ? last : (last = find(time)));
}

const SHORT_FORMS =
  /^(\d{4}|[-+]?\d{4,9}(?=-))(?:-(\d\d)(?:-(\d\d))?)?(?:[T ](\d\d)(?::(\d\d(?::\d\d(?:\.\d+)?)?))?)?(Z|[-+][\d:]+)?$/;

/**
 * An ISO 8601 time, of which all after the year may be left out. Without an offset, it is read in `zone`. It may lie
 * beyond what a timestamp holds, as the ends of Druid's eternity do.
 */
export function parseIsoTime(text: string, zone: Zone): bigint | undefined {
  const match = SHORT_FORMS.exec(text.trim());
  if (!match) return undefined;
  const [, year, month = '01', day = '01', hour = '00', rest = '00', suffix] = match;
  const [clock, offset] = [parseTime(`${hour}:${rest}`), suffix ? parseOffset(suffix) : 0];
  const isDate = +month >= 1 && +month <= 12 && +day >= 1 && +day <= daysInMonth(+year, +month);
  if (!isDate || clock === undefined || offset === undefined) return undefined;
  const local = joinTimestamp(daysOfCivil(+year, +month, +day), Number(clock));
  return suffix ? local - BigInt(offset * 1e6) : firstInstant(local, zone);
}

/** `start/end`, `start/period` or `period/end`. */
export function requireSpan(text: string, zone: Zone): Span {
  const sides = text.split('/');
  const [from, to] = sides.map((side) => parseIsoTime(side, zone));
  const [before, after] = sides.map(parsePeriod);
  const start = from ?? (before && to !== undefined ? shifted(to, before, -1n, zone) : undefined);
  const end = to ?? (after && from !== undefined ? shifted(from, after, 1n, zone) : undefined);
  if (sides.length !== 2 || start === undefined || end === undefined)
    return refuse(
      `${showValue(text, VARCHAR)} is no interval. Write it as in ISO 8601, such as '2024-01-01/2024-02-01' or '2024-01-01T06:00/PT2H'.`,
    );
  return start <= end ? [start, end] : refuse(`The interval ${showValue(text, VARCHAR)} ends before it starts.`);
}
