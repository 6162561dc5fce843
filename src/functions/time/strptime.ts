import { daysOfCivil, INFINITE_TIMESTAMP, joinTimestamp, timeOfClock, validDate, weekdayOf } from '../../core/calendar';
import { LochanError } from '../../core/errors';
import { showValue } from '../../core/format';
import { listType } from '../../core/nested';
import { fractionMicros, parseOffset, specialTime } from '../../core/parse-time';
import { TIMESTAMP, TIMESTAMPTZ, VARCHAR } from '../../core/types';
import type { Value } from '../../core/values';
import { findZone, toInstant } from '../../core/zones';
import type { ScalarOverload } from '../definition';
import { prepared, rememberLast, scalar, takes, type Rule } from '../entries';
import {
  dayNames,
  isNumberCode,
  monthNames,
  numberWidths,
  parseTemplate,
  shortNames,
  type Code,
  type Piece,
} from './template';
import { templateReader } from './template-reading';

const wordPatterns = {
  a: shortNames(dayNames).join('|'),
  A: dayNames.join('|'),
  b: shortNames(monthNames).join('|'),
  B: monthNames.join('|'),
  p: 'AM|PM',
  z: '[-+]\\d\\d(?::?\\d\\d(?::\\d\\d)?)?',
  Z: '[\\w/+:-]+',
};

/** Each piece takes all that it can and gives none back, so reading takes linear time. */
function patternOf(piece: Piece): RegExp {
  if (typeof piece === 'string') return new RegExp(piece.replace(/[^\w\s]/g, '\\$&').replace(/\s+/g, '\\s+'), 'y');
  const { code } = piece;
  return new RegExp(isNumberCode(code) ? `\\d{1,${numberWidths[code]}}` : wordPatterns[code], 'iy');
}

type Found = Partial<Record<Code, string>>;

const limits: Partial<Record<Code, readonly [number, number]>> = {
  j: [1, 366],
  U: [0, 53],
  W: [0, 53],
  V: [1, 53],
  w: [0, 6],
  u: [1, 7],
  H: [0, 23],
  I: [1, 12],
  M: [0, 59],
  S: [0, 59],
};

const indexIn = (names: readonly string[], word: string): number =>
  names.findIndex((name) => name.toLowerCase().startsWith(word.toLowerCase()));

function dateOf(found: Found): number | undefined {
  const shortYear = found.y && Number(found.y) + (Number(found.y) < 69 ? 2000 : 1900);
  const year = Number(found.Y ?? shortYear ?? found.G ?? 1900);
  const monthName = found.b ?? found.B;
  const month = monthName ? indexIn(monthNames, monthName) + 1 : found.m;
  if (month === undefined && found.d === undefined) {
    const newYear = daysOfCivil(year, 1, 1);
    if (found.j) return newYear + Number(found.j) - 1;
    const week = found.U ?? found.W ?? found.V ?? (found.G && 1);
    if (week) {
      const firstWeekday = found.U ? 0 : 1;
      const latest = newYear + (found.U || found.W ? 6 : 3);
      const weekday = Number(found.w ?? found.u ?? firstWeekday);
      return latest - weekdayOf(latest - firstWeekday) + (Number(week) - 1) * 7 + ((weekday - firstWeekday + 7) % 7);
    }
  }
  return validDate(year, Number(month ?? 1), Number(found.d ?? 1));
}

function timestampOf(found: Found): bigint | undefined {
  const [days, written] = [dateOf(found), Number(found.H ?? found.I ?? 0)];
  if (days === undefined || (found.p && written > 12)) return undefined;
  const time = timeOfClock({
    hour: found.p ? (written % 12) + (/p/i.test(found.p) ? 12 : 0) : written,
    minute: Number(found.M ?? 0),
    second: Number(found.S ?? 0) - (parseOffset(found.z ?? 'Z') ?? 0),
    micro: fractionMicros(found.f ?? found.g ?? found.n),
  });
  const zone = findZone(found.z ? 'UTC' : (found.Z ?? 'UTC'));
  return zone && toInstant(joinTimestamp(days, time), zone);
}

export function readerOf(template: string): (text: string) => bigint | undefined {
  const steps = parseTemplate(template.trim()).map((piece) => ({ piece, pattern: patternOf(piece) }));
  return (padded) => {
    const special = specialTime(padded);
    if (special !== undefined) return BigInt(special) * INFINITE_TIMESTAMP;
    const text = padded.trim();
    const found: Found = {};
    let at = 0;
    for (const { piece, pattern } of steps) {
      pattern.lastIndex = at;
      const word = pattern.exec(text)?.[0];
      if (word === undefined) return undefined;
      at += word.length;
      if (typeof piece === 'string') continue;
      const range = limits[piece.code];
      if (range && (Number(word) < range[0] || Number(word) > range[1])) return undefined;
      found[piece.code] = word;
    }
    return at === text.length ? timestampOf(found) : undefined;
  };
}

/** One format, or a list of them to try in turn. */
const templatesIn = (value: Value = null): string[] => [value].flat().filter((item) => typeof item === 'string');

const signature: Rule = ([, template]) => {
  const pieces = templatesIn(template?.constant).flatMap((text) => parseTemplate(text));
  const isZoned = pieces.some((piece) => typeof piece !== 'string' && /z/i.test(piece.code));
  const format = template?.type.kind === 'list' ? listType(VARCHAR) : VARCHAR;
  return takes([VARCHAR, format], isZoned ? TIMESTAMPTZ : TIMESTAMP);
};

const strptime = (orNull: boolean): ScalarOverload =>
  prepared(
    signature,
    ({ args }) => {
      const readers = rememberLast((formats: Value) => templatesIn(formats).map((template) => readerOf(template)));
      return (text: string, formats: Value) => {
        for (const read of readers(args[1].constant ?? formats)) {
          const timestamp = read(text);
          if (timestamp !== undefined) return timestamp;
        }
        if (orNull) return null;
        const [value, format] = [showValue(text, VARCHAR), showValue(formats, args[1].type)];
        throw new LochanError(
          'conversion',
          `Could not parse ${value} in the format ${format}. try_strptime gives NULL instead.`,
        );
      };
    },
    {
      givesNulls: orNull,
      shortcut({ args: [, { constant }], returns }) {
        const [first] = templatesIn(constant);
        return first === undefined ? undefined : templateReader(parseTemplate(first.trim()), returns);
      },
    },
  );

export const strptimeFunctions = [
  scalar(
    'strptime(text, format)',
    'Reads a timestamp in a format of `strftime`, or the first of a list that fits; an instant if it has `%z` or `%Z`.',
    [strptime(false)],
  ),
  scalar('try_strptime(text, format)', 'As `strptime`, but NULL where the text does not fit.', [strptime(true)]),
];
