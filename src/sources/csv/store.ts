import type { FieldId, Segment } from '../../segments/segment';
import { buildSegment } from '../../store/segments';
import type { ChunkStore } from '../../store/store';
import { readBlob } from '../bytes';
import { scanChunk, type Fault, type Scan, type ScanPlan } from './scan';

/** A chunk without rows has no segment. */
export type ChunkResult = Fault | (Scan & { readonly segment?: Segment });

/** Scans a chunk of a CSV file, and stores it with the types that it suggests. The file's may turn out to be others. */
export async function storeChunk(
  { text, plan, fields }: { readonly text: Blob; readonly plan: ScanPlan; readonly fields: readonly FieldId[] },
  { store, signal }: { readonly store: ChunkStore; readonly signal: AbortSignal },
): Promise<ChunkResult> {
  const bytes = await readBlob(text, 0, text.size);
  signal.throwIfAborted();
  const result = scanChunk(bytes, plan);
  if ('kind' in result) return result;
  const { scan, batch } = result;
  if (batch.rowCount === 0) return scan;
  const columns = batch.vectors.map(({ type }, i) => ({ field: fields[i], type }));
  // The next chunk overwrites the batch, so nothing else may run until the segment is built.
  const { segment, chunks } = buildSegment(columns, [batch]);
  await store.write(segment.id, chunks);
  return { ...scan, segment };
}
