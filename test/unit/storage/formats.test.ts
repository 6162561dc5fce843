import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize } from 'node:v8';
import { openDB } from 'idb';
import { expect, onTestFinished, test, vi } from 'vitest';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { lockManager } from './locks';

/** A fixture is every object store of a workspace as a release left it, in V8's serialization. It is never made again. */
async function restore(fixture: string, workspace: string) {
  const { version, stores } = deserialize(readFileSync(join(import.meta.dirname, fixture)));
  const database = await openDB(`lochan/${workspace}`, version, {
    upgrade(created) {
      for (const { name, keyPath, indexes, keys, values } of stores) {
        const store = created.createObjectStore(name, { keyPath });
        for (const [index, path] of indexes) store.createIndex(index, path);
        values.forEach((value, i) => void store.put(value, keyPath ? undefined : keys[i]));
      }
    },
  });
  database.close();
}

test('a workspace in the first format opens whole, and takes changes', async () => {
  await restore('format-1.workspace', 'old');
  const db = await openEngine({ storage: 'indexeddb', workspace: 'old' });
  onTestFinished(() => db.close());
  const rows = async (sql) => (await answerOf(db, sql)).rows.map((row) => row.join('|'));

  expect(await rows('SELECT count(*), sum(price), max(sold) FROM sales')).toEqual(['201|24876.00|2024-02-01 00:00:00']);
  expect(await rows('SELECT count(*), sum(price) FROM northern')).toEqual(['68|8292.25']);
  expect(await rows('FROM cities')).toEqual(['Oslo|7', 'Lima|100']);
  expect(await db.rows('FROM shop.people')).toEqual([
    { id: 1, name: 'Zoë', pets: [{ kind: 'cat', ages: [3, null] }], score: null },
    { id: 2, name: null, pets: [], score: null },
    { id: 3, name: 'Al', pets: null, score: null },
  ]);
  expect(await rows("SELECT description FROM sys.datasets WHERE name = 'sales'")).toEqual(['One row a sale']);
  expect(await rows("SELECT count(*) > 0 FROM sys.jobs WHERE query_type = 'IMPORT'")).toEqual(['true']);

  // The reflection lacks the last row, which is combined with it.
  const byRegion = 'SELECT region, sum(price), approx_count_distinct(id) FROM sales GROUP BY 1 ORDER BY 1';
  expect(await rows(byRegion)).toEqual(['north|8292.25|68', 'south|8375.00|67', '|8208.75|66']);
  expect((await db.submit(byRegion).profile()).reflections).toMatchObject([{ name: 'by_region', outcome: 'used' }]);

  await expect(db.sql('INSERT INTO shop.people (id) VALUES (1)')).rejects.toThrow('primary key');
  expect(await rows('INSERT INTO shop.people (id) VALUES (4) RETURNING name')).toEqual(['nobody']);
  await db.sql('ALTER TABLE sales SET PARTITIONED BY FLOOR(sold TO MONTH)');
  expect(await rows("SELECT num_rows FROM sys.segments WHERE datasource = 'sales'")).toEqual(['200', '1']);
});

test('so does one with datasources, a stream, documents and a history', async () => {
  vi.stubGlobal('navigator', { locks: lockManager() });
  await restore('format-1-events.workspace', 'events');
  const db = await openEngine({ storage: 'indexeddb', workspace: 'events' });
  onTestFinished(() => db.close());
  const rows = async (sql) => (await answerOf(db, sql)).rows.map((row) => row.join('|'));

  const totals = 'SELECT count(*), sum(visits), sum(total), APPROX_COUNT_DISTINCT_DS_HLL(people) FROM hourly';
  expect(await rows(totals)).toEqual(['96|144|636|10']);
  expect(
    await rows("SELECT rollup_by, clustered_by, retention FROM sys.datasources WHERE datasource = 'hourly'"),
  ).toEqual(["HOUR|[city]|KEEP FROM '2026-01-01 00:00:00' TO '2026-02-01 00:00:00', DROP ALL"]);
  expect(await rows("SELECT refresh_status FROM sys.reflections WHERE reflection_name = 'by_city'")).toEqual([
    'MANUAL',
  ]);
  expect(await db.documents.list('query')).toMatchObject([{ name: 'Visits', value: { sql: 'FROM hourly' } }]);
  expect(await db.documents.list('report', 'hourly')).toMatchObject([{ name: 'Weekly', value: { top: 5 } }]);
  const [{ job_id }] = await db.rows("FROM sys.jobs WHERE label = 'kept' AND accelerated");
  expect((await db.profile(job_id)).reflections).toMatchObject([{ name: 'by_city', outcome: 'used' }]);

  const click = [{ __time: new Date('2026-01-01'), page: '/new', agent: 'a' }];
  for (const offset of [7, 8]) await db.append('clicks', click, { producer: 'web', offset });
  expect(await rows('SELECT page, agent FROM clicks ORDER BY 1')).toEqual(['/help|', '/home|', '/new|a']);
  await db.sql("INSERT INTO hourly FROM hourly WHERE city = 'Oslo'; ALTER TABLE hourly COMPACT");
  expect(await rows(totals)).toEqual(['96|216|918|10']);

  expect(await rows('SELECT status, last_offset, (SELECT count(*) FROM edits) FROM sys.streams')).toEqual([
    'PAUSED|4|4',
  ]);
  await db.sql('ALTER STREAM live RESUME');
  await expect.poll(() => rows('SELECT count(*) > 4 FROM edits'), { timeout: 20_000 }).toEqual(['true']);
});
