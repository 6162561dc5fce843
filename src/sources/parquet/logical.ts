import { INFINITE_TIMESTAMP } from '../../core/calendar';
import { layoutOf, MICROS_PER_DAY } from '../../core/values';
import type { BytesVector, Vector } from '../../core/vector';
import { scaleOf, type ParquetLeaf } from './columns';

const JULIAN_DAY_OF_1970 = 2_440_588n;

/** Turns a column's values from their physical type into its SQL type. */
export function toLogical(physical: Vector, column: ParquetLeaf): Vector {
  const { type } = column;
  const base = { type, length: physical.length, nulls: physical.nulls };
  const layout = layoutOf(type);
  if (physical.layout === 'bytes' && layout !== 'bytes') {
    if (layout === 'f64') return { ...base, layout, values: floatsFromBytes(physical, column) };
    if (layout !== 'i32')
      return { ...base, layout, values: integersFromBytes(physical, column, layout === 'i64' ? 8 : 16) };
  } else if ((physical.layout === 'i32' || physical.layout === 'i64') && (layout === 'i64' || layout === 'i128')) {
    const isSigned = type.kind !== 'integer' || type.signed;
    const values = widen(physical.values, layout === 'i64' ? 2 : 4, isSigned);
    return { ...base, layout, values: toMicros(values, column) };
  } else if (physical.layout === layout) {
    return { ...physical, type };
  }
  throw new Error(`its physical type ${column.element.type} does not fit its logical type`);
}

/** Extends each integer to `words` words of 32 bits. */
function widen(values: Int32Array | BigInt64Array, words: number, isSigned: boolean): BigInt64Array {
  const given = values.BYTES_PER_ELEMENT / 4;
  if (given === words) return values as BigInt64Array;
  const from = new Int32Array(values.buffer, values.byteOffset, values.length * given);
  const to = new Int32Array(values.length * words);
  for (let row = 0; row < values.length; row++) {
    const extension = isSigned ? from[(row + 1) * given - 1] >> 31 : 0;
    for (let word = 0; word < words; word++)
      to[row * words + word] = word < given ? from[row * given + word] : extension;
  }
  return new BigInt64Array(to.buffer);
}

/** Works in place. */
function toMicros(values: BigInt64Array, { unit }: ParquetLeaf): BigInt64Array {
  if (unit !== 'MILLIS' && unit !== 'NANOS') return values;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    // DuckDB writes the infinities alike in every unit.
    if (value === INFINITE_TIMESTAMP || value === -INFINITE_TIMESTAMP) continue;
    values[row] = unit === 'MILLIS' ? BigInt.asIntN(64, value * 1000n) : value / 1000n;
  }
  return values;
}

function integersFromBytes(physical: BytesVector, column: ParquetLeaf, width: 8 | 16): BigInt64Array {
  const { bytes, offsets, codes, length } = physical;
  const from = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const values = new BigInt64Array((length * width) / 8);
  const to = new DataView(values.buffer);
  for (let row = 0, at = 0; row < length; row++, at += width) {
    if (physical.nulls?.[row]) continue;
    const entry = codes ? codes[row] : row;
    const start = offsets[entry];
    const end = offsets[entry + 1];
    if (column.element.type === 'INT96') {
      // Nanoseconds of the day, then the Julian day. A total in nanoseconds would overflow outside 1677 to 2262.
      const days = BigInt(from.getInt32(start + 8, true)) - JULIAN_DAY_OF_1970;
      values[row] = days * MICROS_PER_DAY + from.getBigInt64(start, true) / 1000n;
    } else if (column.type.kind === 'interval') {
      // Months, days and milliseconds.
      to.setBigInt64(at, BigInt(from.getUint32(start + 8, true) * 1000), true);
      to.setBigInt64(at + 8, from.getBigInt64(start, true), true);
    } else {
      // Decimals and UUIDs are big-endian.
      const extension = end > start && bytes[start] > 127 ? 255 : 0;
      for (let i = 0; i < width; i++) to.setUint8(at + i, i < end - start ? bytes[end - 1 - i] : extension);
      if (column.type.kind === 'uuid') to.setUint8(at + 15, bytes[start] ^ 128);
    }
  }
  return values;
}

function floatsFromBytes({ bytes, offsets, codes, length }: BytesVector, { type, element }: ParquetLeaf): Float64Array {
  const values = new Float64Array(length);
  const divisor = 10 ** scaleOf(element);
  for (let row = 0; row < length; row++) {
    const entry = codes ? codes[row] : row;
    const start = offsets[entry];
    if (type.kind === 'float') {
      values[row] = fromHalf(bytes[start] | (bytes[start + 1] << 8));
      continue;
    }
    // A decimal of more digits than DECIMAL has.
    let unscaled = bytes[start] > 127 ? -1 : 0;
    for (let i = start; i < offsets[entry + 1]; i++) unscaled = unscaled * 256 + bytes[i];
    values[row] = unscaled / divisor;
  }
  return values;
}

/** A sign bit, five bits of exponent and ten of fraction. */
function fromHalf(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25));
}
