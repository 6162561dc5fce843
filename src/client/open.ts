import type { EngineOptions } from '../broker/protocol';
import { LochanError } from '../core/errors';
import { connect } from './database';
import type { Lochan, OpenOptions } from './types';
import { spawnWorkers } from './workers';

const GIB = 2 ** 30;
const DEFAULT_MAX_LEAVES = 8;
const MAX_LEAVES = 32;

function defaultMemoryLimit(): number {
  const { deviceMemory = 4 } = navigator as { deviceMemory?: number };
  return Math.min(deviceMemory / 2, 4) * GIB;
}

function defaultLeafCount(): number {
  const isPhone = navigator.userAgent.includes('Mobi');
  return isPhone ? 1 : Math.min(navigator.hardwareConcurrency || 1, DEFAULT_MAX_LEAVES);
}

function demand(holds: boolean, option: keyof OpenOptions, expected: string): void {
  if (!holds) throw new LochanError('invalid_argument', `The option ${option} must be ${expected}.`);
}

function toEngineOptions(options: OpenOptions): EngineOptions {
  const { workspace = 'default', storage = 'auto' } = options;
  const { workers = defaultLeafCount(), memoryLimit = defaultMemoryLimit() } = options;
  demand(typeof workspace === 'string' && workspace !== '', 'workspace', 'a name');
  demand(['auto', 'indexeddb', 'memory'].includes(storage), 'storage', "'auto', 'indexeddb' or 'memory'");
  demand(Number.isInteger(workers) && workers >= 1 && workers <= MAX_LEAVES, 'workers', `from 1 to ${MAX_LEAVES}`);
  demand(Number.isFinite(memoryLimit) && memoryLimit > 0, 'memoryLimit', 'a number of bytes');
  const { fetchCacheBytes } = options;
  demand(fetchCacheBytes === undefined || fetchCacheBytes >= 0, 'fetchCacheBytes', 'a number of bytes');
  return { workspace, storage, memoryLimit, fetchCacheBytes, leafCount: workers };
}

/** Starts the workers and opens a workspace. */
export async function open(options: OpenOptions = {}): Promise<Lochan> {
  if (typeof Worker === 'undefined')
    throw new LochanError('unsupported', 'Lochan runs in a browser. Call open() there, and not on the server.');
  return connect(toEngineOptions(options), spawnWorkers(options.assetsUrl), options);
}
