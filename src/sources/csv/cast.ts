import { parserOf } from '../../core/parse';
import { isExact, isFloating, isNumeric, type DecimalType, type IntegerType, type SqlType } from '../../core/types';
import { decodeText } from '../../core/utf8';
import { layoutOf, toInteger } from '../../core/values';
import { isDigit, type CellParser } from './slots';

/** A type that a column must have. One that an earlier file merely suggested is no reason to spoil a code. */
export type GivenType = SqlType & { readonly isInferred?: boolean };

const [MINUS, POINT, ZERO] = [45, 46, 48];
const SAFE_DIGITS = 15;

/** Reads, without making a string, the plain numbers of up to 15 digits that fit a type as they are. */
function exactParser(type: IntegerType | DecimalType): CellParser {
  const layout = layoutOf(type);
  const scale = type.kind === 'decimal' ? type.scale : 0;
  const bound = type.kind === 'decimal' ? 10 ** type.precision : 2 ** (type.bits - Number(type.signed));
  const limit = Math.min(bound, 10 ** SAFE_DIGITS);
  const isSigned = type.kind === 'decimal' || type.signed;
  const powers = Float64Array.from({ length: scale + 1 }, (_, exponent) => Number(`1e${exponent}`));
  return (bytes, start, end, slots, row) => {
    const first = isSigned && bytes[start] === MINUS ? start + 1 : start;
    let [at, value, places] = [first, 0, 0];
    for (; at < end && isDigit(bytes[at]); at++) value = value * 10 + (bytes[at] - ZERO);
    if (at === first || (at > first + 1 && bytes[first] === ZERO)) return false;
    if (at < end && bytes[at] === POINT)
      for (at++; at < end && isDigit(bytes[at]); at++, places++) value = value * 10 + (bytes[at] - ZERO);
    if (at < end || places > scale || (value *= powers[scale - places]) >= limit) return false;
    if (first > start) value = -value;
    if (layout === 'i32') slots.words[row] = value;
    else slots.setLong(layout === 'i64' ? row : 2 * row, value);
    if (layout === 'i128') slots.setLong(2 * row + 1, value < 0 ? -1 : 0);
    return true;
  };
}

/** Text that a cast would take, but not without a loss. */
function spoilt(type: GivenType): RegExp[] {
  return [
    ...(type.kind === 'integer' ? [/\.\d*[1-9]|e-/i] : []),
    ...(type.isInferred && isNumeric(type) ? [/^[-+]?0\d|^\+\d{8}/] : []),
    ...(type.isInferred && isFloating(type) ? [/^[-+]?\d{16,}$/] : []),
    ...(type.kind === 'date' ? [/[ T]\d?[1-9]\d?:|:\d?[1-9]/] : []),
  ];
}

/** Reads cells of any type but text. It makes a string of most, so it is for the types that have no parser of ours. */
export function castParser(type: GivenType, timeZone: string): CellParser {
  const layout = layoutOf(type);
  const parse = parserOf(type, timeZone);
  const quick = isExact(type) ? exactParser(type) : undefined;
  const losses = spoilt(type);
  return (bytes, start, end, slots, row) => {
    if (quick?.(bytes, start, end, slots, row)) return true;
    const text = decodeText(bytes.subarray(start, end));
    const value = losses.some((loss) => loss.test(text)) ? undefined : parse(text);
    if (value === undefined) return false;
    if (layout === 'f64') slots.doubles[row] = Number(value);
    else if (layout === 'i32') slots.words[row] = Number(value);
    else if (layout === 'i64') slots.longs[row] = toInteger(value);
    else slots.setHuge(row, toInteger(value));
    return true;
  };
}
