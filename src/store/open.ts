import { LochanError } from '../core/errors';
import { indexedDbStore } from './indexeddb';
import { memoryStore } from './memory';
import type { Store } from './store';

/**
 * With `auto`, the store is in memory where the browser denies storage. A workspace that is there but cannot be opened,
 * because it is newer or the disk is full, is an error: an empty one in its place would look like lost data.
 */
export async function openStore(
  workspace: string,
  storage: 'auto' | Store['kind'],
  memoryBytes?: number,
): Promise<Store> {
  if (storage === 'memory') return memoryStore(memoryBytes);
  try {
    return await indexedDbStore(workspace);
  } catch (error) {
    if (storage === 'auto' && error instanceof LochanError && error.code === 'storage') return memoryStore(memoryBytes);
    throw error;
  }
}
