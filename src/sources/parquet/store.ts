import { viewOf } from '../../core/slice';
import type { Batch, Vector } from '../../core/vector';
import type { Segment, StripeRequest } from '../../segments/segment';
import { storeSegment } from '../../store/segments';
import type { ChunkStore } from '../../store/store';
import { readBlob } from '../bytes';
import { ColumnReader } from './column-reader';
import { decodeChunk, startDecoder } from './decode';
import type { Portion } from './pieces';
import type { ParquetColumn } from './schema';

interface PortionTask extends Portion {
  readonly blob: Blob;
  readonly name: string;
  readonly columns: readonly ParquetColumn[];
  /** What each column is stored as. */
  readonly targets: readonly StripeRequest[];
}

/** Decodes a portion of a local file, and stores it as segments. */
export async function storePortion(
  { blob, name, columns, targets, pieces, segmentCount }: PortionTask,
  { store, signal }: { readonly store: ChunkStore; readonly signal: AbortSignal },
): Promise<Segment[]> {
  await startDecoder();
  const batches: Batch[] = [];
  for (const piece of pieces) {
    const vectors: Vector[] = [];
    for (const column of columns) {
      const reader = new ColumnReader(column, piece.chunks, piece, name);
      for (const [index, chunk] of reader.chunks.entries()) {
        reader.decode(index, await readBlob(blob, chunk.start, chunk.end), decodeChunk);
        signal.throwIfAborted();
      }
      vectors.push(reader.finish());
    }
    batches.push({ rowCount: piece.count, vectors });
  }
  if (segmentCount === 1) return [await storeSegment(store, targets, batches, signal)];

  const [{ rowCount, vectors }] = batches;
  const segments: Segment[] = [];
  for (let i = 0; i < segmentCount; i++) {
    signal.throwIfAborted();
    const [start, end] = [i, i + 1].map((cut) => Math.floor((rowCount * cut) / segmentCount));
    const batch = { rowCount: end - start, vectors: vectors.map((vector) => viewOf(vector, start, end)) };
    segments.push(await storeSegment(store, targets, [batch], signal));
  }
  return segments;
}
