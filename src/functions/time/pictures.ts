/** PostgreSQL's and Dremio's formats of times, such as `YYYY-MM-DD`, in terms of `strftime` and `strptime`. */
import { DATE, INTEGER, INTERVAL, TIMESTAMPTZ, VARCHAR } from '../../core/types';
import type { Argument, Composer } from '../definition';
import { macro, refuse, taking } from '../entries';

const codes: Record<string, string> = {
  YYYY: 'Y',
  IYYY: 'G',
  YY: 'y',
  MONTH: 'B',
  MON: 'b',
  MM: 'm',
  DAY: 'A',
  DY: 'a',
  DDD: 'j',
  DD: 'd',
  IW: 'V',
  ID: 'u',
  HH24: 'H',
  HH12: 'I',
  HH: 'I',
  MI: 'M',
  SS: 'S',
  MS: 'g',
  FFF: 'g',
  US: 'f',
  AM: 'p',
  PM: 'p',
  Q: 'Q',
};

const PIECES = new RegExp(`"([^"]*)"|(FM)?(${Object.keys(codes).join('|')})|(T(?=HH)|[a-z]+)|[^]`, 'giu');

/** Text that stands as it is, or a field as it was spelled. FM before a field turns its padding off. */
type Piece = string | { readonly code: string; readonly word: string; readonly isPadded: boolean };

function piecesOf({ constant }: Argument): Piece[] {
  if (typeof constant !== 'string') return refuse("The format must be constant text, such as 'YYYY-MM-DD'.");
  return Array.from(constant.matchAll(PIECES), (match) => {
    const [quoted, fill, word, letters]: (string | undefined)[] = match.slice(1);
    if (letters && letters !== 'T')
      refuse(`"${letters}" is not a known field of a time. Put plain words in double quotes, or use strftime.`);
    return word ? { code: codes[word.toUpperCase()], word, isPadded: !fill } : (quoted ?? match[0]);
  });
}

/** The longest name of a month or a day, to which the others are padded. */
const NAME_WIDTH = 9;

function written<E>({ call, cast, literal }: Composer<E>, time: E, piece: Piece): E {
  const text = (value: string): E => literal(value, VARCHAR);
  if (typeof piece === 'string') return text(piece);
  const { code, word, isPadded } = piece;
  if (code === 'Q') return cast(call('quarter', time), VARCHAR);
  const field = call('strftime', time, text(`%${!isPadded && /[ymdjHIMS]/.test(code) ? '-' : ''}${code}`));
  if (!/[aAbBp]/.test(code)) return field;
  const cased = word === word.toUpperCase() ? call('upper', field) : /^[a-z]/.test(word) ? call('lower', field) : field;
  return isPadded && /[AB]/.test(code) ? call('rpad', cased, literal(NAME_WIDTH, INTEGER), text(' ')) : cased;
}

function readPicture<E>({ call, literal }: Composer<E>, text: E, format: Argument): E {
  const template = piecesOf(format).map((piece) =>
    typeof piece === 'string' ? piece.replaceAll('%', '%%') : `%${piece.code}`,
  );
  return call('strptime', text, literal(template.join(''), VARCHAR));
}

export const pictureFunctions = [
  macro(
    'to_char(time, format)',
    "A date or a timestamp as text, in a format of PostgreSQL's such as `'YYYY-MM-DD HH24:MI:SS'` or `'FMMonth'`.",
    taking(2, (compose, [time], [{ type }, format]) => {
      if (!/^(date|timestamp|null)/.test(type.kind)) return undefined;
      const { call, isNull, literal, when } = compose;
      const parts = piecesOf(format).map((piece) => written(compose, time, piece));
      return when(isNull(time), literal(null, VARCHAR), call('concat', literal('', VARCHAR), ...parts));
    }),
  ),
  macro(
    'to_date(text, format)',
    'Reads a date in a format of `to_char`.',
    taking(2, (compose, [text], [, format]) => compose.cast(readPicture(compose, text, format), DATE)),
  ),
  macro(
    'to_instant(text, format)',
    'Reads an instant in a format of `to_char`. `to_timestamp(text, format)` is the same.',
    taking(2, (compose, [text], [, format]) => compose.cast(readPicture(compose, text, format), TIMESTAMPTZ)),
  ),
  macro(
    'date_bin(width, time, origin)',
    "PostgreSQL's name for `time_bucket`.",
    taking(3, ({ call, cast }, [width, ...times]) => call('time_bucket', cast(width, INTERVAL), ...times)),
  ),
];
