import { formSizes } from '../codegen/layout';
import { assert } from '../core/errors';
import type { SqlType } from '../core/types';
import { layoutOf } from '../core/values';
import type { BytesVector, FlatVector, Vector } from '../core/vector';
import { encodeDoubles, encodeIntegers } from './numbers';
import { encodingPad, type ColumnRows, type Encoded } from './parts';
import type { ColumnStatistics } from './segment';
import { estimateDistinct } from './sketch';
import type { Stripe } from './stripe';
import { encodeBytes } from './text';

export interface EncodedStripe {
  readonly stripe: Stripe;
  readonly statistics: ColumnStatistics;
}

function rowsOf(vectors: readonly Vector[]): ColumnRows {
  const rowCount = vectors.reduce((count, { length }) => count + length, 0);
  if (!vectors.some((vector) => vector.nulls)) return { rowCount, nullCount: 0 };
  const nulls = new Uint8Array(rowCount);
  let first = 0;
  for (const vector of vectors) {
    if (vector.nulls) nulls.set(vector.nulls.subarray(0, vector.length), first);
    first += vector.length;
  }
  let nullCount = 0;
  for (let row = 0; row < rowCount; row++) nullCount += nulls[row];
  return { rowCount, nullCount, nulls: nullCount ? nulls : undefined };
}

function encode(type: SqlType, vectors: readonly Vector[], rows: ColumnRows): Encoded {
  const [layout, pad] = [layoutOf(type), encodingPad()];
  if (layout === 'bytes') return encodeBytes(pad, type, rows, vectors as readonly BytesVector[]);
  const size = formSizes[layout];
  const arrays = (vectors as readonly Exclude<FlatVector, BytesVector>[]).map(
    ({ values, length }) => new Uint8Array(values.buffer, values.byteOffset, length * size),
  );
  return layout === 'f64' ? encodeDoubles(pad, rows, arrays) : encodeIntegers(pad, type, rows, arrays, size);
}

/** Encodes the rows of some vectors, one after another, as one column of a segment. The vectors are left as they are. */
export function encodeFlat(type: SqlType, vectors: readonly Vector[]): EncodedStripe {
  assert(
    vectors.every(({ layout }) => layout === layoutOf(type)),
    "vectors of their column's type",
  );
  const rows = rowsOf(vectors);
  const { rowCount, nullCount } = rows;
  const { encoding, bytes, min, max, sketch, ...counted } = encode(type, vectors, rows);
  const distinctCount = counted.distinctCount ?? Math.min(estimateDistinct(sketch), rowCount - nullCount);
  return {
    stripe: { type, valueCount: rowCount, nullCount, encoding, bytes },
    statistics: {
      min,
      max,
      nullCount,
      distinctCount,
      unique: counted.distinctCount === rowCount,
      sketch,
      byteCount: bytes.length,
    },
  };
}

export function flatNulls(type: SqlType, rowCount: number): Stripe {
  const rows = { rowCount, nullCount: rowCount, nulls: new Uint8Array(rowCount).fill(1) };
  const { encoding, bytes } = encode(type, [], rows);
  return { type, valueCount: rowCount, nullCount: rowCount, encoding, bytes };
}
