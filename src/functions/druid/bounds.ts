/** Bounds the functions of a time by its own bounds, so that a filter on one of them can skip segments. */
import { civilOfDays, clockOf, floorDivide, isFiniteTimestamp, splitTimestamp } from '../../core/calendar';
import { findDatePart, isUnit, units, type DatePart } from '../../core/calendar-units';
import { LochanError } from '../../core/errors';
import type { Range } from '../../core/facts';
import { MICROS_PER_DAY, type Interval, type Value } from '../../core/values';
import { UTC, type Zone } from '../../core/zones';
import { ORIGIN } from '../time/buckets';
import { bucketsOf, requirePeriod, shifted, zoneNamed } from './periods';

type Image = (range: Range) => Range | undefined;

const rising =
  (compute: (time: bigint) => bigint): Image =>
  ([least, most]) => [compute(least), compute(most)];

function floors(period: Interval, zone: Zone, origin?: bigint): Image {
  const bucket = bucketsOf(period, zone, origin);
  return rising((time) => bucket(time)[0]);
}

/** A step of months, or of days in a zone, can put two times out of order, but by less than a day. */
function shifts(period: Interval, steps: bigint, zone: Zone): Image {
  const slack = period.months || !zone.isUtc ? MICROS_PER_DAY : 0n;
  return ([least, most]) => [shifted(least, period, steps, zone) - slack, shifted(most, period, steps, zone) + slack];
}

/** A part rises for as long as the larger ones stay the same. */
function parts(part?: DatePart): Image {
  const place = ['year', 'month', 'day', 'hour'].indexOf(part ?? '');
  const fieldsOf = (time: bigint): number[] => {
    const [days, clock] = splitTimestamp(time);
    const { year, month, day } = civilOfDays(days);
    return [year, month, day, clockOf(clock).hour];
  };
  return (range) => {
    const [first, last] = range.map(fieldsOf);
    const rises = place >= 0 && first.slice(0, place).every((field, i) => field === last[i]);
    return rises ? [BigInt(first[place]), BigInt(last[place])] : undefined;
  };
}

const zoneIn = (name?: Value): Zone => (typeof name === 'string' ? zoneNamed(name) : UTC);
const originIn = (origin?: Value): bigint | undefined => (typeof origin === 'bigint' ? origin : undefined);

/** By a function's name, from its arguments besides the time. */
const images: Record<string, (...constants: Value[]) => Image | undefined> = {
  date_trunc(name) {
    const part = findDatePart(name as string);
    return part && isUnit(part) && units[part].months <= 12 ? floors(units[part], UTC) : undefined;
  },
  time_bucket(width, origin) {
    const period = width as Interval;
    if (origin === undefined) return floors(period, UTC, period.months ? ORIGIN - 2n * MICROS_PER_DAY : ORIGIN);
    return typeof origin === 'bigint' && (!period.months || !origin) ? floors(period, UTC, origin) : undefined;
  },
  timestamp_floor: (period, origin, zone) => floors(requirePeriod(period as string), zoneIn(zone), originIn(origin)),
  timestamp_ceil(period, origin, zone) {
    const bucket = bucketsOf(requirePeriod(period as string), zoneIn(zone), originIn(origin));
    return ([least, most]) => [least, bucket(most)[1]];
  },
  timestamp_shift: (period, steps, zone) =>
    shifts(requirePeriod(period as string), BigInt(steps as number), zoneIn(zone)),
  '+': (period) => shifts(period as Interval, 1n, UTC),
  '-': (period) => (typeof period === 'object' ? shifts(period as Interval, -1n, UTC) : undefined),
  date_part: (name) => parts(findDatePart(name as string)),
  epoch_us: () => (range) => range,
  epoch_ms:
    () =>
    ([least, most]) => [floorDivide(least, 1000n), floorDivide(most, 1000n) + 1n],
};

/** Bounds a function of a TIMESTAMP in `range` and of some constants. Gives nothing where that is not known. */
export function boundsOfTime(name: string, constants: readonly Value[], range: Range): Range | undefined {
  const isSound = range.every(isFiniteTimestamp) && constants[0] !== null;
  if (!isSound || !Object.hasOwn(images, name) || (name === 'timestamp_shift' && constants[1] === null))
    return undefined;
  try {
    return images[name](...constants)?.(range);
  } catch (error) {
    // A bad argument is reported when a row comes to it.
    if (error instanceof LochanError) return undefined;
    throw error;
  }
}
