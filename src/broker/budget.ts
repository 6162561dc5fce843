import type { EngineOptions } from './protocol';

/** The broker's part of the tab's memory, for results that wait to be read. The leaves share the rest evenly. */
const BROKER_SHARE = 1 / 4;
/** All that one Wasm memory can address. */
const MAX_LEAF_BYTES = 2 ** 32;

export const resultBudget = ({ memoryLimit }: EngineOptions): number => memoryLimit * BROKER_SHARE;

export const leafBudget = ({ memoryLimit, leafCount }: EngineOptions): number =>
  Math.min(Math.floor((memoryLimit * (1 - BROKER_SHARE)) / leafCount), MAX_LEAF_BYTES);
