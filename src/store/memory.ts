import type { ChunkStore, Locks, Store } from './store';

/** With one tab, counting does the work of Web Locks. */
function localLocks(): Locks {
  let oldest = 0;
  let writers = 0;
  let sweep: Promise<unknown> = Promise.resolve();
  return {
    async readFrom(commit) {
      oldest = commit;
    },
    oldestRead: async () => oldest,
    async whileWriting(work) {
      writers++;
      try {
        await sweep;
        return await work();
      } finally {
        writers--;
      }
    },
    async unlessWriting(work) {
      if (writers) return undefined;
      const result = work();
      sweep = Promise.allSettled([result]);
      return result;
    },
  };
}

/** A store that lasts as long as its broker. Nobody else commits to it, so the catalog's snapshot is its only record. */
export function memoryStore(): Store {
  const segments = new Map<string, readonly ArrayBuffer[]>();
  const chunks: ChunkStore = {
    read: async (segment, numbers) => numbers.map((number) => segments.get(segment)?.[number]),
    async write(segment, chunks) {
      segments.set(segment, chunks);
    },
  };
  return {
    kind: 'memory',
    chunks,
    tabs: { alone: true, onCommit: () => undefined },
    locks: localLocks(),
    changesSince: async () => undefined,
    async commit(_commit, _records, enclosed) {
      for (const [id, chunk] of enclosed) segments.set(id, [chunk]);
      return true;
    },
    listSegments: async () => new Set(segments.keys()),
    async deleteSegments(ids) {
      for (const id of ids) segments.delete(id);
    },
    close: () => segments.clear(),
  };
}
