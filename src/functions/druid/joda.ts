/** Joda's patterns of times, such as `yyyy-MM-dd'T'HH:mm`, in terms of the fields of `strftime` and `strptime`. */
import { isFiniteTimestamp } from '../../core/calendar';
import { formatOffset, formatValue, padded, showValue } from '../../core/format';
import { TIMESTAMP, VARCHAR } from '../../core/types';
import type { Zone } from '../../core/zones';
import { refuse } from '../entries';
import { readingOf, writerOf, type Reading } from '../time/strftime';
import { readerOf } from '../time/strptime';
import type { Code } from '../time/template';
import { firstInstant } from './periods';

/** For each letter, its field when it is written once, twice and so on. The last stands for all longer runs. */
const codes: Record<string, string> = {
  y: 'YyY',
  Y: 'YyY',
  x: 'G',
  M: 'mmbB',
  w: 'V',
  D: 'j',
  d: 'd',
  e: 'u',
  E: 'aaaA',
  a: 'p',
  H: 'H',
  h: 'I',
  m: 'M',
  s: 'S',
  S: 'gggfffn',
  Z: 'zzZ',
  z: 'Z',
};

/** Text that stands as it is, or a run of one letter. */
type Piece = string | { readonly letter: string; readonly width: number; readonly code?: Code };

const piecesOf = (pattern: string): Piece[] =>
  Array.from(pattern.matchAll(/''|'((?:[^']|'')*)'?|([a-zA-Z])\2*|[^]/gu), (match) => {
    const [quoted, letter]: (string | undefined)[] = match.slice(1);
    if (!letter) return (quoted ?? match[0]).replaceAll("''", "'");
    const [width, choices] = [match[0].length, codes[letter] ?? ''];
    return { letter, width, code: choices[Math.min(width, choices.length) - 1] as Code | undefined };
  });

const unknown = (letter: string, pattern: string): never =>
  refuse(
    `The pattern ${showValue(pattern, VARCHAR)} has the field ${letter}, which is not supported here. Put plain words in single quotes.`,
  );

function offsetText(offset: number, width: number): string {
  const [hours, minutes = '00'] = formatOffset(offset).split(':');
  return hours + (width > 1 ? ':' : '') + minutes;
}

function pieceWriter(piece: Piece, pattern: string): (reading: Reading) => string {
  if (typeof piece === 'string') return () => piece;
  const { letter, width, code } = piece;
  if (letter === 'k') return ({ clock }) => padded(clock.hour || 24, width);
  if (letter === 'K') return ({ clock }) => padded(clock.hour % 12, width);
  if (letter === 'G') return ({ date }) => (date.year > 0 ? 'AD' : 'BC');
  if (letter === 'S') return ({ clock }) => padded(clock.micro, 6).padEnd(width, '0').slice(0, width);
  if (code === 'z') return ({ offset }) => offsetText(offset, width);
  const write = writerOf({ code: code ?? unknown(letter, pattern), isPadded: false });
  return (reading) =>
    write(reading).replace(/^(-?)(\d+)$/, (_, sign: string, digits: string) => sign + digits.padStart(width, '0'));
}

export function jodaWriter(pattern: string): (time: bigint, zone: Zone) => string {
  const writers = piecesOf(pattern).map((piece) => pieceWriter(piece, pattern));
  return (time, zone) => {
    const reading = readingOf(time, zone);
    return reading ? writers.reduce((text, write) => text + write(reading), '') : formatValue(time, TIMESTAMP);
  };
}

const writeIso = jodaWriter("yyyy-MM-dd'T'HH:mm:ss.SSSZZ");

export const formatIsoTime = (time: bigint, zone: Zone): string => writeIso(time, zone).replace(/\+00:00$/, 'Z');

/** Gives nothing for text that does not fit. */
export function jodaReader(pattern: string): (text: string, zone: Zone) => bigint | undefined {
  const template = piecesOf(pattern)
    .map((piece) =>
      typeof piece === 'string' ? piece.replaceAll('%', '%%') : `%${piece.code ?? unknown(piece.letter, pattern)}`,
    )
    .join('');
  const has = (field: RegExp): boolean => field.test(template.replaceAll('%%', ''));
  const [hasYear, hasOffset, hasZone] = [has(/%[YyG]/), has(/%z/), has(/%[zZ]/)];
  const read = readerOf(hasYear ? template : `%Y ${template}`);
  return (text, zone) => {
    const time = read((hasYear ? '' : '1970 ') + (hasOffset ? text.replace(/(?<![a-z])Z\b/i, '+00') : text));
    if (time === undefined || !isFiniteTimestamp(time)) return undefined;
    return hasZone ? time : firstInstant(time, zone);
  };
}
