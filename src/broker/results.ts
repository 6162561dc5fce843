import { transfer } from 'comlink';
import { LochanError } from '../core/errors';
import { copyRows } from '../core/slice';
import { buffersOf, type Batch } from '../core/vector';

/** A job's rows, as far as they have come. */
interface Result {
  readonly batches: Batch[];
  readonly buffers: Set<ArrayBuffer>;
  rowCount: number;
  byteCount: number;
}

/** The results that wait in the broker to be read, by job, within one limit for all. */
export class Results {
  readonly #held = new Map<string, Result>();

  constructor(private readonly limit: number) {}

  /** Drops whatever the job had. */
  begin(job: string): Result {
    const result = { batches: [], buffers: new Set<ArrayBuffer>(), rowCount: 0, byteCount: 0 };
    this.#held.set(job, result);
    return result;
  }

  add(result: Result, batch: Batch): void {
    result.batches.push(batch);
    result.rowCount += batch.rowCount;
    for (const buffer of buffersOf([batch])) {
      if (!result.buffers.has(buffer)) result.byteCount += buffer.byteLength;
      result.buffers.add(buffer);
    }
    let total = 0;
    for (const { byteCount } of this.#held.values()) total += byteCount;
    if (total <= this.limit) return;
    throw new LochanError(
      'out_of_memory',
      `Results need more than the ${Math.round(this.limit / 2 ** 20)} MiB that memoryLimit leaves for them. ` +
        'Add a LIMIT, read the rows with stream(), release earlier jobs, or raise memoryLimit.',
    );
  }

  batchesOf(job: string): Batch[] {
    const result = this.#held.get(job);
    if (!result)
      throw new LochanError(
        'closed',
        'The job was released, or its workers have ended. Run the query again to read it.',
      );
    return result.batches;
  }

  /** A copy of some rows, to be moved to another thread. */
  window(job: string, offset: number, limit: number, columns?: readonly number[]): Batch[] {
    const batches = copyRows(this.batchesOf(job), offset, limit, columns);
    return transfer(batches, buffersOf(batches));
  }

  release(job: string): void {
    this.#held.delete(job);
  }
}
