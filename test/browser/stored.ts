/** Ways to look at, and to tamper with, what a page's default workspace has in IndexedDB. */
import { openLibrary } from './site.js';

export const rows = (page, sql: string) => page.evaluate((text) => db.rows(text), sql);

/** The `code` and `message` with which a statement fails. */
export const failureOf = (page, sql: string) =>
  page.evaluate(
    (text) =>
      db.rows(text).then(
        () => undefined,
        ({ code, message }) => ({ code, message }),
      ),
    sql,
  );

export async function openTab(context, site, options = {}) {
  const tab = await context.newPage();
  await openLibrary(tab, site.url, { workers: 1, ...options });
  return tab;
}

export const workerOf = (page, role: string) => page.workers().findLast((worker) => worker.url().includes(`/${role}-`));

/** Runs `work` in the page, with a transaction's object stores, a way to await their requests, and `given`. */
export const inStores = (page, work: (stores, result, given) => Promise<unknown>, given?: unknown) =>
  page.evaluate(`(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open('lochan/default'));
    const names = [...database.objectStoreNames];
    const transaction = database.transaction(names, 'readwrite');
    const done = new Promise((resolve) => (transaction.oncomplete = resolve));
    const stores = Object.fromEntries(names.map((name) => [name, transaction.objectStore(name)]));
    const value = await (${work})(stores, result, ${JSON.stringify(given)});
    await done;
    database.close();
    return value;
  })()`);

/** How many segments are stored that no record lists. */
export const countOrphans = (page) =>
  inStores(page, async ({ records, small, chunks }, result) => {
    const listed = await result(records.getAllKeys());
    const stored = [...(await result(small.getAllKeys())), ...(await result(chunks.getAllKeys())).map(([id]) => id)];
    return new Set(stored.filter((id) => !listed.includes(`segment/${id}`))).size;
  });
