/** How far apart two times are, in some unit. */
import { less } from '../../codegen/comparison';
import type { Emitter } from '../../codegen/emitter';
import { exactConstant, subtract, type Exact } from '../../codegen/exact';
import { asI64, integer, type Compiled } from '../../codegen/value';
import { units, type DatePart } from '../../core/calendar-units';
import { BIGINT, HUGEINT, INTERVAL, TIME, TIMESTAMP, TIMESTAMPTZ, type SqlType } from '../../core/types';
import { MICROS_PER_DAY } from '../../core/values';
import { UTC, type Zone } from '../../core/zones';
import { i64, type I64 } from '../../wasm/expressions';
import type { ScalarOverload } from '../definition';
import { emitted, macro, scalar, takes, type Emit } from '../entries';
import { quotient } from '../numbers/division';
import { checked } from '../overflow';
import { partOverloads } from './by-part';
import { addMonths, civilOf, isoWeek, monthNumber, monthStart } from './civil';
import { calendarTypes, intervalOf, localOf, momentOf, nullIfInfinite, zoneOf, type Moment } from './moment';
import { measurableParts, unitOf } from './truncation';

type Difference = (emitter: Emitter, part: DatePart, args: readonly Compiled[], zone: Zone) => Exact;

const small = ({ f }: Emitter, value: I64): Compiled => integer(HUGEINT, f.let(value), [-(1n << 40n), 1n << 40n]);

/** How many boundaries of the unit lie between. Weeks are an exception: they count every seven days. */
const boundariesBetween: Difference = (emitter, part, args, zone) => {
  const { f } = emitter;
  const [start, end] = args.map((value) => momentOf(emitter, value, zone));
  const change = (count: (moment: Moment) => I64): I64 => count(end).sub(count(start));
  const { months, days, micros } = units[unitOf(part)];
  if (days) return { value: small(emitter, change((moment) => moment.days).div(days)) };
  if (months) {
    const periods = change(({ days: day }) => {
      if (part === 'isoyear') return isoWeek(f, day).year;
      const civil = civilOf(f, day);
      return months >= 12 ? civil.year.div(months / 12) : monthNumber(civil).div(months);
    });
    return { value: small(emitter, periods) };
  }
  const [first, last] = [start, end].map(
    ({ time }, i) => subtract(emitter, localOf(emitter, args[i], UTC), small(emitter, time.remU(micros))).value,
  );
  return quotient(emitter, subtract(emitter, last, first).value, exactConstant(micros));
};

const wholeUnitsBetween: Difference = (emitter, part, args, zone) => {
  const { f } = emitter;
  const { months, days, micros } = units[unitOf(part)];
  if (micros) {
    const [start, end] = args.map((value) => localOf(emitter, value, UTC));
    return quotient(emitter, subtract(emitter, end, start).value, exactConstant(micros));
  }
  const isBackward = f.let(less(emitter, args[1], args[0]));
  const [start, end] = [args, args.toReversed()].map(([a, b]) =>
    momentOf(emitter, integer(a.type, isBackward.select(asI64(b), asI64(a))), zone),
  );
  const monthOf = (moment: Moment): I64 => monthNumber(civilOf(f, moment.days));
  const most = f.let(days ? end.days.sub(start.days) : monthOf(end).sub(monthOf(start)));
  const reached = days ? end.days : addMonths(f, start.days, most);
  const isShort = reached.eq(end.days).select(start.time.gt(end.time), reached.gt(end.days));
  const count = f.let(most.sub(isShort.toI64U()).div(days || months));
  return { value: small(emitter, isBackward.select(i64(0).sub(count), count)) };
};

const differenceOverloads = (name: string, difference: Difference): ScalarOverload[] =>
  partOverloads(
    [...calendarTypes, TIME].map((type) => ({
      name,
      args: [type, type],
      parts: measurableParts.filter((part) => type.kind !== 'time' || units[unitOf(part)].micros),
      returns: () => BIGINT,
      traits: { givesNulls: true },
      emit: (emitter, part, args, site) =>
        nullIfInfinite(emitter, args, BIGINT, () =>
          checked(emitter, BIGINT, difference(emitter, part, args, zoneOf(site)), { name, args }),
        ),
    })),
  );

/** Subtracts field by field, and borrows a month of the length that the earlier one has. */
const age: Emit = (emitter, args, site) =>
  nullIfInfinite(emitter, args, INTERVAL, () => {
    const { f } = emitter;
    const [first, second] = args.map((value) => momentOf(emitter, value, zoneOf(site)));
    const isBack = f.let(first.days.eq(second.days).select(first.time.lt(second.time), first.days.lt(second.days)));
    const [end, start] = [
      [first, second],
      [second, first],
    ].map(([own, other]) => ({
      ...civilOf(f, f.let(isBack.select(other.days, own.days))),
      time: f.let(isBack.select(other.time, own.time)),
    }));
    const borrowsDay = f.let(end.time.lt(start.time).toI64U());
    const days = f.let(end.day.sub(start.day).sub(borrowsDay));
    const [borrowsMonth, month] = [f.let(days.lt(0).toI64U()), f.let(monthNumber(start))];
    const signed = (value: I64): I64 => f.let(value.mul(isBack.select(i64(-1), i64(1))));
    return intervalOf({
      months: signed(monthNumber(end).sub(month).sub(borrowsMonth)),
      days: signed(days.add(borrowsMonth.mul(monthStart(f, month.add(1)).sub(monthStart(f, month))))),
      micros: signed(end.time.sub(start.time).add(borrowsDay.mul(MICROS_PER_DAY))),
    });
  });

const ageOverload = (type: SqlType): ScalarOverload =>
  emitted(takes([type, type], INTERVAL), age, { total: true, givesNulls: true });

export const differenceFunctions = [
  scalar(
    'date_diff(part, start, end)',
    'How many times a new year, month, day or other part begins between two times.',
    differenceOverloads('date_diff', boundariesBetween),
    { aliases: ['datediff'] },
  ),
  scalar(
    'date_sub(part, start, end)',
    'How many whole years, months, days or other parts lie between two times.',
    differenceOverloads('date_sub', wholeUnitsBetween),
    { aliases: ['datesub', 'timestampdiff'] },
  ),
  scalar(
    'age_between(end, start)',
    'The difference in years, months, days and time.',
    [TIMESTAMP, TIMESTAMPTZ].map(ageOverload),
  ),
  macro('age([end, ]start)', 'As `age_between`, up to the start of today unless an end is given.', ({ call }, args) => {
    if (args.length === 1) return call('age_between', call('today'), args[0]);
    return args.length === 2 ? call('age_between', ...args) : undefined;
  }),
];
