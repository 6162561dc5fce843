import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, inject, onTestFinished } from 'vitest';
import { chromiumPath } from '../../scripts/chromium.js';
import { parquetOf } from '../unit/reflections/parquet';
import { test } from './fixture';
import { openLibrary, serveSite } from './site.js';
import { countOrphans, failureOf, inStores, openTab, rows } from './stored';

const SOON = { timeout: 20_000 };
const BY_K = 'SELECT k, sum(i) AS total FROM t GROUP BY k ORDER BY k';
const TOTALS = [0, 1].map((k) => ({ k, total: 9_999_900_000 + k * 100_000 }));
const CREATE_T = 'CREATE TABLE t AS SELECT i, i % 2 AS k FROM range(200000) r(i)';

function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'lochan-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function siteWith(files: Record<string, Uint8Array | string>) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const site = await serveSite(inject('dist'), { '/files/': folder });
  onTestFinished(() => site.close());
  return site;
}

const outcomesOf = (page, sql) =>
  page.evaluate(async (sql) => (await db.submit(sql).profile()).reflections.map(({ outcome }) => outcome), sql);

/** Garbles half of every chunk of the tables with these names, or deletes the chunks, and so the cache's too. */
const spoil = (page, names, deletes) =>
  inStores(
    page,
    async ({ records, small, chunks, fetched }, result, { names, deletes }) => {
      const tables = (await result(records.getAll())).map((record) => record.materialization?.table ?? record.table);
      const ids = tables.flatMap((table) => (names.includes(table?.name) ? table.segments : []));
      for (const store of [small, chunks, fetched]) {
        for (const key of await result(store.getAllKeys())) {
          if (store !== fetched && !ids.includes([key].flat()[0])) continue;
          const value = await result(store.get(key));
          for (const chunk of [value].flat()) new Uint8Array(chunk, chunk.byteLength >> 1).reverse();
          await result(deletes ? store.delete(key) : store.put(value, key));
        }
      }
    },
    { names, deletes },
  );

test('damaged or missing data is made again where it was derived, and otherwise its table is named', async ({
  page,
}) => {
  const site = await siteWith({ 'a.csv': 'n\n1\n2\n', 'b.parquet': await parquetOf('FROM range(5000) r(n)') });
  await openLibrary(page, site.url, { workers: 1 });
  await page.evaluate(() => Promise.all([db.addUrl('a', '/files/a.csv'), db.addUrl('b', '/files/b.parquet')]));
  await rows(
    page,
    `${CREATE_T}; ALTER TABLE t CREATE AGGREGATE REFLECTION by_k USING DIMENSIONS (k) MEASURES (i (SUM))`,
  );
  const remoteTotals = 'SELECT (SELECT sum(n) FROM a) AS a, sum(n) AS b FROM b';

  for (const deletes of [false, true]) {
    await rows(page, `CREATE OR REPLACE TABLE own AS SELECT random() AS x FROM range(100000); ${remoteTotals}`);
    await page.evaluate(() => db.close());
    await spoil(page, ['reflection by_k', 'a', 'own'], deletes);
    await openLibrary(page, site.url, { workers: 1 });

    expect(await rows(page, BY_K)).toEqual(TOTALS);
    await expect
      .poll(() => rows(page, "SELECT 1 FROM sys.jobs WHERE query_type = 'ACCELERATOR_CREATE'"), SOON)
      .toHaveLength(deletes ? 2 : 1);
    await expect.poll(() => outcomesOf(page, BY_K), SOON).toEqual(['used']);
    expect(await rows(page, BY_K)).toEqual(TOTALS);
    expect(await rows(page, remoteTotals)).toEqual([{ a: 3, b: 12_497_500 }]);
    for (const sql of ['SELECT sum(x) FROM own, t WHERE i = 1', 'UPDATE own SET x = x + 1']) {
      const { code, message } = await failureOf(page, sql);
      expect([code, message]).toEqual([
        'storage',
        expect.stringMatching(/"own" cannot be read.*import its data again/),
      ]);
    }
  }
  await rows(page, 'DROP TABLE own');
  await expect.poll(() => countOrphans(page), SOON).toBe(0);
});

test('a file that is gone from the profile of the browser counts as damage', async ({ site }) => {
  const profile = join(scratchFolder(), 'profile');
  mkdirSync(profile);
  const context = await chromium.launchPersistentContext(profile, { executablePath: chromiumPath() });
  try {
    const page = await openTab(context, site);
    await rows(
      page,
      'CREATE TABLE large AS SELECT random() AS x FROM range(30000); CREATE TABLE tiny AS SELECT 1 AS x',
    );
    const files = readdirSync(profile, { recursive: true, withFileTypes: true });
    const values = files.filter((file) => file.isFile() && file.parentPath.includes('.indexeddb.blob'));
    for (const { parentPath, name } of values) rmSync(join(parentPath, name));
    await openLibrary(page, site.url, { workers: 1 });
    const [large, tiny] = await Promise.all([failureOf(page, 'FROM large'), rows(page, 'FROM tiny')]);
    // A Chromium that keeps all values in one file has none to lose.
    expect(large?.message ?? values.length).toEqual(values.length && expect.stringContaining('"large" cannot be read'));
    expect(tiny).toEqual([{ x: 1 }]);
  } finally {
    await context.close();
  }
});

test('caches and automatic reflections give way, and a DROP works where nothing more fits', async ({
  context,
  page,
}) => {
  const site = await siteWith({ 'b.parquet': await parquetOf('SELECT random() AS x FROM range(600000)') });
  await page.goto(`${site.url}blank.html`);
  const devtools = await context.newCDPSession(page);
  const allow = (quotaSize) => devtools.send('Storage.overrideQuotaForOrigin', { origin: site.origin, quotaSize });
  await allow(12e6);
  await openLibrary(page, site.url, { workers: 1 });
  await page.evaluate(() => db.addUrl('b', '/files/b.parquet'));
  await rows(page, `${CREATE_T}; ALTER TABLE t CREATE RAW REFLECTION mine USING DISPLAY (k); SELECT sum(x) FROM b`);
  for (let run = 0; run < 5; run++) await rows(page, BY_K);
  expect(await rows(page, 'OPTIMIZE REFLECTIONS')).toMatchObject([{ action: 'CREATED' }]);
  await expect.poll(() => page.evaluate(() => db.fetchedBytes()), SOON).toBeGreaterThan(4e6);

  await rows(page, 'SET auto_reflections = false; CREATE TABLE large AS SELECT random() AS x FROM range(1000000)');
  expect(await page.evaluate(() => db.fetchedBytes())).toBe(0);
  expect(await rows(page, 'SELECT reflection_name FROM sys.reflections')).toEqual([{ reflection_name: 'mine' }]);

  const { code, message } = await failureOf(page, 'INSERT INTO large SELECT random() FROM range(1000000)');
  expect(code).toBe('limit_exceeded');
  expect(message).toMatch(/is full \(\d+ MB used.*Drop tables.*The largest here: large \(8\.0 MB\)/);
  expect(await rows(page, 'SELECT count(x) AS n FROM large')).toEqual([{ n: 1_000_000 }]);
  await expect.poll(() => countOrphans(page), SOON).toBe(0);

  // The browser notices a lower quota when a write next exceeds what it had granted.
  await rows(page, 'CREATE TEMP TABLE brief AS SELECT 1');
  await allow(6e6);
  await failureOf(page, 'INSERT INTO large SELECT random() FROM range(1000000)');
  await openLibrary(page, site.url, { workers: 1 });
  expect(await failureOf(page, 'INSERT INTO t VALUES (1, 1)')).toMatchObject({ code: 'limit_exceeded' });
  expect(await rows(page, BY_K)).toEqual(TOTALS);
  await rows(page, 'DROP TABLE large; CREATE TABLE smaller AS SELECT random() AS x FROM range(200000)');
});

test('a workspace of a newer version is refused untouched, also by a tab that had it open', async ({
  site,
  context,
}) => {
  const older = await openTab(context, site);
  await rows(older, 'CREATE TABLE t AS FROM range(3); FROM t');
  await older.evaluate(
    () =>
      new Promise(
        (done) => (indexedDB.open('lochan/default', 2).onsuccess = ({ target }) => done(target.result.close())),
      ),
  );
  const contents = () =>
    inStores(older, async (stores, result) => {
      const lists = await Promise.all(Object.values(stores).map((store) => result(store.getAll())));
      return [
        stores.log.transaction.db.version,
        JSON.stringify(lists, (_, value) => (typeof value === 'bigint' ? `${value}` : value)),
      ];
    });
  const before = await contents();
  expect(await failureOf(older, 'DROP TABLE t')).toMatchObject({ code: 'unsupported' });
  await expect(openTab(context, site)).rejects.toThrow('saved by a newer version');
  await older.evaluate(() => db.close());
  expect(await contents()).toEqual(before);
});
