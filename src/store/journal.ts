import type { Database } from './database';
import type { Journal } from './store';

const KEYS_EACH = 2 ** 52;

/**
 * Entries are stored in the batches that they came in. Each journal has a stretch of the keys, and within that a batch's
 * key is the count of all entries up to its last.
 */
export function journalIn(database: Database, stretch: 0 | -1): Journal {
  const origin = stretch * KEYS_EACH;
  const after = (position: number): IDBKeyRange => IDBKeyRange.bound(origin + position, origin + KEYS_EACH, true);
  return {
    append: (entries, limit) =>
      database.write(['jobs'], async (transaction) => {
        const batches = transaction.objectStore('jobs');
        const key = ((await batches.openKeyCursor(after(0), 'prev'))?.key ?? origin) + entries.length;
        const forgotten = IDBKeyRange.bound(origin, Math.max(origin, key - limit));
        await Promise.all([batches.add(entries, key), batches.delete(forgotten)]);
      }),

    readAfter: (position) =>
      database.read(['jobs'], async (transaction) => {
        const [batches, range] = [transaction.objectStore('jobs'), after(position)];
        const [keys, values] = await Promise.all([batches.getAllKeys(range), batches.getAll(range)]);
        return { entries: values.flat(), position: (keys.at(-1) ?? origin + position) - origin };
      }),
  };
}

export function memoryJournal(): Journal {
  let kept: unknown[] = [];
  let count = 0;
  return {
    async append(entries, limit) {
      // A copy, since a part of a long string would keep all of it alive.
      kept = [...kept, ...structuredClone(entries)].slice(-limit);
      count += entries.length;
    },
    readAfter: async (position) => ({
      entries: kept.slice(Math.max(0, kept.length - (count - position))),
      position: count,
    }),
  };
}
