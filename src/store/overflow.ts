import { LochanError } from '../core/errors';
import { newId } from '../core/ids';
import type { Database } from './database';
import { claim } from './locks';

/** Blocks that do not fit a query's memory, numbered from 0 as they are appended. */
export interface OverflowFile {
  append(blocks: readonly ArrayBuffer[]): Promise<void>;
  read(number: number): Promise<ArrayBuffer>;
  discard(): Promise<void>;
}

/** The blocks are the chunks of a segment that no table lists, so the sweep deletes what a killed tab leaves. */
export async function openOverflow(database: Database): Promise<OverflowFile> {
  const id = newId();
  const release = await claim(database.name, [id]);
  let count = 0;
  return {
    async append(blocks) {
      const first = count;
      count += blocks.length;
      await database.write(['chunks'], (transaction) =>
        Promise.all(blocks.map((block, i) => transaction.objectStore('chunks').put(block, [id, first + i]))),
      );
    },
    async read(number) {
      const block = await database.read(['chunks'], (transaction) =>
        transaction.objectStore('chunks').get([id, number]),
      );
      if (!block)
        throw new LochanError('storage', "The browser deleted a query's temporary data. Run the query again.");
      return block;
    },
    async discard() {
      const all = IDBKeyRange.bound([id, 0], [id, Infinity]);
      await database.write(['chunks'], (transaction) => transaction.objectStore('chunks').delete(all)).finally(release);
    },
  };
}
