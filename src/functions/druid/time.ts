/**
 * Druid's TIME_ functions. Where they can, they become `date_trunc`, `time_bucket`, sums and comparisons, which are
 * compiled, skip segments and match reflections.
 */
import { FINITE_TIMESTAMPS } from '../../core/calendar';
import { findDatePart, units } from '../../core/calendar-units';
import { clamp } from '../../core/facts';
import { BIGINT, DOUBLE, INTEGER, INTERVAL, TIMESTAMP, TIMESTAMPTZ, VARCHAR } from '../../core/types';
import { intervalMicros, type Interval } from '../../core/values';
import { UTC } from '../../core/zones';
import type { Argument, Composer, Macro } from '../definition';
import { macro, refuse, taking } from '../entries';
import { defaultOrigin, requirePeriod, requireSpan, requireWidth, unitOfPeriod, zoneNamed } from './periods';
import { timestampFunctions } from './timestamps';

/** An expansion with from `least` to `most` arguments, whose first is made a TIMESTAMP unless it is an instant. */
const ofTime =
  (least: number, most: number, expand: Macro['expand']): Macro['expand'] =>
  (compose, [time, ...rest], constants) => {
    if (constants.length < least || constants.length > most) return undefined;
    const [{ type, constant }] = constants;
    if (!/^(date|timestamp|null)/.test(type.kind) && typeof constant !== 'string') return undefined;
    const typed = type.kind === 'timestamptz' ? time : compose.cast(time, TIMESTAMP);
    return expand(compose, [typed, ...rest], constants);
  };

const isAbsent = (arg?: Argument): boolean => !arg || arg.constant === null;

/** Whether the functions of DuckDB see the time in the zone that is asked for. */
const isOwnZone = (time: Argument, zone?: Argument): boolean =>
  isAbsent(zone) ||
  (typeof zone?.constant === 'string' && zoneNamed(zone.constant).isUtc && time.type.kind !== 'timestamptz');

const periodIn = ({ constant }: Argument): Interval | undefined =>
  typeof constant === 'string' ? requirePeriod(constant) : undefined;

/** The floor of a TIMESTAMP, unless only the general function has it. */
function quickFloor<E>({ call, literal }: Composer<E>, time: E, period: Interval, origin?: Argument): E | undefined {
  const unit = unitOfPeriod(requireWidth(period));
  if (unit && isAbsent(origin)) return call('date_trunc', literal(unit, VARCHAR), time);
  const start = isAbsent(origin) ? defaultOrigin(period, UTC) : origin?.type.kind === 'timestamp' && origin.constant;
  const { months, days, micros } = period;
  if (typeof start !== 'bigint' || (months && (days || micros || start))) return undefined;
  const bucket = [literal(period, INTERVAL), time];
  // What divides a day or a year has the same edges from the origin that time_bucket has anyway.
  const isAligned = !start && (months ? 12 % months === 0 : intervalMicros(units.day) % intervalMicros(period) === 0n);
  return call('time_bucket', ...bucket, ...(isAligned ? [] : [literal(start, TIMESTAMP)]));
}

const floor = ofTime(2, 4, (compose, args, [time, width, origin, zone]) => {
  const period = isOwnZone(time, zone) ? periodIn(width) : undefined;
  const isQuick = period && (time.type.kind !== 'timestamptz' || (unitOfPeriod(period) && isAbsent(origin)));
  return (isQuick && quickFloor(compose, args[0], period, origin)) || compose.call('timestamp_floor', ...args);
});

const ceiling = ofTime(2, 4, (compose, args, [time, width, origin, zone]) => {
  const { call, literal } = compose;
  const period = isOwnZone(time, zone) && time.type.kind !== 'timestamptz' && periodIn(width);
  const start = period && quickFloor(compose, call('-', args[0], literal(units.microsecond, INTERVAL)), period, origin);
  return period && start ? call('+', start, literal(period, INTERVAL)) : call('timestamp_ceil', ...args);
});

const shift = ofTime(3, 4, ({ call, cast, literal }, [value, text, count, ...more], [time, width, , zone]) => {
  const period = isOwnZone(time, zone) && time.type.kind !== 'timestamptz' && periodIn(width);
  const steps = cast(count, INTEGER);
  return period
    ? call('+', value, call('*', literal(period, INTERVAL), steps))
    : call('timestamp_shift', value, text, steps, ...more);
});

const extract = ofTime(2, 3, ({ call, cast, literal }, [value, , name], [time, { constant: unit }, zone]) => {
  const part = typeof unit === 'string' ? findDatePart(unit) : undefined;
  if (!part || part.startsWith('timezone') || part === 'julian')
    return refuse("The unit of time_extract is a constant such as 'HOUR', 'DAY', 'DOW', 'WEEK', 'YEAR' or 'EPOCH'.");
  if (part === 'epoch') return cast(call('floor', cast(call('epoch', value), DOUBLE)), BIGINT);
  const local = isOwnZone(time, zone) ? value : call('time_in_zone', value, name);
  const number = call('date_part', literal(part === 'dow' ? 'isodow' : part, VARCHAR), local);
  const perSecond = part === 'millisecond' ? 1000n : part === 'microsecond' ? 1_000_000n : undefined;
  return perSecond ? call('%', number, literal(perSecond, BIGINT)) : number;
});

const inInterval = ofTime(2, 2, ({ and, cast, compare, literal, typeOf }, [time], [, { constant: text }]) => {
  if (typeof text !== 'string') return refuse("The interval of time_in_interval is a constant such as '2024-01/P1M'.");
  // Against an instant, times without an offset are those of the session's clocks.
  const type = typeOf(time).kind === 'timestamptz' && /T[\d:.]+[-+Z]|\dZ/.test(text) ? TIMESTAMPTZ : TIMESTAMP;
  const [start, end] = clamp(requireSpan(text, UTC), FINITE_TIMESTAMPS).map((edge) =>
    cast(literal(edge, type), typeOf(time)),
  );
  return and(compare('>=', time, start), compare('<', time, end));
});

export const druidTimeFunctions = [
  macro(
    'time_floor(time, period[, origin[, zone]])',
    "The start of the bucket that a time is in, for an ISO 8601 period such as `'PT15M'`. `floor(time TO unit)` is the same.",
    floor,
  ),
  macro(
    'time_ceil(time, period[, origin[, zone]])',
    'The first edge of a bucket that is not before a time. `ceil(time TO unit)` is the same.',
    ceiling,
  ),
  macro('time_shift(time, period, steps[, zone])', 'A time, that many periods later.', shift),
  macro(
    'time_extract(time, unit[, zone])',
    "A part of a time as a whole number. `'DOW'` is from 1 for Monday, and `'MILLISECOND'` is within the second.",
    extract,
  ),
  macro(
    'time_in_interval(time, interval)',
    "Whether a time is in an ISO 8601 interval such as `'2024-01-01/P1M'`, whose end is left out.",
    inInterval,
  ),
  macro(
    'millis_to_timestamp(count)',
    'The timestamp that many milliseconds after 1970.',
    taking(1, ({ call, cast }, [count]) => call('make_timestamp_ms', cast(count, BIGINT))),
  ),
  macro(
    'timestamp_to_millis(time)',
    'The milliseconds since 1970.',
    ofTime(1, 1, ({ call }, [time]) => call('epoch_ms', time)),
  ),
  ...timestampFunctions,
];
