import type { Batch, BytesVector, FlatVector, Vector } from './vector';

/** The entries of rows `start` to `end`, one a row and in buffers of their own. A NULL's entry may be anything. */
export function copyEntries(vector: BytesVector, start: number, end: number): Pick<BytesVector, 'offsets' | 'bytes'> {
  const { codes, nulls, offsets: from, bytes: source } = vector;
  if (!codes) {
    const base = from[start];
    return { offsets: from.slice(start, end + 1).map((offset) => offset - base), bytes: source.slice(base, from[end]) };
  }
  const offsets = new Int32Array(end - start + 1);
  for (let row = start, size = 0; row < end; row++) {
    if (!nulls?.[row]) size += from[codes[row] + 1] - from[codes[row]];
    offsets[row - start + 1] = size;
  }
  const bytes = new Uint8Array(offsets[end - start]);
  for (let row = start, to = 0; row < end; row++) {
    if (nulls?.[row]) continue;
    for (let at = from[codes[row]], stop = from[codes[row] + 1]; at < stop;) bytes[to++] = source[at++];
  }
  return { offsets, bytes };
}

export function copyVector(vector: Vector, start: number, end: number): Vector {
  const base = { type: vector.type, length: end - start, nulls: vector.nulls?.slice(start, end) };
  if (vector.layout === 'struct')
    return { ...base, layout: 'struct', children: vector.children.map((child) => copyVector(child, start, end)) };
  if (vector.layout === 'list') {
    const [first, last] = [vector.offsets[start], vector.offsets[end]];
    const offsets = vector.offsets.slice(start, end + 1).map((offset) => offset - first);
    return { ...base, layout: 'list', offsets, child: copyVector(vector.child, first, last) };
  }
  if (vector.layout === 'bytes') return { ...base, layout: 'bytes', ...copyEntries(vector, start, end) };
  const words = vector.layout === 'i128' ? 2 : 1;
  return { ...base, layout: vector.layout, values: vector.values.slice(words * start, words * end) } as Vector;
}

/** Rows `start` to `end`, in the vector's own buffers. */
export function viewOf(vector: Vector, start: number, end: number): Vector {
  const base = { length: end - start, nulls: vector.nulls?.subarray(start, end) };
  if (vector.layout === 'struct')
    return { ...vector, ...base, children: vector.children.map((child) => viewOf(child, start, end)) };
  if (vector.layout === 'bytes' && vector.codes)
    return { ...vector, ...base, codes: vector.codes.subarray(start, end) };
  if (vector.layout === 'bytes' || vector.layout === 'list')
    return { ...vector, ...base, offsets: vector.offsets.subarray(start, end + 1) };
  const words = vector.layout === 'i128' ? 2 : 1;
  return { ...vector, ...base, values: vector.values.subarray(words * start, words * end) } as Vector;
}

/** The values in some rows, which rise and are not NULL. A row of -1 is skipped. Buffers may be shared. */
export function takeRows(vector: FlatVector, rows: Int32Array): FlatVector {
  const taken = new Int32Array(rows.length);
  let length = 0;
  for (let i = 0; i < rows.length; i++) if (rows[i] >= 0) taken[length++] = rows[i];
  const first = length && taken[0];
  if (length === 0 || taken[length - 1] - first === length - 1)
    return { ...(viewOf(vector, first, first + length) as FlatVector), nulls: undefined };
  const base = { ...vector, length, nulls: undefined };
  if (vector.layout === 'bytes') {
    const { codes } = vector;
    if (codes) for (let i = 0; i < length; i++) taken[i] = codes[taken[i]];
    return { ...base, codes: taken.slice(0, length) } as FlatVector;
  }
  const { values } = vector;
  const stride = (values.BYTES_PER_ELEMENT / 4) * (vector.layout === 'i128' ? 2 : 1);
  const from = new Int32Array(values.buffer, values.byteOffset, values.byteLength / 4);
  const to = new Int32Array(length * stride);
  for (let i = 0, at = 0; i < length; i++)
    for (let word = 0; word < stride; word++) to[at++] = from[taken[i] * stride + word];
  const Values = values.constructor as new (buffer: ArrayBuffer) => typeof values;
  return { ...base, values: new Values(to.buffer) } as FlatVector;
}

/** Up to `limit` rows from `offset` on, of all columns or of those at some positions, sharing no buffer with `batches`. */
export function copyRows(
  batches: readonly Batch[],
  offset: number,
  limit: number,
  columns?: readonly number[],
): Batch[] {
  const copies: Batch[] = [];
  let first = 0;
  for (const { rowCount, vectors } of batches) {
    const [start, end] = [Math.max(0, offset - first), Math.min(rowCount, offset + limit - first)];
    first += rowCount;
    if (start >= end) continue;
    const chosen = columns?.map((column) => vectors[column]) ?? vectors;
    copies.push({ rowCount: end - start, vectors: chosen.map((vector) => copyVector(vector, start, end)) });
  }
  return copies;
}
