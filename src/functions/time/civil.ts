/**
 * The calendar in compiled code, by the method of Neri and Schneider (2022). Years start in March, so that the leap
 * day comes last, and count from so long ago that every division is unsigned and by a constant.
 */
import { DAYS_PER_CYCLE, FIRST_MARCH } from '../../core/calendar';
import { i64, type I32, type I64 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';
import type { Decline } from '../definition';

export interface Civil {
  readonly year: I64;
  readonly month: I64;
  readonly day: I64;
}

const CYCLES_BEFORE = 1 << 20;
const YEARS_BEFORE = 400 * CYCLES_BEFORE;
const DAYS_BEFORE = DAYS_PER_CYCLE * CYCLES_BEFORE - FIRST_MARCH;
const DAYS_MARCH_TO_JANUARY = 306;

export function floorDivision(f: FunctionBuilder, value: I64, divisor: I64 | number | bigint): I64 {
  const dividend = f.let(value);
  const sign = f.let(dividend.shr(63));
  return f.let(dividend.xor(sign).divU(divisor).xor(sign));
}

export function floorRemainder(f: FunctionBuilder, value: I64, divisor: I64 | number | bigint): I64 {
  const dividend = f.let(value);
  return f.let(dividend.sub(floorDivision(f, dividend, divisor).mul(divisor)));
}

export function civilOf(f: FunctionBuilder, days: I64): Civil {
  const quarterDays = f.let(days.add(DAYS_BEFORE).shl(2).or(3));
  const century = f.let(quarterDays.divU(DAYS_PER_CYCLE));
  const inCentury = f.let(quarterDays.sub(century.mul(DAYS_PER_CYCLE)).toI32().or(3));
  const dayOfYear = f.let(inCentury.remU(1461).shrU(2));
  // The month is the high half of this, and the day is in the low half.
  const monthAndDay = f.let(dayOfYear.mul(2141).add(197_913));
  const isEarly = f.let(dayOfYear.geU(DAYS_MARCH_TO_JANUARY));
  return {
    year: f.let(century.mul(100).add(inCentury.divU(1461).add(isEarly).toI64U()).sub(YEARS_BEFORE)),
    month: f.let(monthAndDay.shrU(16).sub(isEarly.mul(12)).toI64U()),
    day: f.let(monthAndDay.and(0xffff).divU(2141).add(1).toI64U()),
  };
}

/** Months since the start of the year 0. */
export const monthNumber = ({ year, month }: Civil): I64 => year.mul(12).add(month).sub(1);

/** The first day of a month, given as `monthNumber` does. */
export function monthStart(f: FunctionBuilder, months: I64): I64 {
  const sinceMarch = f.let(months.add(12 * YEARS_BEFORE - 2));
  const year = f.let(sinceMarch.divU(12));
  const century = f.let(year.divU(100));
  const beforeYear = year.mul(1461).shrU(2).sub(century).add(century.shrU(2));
  const beforeMonth = sinceMarch.sub(year.mul(12)).mul(979).add(18).shrU(5);
  return f.let(beforeYear.add(beforeMonth).sub(DAYS_BEFORE));
}

/** The day with these fields, which are unsigned. Declines where there is none. */
export function checkedDay(f: FunctionBuilder, year: I32, month: I32, day: I32, decline: Decline): I64 {
  decline(month.sub(1).geU(12).or(day.isZero()));
  const months = f.let(year.mul(12).add(month).toI64U());
  const days = f.let(monthStart(f, months.sub(1)).add(day.sub(1).toI64U()));
  f.if(day.gtU(28), () => decline(days.ge(monthStart(f, months))));
  return days;
}

export const yearStart = (f: FunctionBuilder, year: I64): I64 => monthStart(f, year.mul(12));

/** The same day of another month, or that month's last. */
export function addMonths(f: FunctionBuilder, days: I64, count: I64): I64 {
  const civil = civilOf(f, days);
  const months = f.let(monthNumber(civil).add(count));
  const wanted = f.let(monthStart(f, months).add(civil.day));
  const next = monthStart(f, months.add(1));
  return f.let(wanted.lt(next).select(wanted, next).sub(1));
}

/** From 0 for Monday. */
export const sinceMonday = (f: FunctionBuilder, days: I64): I64 => floorRemainder(f, days.add(3), 7);

/** An ISO week belongs to the year that its Thursday is in. */
export function isoWeek(f: FunctionBuilder, days: I64): { year: I64; week: I64 } {
  const thursday = f.let(days.sub(sinceMonday(f, days)).add(3));
  const { year } = civilOf(f, thursday);
  return { year, week: f.let(thursday.sub(yearStart(f, year)).divU(7).add(i64(1))) };
}
