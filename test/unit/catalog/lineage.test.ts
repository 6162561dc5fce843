import { describe, expect, test } from 'vitest';
import { openSales } from './workspace';

const VIEWS = `CREATE VIEW eu AS SELECT id, amount * 2 AS twice FROM sales WHERE region = 'EU';
  CREATE VIEW team.total AS SELECT sum(twice) AS n FROM eu; CREATE VIEW ids AS SELECT id FROM sales`;

describe('lineage', () => {
  test('of datasets goes through views', async () => {
    const { db, lines } = await openSales();
    await db.sql(`${VIEWS}; CREATE VIEW own AS WITH sales AS (SELECT 1) FROM sales`);
    expect(await lines('SELECT path, upstream_path, depth FROM sys.lineage')).toEqual([
      'eu sales 1',
      'ids sales 1',
      'team.total eu 1',
      'team.total sales 2',
    ]);
  });

  test('of columns tells values from what decides on rows', async () => {
    const { db, lines } = await openSales();
    await db.sql(VIEWS);
    expect(
      await lines(
        `SELECT column_name, upstream_path, upstream_column, depth FROM sys.column_lineage WHERE path = 'team.total'`,
      ),
    ).toEqual(['n eu twice 1', 'n sales amount 2', 'null sales region 2']);
  });

  test.each([
    ['SELECT id AS x FROM sales UNION ALL SELECT amount FROM sales', ['x amount', 'x id']],
    ['WITH c AS (SELECT id + 1 AS k, amount FROM sales) SELECT k AS x FROM c', ['x id']],
    ['SELECT sum(amount) OVER (PARTITION BY region) AS x FROM sales', ['x amount', 'x region']],
    ['SELECT count(*) FILTER (id > 1) AS x FROM sales GROUP BY region', ['null region', 'x id']],
    ['SELECT (SELECT max(amount) FROM sales) AS x', ['x amount']],
    ['SELECT a.region AS x FROM sales a JOIN sales b ON a.id = b.amount', ['null amount', 'null id', 'x region']],
    ['WITH RECURSIVE r(x) AS (SELECT id FROM sales UNION ALL SELECT x + 1 FROM r WHERE false) FROM r', ['x id']],
  ])('of %s', async (sql, expected) => {
    const { db, lines } = await openSales();
    await db.sql(`CREATE VIEW v AS ${sql}`);
    expect(await lines('SELECT column_name, upstream_column FROM sys.column_lineage')).toEqual(expected);
  });

  test('a view that no longer works says why', async () => {
    const { db, lines } = await openSales();
    await db.sql(`${VIEWS}; CREATE OR REPLACE TABLE sales AS SELECT id, region FROM sales`);
    expect(await lines(`SELECT name FROM sys.datasets WHERE error LIKE '%amount%'`)).toEqual(['eu', 'team.total']);
  });
});

describe('dropping', () => {
  test('a table names all that depends on it, and CASCADE drops that', async () => {
    const { db, lines } = await openSales();
    await db.sql(`${VIEWS}; CREATE VIEW apart AS SELECT 1`);
    await expect(db.sql('DROP TABLE sales')).rejects.toThrow(
      /the view "eu", the view "ids" and the view "team.total" depend on it.*CASCADE/,
    );
    await db.sql('DROP TABLE sales CASCADE');
    expect(await lines('SHOW TABLES')).toEqual(['apart']);
  });

  test('a column concerns only the views that need it', async () => {
    const { db, lines } = await openSales();
    await db.sql(`${VIEWS}; CREATE VIEW everything AS FROM sales`);
    await expect(db.sql('ALTER TABLE sales DROP COLUMN region')).rejects.toThrow(
      /since the view "eu" and the view "team.total" depend/,
    );
    await db.sql('ALTER TABLE sales DROP COLUMN region CASCADE');
    expect(await lines('SHOW VIEWS')).toEqual(['everything', 'ids']);
  });

  test('what holds an external reflection names that, under its new name too', async () => {
    const { db, lines } = await openSales();
    await db.sql(`${VIEWS}; CREATE TABLE copy AS FROM eu; ALTER VIEW eu CREATE EXTERNAL REFLECTION r USING copy;
      ALTER TABLE copy RENAME TO kept`);
    expect(await lines('SELECT external_reflection FROM sys.reflections')).toEqual(['kept']);
    await expect(db.sql('DROP TABLE kept')).rejects.toThrow(/the reflection "r" depends on it/);
    await db.sql('DROP TABLE kept CASCADE');
    expect(await lines('FROM sys.reflections')).toEqual([]);
  });

  test('a space names the views outside it', async () => {
    const { db, lines } = await openSales();
    await db.sql(`${VIEWS}; CREATE VIEW report AS FROM team.total`);
    await expect(db.sql('DROP SPACE team')).rejects.toThrow(/holds "team.total".*depends on them: "report"/);
    await db.sql('DROP SPACE team CASCADE');
    expect(await lines('SHOW VIEWS')).toEqual(['eu', 'ids']);
  });
});

test('a job counts for each dataset that it read, whatever that is called now', async () => {
  const { db, lines } = await openSales();
  await db.sql(VIEWS);
  const counts = async () =>
    (await db.rows('SELECT job_count FROM sys.datasets ORDER BY kind, short_name')).map((row) => row.job_count);
  const before = await counts();
  await lines('FROM eu, sales');
  await lines('FROM team.total');
  await db.sql('ALTER TABLE sales RENAME TO orders');
  expect((await counts()).map((count, i) => count - before[i])).toEqual([2, 2, 0, 1]);
});
