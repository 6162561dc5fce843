import { expect, test } from 'vitest';
import { column, openOnClock } from './clock';

const SHOP = `CREATE TABLE sales AS SELECT i AS id, i % 5 AS shop, (i % 89) / 8 AS price, (i % 13) / 16 AS discount,
    TIMESTAMP '2024-01-01' + to_hours(i) AS sold FROM range(5000) r(i);
  CREATE TABLE shops AS SELECT i AS shop, 'town ' || i % 2 AS town FROM range(5) r(i);
  CREATE VIEW placed AS FROM sales JOIN shops USING (shop)`;

const outcomesOf = async (db, sql: string) => (await db.submit(sql).profile()).reflections;

test.for([
  ["SELECT shop, avg(price) FROM sales WHERE sold >= DATE '2024-02-01' GROUP BY shop", 'aggregate'],
  ['SELECT town, sum(price * (1 - discount)) FROM sales JOIN shops USING (shop) GROUP BY town', 'aggregate'],
  ['SELECT town, count(*) FROM placed GROUP BY town', 'aggregate'],
  ['SELECT shop, median(price) FROM sales GROUP BY shop', 'raw'],
  ['SELECT id, town FROM placed WHERE price < 1 ORDER BY sold', 'raw'],
  ['(FROM sales WHERE shop = 2 LIMIT 5)', 'raw'],
])('what is suggested for %s answers it', async ([sql, type]) => {
  const db = await openOnClock();
  await db.sql(SHOP);
  for (const { statement } of await db.rows(`SUGGEST REFLECTIONS FOR ${sql}`)) await db.sql(statement);
  expect(await outcomesOf(db, sql)).toMatchObject([{ outcome: 'used', type, ageMillis: expect.any(Number) }]);
  expect(await db.rows(`SUGGEST REFLECTIONS FOR ${sql}`)).toEqual([]);
});

test('nothing is suggested for a query without a dataset, and a faulty one is refused', async () => {
  const db = await openOnClock();
  expect(await db.rows('SUGGEST REFLECTIONS FOR SELECT sum(i) FROM range(5) r(i)')).toEqual([]);
  await expect(db.sql('SUGGEST REFLECTIONS FOR FROM nowhere')).rejects.toMatchObject({ code: 'not_found' });
});

test('a starflake is marked, and time saved is known once the query has also run without it', async () => {
  const db = await openOnClock();
  await db.sql(`${SHOP}; ALTER VIEW placed CREATE AGGREGATE REFLECTION star USING DIMENSIONS (shop, town)`);
  const counts = 'shop, count(*) FROM sales GROUP BY shop';
  expect(await outcomesOf(db, `SELECT ${counts}`)).toMatchObject([{ outcome: 'used', starflake: true }]);
  const listed = () => db.rows('SELECT starflake, time_saved_millis FROM sys.reflections');
  expect(await listed()).toEqual([{ starflake: true, time_saved_millis: null }]);
  await db.sql(`SELECT /*+ NO_REFLECTIONS */ ${counts}`);
  expect(await listed()).toEqual([{ starflake: true, time_saved_millis: expect.any(Number) }]);
  expect(await column(db, 'SELECT starflake FROM sys.jobs')).toEqual([false, true, false]);
});

test('a reflection is renamed, and replaced only by one that was built', async () => {
  const db = await openOnClock();
  await db.sql(`CREATE TABLE t AS SELECT 1 AS k, 'x' AS reflection; CREATE VIEW v AS SELECT k, reflection::INTEGER AS n FROM t;
    ALTER VIEW v CREATE RAW REFLECTION a USING DISPLAY (k); ALTER VIEW v CREATE AGGREGATE REFLECTION b USING DIMENSIONS (k)`);
  const listed = () => column(db, "SELECT reflection_name || ' ' || type FROM sys.reflections ORDER BY 1");
  await expect(db.sql('ALTER VIEW v RENAME REFLECTION a TO B')).rejects.toMatchObject({ code: 'already_exists' });
  await db.sql('ALTER VIEW v RENAME REFLECTION a TO "All columns"');
  expect((await db.rows('EXPLAIN SELECT k FROM v'))[0].explain_value).toContain('reflection All columns');
  await expect(db.sql('ALTER VIEW v CREATE OR REPLACE RAW REFLECTION b USING DISPLAY (n)')).rejects.toThrow(/'x'|"x"/);
  expect(await listed()).toEqual(['All columns RAW', 'b AGGREGATION']);
  await db.sql('ALTER VIEW v CREATE OR REPLACE RAW REFLECTION b USING DISPLAY (k)');
  expect(await listed()).toEqual(['All columns RAW', 'b RAW']);
  await db.sql('CREATE TABLE u (reflection INTEGER); ALTER TABLE u RENAME reflection TO r; SELECT r FROM u');
});

test("a job's row limit keeps no sorted reflection from answering", async () => {
  const db = await openOnClock();
  await db.sql(`${SHOP}; ALTER TABLE sales CREATE RAW REFLECTION r USING DISPLAY (id, shop) LOCALSORT BY (shop)`);
  const profile = await db.submit('SELECT id FROM sales WHERE shop = 2', { rowLimit: 10 }).profile();
  expect(profile).toMatchObject({ reflections: [{ outcome: 'used' }], rowCount: 10, partial: ['truncated'] });
});
