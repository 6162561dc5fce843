import { decodeText } from '../../core/utf8';
import { nearestQuotient } from './quotient';
import { isDigit, isWord, type CellParser } from './slots';

const SPACE = 32;
const APOSTROPHE = 39;
const PLUS = 43;
const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;

/** Any integer of this many digits is exact as a double, and so is each of these powers. */
const SAFE_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const PHONE_DIGITS = 8;

const afterSign = (bytes: Uint8Array, start: number): number =>
  bytes[start] === MINUS || bytes[start] === PLUS ? start + 1 : start;

/** 06075 and +4930123456 are codes, which a number would spoil. The digits are those before any decimal mark. */
const isCode = (bytes: Uint8Array, start: number, first: number, digits: number): boolean =>
  (digits > 1 && bytes[first] === ZERO) || (digits >= PHONE_DIGITS && bytes[start] === PLUS);

export const parseBoolean: CellParser = (bytes, start, end, slots, row) => {
  const isTrue = isWord(bytes, start, end, 'true');
  slots.words[row] = Number(isTrue);
  return isTrue || isWord(bytes, start, end, 'false');
};

function exactInteger(bytes: Uint8Array, start: number, end: number, bits: number): bigint | undefined {
  const first = afterSign(bytes, start);
  if (end - first > bits / 3 || isCode(bytes, start, first, end - first)) return undefined;
  const text = decodeText(bytes.subarray(start, end));
  const value = /^[-+]?\d+$/.test(text) ? BigInt(text) : undefined;
  return value !== undefined && BigInt.asIntN(bits, value) === value ? value : undefined;
}

export const parseBigint: CellParser = (bytes, start, end, slots, row) => {
  const first = afterSign(bytes, start);
  if (end - first > SAFE_DIGITS) {
    const value = exactInteger(bytes, start, end, 64);
    slots.longs[row] = value ?? 0n;
    return value !== undefined;
  }
  if (first === end || isCode(bytes, start, first, end - first)) return false;
  let value = 0;
  for (let at = first; at < end; at++) {
    const digit = bytes[at] - ZERO;
    if (digit < 0 || digit > 9) return false;
    value = value * 10 + digit;
  }
  slots.setLong(row, bytes[start] === MINUS ? -value : value);
  return true;
};

export const parseHugeint: CellParser = (bytes, start, end, slots, row) => {
  const value = exactInteger(bytes, start, end, 128);
  slots.setHuge(row, value ?? 0n);
  return value !== undefined;
};

/** Digits with a point that are too many for a double, or NaN where they have to be read as a string. */
function longFraction(bytes: Uint8Array, start: number, end: number, scale: number): number {
  let head = 0;
  let shift = 1;
  let tail = 0;
  for (let at = start; at < end; at++) {
    if (bytes[at] === POINT) continue;
    if (head < POWERS_OF_TEN[SAFE_DIGITS - 1]) head = head * 10 + (bytes[at] - ZERO);
    else {
      tail = tail * 10 + (bytes[at] - ZERO);
      shift *= 10;
    }
  }
  return scale > 0 && shift <= 1e7 ? nearestQuotient(head, shift, tail, POWERS_OF_TEN[scale]) : NaN;
}

export const parseDouble: CellParser = (bytes, start, end, slots, row) => {
  const first = afterSign(bytes, start);
  const sign = bytes[start] === MINUS ? -1 : 1;
  let mantissa = 0;
  let at = first;
  for (; at < end && isDigit(bytes[at]); at++) mantissa = mantissa * 10 + (bytes[at] - ZERO);
  const whole = at - first;
  if (isCode(bytes, start, first, whole)) return false;
  let scale = 0;
  if (at < end && bytes[at] === POINT) {
    for (at++; at < end && isDigit(bytes[at]); at++, scale++) mantissa = mantissa * 10 + (bytes[at] - ZERO);
  }
  if (whole + scale === 0) {
    const isInfinite = isWord(bytes, first, end, 'inf') || isWord(bytes, first, end, 'infinity');
    slots.doubles[row] = isInfinite ? sign * Infinity : NaN;
    return isInfinite || isWord(bytes, first, end, 'nan');
  }
  if (at === end && scale < POWERS_OF_TEN.length) {
    // With two exact operands, the quotient is correctly rounded.
    const isExact = mantissa < Number.MAX_SAFE_INTEGER;
    const value = isExact ? mantissa / POWERS_OF_TEN[scale] : longFraction(bytes, first, end, scale);
    slots.doubles[row] = sign * value;
    if (!Number.isNaN(value)) return true;
  }
  if (at < end && ((bytes[at] | 32) !== 'e'.charCodeAt(0) || !isDigit(bytes[end - 1]))) return false;
  const text = decodeText(bytes.subarray(start, end));
  const value = (slots.doubles[row] = Number(text));
  // A whole number that a double would round is more likely an id than a measure.
  return Number.isFinite(value) && (first + whole < end || BigInt(value) === BigInt(text));
};

/** The length of a space or an apostrophe of the kinds that stand between thousands, or 0. */
function gapAt(bytes: Uint8Array, at: number): number {
  if (bytes[at] === SPACE || bytes[at] === APOSTROPHE) return 1;
  if (bytes[at] === 0xc2) return bytes[at + 1] === 0xa0 ? 2 : 0;
  return bytes[at] === 0xe2 && bytes[at + 1] === 0x80 && [0x89, 0x99, 0xaf].includes(bytes[at + 2]) ? 3 : 0;
}

const plain = new Uint8Array(128);

/** Writes a number to `plain` with a point and no separators. Returns its length, or 0 if they are out of place. */
function toPlain(bytes: Uint8Array, start: number, end: number, mark: number): number {
  if (end - start > plain.length) return 0;
  const separator = mark === POINT ? COMMA : POINT;
  const hasLongMinus = bytes[start] === 0xe2 && bytes[start + 1] === 0x88 && bytes[start + 2] === 0x92;
  let at = hasLongMinus ? start + 3 : afterSign(bytes, start);
  let length = 0;
  if (at > start) plain[length++] = hasLongMinus ? MINUS : bytes[start];

  let groups = 0;
  let hasSpace = false;
  let isAddress = separator === POINT;
  for (;;) {
    const first = at;
    let value = 0;
    for (; at < end && isDigit(bytes[at]); at++) value = value * 10 + (plain[length++] = bytes[at]) - ZERO;
    const gap = at === end ? 0 : bytes[at] === separator ? 1 : gapAt(bytes, at);
    if (groups > 0 ? at - first !== 3 : gap > 0 && (at - first > 3 || value === 0)) return 0;
    groups++;
    isAddress &&= value < 256;
    if (gap === 0) break;
    hasSpace ||= bytes[at] === SPACE;
    at += gap;
  }
  // 555 123 456 may be a phone number, and 192.168.100.200 an address.
  if (at === end && (hasSpace || (isAddress && groups === 4))) return 0;
  for (; at < end; at++) {
    if (bytes[at] === separator) return 0;
    plain[length++] = bytes[at] === mark ? POINT : bytes[at];
  }
  return length;
}

/** Extends a parser to numbers with this decimal mark, and perhaps separators between thousands. */
export function withMark(mark: '.' | ',', parse: CellParser): CellParser {
  const byte = mark.charCodeAt(0);
  return (bytes, start, end, slots, row) => {
    const length = toPlain(bytes, start, end, byte);
    return length > 0 && parse(plain, 0, length, slots, row);
  };
}
