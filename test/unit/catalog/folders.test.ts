import 'fake-indexeddb/auto';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startBucket } from '../sources/stores';
import { openSales } from './workspace';

describe('spaces and folders', () => {
  test('exist while empty, and come into being with what is put in them', async () => {
    const { db, lines } = await openSales();
    await db.sql('CREATE SPACE Work; CREATE FOLDER main.drafts; CREATE TABLE WORK.a.b.t AS FROM sales');
    expect(await lines('SELECT name FROM sys.datasets')).toEqual(['Work.a.b.t', 'sales']);
    await db.sql('DROP TABLE work.a.b.t');
    expect(await lines('SHOW SCHEMAS')).toEqual(['@home', '@home.drafts', 'Work', 'Work.a', 'Work.a.b']);
    expect(await lines(`SELECT kind, folder FROM sys.folders WHERE name = 'b'`)).toEqual(['folder "Work".a']);
    await db.sql(
      'CREATE SPACE IF NOT EXISTS work; DROP FOLDER work.a CASCADE; DROP SPACE work; DROP SPACE IF EXISTS work',
    );
    expect(await lines('SELECT schema_name FROM information_schema.schemata')).toEqual(['@home', '@home.drafts']);
  });

  test.each([
    ['CREATE SPACE A', /space named "a" already exists/],
    ['CREATE SPACE sys', /for system tables/],
    ['ALTER TABLE sales RENAME TO sys.datasets', /for system tables/],
    ['DROP SPACE a', /still holds "a.b.t" and "a.b"/],
    ['DROP FOLDER a.c', /no folder named "a.c"/],
    ['DROP SPACE main CASCADE', /home space cannot be dropped/],
    ['ALTER SPACE "@home" RENAME TO x', /home space cannot be moved/],
    ['ALTER SPACE a MOVE TO a.b', /into itself/],
    ['ALTER SPACE a RENAME TO main', /already exists/],
    ['ALTER TABLE sales MOVE TO nowhere', /no space named "nowhere"/],
    ['ALTER TABLE sales RENAME TO a.b.T', /already exists/],
    ['COMMENT ON COLUMN sales.amont IS NULL', /Did you mean "amount"/],
    ['COMMENT ON TABLE sales IS 1', /single quotes/],
  ])('%s is refused, and changes nothing', async (sql, message) => {
    const { db, lines } = await openSales();
    await db.sql('CREATE TABLE a.b.t (k INTEGER)');
    await expect(db.sql(sql)).rejects.toThrow(message);
    expect(await lines('SHOW SCHEMAS')).toEqual(['@home', 'a', 'a.b']);
    expect(await lines('SHOW TABLES')).toEqual(['a.b.t', 'sales']);
  });
});

describe('moving and renaming', () => {
  test.each([
    ['select id -- of sales\nfrom  sales', 'select id -- of sales\nfrom  orders'],
    ['SELECT s.id FROM main.SALES s', 'SELECT s.id FROM orders s'],
    ['SELECT sales.* FROM sales', 'SELECT sales.* FROM orders AS sales'],
    ['SELECT main.sales.id FROM main.sales', 'SELECT orders.id FROM orders'],
    [
      'SELECT orders.id FROM sales, (SELECT 7 AS id) orders',
      'SELECT orders.id FROM orders AS sales, (SELECT 7 AS id) orders',
    ],
    ['WITH orders AS (SELECT 0 AS id) FROM sales', 'WITH orders AS (SELECT 0 AS id) FROM "@home".orders'],
    ['WITH sales AS (FROM sales LIMIT 1) FROM sales', 'WITH sales AS (FROM orders LIMIT 1) FROM sales'],
    ['SELECT (SELECT max(id) FROM sales)', 'SELECT (SELECT max(id) FROM orders)'],
  ])('the view %j follows its table', async (before, after) => {
    const { db } = await openSales();
    await db.sql(`CREATE VIEW v AS ${before}`);
    const rows = await db.rows('FROM v');
    await db.sql('ALTER TABLE sales RENAME TO orders; CREATE TABLE sales (other INTEGER)');
    expect(await db.rows(`SELECT sql FROM sys.datasets WHERE name = 'v'`)).toEqual([{ sql: after }]);
    expect(await db.rows('FROM v')).toEqual(rows);
  });

  test('a space takes along its folders, notes, views and reflections', async () => {
    const { db, lines } = await openSales();
    await db.sql(`CREATE TABLE a.f.t AS FROM sales; CREATE TABLE b.t AS FROM sales WHERE id = 2; CREATE FOLDER a.empty;
      CREATE VIEW a.inside AS FROM a.f.t; CREATE VIEW v AS SELECT a.f.t.amount FROM a.f.t, b.t WHERE f.t.id = b.t.id;
      COMMENT ON FOLDER a.f IS 'kept'; ALTER VIEW a.inside CREATE RAW REFLECTION r USING DISPLAY (id) LOCALSORT BY (id);
      ALTER TABLE a.f.t CREATE AGGREGATE REFLECTION totals USING DIMENSIONS (region) MEASURES (amount (SUM))`);
    await db.sql(
      'ALTER SPACE a RENAME TO c; ALTER FOLDER c.f MOVE TO b; ALTER FOLDER b.f RENAME TO g; ALTER VIEW c.inside MOVE TO main',
    );
    expect(await lines('SHOW SCHEMAS')).toEqual(['@home', 'b', 'b.g', 'c', 'c.empty']);
    expect(await lines('SELECT path, description FROM sys.folders WHERE description IS NOT NULL')).toEqual([
      'b.g kept',
    ]);
    expect(await lines('FROM v')).toEqual(['20']);
    const { reflections } = await db.submit('SELECT region, sum(amount) FROM inside GROUP BY region').profile();
    expect(reflections).toContainEqual(expect.objectContaining({ name: 'totals', outcome: 'used' }));
    expect(await lines('SELECT dataset_name, status FROM sys.reflections')).toEqual([
      'b.g.t CAN_ACCELERATE',
      'inside CAN_ACCELERATE',
    ]);
  });

  test('a source is renamed as a whole, and nothing moves into it or out of it', async () => {
    const { db, lines } = await openSales();
    const bucket = await startBucket();
    onTestFinished(() => bucket.host.close());
    bucket.put('towns.csv', 'town\nOban\n');
    await db.addSource('lake', 's3://lake', bucket.options);
    await db.sql('CREATE VIEW v AS FROM lake.towns; ALTER SPACE lake RENAME TO loch');
    expect(await lines('FROM v')).toEqual(['Oban']);
    for (const sql of ['ALTER TABLE loch.towns MOVE TO main', 'ALTER TABLE sales MOVE TO loch'])
      await expect(db.sql(sql)).rejects.toThrow(/names in the source "loch"/);
  });

  test('a name may change in case alone', async () => {
    const { db, lines } = await openSales();
    await db.sql('CREATE TABLE a.t (k INTEGER); ALTER SPACE a RENAME TO A; ALTER TABLE a.t RENAME TO T');
    expect(await lines('SHOW TABLES')).toEqual(['A.T', 'sales']);
  });
});

test('descriptions and tags outlast a replacement, a rename and a reload, but not a drop', async () => {
  const options = { storage: 'indexeddb', workspace: 'notes' };
  const first = await openSales(options);
  await first.db.sql(`CREATE SPACE s; ALTER SPACE s SET TAGS ('team'); COMMENT ON TABLE sales IS 'It''s <b>all</b>';
    COMMENT ON COLUMN sales.AMOUNT IS 'Euros'; ALTER TABLE sales SET TAGS ('raw', ' RAW ', '', 'a, b');
    CREATE OR REPLACE TABLE sales AS FROM sales; ALTER TABLE sales RENAME amount TO total; ALTER TABLE sales MOVE TO s`);
  await first.db.close();
  const { db, lines } = await openSales(options);
  expect(await lines('SELECT path, tag FROM sys.tags')).toEqual(['s team', 's.sales a, b', 's.sales raw']);
  expect(await lines('SELECT table_schema, table_comment FROM information_schema.tables')).toEqual([
    '@home null',
    "s It's <b>all</b>",
  ]);
  expect(await lines('SELECT name, description FROM sys.columns WHERE description IS NOT NULL')).toEqual([
    'total Euros',
  ]);
  await db.sql('ALTER SPACE s SET TAGS (); DROP TABLE s.sales; CREATE TABLE s.sales (total INTEGER)');
  expect(
    await lines(
      'SELECT tag FROM sys.tags UNION ALL SELECT description FROM sys.datasets WHERE description IS NOT NULL',
    ),
  ).toEqual([]);
});

test('information_schema lists keys', async () => {
  const { db, lines } = await openSales();
  await db.sql('CREATE TABLE t (a INTEGER, b INTEGER UNIQUE, PRIMARY KEY (b, a))');
  expect(
    await lines(`SELECT constraint_type, column_name, ordinal_position
      FROM information_schema.table_constraints JOIN information_schema.key_column_usage USING (constraint_name)`),
  ).toEqual(['PRIMARY KEY a 2', 'PRIMARY KEY b 1', 'UNIQUE b 1']);
});
