import { openDB, type DBSchema, type IDBPDatabase, type IDBPTransaction, type StoreNames } from 'idb';
import { LochanError } from '../core/errors';
import { errorOfStore } from './faults';

/** The version of everything in docs/storage.md. It is the database's own, so IndexedDB refuses a newer one for us. */
const FORMAT_VERSION = 1;

interface Schema extends DBSchema {
  records: { key: string; value: unknown };
  /** The keys of the records that each recent commit changed. */
  log: { key: number; value: { commit: number; keys: string[] } };
  jobs: { key: number; value: readonly unknown[] };
  /** Segments of one chunk. Apart from the others, a small commit never waits behind a bulk write. */
  small: { key: string; value: ArrayBuffer };
  chunks: { key: [segment: string, number: number]; value: ArrayBuffer };
  fetched: { key: string; value: readonly ArrayBuffer[] };
  fetchedUse: { key: string; value: { bytes: number; usedAt?: number }; indexes: { usedAt: number } };
}

export type Transaction<Mode extends IDBTransactionMode> = IDBPTransaction<Schema, StoreNames<Schema>[], Mode>;

const megabytes = (bytes: number): string => `${Math.ceil(bytes / 1e6).toLocaleString('en')} MB`;

/** A browser may report a quota far above what it grants, so as not to tell the size of the disk. */
async function sizesInUse(): Promise<string> {
  const { usage, quota = Infinity } = (await globalThis.navigator?.storage?.estimate()) ?? {};
  if (usage === undefined) return '';
  return ` (${megabytes(usage)} used${usage > quota / 2 ? ` of ${megabytes(quota)}` : ''})`;
}

/** The connection to one workspace. It opens again if the browser closes it, and words every failure for users. */
export class Database {
  readonly name: string;
  #connection?: Promise<IDBPDatabase<Schema>>;
  #closed = false;

  constructor(readonly workspace: string) {
    this.name = `lochan/${workspace}`;
  }

  read<T>(stores: StoreNames<Schema>[], work: (transaction: Transaction<'readonly'>) => Promise<T>): Promise<T> {
    return this.#transact(stores, 'readonly', work);
  }

  /** Resolves once the changes are on disk. `work` may wait for nothing but the transaction's own requests. */
  write<T>(stores: StoreNames<Schema>[], work: (transaction: Transaction<'readwrite'>) => Promise<T>): Promise<T> {
    return this.#transact(stores, 'readwrite', work);
  }

  close(): void {
    this.#closed = true;
    this.#disconnect();
  }

  async #transact<Mode extends IDBTransactionMode, T>(
    stores: StoreNames<Schema>[],
    mode: Mode,
    work: (transaction: Transaction<Mode>) => Promise<T>,
  ): Promise<T> {
    if (this.#closed) throw new LochanError('closed', `The workspace "${this.workspace}" is closed.`);
    try {
      const transaction = (await this.#connect()).transaction(stores, mode, { durability: 'strict' });
      const ending = Promise.allSettled([transaction.done]);
      try {
        const result = await work(transaction);
        if (mode === 'readwrite') await transaction.done;
        return result;
      } catch (error) {
        // An error that no request raised, such as a value that cannot be cloned, would let the rest commit.
        await Promise.allSettled([(async () => transaction.abort())(), ending]);
        throw transaction.error ?? error;
      }
    } catch (error) {
      throw await this.#explain(error);
    }
  }

  #connect(): Promise<IDBPDatabase<Schema>> {
    this.#connection ??= openDB<Schema>(this.name, FORMAT_VERSION, {
      upgrade(database) {
        database.createObjectStore('records');
        database.createObjectStore('log', { keyPath: 'commit' });
        database.createObjectStore('jobs');
        database.createObjectStore('small');
        database.createObjectStore('chunks');
        database.createObjectStore('fetched');
        database.createObjectStore('fetchedUse').createIndex('usedAt', 'usedAt');
      },
      blocking: () => this.#disconnect(),
      terminated: () => this.#disconnect(),
    }).catch((error: unknown) => {
      this.#connection = undefined;
      throw error;
    });
    return this.#connection;
  }

  #disconnect(): void {
    void Promise.allSettled([this.#connection?.then((connection) => connection.close())]);
    this.#connection = undefined;
  }

  async #explain(error: unknown): Promise<LochanError> {
    if (error instanceof LochanError) return error;
    const { name, message } = error as Error;
    if (name === 'VersionError') {
      return new LochanError(
        'unsupported',
        `The workspace "${this.workspace}" was saved by a newer version of Lochan, and is left as it is. Reload the page or update Lochan to open it.`,
      );
    }
    if (name === 'QuotaExceededError') {
      return errorOfStore(
        'limit_exceeded',
        `The browser's storage for this site is full${await sizesInUse()}, so nothing was changed. Drop tables or reflections, or free some disk space.`,
        { kind: 'full' },
      );
    }
    return new LochanError(
      'storage',
      `The browser's storage failed for the workspace "${this.workspace}" (${name}: ${message}). Check that this site may store data, and reload the page.`,
    );
  }
}
