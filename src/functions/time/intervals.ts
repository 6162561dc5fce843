import { exactConstant, fitInto, multiply } from '../../codegen/exact';
import { asF64, asI64 } from '../../codegen/value';
import { findDatePart, isUnit, units, validInterval, type Unit } from '../../core/calendar-units';
import { formatValue } from '../../core/format';
import { BIGINT, DOUBLE, INTEGER, INTERVAL, type SqlType } from '../../core/types';
import { MICROS_PER_DAY, type Interval, type Value } from '../../core/values';
import { i64, type I32, type I64 } from '../../wasm/expressions';
import { wholeToExact } from '../casts/numbers';
import type { ScalarFunction, ScalarOverload, Shortcut } from '../definition';
import { emitted, hosted, macro, scalar, swapped, takes, taking, type Emit, type Traits } from '../entries';
import { overflowError, overflowIf } from '../overflow';
import { fieldsOf, intervalOf } from './moment';

/** `compute` gives nothing where its result is out of range. */
function intervalOperator(
  name: string,
  types: readonly SqlType[],
  compute: (...args: never[]) => Interval | null | undefined,
  traits?: Traits,
): ScalarOverload {
  const run = (...args: never[]): Value => {
    const result = compute(...args);
    if (result !== undefined) return result;
    const shown = args.map((arg, i) => formatValue(arg, types[i]));
    throw overflowError(name, shown, INTERVAL);
  };
  return hosted(takes(types, INTERVAL), run, traits);
}

const times = ({ months, days, micros }: Interval, factor: bigint): Interval | undefined =>
  validInterval(months * Number(factor), days * Number(factor), micros * factor);

/** Where no field can overflow. */
const smallMultiple: Shortcut = ({ f }, [interval, given], decline) => {
  const [factor, { months, days, micros }] = [asI64(given), fieldsOf(interval)];
  const fits = (field: I64, limit: number): I32 => field.toF64().mul(factor.toF64()).abs().lt(limit);
  decline(
    fits(months, 2 ** 30)
      .and(fits(days, 2 ** 30))
      .and(fits(micros, 2 ** 62))
      .isZero(),
  );
  return intervalOf({ months: months.mul(factor), days: days.mul(factor), micros: f.let(micros.mul(factor)) });
};

function roundToEven(value: number): number {
  const nearest = Math.round(value);
  return nearest - value === 0.5 ? 2 * Math.round(value / 2) : nearest;
}
const toMillionths = (value: number): number => roundToEven(value * 1e6) / 1e6;

/** Scales each field. What is left of a month runs over into days, and of a day into time, as in PostgreSQL. */
function scaled(interval: Interval, scale: (field: number) => number): Interval | undefined {
  const [months, days] = [scale(interval.months), scale(interval.days)];
  const extraDays = toMillionths((months % 1) * 30);
  const extraSeconds = toMillionths(((days % 1) + (extraDays % 1)) * 86_400);
  const micros = roundToEven(scale(Number(interval.micros)) + (extraSeconds % 86_400) * 1e6);
  if (!Number.isFinite(micros)) return undefined;
  const wholeDays = Math.trunc(days) + Math.trunc(extraDays) + Math.trunc(extraSeconds / 86_400);
  return validInterval(Math.trunc(months), wholeDays, BigInt(micros));
}

export function addIntervals(a: Interval, b: Interval): Interval {
  const sum = validInterval(a.months + b.months, a.days + b.days, a.micros + b.micros);
  if (sum) return sum;
  throw overflowError('+', [formatValue(a, INTERVAL), formatValue(b, INTERVAL)], INTERVAL);
}

export const intervalSum = intervalOperator('+', [INTERVAL, INTERVAL], addIntervals);

export const intervalDifferences = [
  intervalOperator('-', [INTERVAL, INTERVAL], (a: Interval, b: Interval) =>
    validInterval(a.months - b.months, a.days - b.days, a.micros - b.micros),
  ),
  intervalOperator('-', [INTERVAL], (interval: Interval) => times(interval, -1n)),
];

export const intervalProducts = [
  intervalOperator('*', [INTERVAL, BIGINT], times, { shortcut: () => smallMultiple }),
  intervalOperator('*', [INTERVAL, DOUBLE], (interval: Interval, factor: number) =>
    scaled(interval, (field) => field * factor),
  ),
].flatMap((overload) => [overload, swapped(overload)]);

export const intervalRatio = intervalOperator(
  '/',
  [INTERVAL, DOUBLE],
  (interval: Interval, divisor: number) => (divisor === 0 ? null : scaled(interval, (field) => field / divisor)),
  { givesNulls: true },
);

const pluralOf = (unit: Unit): string =>
  unit === 'millennium' ? 'millennia' : unit === 'century' ? 'centuries' : `${unit}s`;

function unitConstructor(unit: Unit): ScalarFunction {
  const plural = pluralOf(unit);
  const name = `to_${plural}`;
  const field = units[unit].months ? 'months' : units[unit].days ? 'days' : 'micros';
  const size = BigInt(units[unit][field]);
  const emit: Emit = (emitter, args) => {
    const [count] = args;
    const product =
      count.form === 'f64'
        ? wholeToExact(emitter, emitter.f.let(asF64(count).mul(Number(size)).nearest()))
        : multiply(emitter, count, exactConstant(size));
    const { value, misfit } = fitInto(field === 'micros' ? BIGINT : INTEGER, product);
    overflowIf(emitter, misfit, INTERVAL, { name, args });
    return intervalOf({ months: i64(0), days: i64(0), micros: i64(0), [field]: asI64(value) });
  };
  const type = unit === 'second' || unit === 'millisecond' ? DOUBLE : BIGINT;
  return scalar(`${name}(count)`, `An interval of that many ${plural}.`, [emitted(takes([type], INTERVAL), emit)]);
}

function normalized({ months, days, micros }: Interval): Interval | undefined {
  const allDays = days + Number(micros / MICROS_PER_DAY);
  return validInterval(months + Math.trunc(allDays / 30), allDays % 30, micros % MICROS_PER_DAY);
}

export const intervalFunctions = [
  ...(Object.keys(units) as Unit[]).map(unitConstructor),
  macro(
    'timestampadd(unit, count, value)',
    'A date or timestamp, that many years, months, days or other units later.',
    taking(3, ({ call }, [, count, value], [{ constant }]) => {
      const part = typeof constant === 'string' ? findDatePart(constant) : undefined;
      return part && isUnit(part) ? call('+', value, call(`to_${pluralOf(part)}`, count)) : undefined;
    }),
  ),
  scalar('normalized_interval(interval)', 'The equal interval with under 24 hours and under 30 days.', [
    intervalOperator('normalized_interval', [INTERVAL], normalized),
  ]),
];
