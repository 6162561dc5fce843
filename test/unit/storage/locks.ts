import { once, setMaxListeners } from 'node:events';

/** As much of the Web Locks API as the store uses, which Node 20 lacks. test/browser/storage.test.ts has the real one. */
export function lockManager() {
  const held = new Set<{ name: string; mode: string; released?: Promise<unknown> }>();
  return {
    async request(name, { mode = 'exclusive', ifAvailable = false, signal = undefined }, work) {
      if (signal) setMaxListeners(0, signal);
      for (;;) {
        signal?.throwIfAborted();
        const blocker = [...held].find((lock) => lock.name === name && (mode !== 'shared' || lock.mode !== 'shared'));
        if (!blocker) break;
        if (ifAvailable) return work(null);
        await Promise.race([blocker.released, ...(signal ? [once(signal, 'abort')] : [])]);
      }
      const lock = { name, mode, released: undefined };
      held.add(lock);
      const result = Promise.resolve(lock)
        .then(work)
        .finally(() => held.delete(lock));
      lock.released = Promise.allSettled([result]);
      return result;
    },
    query: async () => ({ held: [...held], pending: [] }),
  };
}
