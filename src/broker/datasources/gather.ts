import { copyVector, takeRows } from '../../core/slice';
import type { Batch, Vector } from '../../core/vector';

type Stretch = { readonly start: number; readonly end: number };

function gather(vector: Vector, rows: Int32Array): Vector {
  const { length } = rows;
  const flags = vector.nulls;
  const nulls = flags && new Uint8Array(length).map((_, i) => flags[rows[i]]);
  if (vector.layout === 'struct')
    return { ...vector, length, nulls, children: vector.children.map((child) => gather(child, rows)) };
  if (vector.layout !== 'list') return copyVector({ ...takeRows(vector, rows), nulls }, 0, length);
  const lists = Array.from(rows, (row) => ({ start: vector.offsets[row], end: vector.offsets[row + 1] }));
  const offsets = new Int32Array(length + 1);
  lists.forEach(({ start, end }, i) => (offsets[i + 1] = offsets[i] + end - start));
  return { ...vector, length, nulls, offsets, child: gather(vector.child, rowsIn(lists)) };
}

function rowsIn(stretches: readonly Stretch[]): Int32Array {
  const rows = new Int32Array(stretches.reduce((count, { start, end }) => count + end - start, 0));
  let at = 0;
  for (const { start, end } of stretches) for (let row = start; row < end; row++) rows[at++] = row;
  return rows;
}

/** Some stretches of a batch, which rise, as one batch. */
export function gatherRows(batch: Batch, stretches: readonly Stretch[]): Batch {
  const [{ start, end }] = stretches;
  if (end - start === batch.rowCount) return batch;
  if (stretches.length === 1)
    return { rowCount: end - start, vectors: batch.vectors.map((vector) => copyVector(vector, start, end)) };
  const rows = rowsIn(stretches);
  return { rowCount: rows.length, vectors: batch.vectors.map((vector) => gather(vector, rows)) };
}
