/** Cells of a result, exactly. Arrow's own getters round times, drop a leading U+FEFF and leave decimals as words. */
import type { Data, Vector } from 'apache-arrow';
import { UUID_BIAS } from './format';
import { elementOf } from './nested';
import type { SqlType } from './types';
import { decodeText } from './utf8';
import { fromInteger, type Interval, type Value } from './values';

/** The signed integer in some 32-bit words, the low one first. */
export const fromWords = (words: Iterable<number>, bits: number): bigint =>
  BigInt.asIntN(
    bits,
    [...words].reduceRight((high, word) => (high << 32n) | BigInt(word >>> 0), 0n),
  );

export const fromMonthDayNano = ([months, days, ...nanos]: Int32Array): Interval => ({
  months,
  days,
  micros: fromWords(nanos, 64) / 1000n,
});

function cellOf(data: Data, row: number, type: SqlType): Value {
  if (!data.getValid(row)) return null;
  const { values, valueOffsets, offset, stride, children } = data;
  switch (type.kind) {
    case 'boolean':
      return ((values[(offset + row) >> 3] >> ((offset + row) & 7)) & 1) === 1;
    case 'float':
    case 'double':
      return values[row];
    case 'varchar':
    case 'uuid':
    case 'blob': {
      const bytes = values.subarray(valueOffsets[row], valueOffsets[row + 1]);
      if (type.kind === 'uuid') return BigInt(`0x${decodeText(bytes).replaceAll('-', '')}`) - UUID_BIAS;
      return type.kind === 'blob' ? bytes : decodeText(bytes);
    }
    case 'interval':
      return fromMonthDayNano(values.subarray(4 * row, 4 * row + 4));
    case 'struct':
      return type.fields.map((field, i) => cellOf(children[i], row, field.type));
    case 'list':
    case 'map': {
      const [element, first] = [elementOf(type), valueOffsets[row]];
      return Array.from({ length: valueOffsets[row + 1] - first }, (_, i) => cellOf(children[0], first + i, element));
    }
    default:
      if (stride === 1) return fromInteger(BigInt(values[row]), type);
      return fromInteger(fromWords(values.subarray(stride * row, stride * (row + 1)), 32 * stride), type);
  }
}

export function valueIn({ data }: Pick<Vector, 'data'>, row: number, type: SqlType): Value {
  let [chunk, index] = [0, row];
  while (index >= data[chunk].length) index -= data[chunk++].length;
  return cellOf(data[chunk], index, type);
}
