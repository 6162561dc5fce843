import { MICROS_PER_HOUR, MICROS_PER_MINUTE, MICROS_PER_SECOND } from './calendar';
import type { Interval } from './values';

const spellings = {
  millennium: 'millennia millenniums millenium mil mils',
  century: 'centuries cent c',
  decade: 'decades dec decs',
  year: 'years yr yrs y',
  quarter: 'quarters',
  month: 'months mon mons',
  week: 'weeks weekofyear w',
  day: 'days dayofmonth d',
  hour: 'hours hr hrs h',
  minute: 'minutes min mins m',
  second: 'seconds sec secs s',
  millisecond: 'milliseconds msecond mseconds msec msecs ms',
  microsecond: 'microseconds usecond useconds usec usecs us',
  dow: 'dayofweek weekday',
  isodow: '',
  doy: 'dayofyear',
  isoyear: '',
  yearweek: '',
  era: '',
  epoch: '',
  julian: 'jd',
  timezone: '',
  timezone_hour: '',
  timezone_minute: '',
};

/** A part of a date or a time, by its one name. */
export type DatePart = keyof typeof spellings;

export const dateParts = Object.keys(spellings) as DatePart[];

const partsBySpelling = new Map(
  dateParts.flatMap((part) =>
    `${part} ${spellings[part]}`
      .trim()
      .split(' ')
      .map((name) => [name, part] as const),
  ),
);

export const findDatePart = (spelling: string): DatePart | undefined => partsBySpelling.get(spelling.toLowerCase());

const length = (months: number, days: number, micros: bigint): Interval => ({ months, days, micros });

/** The parts that are also lengths of time. */
export const units = {
  millennium: length(12_000, 0, 0n),
  century: length(1200, 0, 0n),
  decade: length(120, 0, 0n),
  year: length(12, 0, 0n),
  quarter: length(3, 0, 0n),
  month: length(1, 0, 0n),
  week: length(0, 7, 0n),
  day: length(0, 1, 0n),
  hour: length(0, 0, MICROS_PER_HOUR),
  minute: length(0, 0, MICROS_PER_MINUTE),
  second: length(0, 0, MICROS_PER_SECOND),
  millisecond: length(0, 0, 1000n),
  microsecond: length(0, 0, 1n),
};

export type Unit = keyof typeof units;

export const isUnit = (part: DatePart): part is Unit => part in units;

/** An interval with these fields, if each fits its width. */
export function validInterval(months: number, days: number, micros: bigint): Interval | undefined {
  const fits = (months | 0) === months && (days | 0) === days && BigInt.asIntN(64, micros) === micros;
  return fits ? length(months | 0, days | 0, micros) : undefined;
}
