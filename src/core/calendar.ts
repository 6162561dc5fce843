/** The proleptic Gregorian calendar, in which the year 0 is 1 BC. Days count from 1970-01-01. */
import { MICROS_PER_DAY } from './values';

export const MICROS_PER_SECOND = 1_000_000n;
export const MICROS_PER_MINUTE = 60n * MICROS_PER_SECOND;
export const MICROS_PER_HOUR = 60n * MICROS_PER_MINUTE;

/** These and their negatives stand for `infinity` and `-infinity`. */
export const INFINITE_DATE = 2 ** 31 - 1;
export const INFINITE_TIMESTAMP = 2n ** 63n - 1n;

/** The first and the last finite timestamp. The first is at midnight, so that every timestamp's day has a start. */
export const FINITE_TIMESTAMPS = [-106_751_991n * MICROS_PER_DAY, INFINITE_TIMESTAMP - 1n] as const;

export const isFiniteTimestamp = (micros: bigint): boolean =>
  micros >= FINITE_TIMESTAMPS[0] && micros <= FINITE_TIMESTAMPS[1];

export interface CivilDate {
  readonly year: number;
  /** From 1. */
  readonly month: number;
  readonly day: number;
}

/** The calendar repeats every 400 years. */
export const DAYS_PER_CYCLE = 146_097;

/** The arithmetic starts its years in March, so that the leap day comes last. This is 0000-03-01. */
export const FIRST_MARCH = -719_468;

export function civilOfDays(days: number): CivilDate {
  const quarterDays = 4 * (days - FIRST_MARCH) + 3;
  const century = Math.floor(quarterDays / DAYS_PER_CYCLE);
  const inCentury = (quarterDays - century * DAYS_PER_CYCLE) | 3;
  const fifthDays = 5 * ((inCentury % 1461) >> 2) + 2;
  const sinceMarch = Math.floor(fifthDays / 153);
  return {
    year: 100 * century + Math.floor(inCentury / 1461) + Number(sinceMarch >= 10),
    month: ((sinceMarch + 2) % 12) + 1,
    day: Math.floor((fifthDays % 153) / 5) + 1,
  };
}

/** A month or a day past its end runs on into the next. */
export function daysOfCivil(year: number, month: number, day: number): number {
  const months = 12 * year + month - 3;
  const years = Math.floor(months / 12);
  const leapDays = Math.floor(years / 4) - Math.floor(years / 100) + Math.floor(years / 400);
  return FIRST_MARCH + 365 * years + leapDays + Math.floor((153 * (months - 12 * years) + 2) / 5) + day - 1;
}

export const daysInMonth = (year: number, month: number): number =>
  daysOfCivil(year, month + 1, 1) - daysOfCivil(year, month, 1);

/** The date with these fields, if there is one and a DATE can hold it. */
export function validDate(year: number, month: number, day: number): number | undefined {
  if (month < 1 || month > 12 || day < 1 || (day > 28 && day > daysInMonth(year, month))) return undefined;
  const days = daysOfCivil(year, month, day);
  return Math.abs(days) < INFINITE_DATE ? days : undefined;
}

/** From 0 for Sunday. */
export const weekdayOf = (days: number): number => (((days + 4) % 7) + 7) % 7;

export const floorDivide = (a: bigint, b: bigint): bigint => (a < 0n ? (a + 1n) / b - 1n : a / b);

/** A timestamp's day, and the microseconds since that day began. */
export function splitTimestamp(micros: bigint): [days: number, time: number] {
  const days = floorDivide(micros, MICROS_PER_DAY);
  return [Number(days), Number(micros - days * MICROS_PER_DAY)];
}

export const joinTimestamp = (days: number, time: number): bigint => BigInt(days) * MICROS_PER_DAY + BigInt(time);

export interface Clock {
  readonly hour: number;
  readonly minute: number;
  readonly second: number;
  readonly micro: number;
}

export const clockOf = (time: number): Clock => ({
  hour: Math.floor(time / 3.6e9),
  minute: Math.floor(time / 6e7) % 60,
  second: Math.floor(time / 1e6) % 60,
  micro: time % 1e6,
});

export const timeOfClock = ({ hour, minute, second, micro }: Clock): number =>
  ((hour * 60 + minute) * 60 + second) * 1e6 + micro;
