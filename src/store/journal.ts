import type { Database } from './database';
import type { Journal } from './store';

/* Entries are stored in the batches that they came in. A batch's key is the count of all entries up to its last. */

export const journalIn = (database: Database): Journal => ({
  append: (entries, limit) =>
    database.write(['jobs'], async (transaction) => {
      const batches = transaction.objectStore('jobs');
      const position = ((await batches.openKeyCursor(null, 'prev'))?.key ?? 0) + entries.length;
      await Promise.all([batches.add(entries, position), batches.delete(IDBKeyRange.upperBound(position - limit))]);
    }),

  readAfter: (position) =>
    database.read(['jobs'], async (transaction) => {
      const [batches, range] = [transaction.objectStore('jobs'), IDBKeyRange.lowerBound(position, true)];
      const [keys, values] = await Promise.all([batches.getAllKeys(range), batches.getAll(range)]);
      return { entries: values.flat(), position: keys.at(-1) ?? position };
    }),
});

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
