import { expect, test } from 'vitest';
import { answerOf } from '../../harness/answer';
import { openWorkspace, outcomesOf, usedBy } from './workspace';

test('groups serve subqueries that only ask for a match, buckets of whole days and sums as DOUBLE', async () => {
  const { aggregate, answers } = await openWorkspace();
  await aggregate('DIMENSIONS (region, shop, sold BY DAY) MEASURES (amount)');
  await answers("SELECT city FROM shops WHERE shop IN (SELECT shop FROM sales WHERE region = 'east')", 'r');
  await answers('SELECT city, shop NOT IN (SELECT shop FROM sales) FROM shops', 'r');
  await answers('SELECT city FROM shops s WHERE NOT EXISTS (FROM sales WHERE shop = s.shop)', 'r');
  await answers('SELECT city FROM shops WHERE staff IN (SELECT amount FROM sales)');
  for (const width of ['3 DAY', '2 MONTH', '48 HOUR'])
    await answers(`SELECT time_bucket(INTERVAL ${width}, sold), sum(amount::DOUBLE) FROM sales GROUP BY 1`, 'r');
  await answers('SELECT time_bucket(INTERVAL 36 HOUR, sold), count(*) FROM sales GROUP BY 1');
  await answers('SELECT time_bucket(INTERVAL 1 DAY, sold, INTERVAL 2 HOUR), count(*) FROM sales GROUP BY 1');
  const { db } = await openWorkspace();
  await db.sql('ALTER TABLE sales CREATE AGGREGATE REFLECTION r USING DIMENSIONS (region) MEASURES (amount (MAX))');
  const [{ reason }] = await outcomesOf(db, 'SELECT max(amount::VARCHAR) FROM sales');
  expect(reason).toBe('It lacks the measure max(CAST(amount AS VARCHAR)).');
});

test("an aggregate of a view's averages is served by that view's reflection", async () => {
  const { materialize, answers } = await openWorkspace();
  await materialize('means', 'SELECT region, shop, avg(amount) AS mean FROM sales GROUP BY 1, 2');
  await answers('SELECT region, max(mean) FROM means GROUP BY 1', 'means');
});

test('each reader of a shared relation is served by groups', async () => {
  const { aggregate, answers } = await openWorkspace();
  await aggregate('DIMENSIONS (region, shop) MEASURES (amount)');
  await answers(
    'WITH w AS (FROM sales WHERE shop > 0) SELECT region, sum(amount), (SELECT count(*) FROM w) FROM w GROUP BY 1',
    'r',
  );
});

test('a stored condition serves filters on it and on its opposite', async () => {
  const { db, both, answers } = await openWorkspace();
  await both(`CREATE VIEW v AS SELECT region, amount > 50 AS big, amount BETWEEN 0 AND 15 AS small,
    price < 2 OR shop = 1 AS odd FROM sales`);
  await db.sql('ALTER VIEW v CREATE AGGREGATE REFLECTION r USING DIMENSIONS (region, big, small, odd)');
  for (const filter of ['NOT big', 'small', 'NOT small', 'NOT odd AND small', 'big = false OR odd', 'small IS NULL'])
    await answers(`SELECT region, count(*) FROM v WHERE ${filter} GROUP BY 1`, 'r');
  await answers('SELECT region, count(*) FROM sales WHERE amount BETWEEN 1 AND 15 GROUP BY 1');
});

test('a shared relation keeps its order for a query that depends on it', async () => {
  const { db, answers } = await openWorkspace();
  await db.sql('ALTER TABLE sales CREATE RAW REFLECTION r USING DISPLAY (id, amount) LOCALSORT BY (amount)');
  const shared = 'WITH w AS (SELECT id FROM sales WHERE amount < -15) SELECT (SELECT count(*) FROM w),';
  await answers(`${shared} (SELECT /*+ CHOOSE_REFLECTIONS(r) */ list(id)[1:3] FROM w)`);
  await answers(`${shared} (SELECT /*+ CHOOSE_REFLECTIONS(r) */ sum(id) FROM w)`, 'r');
});

test('an appended row that a reflection cannot compute fails no query that does not compute it', async () => {
  const { db, both, answers } = await openWorkspace();
  await both('CREATE VIEW v AS SELECT region, CAST(amount AS TINYINT) AS small FROM sales');
  await db.sql(`ALTER TABLE sales SET REFRESH NEVER;
    ALTER VIEW v CREATE AGGREGATE REFLECTION r USING DIMENSIONS (region, small)`);
  const sql = 'SELECT region, count(*) FROM sales GROUP BY 1';
  await both("INSERT INTO sales (region, amount) VALUES ('west', 1)");
  await answers(sql, 'r');
  await both("INSERT INTO sales (region, amount) VALUES ('west', 1000)");
  await answers(sql);
  expect(await outcomesOf(db, sql)).toMatchObject([{ outcome: 'unavailable', reason: expect.stringMatching(/1000/) }]);
});

test('the text of instants within a list belongs to a time zone', async () => {
  const { db } = await openWorkspace();
  await db.sql(`CREATE TABLE z AS SELECT [TIMESTAMPTZ '2024-03-01 00:00:00+00'] AS l FROM range(5000);
    CREATE VIEW v AS SELECT l::VARCHAR AS shown FROM z;
    ALTER VIEW v CREATE AGGREGATE REFLECTION r USING DIMENSIONS (shown);
    SET TimeZone = 'Asia/Kolkata'`);
  expect((await answerOf(db, 'SELECT DISTINCT shown FROM v')).rows).toEqual([["['2024-03-01 05:30:00+05:30']"]]);
});

test.for([
  ['Australia/Lord_Howe', []],
  ['Pacific/Chatham', []],
  ['Asia/Kolkata', ['r']],
])('stored hours give the hour of the day only where clocks move between hours: %s', async ([zone, used]) => {
  const { db } = await openWorkspace();
  await db.sql(`SET TimeZone = '${zone}';
    CREATE TABLE z AS SELECT TIMESTAMPTZ '2024-09-27 00:00:00+00' + to_minutes(i) AS t FROM range(15000) r(i);
    ALTER TABLE z CREATE AGGREGATE REFLECTION r USING DIMENSIONS (t BY HOUR)`);
  const sql = 'SELECT hour(t) AS h, count(*) AS n FROM z GROUP BY 1 ORDER BY 1';
  expect(await usedBy(db, sql)).toEqual(used);
  expect(await db.rows(sql)).toEqual(await db.rows(sql.replace('SELECT', 'SELECT /*+ NO_REFLECTIONS */')));
});
