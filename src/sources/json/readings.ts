import { BOOLEAN_TOKEN, FRACTION_TOKEN, INTEGER_TOKEN, LARGE_TOKEN, STRING_TOKEN } from '../../core/json/tape';
import * as types from '../../core/types';
import type { SqlType } from '../../core/types';
import { dateParser, parseTime, timestampParser } from '../csv/dates';
import { parseBigint, parseBoolean, parseDouble, parseHugeint } from '../csv/numbers';
import { isDigit, type CellParser } from '../csv/slots';

/** One way to read scalars. A field gets the first reading that holds for all its values, and is text without one. */
export interface Reading {
  readonly type: SqlType;
  readonly parse: CellParser;
  /** The kinds of token that it always holds for, and those that have to be parsed to tell. */
  readonly sure: number;
  readonly possible: number;
  /** It holds wherever the reading before it does. */
  readonly widens?: boolean;
}

const [MINUS, COLON, Z] = [...'-:Z'].map((mark) => mark.charCodeAt(0));
const DATE_LENGTH = '2024-01-31'.length;
const SECONDS_LENGTH = '2024-01-31 12:00:00'.length;
const MICROS_LENGTH = '.123456'.length;
const UUID_LENGTH = 36;

const [anyDate, localTimestamp, zonedTimestamp] = [
  dateParser({}),
  timestampParser({}, false),
  timestampParser({}, true),
];

const parseDate: CellParser = (bytes, start, end, slots, row) =>
  bytes[start + 4] === MINUS && isDigit(bytes[start + 5]) && anyDate(bytes, start, end, slots, row);

/** Whether no digits follow the microseconds of a time whose seconds end at `at`. */
function fitsMicros(bytes: Uint8Array, at: number, end: number): boolean {
  let last = at + 1;
  while (last < end && isDigit(bytes[last])) last++;
  return last - at <= MICROS_LENGTH;
}

/** As in DuckDB, a time with an offset becomes that time in UTC. */
const parseTimestamp: CellParser = (bytes, start, end, slots, row) =>
  bytes[start + 4] === MINUS &&
  isDigit(bytes[start + 5]) &&
  (end - start <= DATE_LENGTH || (end - start >= SECONDS_LENGTH && fitsMicros(bytes, start + SECONDS_LENGTH, end))) &&
  (bytes[end - 1] === Z
    ? localTimestamp(bytes, start, end - 1, slots, row)
    : isDigit(bytes[end - 1]) &&
      (localTimestamp(bytes, start, end, slots, row) || zonedTimestamp(bytes, start, end, slots, row)));

const parseClock: CellParser = (bytes, start, end, slots, row) =>
  bytes[start + 2] === COLON &&
  isDigit(bytes[end - 1]) &&
  fitsMicros(bytes, start + '12:00:00'.length, end) &&
  parseTime(bytes, start, end, slots, row);

const hexDigits = Int8Array.from({ length: 256 }, (_, byte) => {
  const digit = parseInt(String.fromCharCode(byte), 16);
  return Number.isNaN(digit) ? -1 : digit;
});

const parseUuid: CellParser = (bytes, start, end, { words }, row) => {
  if (end - start !== UUID_LENGTH) return false;
  let word = 0;
  for (let digits = 1, at = start; digits <= 32; digits++) {
    const digit = hexDigits[bytes[at++]];
    if (digit < 0) return false;
    word = (word << 4) | digit;
    if (digits % 8 === 0) words[4 * row + 4 - digits / 8] = word;
    if (digits % 4 === 0 && digits >= 8 && digits <= 20 && bytes[at++] !== MINUS) return false;
  }
  words[4 * row + 3] ^= 1 << 31;
  return true;
};

export const readings: readonly Reading[] = [
  { type: types.BOOLEAN, parse: parseBoolean, sure: BOOLEAN_TOKEN, possible: 0 },
  { type: types.BIGINT, parse: parseBigint, sure: INTEGER_TOKEN, possible: LARGE_TOKEN },
  { type: types.HUGEINT, parse: parseHugeint, sure: INTEGER_TOKEN, possible: LARGE_TOKEN, widens: true },
  { type: types.DOUBLE, parse: parseDouble, sure: INTEGER_TOKEN | FRACTION_TOKEN, possible: LARGE_TOKEN },
  { type: types.DATE, parse: parseDate, sure: 0, possible: STRING_TOKEN },
  { type: types.TIMESTAMP, parse: parseTimestamp, sure: 0, possible: STRING_TOKEN, widens: true },
  { type: types.TIME, parse: parseClock, sure: 0, possible: STRING_TOKEN },
  { type: types.UUID, parse: parseUuid, sure: 0, possible: STRING_TOKEN },
];
