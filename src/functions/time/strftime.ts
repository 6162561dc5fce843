import {
  civilOfDays,
  clockOf,
  daysOfCivil,
  INFINITE_DATE,
  isFiniteTimestamp,
  splitTimestamp,
  weekdayOf,
  type CivilDate,
  type Clock,
} from '../../core/calendar';
import { formatOffset, formatValue, padded } from '../../core/format';
import { VARCHAR, type SqlType } from '../../core/types';
import { toLocal, type Zone } from '../../core/zones';
import type { CallSite, ScalarOverload, Shortcut } from '../definition';
import { prepared, rememberLast, scalar, swapped, takes } from '../entries';
import { calendarTypes, zoneOf } from './moment';
import { dayNames, isNumberCode, monthNames, numberWidths, parseTemplate, type Code, type Piece } from './template';
import { templateWriter } from './template-writing';

export interface Reading {
  readonly days: number;
  readonly date: CivilDate;
  readonly clock: Clock;
  readonly offset: number;
  readonly zoneName: string;
}

/** Gives nothing for an infinity. */
export function readingOf(value: number | bigint, zone?: Zone): Reading | undefined {
  const isDate = typeof value === 'number';
  if (isDate ? Math.abs(value) >= INFINITE_DATE : !isFiniteTimestamp(value)) return undefined;
  const [days, time] = isDate ? [value, 0] : splitTimestamp(zone ? toLocal(value, zone) : value);
  const offset = zone?.offsetAt(BigInt(value)) ?? 0;
  return { days, date: civilOfDays(days), clock: clockOf(time), offset, zoneName: zone?.name ?? '' };
}

const sinceNewYear = (days: number): number => days - daysOfCivil(civilOfDays(days).year, 1, 1);
const thursdayOf = (days: number): number => days - weekdayOf(days - 1) + 3;

/** The days before the first such weekday of the year are in week 0. */
const weekFrom = (weekday: number, days: number): number =>
  Math.floor((sinceNewYear(days) + 7 - weekdayOf(days - weekday)) / 7);

const fields: Record<Code, (reading: Reading) => number | string> = {
  Y: ({ date }) => date.year,
  G: ({ days }) => civilOfDays(thursdayOf(days)).year,
  y: ({ date }) => Math.abs(date.year) % 100,
  m: ({ date }) => date.month,
  b: ({ date }) => monthNames[date.month - 1].slice(0, 3),
  B: ({ date }) => monthNames[date.month - 1],
  d: ({ date }) => date.day,
  j: ({ days }) => sinceNewYear(days) + 1,
  U: ({ days }) => weekFrom(0, days),
  W: ({ days }) => weekFrom(1, days),
  V: ({ days }) => Math.floor(sinceNewYear(thursdayOf(days)) / 7) + 1,
  w: ({ days }) => weekdayOf(days),
  u: ({ days }) => weekdayOf(days) || 7,
  a: ({ days }) => dayNames[weekdayOf(days)].slice(0, 3),
  A: ({ days }) => dayNames[weekdayOf(days)],
  H: ({ clock }) => clock.hour,
  I: ({ clock }) => clock.hour % 12 || 12,
  p: ({ clock }) => (clock.hour < 12 ? 'AM' : 'PM'),
  M: ({ clock }) => clock.minute,
  S: ({ clock }) => clock.second,
  g: ({ clock }) => Math.floor(clock.micro / 1000),
  f: ({ clock }) => clock.micro,
  n: ({ clock }) => clock.micro * 1000,
  z: ({ offset }) => formatOffset(offset),
  Z: ({ zoneName }) => zoneName,
};

export function writerOf(piece: Piece): (reading: Reading) => string {
  if (typeof piece === 'string') return () => piece;
  const field = fields[piece.code];
  const width = piece.isPadded && isNumberCode(piece.code) ? numberWidths[piece.code] : 0;
  return (reading) => {
    const value = field(reading);
    return typeof value === 'string' ? value : padded(value, value < 0 ? 0 : width);
  };
}

function shortcut(site: CallSite): Shortcut | undefined {
  const { constant } = site.args[1];
  return typeof constant === 'string' ? templateWriter(parseTemplate(constant), site) : undefined;
}

const strftime = (type: SqlType): ScalarOverload =>
  prepared(
    takes([type, VARCHAR], VARCHAR),
    (site) => {
      const zone = type.kind === 'timestamptz' ? zoneOf(site) : undefined;
      const parse = rememberLast((template: string) => parseTemplate(template).map(writerOf));
      return (value: number | bigint, template: string) => {
        const writers = parse(template);
        const reading = readingOf(value, zone);
        if (!reading) return formatValue(value, type);
        return writers.reduce((text, write) => text + write(reading), '');
      };
    },
    { shortcut },
  );

const naming = (code: 'A' | 'B'): ScalarOverload[] =>
  calendarTypes.map((type) =>
    prepared(
      takes([type], VARCHAR),
      (site) => {
        const zone = type.kind === 'timestamptz' ? zoneOf(site) : undefined;
        return (value: number | bigint) => {
          const reading = readingOf(value, zone);
          return reading ? fields[code](reading) : null;
        };
      },
      { total: true, givesNulls: true, shortcut: (site) => templateWriter([{ code, isPadded: false }], site) },
    ),
  );

export const strftimeFunctions = [
  scalar(
    'strftime(value, format)',
    'A date or timestamp as text, in a format with fields such as `%Y-%m-%d %H:%M:%S.%f`, `%a`, `%B`, `%j` and `%z`.',
    calendarTypes.map(strftime).flatMap((overload) => [overload, swapped(overload)]),
  ),
  scalar('dayname(value)', 'The English name of the day of the week.', naming('A')),
  scalar('monthname(value)', 'The English name of the month.', naming('B')),
];
