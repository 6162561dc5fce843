import { serveBroker } from '../../src/broker/broker';
import { serveLeaf } from '../../src/broker/leaf';
import type { EngineOptions } from '../../src/broker/protocol';
import { connect } from '../../src/client/database';
import type { Spawn } from '../../src/client/threads';
import { Memory } from '../../src/codegen/memory';

export type HarnessOptions = Partial<Omit<EngineOptions, 'leafCount'>> &
  Parameters<typeof connect>[2] & {
    workers?: number;
    optimize?: boolean;
    /** Gets the way to kill each leaf that starts. */
    onLeaf?: (kill: () => void) => void;
    spawn?: Spawn;
  };

// New blocks start with bytes that are no address, so that reading one before writing it fails at once and every time.
const { allocate } = Memory.prototype;
Memory.prototype.allocate = function (byteCount, cached) {
  const address = allocate.call(this, byteCount, cached);
  this.bytes.fill(0xee, address, address + Math.min(byteCount, 1 << 16));
  return address;
};

/** The broker and the leaves share this thread, but talk through ports, so values are cloned and moved as in a browser. */
export const spawnHere: Spawn = (role) => {
  const { port1, port2 } = new MessageChannel();
  if (role === 'broker') serveBroker(port2, () => import('../../src/protocols'));
  else serveLeaf(port2);
  // A worker's ports close with it. Open ones would keep Node running.
  const ports = [port1];
  port2.addEventListener('message', (event) => ports.push(...event.ports));
  return { endpoint: port1, end: () => ports.forEach((port) => port.close()) };
};

/** The whole engine behind the public API. For `storage: 'indexeddb'`, import `fake-indexeddb/auto` first. */
export function openEngine({
  workers = 1,
  optimize = true,
  confirmFetch,
  hosts,
  confirmHost,
  onLeaf,
  spawn = spawnHere,
  ...options
}: HarnessOptions = {}) {
  const optimizer = { optimize, check: true, ...options.optimizer };
  return connect(
    { workspace: 'test', storage: 'memory', memoryLimit: 2 ** 31, leafCount: workers, ...options, optimizer },
    (role, onDeath) => {
      if (role === 'leaf') onLeaf?.(() => onDeath('a worker was ended.'));
      return spawn(role, onDeath);
    },
    { confirmFetch, hosts, confirmHost },
  );
}
