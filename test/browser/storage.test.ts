import { expect } from 'vitest';
import { test } from './fixture';
import { openLibrary } from './site.js';
import { inStores, openTab, rows } from './stored';

/** Counts what the workspace stores besides its records. */
const countChunks = (page) =>
  inStores(page, async ({ small, chunks }, result) => (await result(small.count())) + (await result(chunks.count())));

test('tables, views and constraints are there after a reload, and only in their workspace', async ({ site, page }) => {
  await openLibrary(page, site.url);
  await rows(
    page,
    `CREATE TABLE t (k BIGINT PRIMARY KEY, s VARCHAR DEFAULT 'none');
     INSERT INTO t SELECT i, 'row ' || i FROM range(300000) AS r(i);
     DELETE FROM t WHERE k < 10;
     CREATE VIEW v AS SELECT count(*) AS n, min(s) AS least, max(s) AS greatest FROM t`,
  );
  await openLibrary(page, site.url);
  await rows(page, 'INSERT INTO t (k) VALUES (-1)');
  await expect(rows(page, 'INSERT INTO t (k) VALUES (299999)')).rejects.toThrow('Duplicate key');
  expect(await rows(page, 'FROM v')).toEqual([{ n: 299_991, least: 'none', greatest: 'row 99999' }]);
  await openLibrary(page, site.url, { workspace: 'other' });
  expect(await rows(page, 'SHOW TABLES')).toEqual([]);
});

test('two tabs see each other at once, and lose no write', async ({ site, context }) => {
  const tabs = [await context.newPage(), await context.newPage()];
  for (const tab of tabs) await openLibrary(tab, site.url, { workers: 1 });
  await rows(tabs[0], 'CREATE TABLE counter AS SELECT 0 AS n; CREATE TABLE log (n INTEGER)');
  await Promise.all(
    tabs.map(async (tab) => {
      for (let i = 0; i < 20; i++) await rows(tab, `UPDATE counter SET n = n + 1; INSERT INTO log VALUES (${i})`);
    }),
  );
  for (const tab of tabs) {
    expect(await rows(tab, 'SELECT (FROM counter) AS n, sum(n) AS total FROM log')).toEqual([{ n: 40, total: 380 }]);
  }
});

test('a query keeps its version while another tab drops the table, whose data goes afterwards', async ({
  site,
  context,
}) => {
  const [reader, writer] = [await context.newPage(), await context.newPage()];
  for (const tab of [reader, writer]) await openLibrary(tab, site.url, { workers: 1 });
  await rows(writer, 'CREATE TABLE t AS SELECT i, random() AS x FROM range(3000000) AS r(i)');
  await reader.evaluate(async () => {
    globalThis.batches = db.stream('FROM t')[Symbol.asyncIterator]();
    globalThis.rowCount = (await batches.next()).value.numRows;
  });
  await rows(writer, 'DROP TABLE t');
  await writer.waitForTimeout(500);
  expect(await countChunks(writer)).toBeGreaterThan(0);
  const rowCount = await reader.evaluate(async () => {
    for (let next; !(next = await batches.next()).done;) rowCount += next.value.numRows;
    return rowCount;
  });
  expect(rowCount).toBe(3_000_000);
  await expect.poll(() => countChunks(writer), { timeout: 10_000 }).toBe(0);
});

test('a temporary table lasts as long as its tab', async ({ site, context }) => {
  const maker = await openTab(context, site);
  await rows(maker, 'CREATE TABLE kept (a INTEGER CHECK (a > 0)); CREATE TEMP TABLE brief AS SELECT 1 AS a');
  const other = await openTab(context, site);
  expect(await rows(maker, 'FROM brief')).toEqual([{ a: 1 }]);
  await maker.close();
  const isKept = async () => (await navigator.locks.query()).held.some(({ name }) => name.startsWith('keeps:'));
  await expect.poll(() => other.evaluate(isKept), { timeout: 10_000 }).toBe(false);
  const later = await openTab(context, site);
  expect(await rows(later, 'SHOW TABLES')).toEqual([{ name: 'kept' }]);
  await expect(rows(later, 'INSERT INTO kept VALUES (0)')).rejects.toThrow('CHECK constraint failed');
});
