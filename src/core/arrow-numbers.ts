/** Arrow's numbers, dates and times in the layouts of their SQL types. */
import {
  DateUnit,
  IntervalUnit,
  Precision,
  TimeUnit,
  Type,
  util,
  type Data,
  type DataType,
  type Decimal,
  type Float,
} from 'apache-arrow';
import { fromWords } from './arrow-cells';
import { INFINITE_TIMESTAMP } from './calendar';
import { LochanError } from './errors';
import type { SqlType } from './types';
import { layoutOf } from './values';
import { resize, wordsOf } from './words';

const unitOf = ({ type }: Data): number => (type as DataType & { readonly unit: number }).unit;

const MILLIS_PER_DAY = 86_400_000;

/** Nanoseconds are cut, as they are from Parquet. */
function toMicros(values: BigInt64Array, unit: TimeUnit, nulls?: Uint8Array): BigInt64Array {
  if (unit === TimeUnit.MICROSECOND) return values;
  if (unit === TimeUnit.NANOSECOND) return values.map((nanos) => nanos / 1000n);
  const factor = unit === TimeUnit.SECOND ? 1_000_000n : 1000n;
  const largest = INFINITE_TIMESTAMP / factor;
  return values.map((value, row) => {
    if ((value <= largest && value >= -largest) || nulls?.[row]) return value * factor;
    throw new LochanError('overflow', 'it has a time that is more than 290,000 years from 1970');
  });
}

function toIntervals(data: Data, nulls?: Uint8Array): BigInt64Array {
  const { length, values, stride } = data;
  const unit = unitOf(data);
  const intervals = new BigInt64Array(2 * length);
  const words = wordsOf(intervals);
  const micros = data.typeId === Type.Duration && toMicros(values.subarray(0, length), unit, nulls);
  for (let row = 0, at = 0; row < length; row++, at += stride) {
    if (micros) intervals[2 * row] = micros[row];
    else if (unit === IntervalUnit.YEAR_MONTH) words[4 * row + 2] = values[at];
    else if (unit === IntervalUnit.DAY_TIME) {
      words[4 * row + 3] = values[at];
      intervals[2 * row] = BigInt(values[at + 1] * 1000);
    } else {
      words.set(values.subarray(at, at + 2), 4 * row + 2);
      intervals[2 * row] = ((BigInt(values[at + 3]) << 32n) | BigInt(values[at + 2] >>> 0)) / 1000n;
    }
  }
  return intervals;
}

function toDoubles(data: Data): Float64Array {
  const { length, values, stride, type } = data;
  if (data.typeId === Type.Decimal) {
    const unscaled = (row: number): bigint => fromWords(values.subarray(stride * row, stride * (row + 1)), 32 * stride);
    return Float64Array.from({ length }, (_, row) => Number(`${unscaled(row)}e${-(type as Decimal).scale}`));
  }
  const own = values.subarray(0, length);
  const { precision } = type as Float;
  if (precision === Precision.HALF) return Float64Array.from(own, util.uint16ToFloat64);
  return precision === Precision.DOUBLE ? own : new Float64Array(own);
}

/** The values of a column of fixed width. They are Arrow's own where the layouts agree. */
export function numbersOf(data: Data, type: SqlType, nulls?: Uint8Array): Int32Array | BigInt64Array | Float64Array {
  const { length, stride } = data;
  const layout = layoutOf(type);
  const values = data.values.subarray(0, length * stride);
  if (values.length < length * stride) throw new Error('a buffer is too short');
  if (layout === 'f64') return toDoubles(data);
  if (type.kind === 'interval') return toIntervals(data, nulls);
  if (type.kind === 'date' && unitOf(data) === DateUnit.MILLISECOND)
    return Int32Array.from(values as BigInt64Array, (millis) => Math.floor(Number(millis) / MILLIS_PER_DAY));
  if (layout === 'i32') return values instanceof Int32Array ? values : new Int32Array(values);

  const [from, to] = [(stride * values.BYTES_PER_ELEMENT) / 4, layout === 'i64' ? 2 : 4];
  const longs =
    from === to && values.byteOffset % 8 === 0
      ? new BigInt64Array(values.buffer, values.byteOffset, (length * to) / 2)
      : new BigInt64Array(resize(wordsOf(values), from, to, length, type.kind !== 'integer' || type.signed));
  return data.typeId === Type.Time || data.typeId === Type.Timestamp ? toMicros(longs, unitOf(data), nulls) : longs;
}
