import { errorOfStore } from './faults';
import { memoryJournal } from './journal';
import type { ChunkStore, Locks, Store } from './store';

const sizeOf = (chunks: readonly ArrayBuffer[]): number => chunks.reduce((size, chunk) => size + chunk.byteLength, 0);

/** With one tab, counting does the work of Web Locks. */
function localLocks(): Locks {
  let oldest = 0;
  let writers = 0;
  const claims = new Set<readonly string[]>();
  const turns = new Map<string, Promise<unknown>>();
  let sweep: Promise<unknown> = Promise.resolve();
  return {
    async readFrom(commit) {
      oldest = commit;
    },
    oldestRead: async () => oldest,
    async keep(segments) {
      claims.add(segments);
      return () => claims.delete(segments);
    },
    kept: async () => [...claims].flat(),
    async inTurn(name, signal, work) {
      while (turns.has(name) && !signal.aborted) {
        await new Promise((resume) => {
          signal.addEventListener('abort', resume);
          void turns
            .get(name)
            ?.then(resume)
            .then(() => signal.removeEventListener('abort', resume));
        });
      }
      signal.throwIfAborted();
      const result = work().finally(() => turns.delete(name));
      turns.set(name, Promise.allSettled([result]));
      return result;
    },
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
export function memoryStore(limit = Infinity): Store {
  const segments = new Map<string, readonly ArrayBuffer[]>();
  let used = 0;

  function admit(chunks: readonly ArrayBuffer[]): void {
    if (used + sizeOf(chunks) > limit) {
      throw errorOfStore(
        'out_of_memory',
        `This workspace is kept in memory, and its data would pass the ${Math.round(limit / 1e6)} MB that memoryLimit leaves for it. Drop tables or reflections, raise memoryLimit, or let this site store data.`,
        { kind: 'full' },
      );
    }
    used += sizeOf(chunks);
  }

  const chunks: ChunkStore = {
    read: async (segment, numbers) => numbers.map((number) => segments.get(segment)?.[number]),
    async write(segment, chunks) {
      admit(chunks);
      segments.set(segment, chunks);
    },
  };
  return {
    kind: 'memory',
    chunks,
    jobs: memoryJournal(),
    profiles: memoryJournal(),
    tabs: { alone: true, onCommit: () => undefined },
    locks: localLocks(),
    changesSince: async () => undefined,
    async commit(_commit, _records, enclosed) {
      admit([...enclosed.values()]);
      for (const [id, chunk] of enclosed) segments.set(id, [chunk]);
      return true;
    },
    listSegments: async () => new Set(segments.keys()),
    async deleteSegments(ids) {
      for (const id of ids) {
        used -= sizeOf(segments.get(id) ?? []);
        segments.delete(id);
      }
    },
    close: () => segments.clear(),
  };
}
