import { scratchpads, type Scratchpad } from '../../codegen/scratchpad';
import { inSlices, type Work } from '../../core/work';
import type { FieldId, Segment } from '../../segments/segment';
import { building } from '../../store/segments';
import type { ChunkStore } from '../../store/store';
import { readBlob } from '../bytes';
import { scanChunk, type Fault, type Scan, type ScanPlan } from './scan';

/** A chunk without rows has no segment. */
export type ChunkResult = Fault | (Scan & { readonly segment?: Segment });

interface ChunkTask {
  readonly text: Blob;
  readonly plan: ScanPlan;
  readonly fields: readonly FieldId[];
}

/** Each leaf, known by its store, has one scratchpad, at which its chunks take turns. */
const desks = new WeakMap<ChunkStore, { readonly pad: () => Scratchpad; free: Promise<unknown> }>();

function* encoding(
  pad: Scratchpad,
  bytes: Uint8Array,
  { plan, fields }: ChunkTask,
): Work<[result: ChunkResult, chunks?: ArrayBuffer[]]> {
  const result = yield* scanChunk(pad, bytes, plan);
  if ('kind' in result) return [result];
  const { scan, batch } = result;
  if (batch.rowCount === 0) return [scan];
  const columns = batch.vectors.map(({ type }, i) => ({ field: fields[i], type }));
  const { segment, chunks } = yield* building(columns, [batch]);
  return [{ ...scan, segment }, chunks];
}

/** Scans a chunk of a CSV file, and stores it with the types that it suggests. The file's may turn out to be others. */
export async function storeChunk(
  task: ChunkTask,
  { store, signal }: { readonly store: ChunkStore; readonly signal: AbortSignal },
): Promise<ChunkResult> {
  const bytes = await readBlob(task.text, 0, task.text.size);
  const desk = desks.get(store) ?? { pad: scratchpads(), free: Promise.resolve() };
  const turn = desk.free.then(() => (signal.throwIfAborted(), inSlices(encoding(desk.pad(), bytes, task), signal)));
  desk.free = Promise.allSettled([turn]).then(() => undefined);
  desks.set(store, desk);
  const [result, chunks] = await turn;
  if (chunks && 'segment' in result && result.segment) await store.write(result.segment.id, chunks);
  return result;
}
