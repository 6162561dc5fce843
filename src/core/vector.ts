import { elementOf } from './nested';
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

/** A list or a map. Row `r` has the child's rows from `offsets[r]` to `offsets[r + 1]`, which never fall, NULL or not. */
export interface ListVector extends VectorBase {
  readonly layout: 'list';
  readonly offsets: Int32Array;
  /** Of the type `elementOf(type)`. */
  readonly child: Vector;
}

export interface StructVector extends VectorBase {
  readonly layout: 'struct';
  /** One for each field, as long as the struct's. */
  readonly children: readonly Vector[];
}

export type FlatVector =
  | (VectorBase & { readonly layout: 'i32'; readonly values: Int32Array })
  | (VectorBase & { readonly layout: 'i64' | 'i128'; readonly values: BigInt64Array })
  | (VectorBase & { readonly layout: 'f64'; readonly values: Float64Array })
  | BytesVector;

/** A column of rows outside the executor: what readers produce, segments are made from, and results consist of. */
export type Vector = FlatVector | ListVector | StructVector;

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
    case 'list': {
      const items: Value[] = [];
      for (let at = vector.offsets[row]; at < vector.offsets[row + 1]; at++) items.push(valueAt(vector.child, at));
      return items;
    }
    case 'struct':
      return vector.children.map((child) => valueAt(child, row));
  }
}

function offsetsOf(entries: readonly (ArrayLike<unknown> | null)[]): Int32Array {
  const offsets = new Int32Array(entries.length + 1);
  entries.forEach((entry, i) => (offsets[i + 1] = offsets[i] + (entry?.length ?? 0)));
  return offsets;
}

export function vectorOf(type: SqlType, values: readonly Value[]): Vector {
  const nulls = values.includes(null) ? Uint8Array.from(values, (value) => Number(value === null)) : undefined;
  const base = { type, length: values.length, nulls };
  const arrays = values as readonly (readonly Value[] | null)[];
  if (type.kind === 'struct') {
    const fieldAt = (i: number): Value[] => arrays.map((fields) => fields && fields[i]);
    return { ...base, layout: 'struct', children: type.fields.map((field, i) => vectorOf(field.type, fieldAt(i))) };
  }
  if (type.kind === 'list' || type.kind === 'map') {
    const elements = arrays.flatMap((items) => items ?? []);
    return { ...base, layout: 'list', offsets: offsetsOf(arrays), child: vectorOf(elementOf(type), elements) };
  }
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
      const offsets = offsetsOf(entries);
      const bytes = new Uint8Array(offsets[entries.length]);
      entries.forEach((entry, i) => bytes.set(entry, offsets[i]));
      return { ...base, layout, offsets, bytes };
    }
  }
}

function arraysOf(vector: Vector): (ArrayBufferView | undefined)[] {
  if (vector.layout === 'struct') return [vector.nulls, ...vector.children.flatMap(arraysOf)];
  if (vector.layout === 'list') return [vector.nulls, vector.offsets, ...arraysOf(vector.child)];
  return [
    vector.nulls,
    ...(vector.layout === 'bytes' ? [vector.offsets, vector.bytes, vector.codes] : [vector.values]),
  ];
}

/** About how many bytes a vector's values take. */
export function sizeOf(vector: Vector): number {
  if (vector.layout === 'struct') return vector.children.reduce((size, child) => size + sizeOf(child), vector.length);
  if (vector.layout !== 'bytes' && vector.layout !== 'list') return vector.values.byteLength;
  const { length, offsets } = vector;
  if (length === 0) return 0;
  // A child, and entries that codes point into, may be shared with other vectors.
  if (vector.layout === 'list')
    return 4 * length + (sizeOf(vector.child) * (offsets[length] - offsets[0])) / (vector.child.length || 1);
  const entries = vector.codes ? offsets.length - 1 : length;
  return 4 * length + (offsets[entries] - offsets[0]) * Math.min(1, length / entries);
}

/** The distinct buffers behind some batches, for moving them to another thread. */
export function buffersOf(batches: readonly Batch[]): ArrayBuffer[] {
  const arrays = batches.flatMap((batch) => batch.vectors).flatMap(arraysOf);
  return [...new Set(arrays.flatMap((array) => (array ? [array.buffer as ArrayBuffer] : [])))];
}
