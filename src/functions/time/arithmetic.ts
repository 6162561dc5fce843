/** The overloads of + and - that take dates, times and timestamps. */
import type { Emitter } from '../../codegen/emitter';
import { add, differenceRange, subtract, sumRange } from '../../codegen/exact';
import { asI64, integer, rangeOf, type Compiled } from '../../codegen/value';
import { FINITE_TIMESTAMPS, isFiniteTimestamp } from '../../core/calendar';
import { LochanError } from '../../core/errors';
import { spanOf, within, type Facts, type Range } from '../../core/facts';
import { BIGINT, DATE, HUGEINT, INTEGER, INTERVAL, TIME, TIMESTAMP, TIMESTAMPTZ, type SqlType } from '../../core/types';
import { fromInteger, MICROS_PER_DAY, type Interval } from '../../core/values';
import { toInstant, toLocal, UTC, type Zone } from '../../core/zones';
import { i64, type I64 } from '../../wasm/expressions';
import type { ScalarOverload } from '../definition';
import { emitted, prepared, swapped, takes, TOTAL, type Emit } from '../entries';
import { storedRange } from '../numbers/signatures';
import { checked } from '../overflow';
import { addMonths, floorRemainder } from './civil';
import {
  calendarTypes,
  checkedDate,
  checkedTimestamp,
  fieldsOf,
  finiteRange,
  instantOf,
  intervalOf,
  isInfinite,
  joinMoment,
  localOf,
  localRange,
  momentOf,
  unlessInfinite,
  zoneOf,
} from './moment';

type Sign = '+' | '-';

function dayShift(name: Sign): ScalarOverload {
  const [operate, combine] = name === '+' ? [add, sumRange] : [subtract, differenceRange];
  const range = (date: Range, count: Range): Range | undefined =>
    finiteRange(DATE, date) && finiteRange(DATE, combine(date, count));
  const emit: Emit = (emitter, args) =>
    unlessInfinite(emitter, args[0], DATE, () => {
      const days = operate(emitter, args[0], args[1]).value;
      if (range(rangeOf(args[0]), rangeOf(args[1]))) return { ...days, type: DATE };
      return checkedDate(emitter, asI64(days), { name, args });
    });
  return emitted(takes([DATE, INTEGER], DATE), emit, {
    range: ([date, count]) => range(storedRange(date), storedRange(count)),
  });
}

/** Bounds a finite value plus a constant interval, where that stays finite. */
function shiftedRange(name: Sign, value: Omit<Facts, 'nullable'>, interval: Range): Range | undefined {
  if (interval[0] !== interval[1] || !value.range || !finiteRange(value.type, value.range)) return undefined;
  const { months, days, micros } = fromInteger(interval[0], INTERVAL) as Interval;
  const lengths = [28, 31].map((month) => BigInt(months * month + days) * MICROS_PER_DAY + micros);
  const range = (name === '+' ? sumRange : differenceRange)(localRange(value.type, value.range), spanOf(lengths));
  const reach = value.type.kind === 'timestamptz' ? localRange(value.type, range) : range;
  return within(reach, FINITE_TIMESTAMPS) ? reach : undefined;
}

/** Months come first, then days, both on the wall clock; then the microseconds, which elapse. */
function addInOrder(emitter: Emitter, name: Sign, args: readonly Compiled[], zone: Zone): Compiled {
  const { f } = emitter;
  const [value, interval] = args;
  const fields = fieldsOf(interval);
  const [months, days] = [fields.months, fields.days].map((field) => f.let(name === '+' ? field : i64(0).sub(field)));
  const isZoned = value.type.kind === 'timestamptz' && !zone.isUtc;
  const start = emitter.choose(HUGEINT, (give) => {
    f.if(months.or(days).isZero(), () => give(localOf(emitter, value, UTC)));
    const moment = momentOf(emitter, value, zone);
    const day = f.variable<I64>(moment.days);
    f.if(months.ne(0), () => f.set(day, addMonths(f, moment.days, months)));
    const local = joinMoment(emitter, day.add(days), moment.time);
    give(isZoned ? instantOf(emitter, local, zone) : local);
  });
  return (name === '+' ? add : subtract)(emitter, start, integer(HUGEINT, fields.micros)).value;
}

/** As `addInOrder`. For a TIMESTAMPTZ, DuckDB lets the microseconds go first where any field leads back in time. */
export function addInterval(emitter: Emitter, name: Sign, args: readonly Compiled[], zone: Zone): Compiled {
  const [value, interval] = args;
  if (value.type.kind !== 'timestamptz') return addInOrder(emitter, name, args, zone);
  const fields = fieldsOf(interval);
  const leadsBack = Object.values(fields)
    .map((field: I64) => (name === '+' ? field.lt(0) : field.gt(0)))
    .reduce((a, b) => a.or(b));
  const early = emitter.f.let(leadsBack.select(fields.micros, i64(0)));
  const moved = (name === '+' ? add : subtract)(emitter, value, integer(HUGEINT, early)).value;
  const start = checkedTimestamp(emitter, TIMESTAMPTZ, moved, { name, args });
  const rest = intervalOf({ ...fields, micros: fields.micros.sub(early) });
  return addInOrder(emitter, name, [emitter.settle(start), emitter.settle(rest)], zone);
}

function intervalShift(name: Sign, type: SqlType): ScalarOverload {
  const returns = type.kind === 'date' ? TIMESTAMP : type;
  const emit: Emit = (emitter, args, site) =>
    unlessInfinite(emitter, args[0], returns, () => {
      const micros = addInterval(emitter, name, args, zoneOf(site));
      const range = shiftedRange(name, args[0], rangeOf(args[1]));
      return range
        ? integer(returns, asI64(micros), range)
        : checkedTimestamp(emitter, returns, micros, { name, args });
    });
  return emitted(takes([type, INTERVAL], returns), emit, {
    range: ([value, interval]) => shiftedRange(name, value, storedRange(interval)),
  });
}

const timeShift = (name: Sign): ScalarOverload =>
  emitted(
    takes([TIME, INTERVAL], TIME),
    ({ f }, [time, interval]) => {
      const micros = fieldsOf(interval).micros.rem(MICROS_PER_DAY);
      return integer(TIME, floorRemainder(f, asI64(time)[name === '+' ? 'add' : 'sub'](micros), MICROS_PER_DAY));
    },
    TOTAL,
  );

const dateAtTime = emitted(takes([DATE, TIME], TIMESTAMP), (emitter, args) =>
  unlessInfinite(emitter, args[0], TIMESTAMP, () => {
    const micros = add(emitter, localOf(emitter, args[0], UTC), args[1]).value;
    return checkedTimestamp(emitter, TIMESTAMP, micros, { name: '+', args });
  }),
);

const daysBetween = emitted(
  takes([DATE, DATE], BIGINT),
  (emitter, [a, b]) => ({ ...subtract(emitter, a, b).value, type: BIGINT }),
  { total: true, range: ([a, b]) => differenceRange(storedRange(a), storedRange(b)) },
);

const infiniteDifference = (): LochanError =>
  new LochanError('invalid_argument', 'Cannot subtract infinite timestamps. Filter them out with isfinite.');

const timeBetween = emitted(takes([TIMESTAMP, TIMESTAMP], INTERVAL), (emitter, args) => {
  for (const test of args.map(isInfinite)) if (test) emitter.failIf(test, [], infiniteDifference);
  const difference = checked(emitter, BIGINT, subtract(emitter, args[0], args[1]), { name: '-', args });
  const micros = emitter.f.let(asI64(difference));
  return intervalOf({ months: i64(0), days: micros.div(MICROS_PER_DAY), micros: micros.rem(MICROS_PER_DAY) });
});

/** Whole days on the wall clock, and the time that elapses after them. */
function zonedDifference(end: bigint, start: bigint, zone: Zone): Interval {
  if (!isFiniteTimestamp(end) || !isFiniteTimestamp(start)) throw infiniteDifference();
  if (end < start) {
    const { days, micros } = zonedDifference(start, end, zone);
    return { months: 0, days: -days, micros: -micros };
  }
  const local = toLocal(start, zone);
  const after = (days: bigint): bigint => (days ? toInstant(local + days * MICROS_PER_DAY, zone) : start);
  let days = (end - start) / MICROS_PER_DAY + 1n;
  while (after(days) > end) days--;
  return { months: 0, days: Number(days), micros: end - after(days) };
}

const shifts = (name: Sign): ScalarOverload[] => [
  dayShift(name),
  ...calendarTypes.map((type) => intervalShift(name, type)),
  timeShift(name),
];

export const timeSums = [...shifts('+'), dateAtTime].flatMap((overload) => [overload, swapped(overload)]);

export const timeDifferences = [
  daysBetween,
  timeBetween,
  prepared(takes([TIMESTAMPTZ, TIMESTAMPTZ], INTERVAL), (site) => {
    const zone = zoneOf(site);
    return (end: bigint, start: bigint) => zonedDifference(end, start, zone);
  }),
  ...shifts('-'),
];
