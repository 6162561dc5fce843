import { subtract } from '../../codegen/exact';
import { asI64, integer, rangeOf } from '../../codegen/value';
import { FINITE_TIMESTAMPS, MICROS_PER_HOUR } from '../../core/calendar';
import { dateParts, isUnit, units, type DatePart, type Unit } from '../../core/calendar-units';
import { within, type Range } from '../../core/facts';
import { HUGEINT, INTERVAL, TIMESTAMP, type SqlType } from '../../core/types';
import { intervalMicros, MICROS_PER_DAY } from '../../core/values';
import { UTC } from '../../core/zones';
import { i64, type I64 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';
import { scalar } from '../entries';
import { storedRange } from '../numbers/signatures';
import { partOverloads, type PartFunction } from './by-part';
import { civilOf, floorRemainder, isoWeek, monthNumber, monthStart, sinceMonday, yearStart } from './civil';
import {
  calendarTypes,
  checkedTimestamp,
  fieldsOf,
  finiteRange,
  instantOf,
  intervalOf,
  joinMoment,
  localOf,
  localRange,
  momentOf,
  unlessInfinite,
  zoneOf,
} from './moment';

const sameAs: Partial<Record<DatePart, Unit>> = {
  dow: 'day',
  isodow: 'day',
  doy: 'day',
  julian: 'day',
  yearweek: 'week',
  isoyear: 'year',
  epoch: 'second',
};

/** The parts that stand for a length of time, and that length. */
export const measurableParts = dateParts.filter((part) => isUnit(part) || part in sameAs);
export const unitOf = (part: DatePart): Unit => sameAs[part] ?? (part as Unit);

/** The first day of the week, month or the like that a day is in. */
function firstDay(f: FunctionBuilder, part: DatePart, days: I64): I64 {
  const unit = unitOf(part);
  if (unit === 'day') return days;
  const mondayOf = (day: I64): I64 => day.sub(sinceMonday(f, day));
  if (unit === 'week') return mondayOf(days);
  if (part === 'isoyear') return mondayOf(f.let(yearStart(f, isoWeek(f, days).year).add(3)));
  const civil = civilOf(f, days);
  const { months } = units[unit];
  if (months >= 12) return yearStart(f, civil.year.sub(civil.year.rem(months / 12)));
  return monthStart(f, monthNumber(civil).sub(civil.month.sub(1).remU(months)));
}

function truncatedRange(part: DatePart, type: SqlType, range: Range): Range | undefined {
  const unit = units[unitOf(part)];
  // An interval's months are 30 days, and an ISO year may have 53 weeks.
  const length = unit.months ? (intervalMicros(unit) * 32n) / 30n : intervalMicros(unit);
  const [min, max] = localRange(type, range);
  // Decades and longer spans before the year 0 are cut towards it.
  const reach: Range = [min - length, unit.months > 12 && min < 0n ? max + length : max];
  const result = type.kind === 'date' ? reach : localRange(type, reach);
  return finiteRange(type, range) && within(result, FINITE_TIMESTAMPS) ? result : undefined;
}

function momentTruncation(type: SqlType): PartFunction {
  const returns = type.kind === 'date' ? TIMESTAMP : type;
  return {
    name: 'date_trunc',
    args: [type],
    parts: measurableParts,
    returns: () => returns,
    range: (part, [value]) => truncatedRange(part, type, storedRange(value)),
    period: (part) => units[unitOf(part)].micros || MICROS_PER_DAY,
    emit: (emitter, part, args, site) =>
      unlessInfinite(emitter, args[0], returns, () => {
        const { f } = emitter;
        const [value] = args;
        const zone = type.kind === 'timestamptz' ? zoneOf(site) : UTC;
        const range = truncatedRange(part, type, rangeOf(value));
        const size = units[unitOf(part)].micros;
        let micros = localOf(emitter, value, UTC);
        if (!size) {
          const day = firstDay(f, part, momentOf(emitter, value, zone).days);
          if (range && zone.isUtc) return integer(returns, day.mul(MICROS_PER_DAY), range);
          micros = instantOf(emitter, joinMoment(emitter, day, i64(0)), zone);
        } else if (type.kind !== 'date') {
          const excess = floorRemainder(f, zone.isUtc ? asI64(value) : momentOf(emitter, value, zone).time, size);
          micros = subtract(emitter, value, integer(HUGEINT, excess, [0n, MICROS_PER_HOUR])).value;
        }
        if (range) return integer(returns, asI64(micros), range);
        return checkedTimestamp(emitter, returns, micros, { name: 'date_trunc', args });
      }),
  };
}

const intervalTruncation: PartFunction = {
  name: 'date_trunc',
  args: [INTERVAL],
  parts: measurableParts,
  returns: () => INTERVAL,
  traits: { total: true },
  emit(_, part, [interval]) {
    const [{ months, days, micros }, unit] = [fieldsOf(interval), units[unitOf(part)]];
    const cut = (field: I64, size: number | bigint): I64 => field.sub(field.rem(size));
    if (unit.months) return intervalOf({ months: cut(months, unit.months), days: i64(0), micros: i64(0) });
    if (unit.days) return intervalOf({ months, days: cut(days, unit.days), micros: i64(0) });
    return intervalOf({ months, days, micros: cut(micros, unit.micros) });
  },
};

export const dateTrunc = scalar(
  'date_trunc(part, value)',
  'The start of the year, month, week, hour or other part that the value is in.',
  partOverloads([...calendarTypes.map(momentTruncation), intervalTruncation]),
  { aliases: ['datetrunc'] },
);
