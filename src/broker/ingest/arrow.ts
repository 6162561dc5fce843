import { copyRows } from '../../core/slice';
import { sizeOf, type Batch } from '../../core/vector';
import { openArrow } from '../../sources/arrow/reader';
import { writeSegments } from '../writes/writer';
import { placed, type Contents, type Import } from './import';

export async function importArrow(request: Import): Promise<Contents> {
  const { blob, name, context, sampleRows = Infinity } = request;
  const { fields, batches } = await openArrow(blob, name);
  const columns = placed(request, fields);
  let [rowCount, byteCount, sampled] = [0, 0, false];
  async function* taken(): AsyncGenerator<Batch> {
    for await (const batch of batches) {
      context.signal.throwIfAborted();
      sampled = rowCount + batch.rowCount > sampleRows;
      if (sampled) return yield* copyRows([batch], 0, sampleRows - rowCount);
      yield batch;
      rowCount += batch.rowCount;
      // Compression makes this run ahead.
      byteCount += batch.vectors.reduce((sum, vector) => sum + sizeOf(vector), 0);
      context.report({ fraction: Math.min(0.99, byteCount / blob.size) });
    }
  }
  const segments = await writeSegments(columns, taken(), context);
  return { columns, segments, notes: [], sampled };
}
