import type { Query } from '../query';

const BATCH_ROWS = 1 << 14;

/** Works through `count` rows a stretch at a time, so that the work can be cancelled and its code optimized. */
export async function inBatches(
  query: Query,
  count: number,
  work: (from: number, to: number) => unknown,
): Promise<void> {
  const size = query.tuning.batchRows ?? BATCH_ROWS;
  for (let from = 0; from < count; from += size) {
    work(from, Math.min(count, from + size));
    if (query.mustPause) await query.pause();
  }
}
