import { LochanError } from '../core/errors';
import type { SqlType } from '../core/types';
import type { BytesVector } from '../core/vector';
import { boundsOf } from './bounds';
import { compareEntries, copyBytes, Dictionary } from './dictionary';
import { align, layOutCodes, layOutMask, viewOf, type ColumnRows, type Encoded } from './parts';
import { addHash, hashBytes, newSketch } from './sketch';
import { ZONE_ROWS } from './stripe';

const MAX_TEXT_BYTES = 2 ** 30;

/** Gives each row that is not NULL its entry in the dictionary, unless they do not all fit. */
function findEntries(
  vectors: readonly BytesVector[],
  rowCount: number,
  dictionary: Dictionary,
): Int32Array | undefined {
  const entries = new Int32Array(rowCount);
  // For each code of a vector, its entry plus one once it has been looked up. Neighbours often have the same codes.
  let known = new Int32Array(0);
  let previous: BytesVector | undefined;
  let first = 0;
  for (const vector of vectors) {
    const { length, nulls, offsets, bytes, codes } = vector;
    const view = viewOf(bytes);
    if (codes && (offsets !== previous?.offsets || bytes !== previous.bytes)) {
      known = new Int32Array(offsets.length);
      previous = vector;
    }
    for (let row = 0; row < length; row++) {
      if (nulls !== undefined && nulls[row]) continue;
      const code = codes ? codes[row] : row;
      let entry = codes ? known[code] - 1 : -1;
      if (entry < 0) {
        entry = dictionary.add(bytes, view, offsets[code], offsets[code + 1]);
        if (entry < 0) return undefined;
        if (codes) known[code] = entry + 1;
      }
      entries[first + row] = entry;
    }
    first += length;
  }
  return entries;
}

function encodeDictionary(type: SqlType, rows: ColumnRows, entries: Int32Array, dictionary: Dictionary): Encoded {
  const { size, offsets: from, hashes } = dictionary;
  const order = dictionary.sorted();
  const codeOf = new Int32Array(size + 1);
  for (let code = 0; code < size; code++) codeOf[order[code]] = code;
  for (let row = 0; row < rows.rowCount; row++) entries[row] = codeOf[entries[row]];

  // The code of NULL has an empty entry, so that reading it does no harm.
  const offsetsSize = align(4 * (size + 2));
  const { coded, bytes, end: offsetsAt } = layOutCodes(entries, size, rows, offsetsSize + from[size]);
  const bytesAt = offsetsAt + offsetsSize;
  const offsets = new Int32Array(bytes.buffer, offsetsAt, size + 2);
  const sketch = newSketch();
  for (let code = 0; code < size; code++) {
    const entry = order[code];
    copyBytes(dictionary.bytes, from[entry], from[entry + 1], bytes, bytesAt + offsets[code]);
    offsets[code + 1] = offsets[code] + from[entry + 1] - from[entry];
    addHash(sketch, hashes[entry]);
  }
  offsets[size + 1] = offsets[size];
  const value = (code: number): Uint8Array => bytes.subarray(bytesAt + offsets[code], bytesAt + offsets[code + 1]);
  const bounds = size ? boundsOf(type, value(0), value(size - 1)) : {};
  return {
    encoding: { kind: 'dictionary', ...coded, offsetsAt, bytesAt },
    bytes,
    sketch,
    distinctCount: size,
    ...bounds,
  };
}

/** Where each row starts, were the rows that are not NULL laid end to end. */
function rowOffsets(vectors: readonly BytesVector[], rowCount: number): Int32Array {
  const result = new Int32Array(rowCount + 1);
  let next = 1;
  let size = 0;
  for (const { length, nulls, offsets, codes } of vectors) {
    for (let row = 0; row < length; row++) {
      const code = codes ? codes[row] : row;
      if (nulls === undefined || !nulls[row]) size += offsets[code + 1] - offsets[code];
      result[next++] = size;
    }
  }
  if (size > MAX_TEXT_BYTES) {
    throw new LochanError(
      'limit_exceeded',
      'A column has over 1 GiB of text in one row group. Use smaller row groups.',
    );
  }
  return result;
}

function copyRows(vectors: readonly BytesVector[], starts: Int32Array, target: Uint8Array): void {
  let first = 0;
  for (const { length, nulls, offsets, bytes, codes } of vectors) {
    if (!codes && offsets[length] - offsets[0] === starts[first + length] - starts[first]) {
      target.set(bytes.subarray(offsets[0], offsets[length]), starts[first]);
    } else {
      for (let row = 0; row < length; row++) {
        const code = codes ? codes[row] : row;
        if (!nulls?.[row]) copyBytes(bytes, offsets[code], offsets[code + 1], target, starts[first + row]);
      }
    }
    first += length;
  }
}

function encodeEachRow(type: SqlType, vectors: readonly BytesVector[], rows: ColumnRows): Encoded {
  const { rowCount, nulls } = rows;
  const offsets = rowOffsets(vectors, rowCount);
  const bytesAt = align(offsets.byteLength);
  const { bytes, nullsAt } = layOutMask(bytesAt + offsets[rowCount], rows);
  new Int32Array(bytes.buffer, 0, rowCount + 1).set(offsets);
  const text = bytes.subarray(bytesAt);
  copyRows(vectors, offsets, text);

  const view = viewOf(text);
  const sketch = newSketch();
  let least = nulls?.indexOf(0) ?? 0;
  let greatest = least;
  for (let row = least; row < rowCount; row++) {
    if (nulls !== undefined && nulls[row]) continue;
    addHash(sketch, hashBytes(view, offsets[row], offsets[row + 1]));
    if (compareEntries(text, offsets, row, greatest) > 0) greatest = row;
    else if (compareEntries(text, offsets, row, least) < 0) least = row;
  }
  const value = (row: number): Uint8Array => text.subarray(offsets[row], offsets[row + 1]);
  const bounds = boundsOf(type, value(least), value(greatest));
  return { encoding: { kind: 'text', offsetsAt: 0, bytesAt, nullsAt }, bytes, sketch, ...bounds };
}

/** Past a quarter of the values, sorting the distinct ones costs more than it gains, unless they are few. */
export function encodeBytes(type: SqlType, vectors: readonly BytesVector[], rows: ColumnRows): Encoded {
  const { rowCount } = rows;
  const dictionary = new Dictionary(rowCount <= ZONE_ROWS ? rowCount : rowCount >> 2);
  const entries = findEntries(vectors, rowCount, dictionary);
  return entries ? encodeDictionary(type, rows, entries, dictionary) : encodeEachRow(type, vectors, rows);
}
