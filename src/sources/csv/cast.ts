import type { SqlType } from '../../core/types';
import { decodeText } from '../../core/utf8';
import { layoutOf, toInteger } from '../../core/values';
import { strictParser } from '../retype';
import type { CellParser } from './slots';

/** Reads cells of any type but text. It makes a string of each, so it is for the types that have no parser of ours. */
export function castParser(type: SqlType, timeZone: string): CellParser {
  const layout = layoutOf(type);
  const parse = strictParser(type, timeZone);
  return (bytes, start, end, slots, row) => {
    const value = parse(decodeText(bytes.subarray(start, end)));
    if (value === undefined) return false;
    if (layout === 'f64') slots.doubles[row] = Number(value);
    else if (layout === 'i32') slots.words[row] = Number(value);
    else if (layout === 'i64') slots.longs[row] = toInteger(value);
    else slots.setHuge(row, toInteger(value));
    return true;
  };
}
