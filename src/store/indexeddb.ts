import { unwrap } from 'idb';
import { Database } from './database';
import { FetchedColumns } from './fetched';
import { journalIn } from './journal';
import { webLocks } from './locks';
import { openOverflow, type OverflowFile } from './overflow';
import type { Changes, ChunkStore, Records, Store } from './store';

/** A transaction of bulk data ends once it has this much, so that readers get their turn. */
const TRANSACTION_BYTES = 8 << 20;
/** A tab that is further behind than this reads all records again. */
const LOG_LENGTH = 256;

/** Gives the items that come while `work` is under way to one further call of it, since a transaction costs more than a small item. */
function gathering<Item, Result>(work: (items: readonly Item[]) => Promise<Result[]>): (item: Item) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  let next: { readonly items: Item[]; readonly results: Promise<Result[]> } | undefined;
  return async (item) => {
    if (!next) {
      const items: Item[] = [];
      next = { items, results: last.then(() => ((next = undefined), work(items))) };
      last = Promise.allSettled([next.results]);
    }
    const position = next.items.push(item) - 1;
    return (await next.results)[position];
  };
}

/** A browser keeps a large value in a file of its own. Where that is gone, the chunk counts as missing. */
function unlessLost(reading: Promise<ArrayBuffer | undefined>): Promise<ArrayBuffer | undefined> {
  const request = unwrap(reading);
  const isLost = (): boolean => request.error?.name === 'NotReadableError';
  // The other reads of the transaction go on.
  request.addEventListener('error', (event) => isLost() && (event.preventDefault(), event.stopPropagation()));
  return reading.catch((error: Error) => (isLost() ? undefined : Promise.reject(error)));
}

function chunksIn(database: Database): ChunkStore {
  const readSmall = gathering((segments: readonly string[]) =>
    database.read(['small'], (transaction) =>
      Promise.all(segments.map((segment) => unlessLost(transaction.objectStore('small').get(segment)))),
    ),
  );
  const writeSmall = gathering((items: readonly (readonly [string, ArrayBuffer])[]) =>
    database.write(['small'], (transaction) =>
      Promise.all(items.map(([segment, chunk]) => transaction.objectStore('small').put(chunk, segment))),
    ),
  );
  return {
    async read(segment, numbers) {
      if (numbers.length === 1 && numbers[0] === 0) {
        const chunk = await readSmall(segment);
        if (chunk) return [chunk];
      }
      return database.read(['chunks'], (transaction) =>
        Promise.all(numbers.map((number) => unlessLost(transaction.objectStore('chunks').get([segment, number])))),
      );
    },

    async write(segment, chunks) {
      if (chunks.length === 1) {
        await writeSmall([segment, chunks[0]]);
        return;
      }
      for (let next = 0; next < chunks.length;) {
        await database.write(['chunks'], (transaction) => {
          const puts = [];
          for (let bytes = 0; next < chunks.length && bytes < TRANSACTION_BYTES; bytes += chunks[next++].byteLength) {
            puts.push(transaction.objectStore('chunks').put(chunks[next], [segment, next]));
          }
          return Promise.all(puts);
        });
      }
    },
  };
}

/** A leaf's own way to the chunks of a workspace. It connects on first use. */
export function openChunks(workspace: string): ChunkStore & {
  readonly fetched: FetchedColumns;
  readonly openOverflow: () => Promise<OverflowFile>;
  close(): void;
} {
  const database = new Database(workspace);
  return {
    ...chunksIn(database),
    fetched: new FetchedColumns(database),
    openOverflow: () => openOverflow(database),
    close: () => database.close(),
  };
}

function changesSince(database: Database, since: number): Promise<Changes | undefined> {
  return database.read(['log', 'records'], async (transaction) => {
    const [log, store] = [transaction.objectStore('log'), transaction.objectStore('records')];
    const [first, ...later] = await log.getAll(IDBKeyRange.lowerBound(since));
    const whole = first?.commit !== since;
    if (whole ? !first && since === 0 : later.length === 0) return undefined;
    const keys = whole ? await store.getAllKeys() : [...new Set(later.flatMap((entry) => entry.keys))];
    const values = await (whole ? store.getAll() : Promise.all(keys.map((key) => store.get(key))));
    const commit = (later.at(-1) ?? first)?.commit ?? 0;
    return { commit, whole, records: new Map(keys.map((key, i) => [key, values[i]])) };
  });
}

function commitTo(
  database: Database,
  commit: number,
  records: Records,
  segments: ReadonlyMap<string, ArrayBuffer>,
): Promise<boolean> {
  return database.write(['log', 'records', 'small'], async (transaction) => {
    const [log, store] = [transaction.objectStore('log'), transaction.objectStore('records')];
    const latest = (await log.getAllKeys(IDBKeyRange.lowerBound(commit - 1))).at(-1) ?? 0;
    if (latest !== commit - 1) return false;
    const requests: Promise<unknown>[] = [];
    try {
      for (const [id, chunk] of segments) requests.push(transaction.objectStore('small').put(chunk, id));
      for (const [key, value] of records)
        requests.push(value === undefined ? store.delete(key) : store.put(value, key));
      requests.push(log.add({ commit, keys: [...records.keys()] }), log.delete(commit - LOG_LENGTH));
    } finally {
      // A request that fails aborts the transaction, which reports it.
      void Promise.allSettled(requests);
    }
    return true;
  });
}

async function listSegments(database: Database): Promise<Set<string>> {
  const [small, chunks] = await Promise.all([
    database.read(['small'], (transaction) => transaction.objectStore('small').getAllKeys()),
    database.read(['chunks'], (transaction) => transaction.objectStore('chunks').getAllKeys()),
  ]);
  return new Set([...small, ...chunks.map(([segment]) => segment)]);
}

async function deleteSegments(database: Database, ids: readonly string[]): Promise<void> {
  const chunksOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id, 0], [id, Infinity]);
  await database.write(['small'], (transaction) =>
    Promise.all(ids.map((id) => transaction.objectStore('small').delete(id))),
  );
  await database.write(['chunks'], (transaction) =>
    Promise.all(ids.map((id) => transaction.objectStore('chunks').delete(chunksOf(id)))),
  );
}

export async function indexedDbStore(workspace: string): Promise<Store> {
  const database = new Database(workspace);
  await database.read(['log'], (transaction) => transaction.objectStore('log').count());
  const locks = await webLocks(database.name);
  // A tab learns of those before it from their locks, and of those after it from their greeting.
  const channel = new BroadcastChannel(database.name);
  let alone = locks !== undefined;
  channel.addEventListener('message', () => (alone = false));
  channel.postMessage('opened');
  if ((await locks?.countTabs()) !== 1) alone = false;

  return {
    kind: 'indexeddb',
    chunks: chunksIn(database),
    jobs: journalIn(database, 0),
    profiles: journalIn(database, -1),
    fetched: new FetchedColumns(database),
    locks,
    tabs: {
      get alone() {
        return alone;
      },
      onCommit: (listener) => channel.addEventListener('message', listener),
    },
    changesSince: (commit) => changesSince(database, commit),
    async commit(commit, records, segments) {
      const done = await commitTo(database, commit, records, segments);
      if (done) channel.postMessage('committed');
      return done;
    },
    listSegments: () => listSegments(database),
    deleteSegments: (ids) => deleteSegments(database, ids),
    close() {
      channel.close();
      locks?.release();
      database.close();
    },
  };
}
