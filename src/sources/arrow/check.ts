import type { Vector } from '../../core/vector';
import { findInvalidUtf8 } from '../csv/scan';

function checkOffsets(offsets: Int32Array, count: number, limit: number): void {
  let isSound = offsets.length > count && offsets[0] >= 0 && offsets[count] <= limit;
  for (let i = 0; i < count; i++) isSound &&= offsets[i] <= offsets[i + 1];
  if (!isSound) throw new Error('its offsets are out of order');
}

/** Batches share their dictionary, and one look at it is enough. */
const checked = new WeakSet<Int32Array>();

/** Arrow's reader checks nothing, and what is stored must be sound. */
export function checkVector(vector: Vector): void {
  if (vector.layout === 'struct') {
    if (vector.children.some(({ length }) => length < vector.length)) throw new Error('a field is too short');
    vector.children.forEach(checkVector);
  } else if (vector.layout === 'list') {
    checkOffsets(vector.offsets, vector.length, vector.child.length);
    checkVector(vector.child);
  } else if (vector.layout === 'bytes' && !checked.has(vector.offsets)) {
    const { offsets, bytes, codes, nulls } = vector;
    const count = codes ? offsets.length - 1 : vector.length;
    checkOffsets(offsets, count, bytes.length);
    checked.add(offsets);
    const isValid = (from: number, to: number): boolean =>
      findInvalidUtf8(bytes.subarray(offsets[from], offsets[to])) === undefined;
    if (vector.type.kind !== 'varchar' || isValid(0, count)) return;
    for (let i = 0; i < count; i++) {
      if ((codes || !nulls?.[i]) && !isValid(i, i + 1)) throw new Error('its text is not valid UTF-8');
    }
  }
}
