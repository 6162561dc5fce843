import { expect, test } from 'vitest';
import { openWorkspace, outcomesOf } from './workspace';

const TABLES = `
  CREATE TABLE trips AS SELECT id, id % 4 AS src, id % 3 AS dst, amount FROM sales;
  CREATE TABLE ports AS FROM (VALUES (0, 'a', 1), (1, 'b', 1), (2, 'c', 2), (3, 'd', 2), (8, 'idle', NULL)) v(port, name, land);
  CREATE TABLE lands AS FROM (VALUES (1, 'north'), (2, 'south'), (NULL, 'x'), (NULL, 'y')) v(land, zone)`;
const SNOWFLAKE = 'trips JOIN ports ON src = port JOIN lands USING (land)';
const FACT = 'SELECT dst, count(*), sum(amount) FROM trips GROUP BY 1';

async function openStar(from: string, dimensions: string, change = 'SELECT 1') {
  const workspace = await openWorkspace();
  await workspace.both(`${TABLES}; ${change}; CREATE VIEW v AS SELECT dst, amount, ${dimensions} FROM ${from}`);
  const names = dimensions.replace(/[\w.]+ AS /g, '');
  await workspace.db.sql(
    `ALTER VIEW v CREATE AGGREGATE REFLECTION r USING DIMENSIONS (dst, ${names}) MEASURES (amount)`,
  );
  return workspace;
}

test('a query may leave out proven joins, from the outside in', async () => {
  const { answers } = await openStar(SNOWFLAKE, 'port, name, zone');
  await answers(FACT, 'r');
  await answers('SELECT name, avg(amount) FROM ports JOIN trips ON src = port GROUP BY 1', 'r');
  await answers('SELECT src, count(*) FROM trips GROUP BY 1', 'r');
  await answers('SELECT name, count(*) FROM ports GROUP BY 1');
  await answers('SELECT zone, count(*) FROM ports JOIN lands USING (land) GROUP BY 1');
});

test('one table in two roles', async () => {
  const { answers } = await openStar(
    'trips JOIN ports a ON src = a.port JOIN ports b ON dst = b.port',
    'a.name AS here, b.name AS there',
  );
  await answers(FACT, 'r');
  await answers('SELECT name, count(*) FROM trips JOIN ports ON src = port GROUP BY 1', 'r');
  await answers('SELECT name, count(*) FROM trips JOIN ports ON dst = port GROUP BY 1', 'r');
  await answers('SELECT name, count(*) FROM trips JOIN ports ON amount = port GROUP BY 1');
});

test.for([
  ['as many rows are lost as are added', 'UPDATE ports SET port = 0 WHERE port = 1', 'its key repeats'],
  ['a key is missing', 'DELETE FROM ports WHERE port = 3', 'some rows have no match'],
  ['a foreign key is NULL', 'UPDATE trips SET src = NULL WHERE id = 17', 'some rows have no match'],
  ['one row lies beyond the range of the keys', 'UPDATE trips SET src = 99 WHERE id = 5999', 'some rows have no match'],
])('a join stays where %s', async ([, change, reason]) => {
  const { db, answers } = await openStar(SNOWFLAKE, 'name, zone', change);
  await answers(FACT);
  expect(await outcomesOf(db, FACT)).toMatchObject([
    { reason: expect.stringContaining(`ports, which a query cannot leave out: ${reason}`) },
  ]);
  await answers('SELECT name, count(*) FROM trips JOIN ports ON src = port GROUP BY 1', 'r');
});

test('no join hides a row that another lacks too', async () => {
  const from = 'trips JOIN ports a ON src = a.port JOIN ports b ON dst = b.port';
  const { answers } = await openStar(from, 'a.name AS here', 'INSERT INTO trips VALUES (-1, 77, 77, 5)');
  await answers(FACT);
});

test("a dimension's filter loses rows", async () => {
  const { answers } = await openStar("trips JOIN ports ON src = port AND name <> 'b'", 'name');
  await answers(FACT);
});

test('a left join needs only a unique key, and is no inner join', async () => {
  const { db, both, answers } = await openStar(
    'trips LEFT JOIN ports ON src = port',
    'name',
    'DELETE FROM ports WHERE port = 3',
  );
  await answers(FACT, 'r');
  await answers('SELECT dst, count(*) FROM trips JOIN ports ON src = port GROUP BY 1');
  await both("INSERT INTO ports VALUES (0, 'twin', 1)");
  await answers(FACT);
  await db.sql('ALTER TABLE ports REFRESH REFLECTIONS');
  await answers(FACT);
  await both("DELETE FROM ports WHERE name = 'twin'");
  await db.sql('ALTER TABLE ports REFRESH REFLECTIONS');
  await answers(FACT, 'r');
});

test('a fact table that is smaller than its dimension', async () => {
  const { db, both, answers } = await openWorkspace();
  await both(
    'CREATE TABLE returns AS SELECT id // 2 AS sale, id % 3 AS why FROM sales WHERE id < 2000; CREATE VIEW v AS FROM returns JOIN sales ON sale = id',
  );
  await db.sql('ALTER VIEW v CREATE AGGREGATE REFLECTION r USING DIMENSIONS (why, region)');
  await answers('SELECT why, count(*) FROM returns GROUP BY 1', 'r');
  await answers('SELECT region, count(*) FROM sales GROUP BY 1');
});
