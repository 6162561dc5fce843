import { expect, test } from 'vitest';
import { answerOf } from '../../harness/answer';
import { openWorkspace, outcomesOf, usedBy } from './workspace';

test('variance and its kin roll up from stored moments', async () => {
  const { db, aggregate, answers } = await openWorkspace();
  await aggregate('DIMENSIONS (region, shop) MEASURES (amount (VARIANCE), price)');
  const statistics = ['var_samp', 'var_pop', 'stddev', 'stddev_pop', 'sem'].map((name) => `${name}(amount)`);
  await answers(
    `SELECT region, ${statistics}, round(skewness(amount), 8), round(kurtosis(amount), 8) FROM sales GROUP BY 1`,
    'r',
  );
  await answers(
    'SELECT stddev(amount) FILTER (shop = 1), var_pop(amount) FILTER (shop = 9), var_samp(shop) FROM sales',
    'r',
  );
  await answers('SELECT stddev(CASE WHEN shop = 1 THEN amount ELSE shop END) FROM sales', 'r');
  await answers('SELECT stddev(DISTINCT amount) FROM sales');
  expect(await outcomesOf(db, 'SELECT stddev(price) FROM sales')).toMatchObject([
    { reason: 'It lacks the measure price (VARIANCE), which stddev_samp needs.' },
  ]);
});

test('a variance keeps its digits far from zero, and is 0 for a constant', async () => {
  const { db } = await openWorkspace();
  await db.sql(`CREATE TABLE far AS SELECT id % 3 AS k, 1e9 + id % 2 AS x, CAST(0.1 AS DOUBLE) AS c FROM sales;
    ALTER TABLE far CREATE AGGREGATE REFLECTION r USING DIMENSIONS (k) MEASURES (x (VARIANCE), c (VARIANCE))`);
  const sql = 'SELECT var_pop(x) AS x, stddev(c) AS c FROM far';
  expect(await db.rows(sql)).toEqual([{ x: expect.closeTo(0.25, 6), c: 0 }]);
  expect(await usedBy(db, sql)).toEqual(['r']);
});

test('approximate distinct counts are within 2%, and exact for few values', async () => {
  const { db } = await openWorkspace({ workers: 2 });
  for (const count of [0, 1, 900, 4096, 4097, 30_000, 200_000, 1_000_000]) {
    const [row] = await db.rows(`SELECT approx_count_distinct(i) AS a, approx_count_distinct('user ' || i) AS b,
      approx_count_distinct(i / 4) AS c FROM range(${count}) r(i)`);
    for (const estimate of Object.values(row as object))
      expect(Math.abs(estimate - count)).toBeLessThanOrEqual(count < 1000 ? 0 : 0.02 * count);
  }
});

test('a sketch has the same bytes however it was merged, also from a table', async () => {
  const { db } = await openWorkspace({ workers: 3, segmentRows: 5000 });
  for (const count of [10, 4096, 4100, 20_000]) {
    const values = `(SELECT i % ${count} AS x, i % 7 * (i % 2) AS k FROM range(30000) r(i))`;
    await db.sql(`CREATE OR REPLACE TABLE parts AS SELECT k, hll_sketch(x) AS s FROM ${values} GROUP BY k`);
    expect(await db.rows(`SELECT hll_merge(s) = (SELECT hll_sketch(x) FROM ${values}) AS same FROM parts`)).toEqual([
      { same: true },
    ]);
  }
  await expect(db.sql("SELECT hll_merge(CAST('abc' AS BLOB))")).rejects.toThrow('no sketch');
  await expect(db.sql("SELECT from_moments('var_pop', CAST('abc' AS BLOB))")).rejects.toThrow('no moments');
});

test('the hash of stored sketches never changes', async () => {
  const { db } = await openWorkspace();
  const { rows } = await answerOf(
    db,
    "SELECT stable_hash(1), stable_hash('a longer text'), stable_hash(CAST(0.5 AS DOUBLE)), stable_hash(CAST('100000000000000000000' AS HUGEINT), NULL)",
  );
  expect(rows).toMatchInlineSnapshot(`
    [
      [
        "-8129554275932675025",
        "5262591913630857930",
        "5281568660746066649",
        "-2917613528029032557",
      ],
    ]
  `);
});

test('an approximate count is the same with and without its reflection', async () => {
  const { db, aggregate } = await openWorkspace();
  await aggregate('DIMENSIONS (region, shop) MEASURES (id (APPROXIMATE COUNT DISTINCT))');
  await db.sql('INSERT INTO sales (id, shop) VALUES (7, 1), (70000, 1)');
  for (const query of [
    'approx_count_distinct(id), approx_count_distinct(shop), approx_count_distinct(id) FILTER (shop = 9) FROM sales',
    'shop, approx_count_distinct(CASE WHEN region IS NULL THEN id END) FROM sales GROUP BY ROLLUP (1) ORDER BY ALL',
  ]) {
    expect(await answerOf(db, `SELECT ${query}`)).toEqual(await answerOf(db, `SELECT /*+ NO_REFLECTIONS */ ${query}`));
    expect(await usedBy(db, `SELECT /*+ CHOOSE_REFLECTIONS(r) */ ${query}`)).toEqual(['r']);
    expect(await answerOf(db, `SELECT /*+ CHOOSE_REFLECTIONS(r) */ ${query}`)).toEqual(
      await answerOf(db, `SELECT ${query}`),
    );
  }
});
