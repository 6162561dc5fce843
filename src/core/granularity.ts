/** Druid's granularities. Their intervals are in UTC, and weeks begin on Monday. */
import { civilOfDays, daysOfCivil } from './calendar';

const MINUTE = 60e6;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** Finest first. A length is in microseconds, or in months. */
export const granularities = {
  none: { period: '', micros: 1 },
  millisecond: { period: 'PT0.001S', micros: 1e3 },
  second: { period: 'PT1S', micros: 1e6 },
  minute: { period: 'PT1M', micros: MINUTE },
  five_minute: { period: 'PT5M', micros: 5 * MINUTE },
  ten_minute: { period: 'PT10M', micros: 10 * MINUTE },
  fifteen_minute: { period: 'PT15M', micros: 15 * MINUTE },
  thirty_minute: { period: 'PT30M', micros: 30 * MINUTE },
  hour: { period: 'PT1H', micros: HOUR },
  six_hour: { period: 'PT6H', micros: 6 * HOUR },
  eight_hour: { period: 'PT8H', micros: 8 * HOUR },
  day: { period: 'P1D', micros: DAY },
  week: { period: 'P1W', micros: 7 * DAY },
  month: { period: 'P1M', months: 1 },
  quarter: { period: 'P3M', months: 3 },
  year: { period: 'P1Y', months: 12 },
  all: { period: '' },
} as const;

export type Granularity = keyof typeof granularities;

export const GRANULARITIES = Object.keys(granularities) as Granularity[];

/** By its name or its ISO 8601 period. */
export const findGranularity = (text: string): Granularity | undefined =>
  GRANULARITIES.find(
    (name) => name === text.toLowerCase() || (text && granularities[name].period === text.toUpperCase()),
  );

/** In microseconds since 1970, without its end. Numbers hold every whole second of the years 1 to 9999 exactly. */
export interface TimeInterval {
  readonly start: number;
  readonly end: number;
}

const MONDAY = 4 * DAY;

function floorTo(micros: number, length: number, origin = 0): number {
  const start = Math.floor((micros - origin) / length) * length + origin;
  // The division may have rounded up.
  return start > micros ? start - length : start;
}

/** The interval that a time lies in, for a granularity of a second or more. */
export function intervalAround(micros: number, granularity: Granularity): TimeInterval {
  const length = granularities[granularity];
  if ('micros' in length) {
    const start = floorTo(micros, length.micros, granularity === 'week' ? MONDAY : 0);
    return { start, end: start + length.micros };
  }
  if (!('months' in length)) return { start: -Infinity, end: Infinity };
  const { year, month } = civilOfDays(floorTo(micros, DAY) / DAY);
  const first = floorTo(month - 1, length.months);
  const startOf = (months: number): number => daysOfCivil(year + Math.floor(months / 12), (months % 12) + 1, 1) * DAY;
  return { start: startOf(first), end: startOf(first + length.months) };
}

/** A timestamp as a number, in the same second. Seconds are multiples of 64, and numbers hold those until after 9999. */
export const microsOf = (timestamp: bigint): number => Number(timestamp & ~63n);

/** Whether no interval of `fine` lies in two of `coarse`. */
export function fitsInto(fine: Granularity, coarse: Granularity): boolean {
  const [small, large] = [granularities[fine], granularities[coarse]];
  if (coarse === 'all' || fine === 'all') return coarse === 'all';
  if ('months' in small) return 'months' in large && large.months % small.months === 0;
  return 'micros' in small && ('micros' in large ? large.micros : DAY) % small.micros === 0;
}
