import { LochanError } from '../core/errors';
import { pause } from '../core/pause';
import { isFull } from '../store/faults';
import type { Records, Store } from '../store/store';
import { segmentsRemovedBy } from './records';

/** A browser takes a moment to count what was deleted. */
const PAUSES_MILLIS = [0, 100, 400, 1500];

/**
 * Commits records, as `Store.commit` does. A full store refuses even the log entry of a DROP, which would leave no way
 * out. It never refuses deleting, so as a last resort the data that is being dropped goes first.
 */
export async function commitEvenIfFull(
  store: Store,
  commit: number,
  records: Records,
  enclosed: ReadonlyMap<string, ArrayBuffer>,
): Promise<boolean> {
  async function unlessFull(pauses: readonly number[]): Promise<boolean | undefined> {
    for (const millis of pauses) {
      await pause(millis);
      try {
        return await store.commit(commit, records, enclosed);
      } catch (error) {
        if (!isFull(error)) throw error;
      }
    }
    return undefined;
  }

  try {
    return await store.commit(commit, records, enclosed);
  } catch (error) {
    const dropped = segmentsRemovedBy(records);
    if (!isFull(error) || dropped.length === 0 || [...records.values()].some(Boolean)) throw error;
    await store.fetched?.clear();
    const done = await unlessFull(PAUSES_MILLIS.slice(0, 2));
    if (done !== undefined) return done;
    if (await store.changesSince(commit - 1)) return false;
    await store.deleteSegments(dropped);
  }
  const done = await unlessFull(PAUSES_MILLIS);
  if (done !== undefined) return done;
  throw new LochanError(
    'limit_exceeded',
    "The rows are deleted, but the browser's storage for this site is still too full to record that. Drop something larger or free some disk space, and then run this statement again.",
  );
}
