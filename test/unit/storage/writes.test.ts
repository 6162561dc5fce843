import 'fake-indexeddb/auto';
import { IDBFactory } from 'fake-indexeddb';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { writeSegments } from '../../../src/broker/writes/writer';
import { Catalog } from '../../../src/catalog/catalog';
import { INTEGER, VARCHAR } from '../../../src/core/types';
import { vectorOf } from '../../../src/core/vector';
import { openStore } from '../../../src/store/open';
import { buildSegment } from '../../../src/store/segments';
import { openEngine } from '../../harness/engine';
import { lockManager } from './locks';

const range = (length, value = (i) => i) => Array.from({ length }, (_, i) => value(i));
let opened;

async function openTab(options = {}) {
  const db = await openEngine({ storage: 'indexeddb', workspace: 'test', workers: 2, ...options });
  opened.push(db);
  return db;
}

/** What is stored, as a further tab finds it. */
async function inspect(name) {
  const store = await openStore('test', 'indexeddb');
  const catalog = await Catalog.open({ ...store, locks: undefined });
  const found = {
    segments: catalog.snapshot.find([name])?.table.segments,
    storedCount: (await store.listSegments()).size,
  };
  await catalog.close();
  return found;
}

const column = async (db, sql) => (await db.rows(sql)).map((row) => Object.values(row)[0]);

beforeEach(() => {
  opened = [];
  vi.stubGlobal('indexedDB', new IDBFactory());
  vi.stubGlobal('navigator', { locks: lockManager() });
});

afterEach(async () => {
  for (const db of opened) await db.close();
  vi.unstubAllGlobals();
});

test('many small inserts leave few segments, and the rows in order', async () => {
  const db = await openTab({ segmentRows: 128 });
  await db.sql('CREATE TABLE t (n INTEGER)');
  for (let n = 0; n < 300; n++) await db.sql(`INSERT INTO t VALUES (${n})`);
  expect(await column(db, 'FROM t')).toEqual(range(300));
  const { segments } = await inspect('t');
  expect(segments.length).toBeLessThan(16);
  await expect.poll(async () => (await inspect('t')).storedCount, { timeout: 5000 }).toBe(segments.length);
}, 30_000);

test('only the segments with a changed row are written anew', async () => {
  const db = await openTab({ segmentRows: 10 });
  await db.sql('CREATE TABLE t AS SELECT i AS n FROM range(50) AS r(i)');
  const before = (await inspect('t')).segments.map(({ id }) => id);
  await db.sql('UPDATE t SET n = -n WHERE n = 15; DELETE FROM t WHERE n >= 30 AND n < 40');
  expect((await inspect('t')).segments.map(({ id }) => before.indexOf(id))).toEqual([0, -1, 2, 4]);
});

test('no update is lost, in one tab or between two', async () => {
  const tabs = [await openTab(), await openTab()];
  await tabs[0].sql('CREATE TABLE t AS SELECT 0 AS n');
  await Promise.all(tabs.flatMap((db) => range(15, () => db.sql('UPDATE t SET n = n + 1'))));
  for (const db of tabs) expect(await column(db, 'FROM t')).toEqual([30]);
}, 30_000);

test('of two tabs that insert one key, one fails', async () => {
  const tabs = [await openTab(), await openTab()];
  await tabs[0].sql('CREATE TABLE t (k INTEGER PRIMARY KEY)');
  const results = await Promise.allSettled(tabs.map((db) => db.sql('INSERT INTO t VALUES (1)')));
  expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['constraint']);
  expect(await column(tabs[1], 'FROM t')).toEqual([1]);
});

test('a statement that fails or is cancelled midway leaves nothing', async () => {
  const db = await openTab({ segmentRows: 10_000 });
  const failing = "CREATE TABLE t AS SELECT CAST(if(i < 200000, '1', 'x') AS INTEGER) FROM range(200001) AS r(i)";
  await expect(db.sql(failing)).rejects.toMatchObject({ code: 'conversion' });
  const job = db.submit('CREATE TABLE t AS FROM range(10000000000)');
  await expect.poll(async () => (await inspect('t')).storedCount, { timeout: 5000 }).toBeGreaterThan(25);
  job.cancel();
  await expect(job.result).rejects.toMatchObject({ code: 'cancelled' });
  await expect.poll(() => inspect('t'), { timeout: 5000 }).toEqual({ storedCount: 0 });
}, 30_000);

function writerOn(leafCount, options = {}) {
  const load = { now: 0, most: 0 };
  const leaves = range(leafCount, (leaf) => ({
    async perform(_, { columns, batches }) {
      load.most = Math.max(load.most, ++load.now);
      await new Promise((resolve) => setTimeout(resolve, 3 * (leafCount - leaf)));
      load.now--;
      return buildSegment(columns, batches).segment;
    },
  }));
  const write = (type, lists) => {
    const batches = lists.map((values) => ({ rowCount: values.length, vectors: [vectorOf(type, values)] }));
    return writeSegments([{ field: 0, type }], batches, { leaves, options, signal: new AbortController().signal });
  };
  return { load, write };
}

test('the writer keeps order, with a bounded number of segments under way', async () => {
  const { load, write } = writerOn(3, { segmentRows: 10 });
  const segments = await write(INTEGER, [range(7), [], range(88, (i) => 7 + i)]);
  expect(segments.map(({ rowCount, statistics }) => [statistics[0].min, rowCount])).toEqual(
    range(10, (i) => [10 * i, i < 9 ? 10 : 5]),
  );
  expect(load.most).toBe(4);
});

test('wide rows make shorter segments', async () => {
  const segments = await writerOn(1).write(VARCHAR, [range(50, () => 'x'.repeat(1 << 20))]);
  expect(segments.map(({ rowCount }) => rowCount)).toEqual([48, 2]);
});
