/** Periods of time in a zone. Times are instants, in milliseconds. */
import { toInstant, toLocal, type Zone } from '../../../core/zones';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
/** Buckets count from a Monday, as those of `time_bucket` do. */
const ORIGIN = Date.UTC(2000, 0, 3);

/** Months and days follow a zone's clocks, and milliseconds elapse. */
export interface Length {
  readonly unit: 'months' | 'days' | 'millis';
  readonly count: number;
}

/** Half open. */
export type Period = readonly [from: number, to: number];

const length = (count: number, unit: Length['unit']): Length => ({ unit, count });

/** Finest first. */
export const GRAINS = {
  second: length(1000, 'millis'),
  minute: length(MINUTE, 'millis'),
  '5 minutes': length(5 * MINUTE, 'millis'),
  '15 minutes': length(15 * MINUTE, 'millis'),
  hour: length(HOUR, 'millis'),
  day: length(1, 'days'),
  week: length(7, 'days'),
  month: length(1, 'months'),
  quarter: length(3, 'months'),
  year: length(12, 'months'),
};

export type Grain = keyof typeof GRAINS;

export const GRAIN_NAMES = Object.keys(GRAINS) as Grain[];

export const roughMillis = ({ unit, count }: Length): number =>
  count * { millis: 1, days: DAY, months: 30.44 * DAY }[unit];

const convert = (way: typeof toLocal, millis: number, zone: Zone): number =>
  zone.isUtc || !Number.isFinite(millis) ? millis : Number(way(BigInt(Math.floor(millis)) * 1000n, zone) / 1000n);

/** What the zone's clocks show, as if in UTC. */
export const clockAt = (instant: number, zone: Zone): number => convert(toLocal, instant, zone);

/** When the zone's clocks first show a time. */
export function instantOf(clock: number, zone: Zone): number {
  const last = convert(toInstant, clock, zone);
  return clockAt(last - HOUR, zone) === clock ? last - HOUR : last;
}

const floorBy = (value: number, step: number): number => Math.floor(value / step) * step;

export function startOf(instant: number, { unit, count }: Length, zone: Zone): number {
  const clock = clockAt(instant, zone);
  const start = ORIGIN + floorBy(clock - ORIGIN, roughMillis({ unit, count }));
  if (unit === 'millis') return instant - (clock - start);
  if (unit === 'days') return instantOf(start, zone);
  const date = new Date(floorBy(clock, DAY));
  return instantOf(date.setUTCMonth(floorBy(date.getUTCMonth(), count), 1), zone);
}

/** A day that the other month lacks becomes that month's end. */
export function moved(instant: number, { unit, count }: Length, times: number, zone: Zone): number {
  if (unit === 'millis') return instant + count * times;
  // Where clocks skip midnight, the day starts at one o'clock, but the other day does not.
  const isDayStart = startOf(instant, GRAINS.day, zone) === instant;
  const clock = isDayStart ? floorBy(clockAt(instant, zone), DAY) : clockAt(instant, zone);
  if (unit === 'days') return instantOf(clock + count * times * DAY, zone);
  const date = new Date(clock);
  const month = date.getUTCMonth() + count * times;
  const end = new Date(floorBy(clock, DAY)).setUTCMonth(month + 1, 1);
  return instantOf(Math.min(date.setUTCMonth(month), end), zone);
}

/** In the largest unit of which the period is a whole number. */
export function lengthOf([from, to]: Period, zone: Zone): Length {
  for (const whole of [GRAINS.month, GRAINS.day]) {
    if ([from, to].every((edge) => startOf(edge, whole, zone) === edge))
      return length(Math.round((to - from) / roughMillis(whole)), whole.unit);
  }
  return length(to - from, 'millis');
}
