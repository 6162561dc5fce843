/**
 * Columns that were fetched from remote files, each as a segment of its own. No commit lists them, so any may go at any
 * time: the least recently used make room for new ones.
 */
import { typeName } from '../core/types';
import type { StripeRequest } from '../segments/segment';
import type { Database, Transaction } from './database';

export const DEFAULT_FETCH_CACHE_BYTES = 500e6;

/** The entry of `fetchedUse` that has the size of all the others. Without `usedAt`, it is in no index. */
const TOTAL = '';

/** A row group's id is that of its content, a colon, and a part that sets it apart from the same in other datasets. */
const contentOf = (segment: string): string => segment.split(':')[0];

export const fetchedKey = (segment: string, { field, type }: StripeRequest): string =>
  `${contentOf(segment)}/${field}/${typeName(type)}`;

/** Gives the bytes that it freed. */
async function remove(transaction: Transaction<'readwrite'>, key: string): Promise<number> {
  const uses = transaction.objectStore('fetchedUse');
  const use = await uses.get(key);
  if (use) await Promise.all([uses.delete(key), transaction.objectStore('fetched').delete(key)]);
  return use?.bytes ?? 0;
}

export class FetchedColumns {
  constructor(private readonly database: Database) {}

  /** It waits for the writes that are under way. */
  async keys(): Promise<Set<string>> {
    const read = this.database.read(['fetchedUse'], (transaction) =>
      transaction.objectStore('fetchedUse').getAllKeys(),
    );
    return new Set(await read);
  }

  read(keys: readonly string[]): Promise<(readonly ArrayBuffer[] | undefined)[]> {
    return this.database.read(['fetched'], (transaction) =>
      Promise.all(keys.map((key) => transaction.objectStore('fetched').get(key))),
    );
  }

  touch(keys: readonly string[]): Promise<void> {
    return this.database.write(['fetchedUse'], async (transaction) => {
      const uses = transaction.objectStore('fetchedUse');
      for (const key of keys) {
        const use = await uses.get(key);
        if (use) await uses.put({ ...use, usedAt: Date.now() }, key);
      }
    });
  }

  write(columns: ReadonlyMap<string, readonly ArrayBuffer[]>, budget: number): Promise<void> {
    return this.#change(async (transaction, total) => {
      const uses = transaction.objectStore('fetchedUse');
      for (const [key, chunks] of columns) {
        const bytes = chunks.reduce((sum, chunk) => sum + chunk.byteLength, 0);
        if (bytes > budget) continue;
        total += bytes - (await remove(transaction, key));
        await Promise.all([
          transaction.objectStore('fetched').put(chunks, key),
          uses.put({ bytes, usedAt: Date.now() }, key),
        ]);
      }
      while (total > budget) {
        const oldest = await uses.index('usedAt').openKeyCursor();
        total = oldest ? total - (await remove(transaction, oldest.primaryKey)) : 0;
      }
      return total;
    });
  }

  /** Drops the columns of these row groups. */
  async forget(segments: readonly string[]): Promise<void> {
    const contents = new Set(segments.filter((id) => id.includes(':')).map(contentOf));
    if (contents.size === 0) return;
    await this.#change(async (transaction, total) => {
      for (const key of await transaction.objectStore('fetchedUse').getAllKeys())
        if (contents.has(key.split('/')[0])) total -= await remove(transaction, key);
      return total;
    });
  }

  /** The bytes of all the columns. */
  async size(): Promise<number> {
    const total = await this.database.read(['fetchedUse'], (transaction) =>
      transaction.objectStore('fetchedUse').get(TOTAL),
    );
    return total?.bytes ?? 0;
  }

  /** It puts nothing, which a full store would refuse. */
  clear(): Promise<void> {
    return this.database.write(['fetched', 'fetchedUse'], async (transaction) => {
      await Promise.all([transaction.objectStore('fetched').clear(), transaction.objectStore('fetchedUse').clear()]);
    });
  }

  #change(work: (transaction: Transaction<'readwrite'>, total: number) => Promise<number>): Promise<void> {
    return this.database.write(['fetched', 'fetchedUse'], async (transaction) => {
      const uses = transaction.objectStore('fetchedUse');
      await uses.put({ bytes: await work(transaction, (await uses.get(TOTAL))?.bytes ?? 0) }, TOTAL);
    });
  }
}
