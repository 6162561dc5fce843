import 'fake-indexeddb/auto';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { comparable, openWorkspace, outcomesOf, usedBy } from './workspace';

const BY_REGION = 'DIMENSIONS (region) MEASURES (amount (SUM, COUNT, MIN, MAX))';
const TOTALS = 'SELECT region, count(*), count(amount), avg(amount), min(amount) FROM sales GROUP BY 1';
const NEW_ROWS =
  "INSERT INTO sales (id, region, amount) VALUES (-1, NULL, -99), (-2, 'west', NULL), (-3, 'east', NULL), (-4, 'east', 70)";

const listed = (db, columns = 'reflection_name, status') => db.rows(`SELECT ${columns} FROM sys.reflections`);
const eventually = (check: () => Promise<void>) => vi.waitFor(check, { timeout: 20_000, interval: 100 });

/** Runs a change and a query as one job, which no refresh gets in front of. */
async function rightAfter(db, change: string, sql: string) {
  const job = db.submit(`${change}; ${sql}`);
  const [table, { reflections, rowsScanned }] = await Promise.all([job.result, job.profile()]);
  const text = (rows) => rows.toArray().map(String).sort();
  expect(text(table)).toEqual(text(await db.sql(sql.replace('SELECT', 'SELECT /*+ NO_REFLECTIONS */'))));
  return { ...reflections.at(-1), rowsScanned };
}

describe('changes', { timeout: 30_000 }, () => {
  test('appended rows count at once, NULLs and new groups too', async () => {
    const { db, aggregate } = await openWorkspace();
    await aggregate(BY_REGION);
    const { outcome, reason, rowsScanned } = await rightAfter(db, NEW_ROWS, TOTALS);
    expect([outcome, reason]).toEqual(['used', expect.stringContaining('rows added since')]);
    expect(rowsScanned).toBeLessThan(20);
  });

  test("appended rows pass a view's filter", async () => {
    const { db, materialize } = await openWorkspace();
    await materialize('v', 'SELECT id, amount + 1 AS next FROM sales WHERE amount > 60');
    expect(await rightAfter(db, NEW_ROWS, 'SELECT * FROM v')).toMatchObject({ outcome: 'used' });
  });

  test.for([
    'SELECT region, count(*) AS n FROM sales GROUP BY 1 HAVING count(*) > 1',
    'SELECT id, city FROM sales LEFT JOIN shops USING (shop)',
    'SELECT id FROM sales ORDER BY id LIMIT 3',
    'SELECT count(*) AS n FROM (SELECT DISTINCT region FROM sales)',
    'SELECT region, median(amount) AS m FROM sales GROUP BY 1',
  ])('appended rows are not combined with %s', async (view) => {
    const { db, materialize } = await openWorkspace();
    await materialize('v', view);
    expect((await rightAfter(db, NEW_ROWS, 'SELECT * FROM v')).outcome).not.toBe('used');
  });

  test.for([
    'DELETE FROM sales WHERE amount < 0',
    'UPDATE sales SET amount = 0 WHERE id = 1',
    `DELETE FROM sales WHERE id < 4; ${NEW_ROWS}`,
    'CREATE OR REPLACE TABLE sales AS SELECT region, amount / 2 AS amount FROM sales',
  ])('after %s it waits for its refresh', async (change) => {
    const { db, aggregate } = await openWorkspace();
    await aggregate(BY_REGION);
    expect(await rightAfter(db, change, TOTALS)).toMatchObject({ outcome: 'unavailable' });
    await eventually(async () => expect(await usedBy(db, TOTALS)).toEqual(['r']));
    expect(await rightAfter(db, 'SELECT 1', TOTALS)).toMatchObject({ outcome: 'used' });
  });

  test('a view beneath it is redefined, or its tables change places', async () => {
    const { db, both, materialize } = await openWorkspace();
    await both('CREATE TABLE other AS FROM sales WHERE id > 9; CREATE VIEW inner_view AS FROM sales WHERE amount > 60');
    await materialize('v', 'SELECT id, amount FROM inner_view');
    const redefine = 'CREATE OR REPLACE VIEW inner_view AS FROM sales WHERE amount > 50';
    expect(await rightAfter(db, redefine, 'SELECT * FROM v')).toMatchObject({ outcome: 'unavailable' });
    await db.sql('ALTER TABLE sales REFRESH REFLECTIONS');
    expect(await usedBy(db, 'FROM v')).toEqual(['v']);
    const swap = 'ALTER TABLE sales RENAME TO old; ALTER TABLE other RENAME TO sales';
    expect(await rightAfter(db, swap, 'SELECT * FROM v')).toMatchObject({ outcome: 'used' });
    expect((await rightAfter(db, redefine, 'SELECT * FROM v')).outcome).not.toBe('used');
    await eventually(async () => expect(await usedBy(db, 'FROM v')).toEqual(['v']));
  });

  test('a refresh that fails is told, and a later change mends it', async () => {
    const { db, materialize } = await openWorkspace();
    await materialize('v', 'SELECT CAST(amount AS TINYINT) AS small FROM sales');
    await db.sql('UPDATE sales SET amount = 1000 WHERE id = 1');
    await expect(db.sql('ALTER VIEW v REFRESH REFLECTIONS')).rejects.toThrow(/"v" could not be refreshed.*1000/);
    await eventually(async () =>
      expect(await listed(db, 'status, last_failure_message AS message')).toEqual([
        { status: 'FAILED', message: expect.stringContaining('1000') },
      ]),
    );
    await db.sql('DELETE FROM sales WHERE id = 1');
    await eventually(async () =>
      expect(await listed(db, 'status, num_failures')).toEqual([{ status: 'CAN_ACCELERATE', num_failures: 0 }]),
    );
  });

  test('a remote file is replaced', async () => {
    const { db } = await openWorkspace();
    let csv = 'k\n1\n1\n';
    const server = createServer((_, response) => response.setHeader('ETag', `"${csv.length}"`).end(csv));
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close());
    const url = `http://127.0.0.1:${server.address().port}/keys.csv`;
    await db.addUrl('remote', url);
    await db.sql(`CREATE VIEW direct AS FROM '${url}';
      ALTER VIEW direct CREATE RAW REFLECTION by_url USING DISPLAY (k);
      ALTER TABLE remote CREATE RAW REFLECTION by_name USING DISPLAY (k)`);
    expect(await usedBy(db, 'FROM remote, direct')).toEqual(['by_name', 'by_url']);
    csv += '5\n';
    await db.sql('ALTER TABLE remote REFRESH METADATA');
    expect(await db.rows('SELECT max(k) AS k FROM remote')).toEqual([{ k: 5 }]);
    await eventually(async () => expect(await usedBy(db, 'FROM remote')).toEqual(['by_name']));
  });

  test('a dropped column is named', async () => {
    const { db, aggregate } = await openWorkspace();
    await aggregate(BY_REGION);
    await db.sql('ALTER TABLE sales DROP COLUMN amount');
    expect(await outcomesOf(db, 'SELECT DISTINCT region FROM sales')).toMatchObject([
      { outcome: 'unavailable', reason: expect.stringContaining('"amount"') },
    ]);
  });
});

describe('statements', () => {
  test('DISABLE, ENABLE, the setting, the hint and DROP', async () => {
    const { db, both, aggregate, answers } = await openWorkspace();
    await aggregate(BY_REGION);
    await answers(TOTALS.replace('SELECT', 'SELECT /*+ NO_REFLECTIONS */'));
    await db.sql('SET use_reflections = false');
    await answers(TOTALS);
    await db.sql('SET use_reflections = true; ALTER TABLE sales DISABLE REFLECTION R');
    await answers(TOTALS);
    expect(await listed(db)).toEqual([{ reflection_name: 'r', status: 'DISABLED' }]);
    await both('DELETE FROM sales WHERE id < 9');
    await db.sql('ALTER TABLE sales ENABLE REFLECTION r');
    await answers(TOTALS, 'r');
    expect(await outcomesOf(db, 'FROM shops')).toEqual([]);
    await db.sql('ALTER TABLE sales DROP REFLECTION r');
    expect(await outcomesOf(db, TOTALS)).toEqual([]);
  });

  test('reflections go with their dataset', async () => {
    const { db, aggregate, materialize } = await openWorkspace();
    await aggregate(BY_REGION);
    await materialize('v', 'FROM shops');
    await db.sql('DROP TABLE sales; DROP VIEW v');
    expect(await listed(db)).toEqual([]);
  });

  test('sys.reflections spells a definition as SQL', async () => {
    const { db } = await openWorkspace();
    await db.sql(`CREATE VIEW v AS SELECT region AS "a, b", sold, amount, price FROM sales WHERE id = 1;
      ALTER VIEW v CREATE AGGREGATE REFLECTION r USING DIMENSIONS ("A, B", sold BY DAY) MEASURES (amount, price (MAX)) LOCALSORT BY (sold)`);
    expect(await listed(db, '*')).toMatchObject([
      {
        type: 'AGGREGATION',
        dataset_name: 'v',
        dimensions: '"a, b", sold BY DAY',
        measures: 'amount (SUM, COUNT), price (MAX)',
        sort_columns: 'sold',
        record_count: 1,
      },
    ]);
  });

  test.for([
    ['TABLE sales CREATE RAW REFLECTION x USING DISPLAY (id, amuont)', /no column named "amuont".*"amount"/, 'amuont'],
    ['TABLE sales CREATE RAW REFLECTION x USING DISPLAY (id, ID)', /"ID" twice/, 'ID'],
    ['TABLE sales CREATE RAW REFLECTION x USING DISPLAY (id) LOCALSORT BY (shop)', /"shop" to be in DISPLAY/, 'shop'],
    ['TABLE sales CREATE RAW REFLECTION R USING DISPLAY (id)', /already has a reflection/, 'R'],
    [
      'TABLE sales CREATE AGGREGATE REFLECTION x USING MEASURES (region (SUM))',
      /SUM needs a number.*VARCHAR/,
      'region',
    ],
    ['TABLE sales CREATE AGGREGATE REFLECTION x USING DIMENSIONS (shop BY DAY)', /BY DAY needs a date/, 'shop'],
    ['TABLE sales DROP REFLECTION nothing', /no reflection named/, 'nothing'],
    ['TABLE salse REFRESH REFLECTIONS', /"salse".*"sales"/, 'salse'],
  ] as const)('ALTER %s is refused', async ([text, message, underlined]) => {
    const { db, aggregate } = await openWorkspace();
    await aggregate(BY_REGION);
    const sql = `ALTER ${text}`;
    const error = await db.sql(sql).catch((thrown) => thrown);
    expect(error.message).toMatch(message);
    expect(sql.slice(error.span.start, error.span.end)).toBe(underlined);
    expect(await listed(db)).toHaveLength(1);
  });

  test.for([
    ['SELECT now() AS x FROM sales', /\bnow\b/],
    ['SELECT id AS x FROM sales WHERE sold < current_date', /current_date|now|today/],
    ['SELECT id AS x FROM sales WHERE random() < 0.5', /random/],
    ['SELECT id AS x FROM sales LIMIT year(now())', /\bnow\b/],
    ['SELECT id AS x FROM sales, sys.reflections', /system table/],
    ['SELECT CAST(region AS INTEGER) AS x FROM sales', /south|east|north/],
  ] as const)('a reflection on %s leaves nothing behind', async ([view, message]) => {
    const { db } = await openWorkspace();
    await db.sql(`CREATE VIEW v AS ${view}`);
    await expect(db.sql('ALTER VIEW v CREATE RAW REFLECTION r USING DISPLAY (x)')).rejects.toThrow(message);
    expect(await listed(db)).toEqual([]);
  });

  test('a cancelled build leaves nothing behind', async () => {
    const { db } = await openWorkspace();
    await db.sql('CREATE VIEW v AS SELECT a.id * b.id + c.id AS x FROM sales a, sales b, sales c');
    const job = db.submit('ALTER VIEW v CREATE AGGREGATE REFLECTION r USING MEASURES (x)');
    job.subscribe(({ rowsScanned }) => rowsScanned > 0 && job.cancel());
    await expect(job.result).rejects.toMatchObject({ code: 'cancelled' });
    expect(await listed(db)).toEqual([]);
  });

  test(
    'a reopened workspace has its reflections, and refreshes those that were left stale',
    { timeout: 30_000 },
    async () => {
      const options = { storage: 'indexeddb', workspace: 'reflections' } as const;
      const sql = 'SELECT k, sum(i) FROM t GROUP BY k';
      let db = await openEngine(options);
      await db.sql(`CREATE TABLE t AS SELECT i % 3 AS k, i FROM range(999) r(i);
      ALTER TABLE t CREATE AGGREGATE REFLECTION r USING DIMENSIONS (k) MEASURES (i)`);
      await db.close();
      db = await openEngine(options);
      expect(await usedBy(db, sql)).toEqual(['r']);
      await db.sql('DELETE FROM t WHERE k > 0');
      await db.close();
      db = await openEngine(options);
      await eventually(async () => expect(await listed(db, 'record_count')).toEqual([{ record_count: 1 }]));
      expect(comparable(await answerOf(db, sql)).rows).toEqual(['["0","165834"]']);
      await db.close();
    },
  );
});
