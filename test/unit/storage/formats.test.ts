import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize } from 'node:v8';
import { openDB } from 'idb';
import { expect, onTestFinished, test } from 'vitest';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';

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
