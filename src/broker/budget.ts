/** How the tab's one memory limit is shared out. */
import type { EngineOptions } from './protocol';

/** For results that wait in the broker to be read. */
const RESULT_SHARE = 1 / 4;
/** For the store, where it is in memory. Otherwise this goes to the leaves too. */
const STORE_SHARE = 3 / 8;
/** All that one Wasm memory can address. */
const MAX_LEAF_BYTES = 2 ** 32;

export const resultBudget = ({ memoryLimit }: EngineOptions): number => memoryLimit * RESULT_SHARE;

export const storeBudget = ({ memoryLimit }: EngineOptions): number => memoryLimit * STORE_SHARE;

export function leafBudget({ memoryLimit, leafCount, storage }: EngineOptions): number {
  const share = 1 - RESULT_SHARE - (storage === 'memory' ? STORE_SHARE : 0);
  return Math.min(Math.floor((memoryLimit * share) / leafCount), MAX_LEAF_BYTES);
}
