import type { SqlType } from '../core/types';
import { decodeText } from '../core/utf8';
import type { ColumnStatistics } from './segment';

/** Bounds are kept in the catalog, so those of long values are cut short. */
const BOUND_BYTES = 64;

function textPrefix(bytes: Uint8Array): string {
  let end = Math.min(bytes.length, BOUND_BYTES);
  while (end > 0 && end < bytes.length && (bytes[end] & 0xc0) === 0x80) end--;
  return decodeText(bytes.subarray(0, end));
}

/** A short sequence above all that start with `prefix`, unless that has nothing but the greatest symbol. */
function successor(prefix: readonly number[], greatest: number): number[] | undefined {
  const last = prefix.findLastIndex((symbol) => symbol < greatest);
  return last < 0 ? undefined : [...prefix.slice(0, last), prefix[last] + 1];
}

function textAbove(prefix: string): string | undefined {
  const points = successor(
    Array.from(prefix, (character) => character.codePointAt(0) ?? 0),
    0x10ffff,
  );
  // Surrogates are no characters.
  return points && String.fromCodePoint(...points.map((point) => (point === 0xd800 ? 0xe000 : point)));
}

/** Short bounds that hold for the least and the greatest value of a VARCHAR or BLOB column. */
export function boundsOf(
  type: SqlType,
  least: Uint8Array,
  greatest: Uint8Array,
): Pick<ColumnStatistics, 'min' | 'max'> {
  const whole = greatest.length <= BOUND_BYTES;
  if (type.kind === 'varchar') {
    return { min: textPrefix(least), max: whole ? decodeText(greatest) : textAbove(textPrefix(greatest)) };
  }
  const prefix = [...greatest.subarray(0, BOUND_BYTES)];
  const max = whole ? prefix : successor(prefix, 0xff);
  return { min: least.slice(0, BOUND_BYTES), max: max && Uint8Array.from(max) };
}
