/** What dates, times and timestamps share in compiled code: infinities, zones, and the split into day and time. */
import type { Emitter } from '../../codegen/emitter';
import { add, exactConstant, exceedsLong, multiply } from '../../codegen/exact';
import { asI64, asWide, integer, rangeOf, type Compiled } from '../../codegen/value';
import { FINITE_TIMESTAMPS, INFINITE_DATE, INFINITE_TIMESTAMP } from '../../core/calendar';
import { clamp, within, type Range } from '../../core/facts';
import { DATE, HUGEINT, INTERVAL, TIMESTAMP, TIMESTAMPTZ, type SqlType } from '../../core/types';
import { MICROS_PER_DAY } from '../../core/values';
import { requireZone, toInstant, toLocal, type Zone } from '../../core/zones';
import { i64, type I32, type I64 } from '../../wasm/expressions';
import type { Converted } from '../casts/conversion';
import type { CallSite } from '../definition';
import { overflowIf, type Operation } from '../overflow';
import { floorDivision } from './civil';
import { emitShift } from './shifts';

/** The types that lie on the calendar. */
export const calendarTypes = [TIMESTAMP, DATE, TIMESTAMPTZ];

export const zoneOf = ({ session }: CallSite): Zone => requireZone(session.timeZone);

const infinityOf = (type: SqlType): bigint => (type.kind === 'date' ? BigInt(INFINITE_DATE) : INFINITE_TIMESTAMP);

/** The range, unless it reaches an infinity. */
export const finiteRange = (type: SqlType, range: Range): Range | undefined =>
  within(range, [1n - infinityOf(type), infinityOf(type) - 1n]) ? range : undefined;

/** Absent where the value is always finite. */
export function isInfinite(value: Compiled): I32 | undefined {
  if (value.type.kind === 'interval' || finiteRange(value.type, rangeOf(value))) return undefined;
  const infinity = infinityOf(value.type);
  return asI64(value).ge(infinity).or(asI64(value).le(-infinity));
}

/** What `body` makes of a finite value. An infinity stays one, of the type `returns`. */
export function unlessInfinite(emitter: Emitter, value: Compiled, returns: SqlType, body: () => Compiled): Compiled {
  const infinite = isInfinite(value);
  if (!infinite) return emitter.settle(body());
  const infinity = infinityOf(returns);
  return emitter.choose(returns, (give) => {
    emitter.f.rarely(infinite, () => give(integer(returns, asI64(value).lt(0).select(i64(-infinity), i64(infinity)))));
    give(body());
  });
}

/** What `body` makes of finite values, and NULL if any is infinite. */
export function nullIfInfinite(
  emitter: Emitter,
  values: readonly Compiled[],
  returns: SqlType,
  body: () => Compiled,
): Compiled {
  const tests = values.flatMap((value) => isInfinite(value) ?? []);
  if (tests.length === 0) return body();
  return emitter.choose(returns, (give) => {
    for (const test of tests) emitter.f.rarely(test, () => give(emitter.null(returns)));
    give(body());
  });
}

const widened = ([min, max]: Range): Range => [min - MICROS_PER_DAY, max + MICROS_PER_DAY];

/** Bounds `localOf`, in whatever zone. */
export function localRange(type: SqlType, range: Range): Range {
  if (type.kind === 'date') return [range[0] * MICROS_PER_DAY, range[1] * MICROS_PER_DAY];
  return type.kind === 'timestamptz' ? widened(range) : range;
}

function acrossZone(emitter: Emitter, micros: Compiled, zone: Zone, convert: typeof toLocal): Compiled {
  if (zone.isUtc) return micros;
  const seconds = emitShift(emitter, micros, (value) => Number(convert(value, zone) - value) / 1e6);
  const shift = integer(HUGEINT, emitter.f.let(seconds.toI64().mul(1_000_000)), widened([0n, 0n]));
  return add(emitter, micros, shift).value;
}

/** The microseconds since 1970 that a wall clock shows for a finite value. They may need more than 64 bits. */
export function localOf(emitter: Emitter, value: Compiled, zone: Zone): Compiled {
  if (value.type.kind === 'date') return multiply(emitter, value, exactConstant(MICROS_PER_DAY)).value;
  return value.type.kind === 'timestamptz' ? acrossZone(emitter, value, zone, toLocal) : value;
}

/** The inverse of `localOf` for a TIMESTAMPTZ. */
export const instantOf = (emitter: Emitter, local: Compiled, zone: Zone): Compiled =>
  acrossZone(emitter, local, zone, toInstant);

/** A finite value as a wall clock shows it. */
export interface Moment {
  readonly days: I64;
  /** Microseconds since midnight. */
  readonly time: I64;
  /** Microseconds ahead of UTC. */
  readonly offset: I64;
}

export function momentOf(emitter: Emitter, value: Compiled, zone: Zone): Moment {
  const { f } = emitter;
  const [stored, zero] = [f.let(asI64(value)), i64(0)];
  if (value.type.kind === 'date') return { days: stored, time: zero, offset: zero };
  if (value.type.kind === 'time') return { days: zero, time: stored, offset: zero };
  const split = (micros: I64): [I64, I64] => {
    const days = floorDivision(f, micros, MICROS_PER_DAY);
    return [days, f.let(micros.sub(days.mul(MICROS_PER_DAY)))];
  };
  const [days, time] = split(stored);
  if (value.type.kind === 'timestamp' || zone.isUtc) return { days, time, offset: zero };
  const offset = f.let(asI64(localOf(emitter, value, zone)).sub(stored));
  const [carry, localTime] = split(f.let(time.add(offset)));
  return { days: f.let(days.add(carry)), time: localTime, offset };
}

/** Wide enough for any date plus any interval. */
const DAY_COUNTS: Range = [-(1n << 40n), 1n << 40n];

/** The microseconds since 1970 of a day and a time in it. */
export function joinMoment(emitter: Emitter, days: I64, time: I64): Compiled {
  const { f } = emitter;
  const start = multiply(emitter, integer(HUGEINT, f.let(days), DAY_COUNTS), exactConstant(MICROS_PER_DAY));
  return add(emitter, start.value, integer(HUGEINT, f.let(time), [0n, MICROS_PER_DAY])).value;
}

/** Microseconds as a finite timestamp. */
export function fitTimestamp(type: SqlType, micros: Compiled): Converted {
  const value = integer(type, asI64(micros), clamp(rangeOf(micros), FINITE_TIMESTAMPS));
  if (within(rangeOf(micros), FINITE_TIMESTAMPS)) return { value };
  const isOutside = asI64(micros).lt(FINITE_TIMESTAMPS[0]).or(asI64(micros).gt(FINITE_TIMESTAMPS[1]));
  return { value, misfit: exceedsLong(micros)?.or(isOutside) ?? isOutside };
}

export function checkedTimestamp(emitter: Emitter, type: SqlType, micros: Compiled, operation: Operation): Compiled {
  const { value, misfit } = fitTimestamp(type, micros);
  overflowIf(emitter, misfit, type, operation);
  return value;
}

export function checkedDate(emitter: Emitter, days: I64, operation: Operation): Compiled {
  const value = emitter.f.let(days);
  overflowIf(emitter, value.ge(INFINITE_DATE).or(value.le(-INFINITE_DATE)), DATE, operation);
  return integer(DATE, value.toI32(), [BigInt(1 - INFINITE_DATE), BigInt(INFINITE_DATE - 1)]);
}

export interface IntervalFields {
  readonly months: I64;
  readonly days: I64;
  readonly micros: I64;
}

export function fieldsOf(interval: Compiled): IntervalFields {
  const { low, high } = asWide(interval);
  return { months: high.toI32().toI64(), days: high.shr(32), micros: low };
}

/** The months and the days must fit 32 bits. */
export const intervalOf = ({ months, days, micros }: IntervalFields): Compiled =>
  integer(INTERVAL, { low: micros, high: days.shl(32).or(months.toI32().toI64U()) });
