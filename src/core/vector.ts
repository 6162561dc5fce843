import type { SqlType } from './types';
import { decodeText, encodeText } from './utf8';
import { fromInteger, layoutOf, toInteger, type Value } from './values';

interface VectorBase {
  readonly type: SqlType;
  readonly length: number;
  /** One byte a row, 1 for NULL; absent where no row is NULL. What lies under a NULL means nothing. */
  readonly nulls?: Uint8Array;
}

/** Entry `i` is `bytes[offsets[i] .. offsets[i + 1]]`. With `codes`, row `r` is entry `codes[r]`; otherwise entry `r`. */
export interface BytesVector extends VectorBase {
  readonly layout: 'bytes';
  readonly offsets: Int32Array;
  readonly bytes: Uint8Array;
  readonly codes?: Int32Array;
}

/** A column of rows outside the executor: what readers produce, segments are made from, and results consist of. */
export type Vector =
  | (VectorBase & { readonly layout: 'i32'; readonly values: Int32Array })
  | (VectorBase & { readonly layout: 'i64' | 'i128'; readonly values: BigInt64Array })
  | (VectorBase & { readonly layout: 'f64'; readonly values: Float64Array })
  | BytesVector;

export interface Batch {
  readonly rowCount: number;
  readonly vectors: readonly Vector[];
}

export function valueAt(vector: Vector, row: number): Value {
  if (vector.nulls?.[row]) return null;
  switch (vector.layout) {
    case 'i32':
      return vector.type.kind === 'boolean' ? vector.values[row] !== 0 : vector.values[row];
    case 'i64':
    case 'f64':
      return vector.values[row];
    case 'i128':
      return fromInteger((vector.values[2 * row + 1] << 64n) | BigInt.asUintN(64, vector.values[2 * row]), vector.type);
    case 'bytes': {
      const entry = vector.codes ? vector.codes[row] : row;
      const bytes = vector.bytes.subarray(vector.offsets[entry], vector.offsets[entry + 1]);
      return vector.type.kind === 'blob' ? bytes.slice() : decodeText(bytes);
    }
  }
}

export function vectorOf(type: SqlType, values: readonly Value[]): Vector {
  const nulls = values.includes(null) ? Uint8Array.from(values, (value) => Number(value === null)) : undefined;
  const base = { type, length: values.length, nulls };
  const layout = layoutOf(type);
  switch (layout) {
    case 'i32':
      return { ...base, layout, values: Int32Array.from(values, Number) };
    case 'f64':
      return { ...base, layout, values: Float64Array.from(values, Number) };
    case 'i64':
      return { ...base, layout, values: BigInt64Array.from(values, (value) => toInteger(value ?? 0n)) };
    case 'i128': {
      const integers = values.map((value) => toInteger(value ?? 0n));
      return { ...base, layout, values: BigInt64Array.from(integers.flatMap((integer) => [integer, integer >> 64n])) };
    }
    case 'bytes': {
      const entries = values.map((value) => (value instanceof Uint8Array ? value : encodeText(String(value ?? ''))));
      const offsets = new Int32Array(entries.length + 1);
      entries.forEach((entry, i) => (offsets[i + 1] = offsets[i] + entry.length));
      const bytes = new Uint8Array(offsets[entries.length]);
      entries.forEach((entry, i) => bytes.set(entry, offsets[i]));
      return { ...base, layout, offsets, bytes };
    }
  }
}

/** The distinct buffers behind some batches, for moving them to another thread. */
export function buffersOf(batches: readonly Batch[]): ArrayBuffer[] {
  const arrays = batches
    .flatMap((batch) => batch.vectors)
    .flatMap((vector) => [
      vector.nulls,
      ...(vector.layout === 'bytes' ? [vector.offsets, vector.bytes, vector.codes] : [vector.values]),
    ]);
  return [...new Set(arrays.flatMap((array) => (array ? [array.buffer as ArrayBuffer] : [])))];
}
