/** `date_part`, and the functions that are short for it. */
import { asI64, floating, integer, rangeOf, type Compiled } from '../../codegen/value';
import { civilOfDays, floorDivide, MICROS_PER_HOUR, MICROS_PER_MINUTE, MICROS_PER_SECOND } from '../../core/calendar';
import { dateParts, units, type DatePart, type Unit } from '../../core/calendar-units';
import { spanOf, type Range } from '../../core/facts';
import { BIGINT, DOUBLE, INTERVAL, TIME, VARCHAR, type SqlType } from '../../core/types';
import { MICROS_PER_DAY } from '../../core/values';
import { i64, type F64, type I64 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';
import type { Macro } from '../definition';
import { macro, scalar, taking } from '../entries';
import { storedRange } from '../numbers/signatures';
import { partOverloads, type PartFunction } from './by-part';
import { civilOf, floorRemainder, isoWeek, sinceMonday, yearStart } from './civil';
import { calendarTypes, fieldsOf, localRange, momentOf, nullIfInfinite, zoneOf, type Moment } from './moment';

type Fractional = 'epoch' | 'julian';

interface WholePart {
  of(f: FunctionBuilder, moment: Moment): I64;
  /** Its least and greatest value, which may depend on the first and the last year. */
  range(first: number, last: number): readonly number[];
}

const cyclic = (least: number, most: number, of: WholePart['of']): WholePart => ({ of, range: () => [least, most] });

/** There is no century 0, and the first starts with the year 1. */
const ordinal = (years: number): WholePart => ({
  of(f, { days }) {
    const { year } = civilOf(f, days);
    return year.gt(0).select(year.sub(1).div(years).add(1), year.div(years).sub(1));
  },
  range: (first, last) => [Math.floor(first / years) - 1, Math.ceil(last / years)],
});

const wholeParts: Record<Exclude<DatePart, Fractional>, WholePart> = {
  millennium: ordinal(1000),
  century: ordinal(100),
  decade: {
    of: (f, { days }) => civilOf(f, days).year.div(10),
    range: (first, last) => [Math.trunc(first / 10), Math.trunc(last / 10)],
  },
  year: { of: (f, { days }) => civilOf(f, days).year, range: (first, last) => [first, last] },
  quarter: cyclic(1, 4, (f, { days }) => civilOf(f, days).month.add(2).divU(3)),
  month: cyclic(1, 12, (f, { days }) => civilOf(f, days).month),
  week: cyclic(1, 53, (f, { days }) => isoWeek(f, days).week),
  day: cyclic(1, 31, (f, { days }) => civilOf(f, days).day),
  hour: cyclic(0, 24, (_, { time }) => time.divU(MICROS_PER_HOUR)),
  minute: cyclic(0, 59, (_, { time }) => time.divU(MICROS_PER_MINUTE).remU(60)),
  second: cyclic(0, 59, (_, { time }) => time.divU(MICROS_PER_SECOND).remU(60)),
  millisecond: cyclic(0, 59_999, (_, { time }) => time.divU(1000).remU(60_000)),
  microsecond: cyclic(0, 59_999_999, (_, { time }) => time.remU(MICROS_PER_MINUTE)),
  dow: cyclic(0, 6, (f, { days }) => floorRemainder(f, days.add(4), 7)),
  isodow: cyclic(1, 7, (f, { days }) => sinceMonday(f, days).add(1)),
  doy: cyclic(1, 366, (f, { days }) => days.sub(yearStart(f, civilOf(f, days).year)).add(1)),
  isoyear: { of: (f, { days }) => isoWeek(f, days).year, range: (first, last) => [first - 1, last + 1] },
  yearweek: {
    of(f, { days }) {
      const { year, week } = isoWeek(f, days);
      return year.mul(100).add(year.gt(0).select(week, i64(0).sub(week)));
    },
    range: (first, last) => [(first - 2) * 100, (last + 2) * 100],
  },
  era: cyclic(0, 1, (f, { days }) => civilOf(f, days).year.gt(0).toI64U()),
  timezone: cyclic(-86_400, 86_400, (_, { offset }) => offset.div(MICROS_PER_SECOND)),
  timezone_hour: cyclic(-24, 24, (_, { offset }) => offset.div(MICROS_PER_HOUR)),
  timezone_minute: cyclic(-59, 59, (_, { offset }) => offset.div(MICROS_PER_MINUTE).rem(60)),
};

const isFractional = (part?: DatePart): part is Fractional => part === 'epoch' || part === 'julian';
const returns = (part?: DatePart): SqlType => (isFractional(part) ? DOUBLE : BIGINT);

/** Where the part is not constant the result is a BIGINT, whatever the part. */
const fractionalResult = (type: SqlType, value: F64): Compiled =>
  type.kind === 'double' ? floating(type, value) : integer(type, value.toI64());

function partRange(part: DatePart, type: SqlType, range: Range): Range | undefined {
  if (isFractional(part)) return undefined;
  const yearOf = (micros: bigint): number => civilOfDays(Number(floorDivide(micros, MICROS_PER_DAY))).year;
  const [first, last] = localRange(type, range).map(yearOf);
  return spanOf(wholeParts[part].range(first, last).map(BigInt));
}

const JULIAN_DAY_OF_1970 = 2_440_588;
const timeParts: DatePart[] = ['hour', 'minute', 'second', 'millisecond', 'microsecond', 'epoch'];
const zoneParts = dateParts.filter((part) => part.startsWith('timezone'));

/** The parts that change within a day. */
const periods: Partial<Record<DatePart, bigint>> = {
  hour: MICROS_PER_HOUR,
  minute: MICROS_PER_MINUTE,
  second: MICROS_PER_SECOND,
};

const partPeriod = (part: DatePart): bigint | undefined =>
  timeParts.includes(part) || part === 'julian' ? periods[part] : MICROS_PER_DAY;

const momentParts = (type: SqlType): PartFunction => ({
  name: 'date_part',
  args: [type],
  parts: type.kind === 'time' ? [...timeParts, ...zoneParts] : dateParts,
  returns,
  traits: { total: true, givesNulls: type.kind !== 'time' },
  range: (part, [value]) => partRange(part, type, storedRange(value)),
  period: partPeriod,
  emit: (emitter, part, [value], site) =>
    nullIfInfinite(emitter, [value], site.returns, () => {
      if (part === 'epoch') {
        const stored = asI64(value).toF64();
        return fractionalResult(site.returns, type.kind === 'date' ? stored.mul(86_400) : stored.div(1e6));
      }
      const moment = momentOf(emitter, value, zoneOf(site));
      if (part !== 'julian')
        return integer(BIGINT, wholeParts[part].of(emitter.f, moment), partRange(part, type, rangeOf(value)));
      const fraction = moment.time.toF64().div(Number(MICROS_PER_DAY));
      return fractionalResult(site.returns, moment.days.add(JULIAN_DAY_OF_1970).toF64().add(fraction));
    }),
});

function intervalPart(part: DatePart, interval: Compiled, type: SqlType): Compiled {
  const { months, days, micros } = fieldsOf(interval);
  if (part === 'epoch') {
    const seconds = months
      .div(12)
      .mul(365.25 * 86_400)
      .add(months.rem(12).mul(30).add(days).mul(86_400));
    return fractionalResult(type, seconds.toF64().add(micros.toF64().div(1e6)));
  }
  if (part === 'day') return integer(BIGINT, days);
  if (part === 'month') return integer(BIGINT, months.rem(12));
  if (part === 'quarter') return integer(BIGINT, months.rem(12).div(3).add(1));
  const unit = units[part as Unit];
  if (unit.months) return integer(BIGINT, months.div(unit.months));
  const rest = part === 'hour' ? micros : micros.rem(part === 'minute' ? MICROS_PER_HOUR : MICROS_PER_MINUTE);
  return integer(BIGINT, rest.div(unit.micros));
}

const intervalParts: PartFunction = {
  name: 'date_part',
  args: [INTERVAL],
  parts: ['millennium', 'century', 'decade', 'year', 'quarter', 'month', 'day', ...timeParts],
  returns,
  traits: { total: true },
  emit: (_, part, [interval], site) => intervalPart(part, interval, site.returns),
};

const shorthand = (names: string, part: DatePart, help: string): Macro => {
  const [name, ...aliases] = names.split(' ');
  const expand = taking(1, ({ call, literal }, [value]) => call('date_part', literal(part, VARCHAR), value));
  return macro(`${name}(value)`, help, expand, { aliases });
};

export const partFunctions = [
  scalar(
    'date_part(part, value)',
    `A part of a date, time, timestamp or interval, as EXTRACT gives it: ${dateParts.join(', ')}.`,
    partOverloads([...[...calendarTypes, TIME].map(momentParts), intervalParts]),
    { aliases: ['datepart'] },
  ),
  shorthand('millennium', 'millennium', 'The millennium; the third began with 2001.'),
  shorthand('century', 'century', 'The century; the 21st began with 2001.'),
  shorthand('decade', 'decade', 'The year divided by ten.'),
  shorthand('year', 'year', 'The year.'),
  shorthand('quarter', 'quarter', 'The quarter of the year, from 1.'),
  shorthand('month', 'month', 'The month, from 1.'),
  shorthand('week weekofyear', 'week', 'The ISO week of the year.'),
  shorthand('day dayofmonth', 'day', 'The day of the month.'),
  shorthand('hour', 'hour', 'The hour.'),
  shorthand('minute', 'minute', 'The minute.'),
  shorthand('second', 'second', 'The whole seconds of the minute.'),
  shorthand('millisecond', 'millisecond', 'The milliseconds since the minute began.'),
  shorthand('microsecond', 'microsecond', 'The microseconds since the minute began.'),
  shorthand('dayofweek weekday', 'dow', 'The day of the week, from 0 for Sunday.'),
  shorthand('isodow', 'isodow', 'The day of the week, from 1 for Monday.'),
  shorthand('dayofyear', 'doy', 'The day of the year, from 1.'),
  shorthand('isoyear', 'isoyear', 'The year that the ISO week belongs to.'),
  shorthand('yearweek', 'yearweek', 'The ISO year and week as one number, such as 202409.'),
  shorthand('era', 'era', '1 from the year 1 on, and 0 before.'),
  shorthand('epoch', 'epoch', 'The seconds since 1970, or in an interval.'),
  shorthand('julian', 'julian', 'The Julian day number.'),
  shorthand('timezone_hour', 'timezone_hour', 'The hours of the offset from UTC.'),
  shorthand('timezone_minute', 'timezone_minute', 'The minutes of the offset from UTC.'),
];
