/** Ways past most of the work, which only large tables take. Each answer is compared with DuckDB's. */
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { Aggregation } from '../../../src/exec/aggregate/aggregate';
import { Buckets } from '../../../src/exec/aggregate/buckets';
import { Ranker } from '../../../src/exec/aggregate/ranked';
import { Selection } from '../../../src/exec/scan/selection';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { openOracle } from '../../harness/oracle';

// One row in five has one of 40 large groups, and the others are alone in theirs.
const TABLE = `CREATE TABLE t AS SELECT i, k,
  CASE WHEN k <> 3 THEN 'page ' || k END AS name,
  'a long start ' || k || ' the same middle and the same end' AS alike,
  CASE WHEN i % 7 <> 0 THEN (i % 11 - 3)::DECIMAL(9, 2) END AS amount,
  CASE i WHEN 77771 THEN 'NaN'::DOUBLE WHEN 88881 THEN 1e9 WHEN 99991 THEN -1e9 ELSE i % 4 * 0.25 END AS weight,
  CASE WHEN i % 1000 <> 0 THEN (i // 3 * 2 - 100000)::INTEGER END AS rising,
  CASE WHEN i % 997 = 0 THEN 5000000000 + i * 7919 % 9000 ELSE 5000000000 + i // 8 END AS slow
FROM (SELECT i, CASE WHEN i % 5 = 0 THEN floor(sqrt(i // 5 % 1600))::BIGINT ELSE i * 7919 + 100 END AS k FROM range(400000) r(i))`;

let one, three, oracle;
beforeAll(async () => {
  const options = { segmentRows: 40_000 };
  [one, three, oracle] = await Promise.all([openEngine(options), openEngine({ ...options, workers: 3 }), openOracle()]);
  await Promise.all([one.sql(TABLE), three.sql(TABLE), oracle.answer(TABLE)]);
});
afterEach(() => vi.restoreAllMocks());
afterAll(() => Promise.all([one.close(), three.close()]));

async function expectRight(sql) {
  const { rows } = await oracle.answer(sql);
  for (const db of [one, three]) expect((await answerOf(db, sql)).rows).toEqual(rows);
}

describe('the greatest groups', () => {
  /** Runs a query on four leaves in all, and tells how it went on each. */
  async function courseOf(sql) {
    const [bars, finishes] = [vi.spyOn(Buckets.prototype, 'setBar'), vi.spyOn(Aggregation.prototype, 'finish')];
    await expectRight(sql);
    if (bars.mock.calls.length === 0) return 'unsieved';
    if (bars.mock.settledResults.every(({ value }) => value === 0)) return 'none stand out';
    return finishes.mock.calls.length === 4 ? 'sieved' : 'too few reach the bar';
  }

  test.each([
    ['SELECT k, count(*) AS n FROM t GROUP BY k ORDER BY n DESC, k LIMIT 5', 'sieved'],
    ['SELECT name, count(*) AS n, max(i) FROM t GROUP BY name ORDER BY n DESC, name LIMIT 30 OFFSET 9', 'sieved'],
    ['SELECT name, alike, count(amount) AS n FROM t WHERE i > 9 GROUP BY ALL ORDER BY n DESC, alike LIMIT 5', 'sieved'],
    ['SELECT name, sum(amount) AS n FROM t GROUP BY name ORDER BY n DESC, name LIMIT 5', 'sieved'],
    ['SELECT k, sum(weight) AS n FROM t GROUP BY k ORDER BY n DESC, k LIMIT 5', 'sieved'],
    ['SELECT k, count(*) AS n FROM t GROUP BY k ORDER BY n DESC, k LIMIT 50', 'too few reach the bar'],
    ['SELECT k, i, count(*) AS n FROM t GROUP BY k, i ORDER BY n DESC, i LIMIT 500', 'none stand out'],
    [
      'SELECT k, count(*) FILTER (i % 5 > 0) AS n FROM t GROUP BY k ORDER BY n DESC, k LIMIT 5',
      'too few reach the bar',
    ],
    ['SELECT k, sum(-amount) AS n FROM t GROUP BY k ORDER BY n DESC, k LIMIT 5', 'none stand out'],
    ['SELECT k, count(*) AS n FROM t WHERE i % 5 = 0 GROUP BY k ORDER BY n DESC, k LIMIT 5', 'unsieved'],
    ['SELECT k, count(*) AS n FROM t GROUP BY k ORDER BY n, k LIMIT 5', 'unsieved'],
    ['SELECT k, sum(amount) AS n FROM t GROUP BY k ORDER BY n DESC NULLS FIRST, k LIMIT 5', 'unsieved'],
    ['SELECT k, count(*) AS n FROM t GROUP BY k HAVING count(*) < 200 ORDER BY n DESC, k LIMIT 5', 'unsieved'],
    ['SELECT k, -count(*) AS n FROM t GROUP BY k ORDER BY n DESC, k LIMIT 5', 'unsieved'],
  ])('%s: %s', async (sql, course) => expect(await courseOf(sql)).toBe(course));

  test('are right where each leaf finds them alone, for a join', () =>
    expectRight(`SELECT sum(i) FROM t JOIN (SELECT k FROM t GROUP BY k ORDER BY count(*) DESC LIMIT 3) USING (k)`));
});

test.each([
  ['rising', 'i * 37 - 200000'],
  ['rising', 'i * 2 + 7'],
  ['slow', '4999999000 + i * 3'],
  ['i', 'i * i'],
])('a join finds the rows whose %s is %s, sixteen at a time', async (column, key) => {
  const byRow = vi.spyOn(Selection.prototype, 'keepMembers');
  await expectRight(
    `SELECT count(*), sum(t.i) FROM t JOIN (SELECT ${key} AS key FROM range(2500) r(i)) ON ${column} = key`,
  );
  expect(byRow).not.toHaveBeenCalled();
});

test.each(["name = 'page 17'", "name = ''", "name = 'page 8019' OR i < 3", "name = 'pagé 17'", "NOT name = 'page 17'"])(
  'text that is stored row by row is filtered by %s',
  (condition) => expectRight(`SELECT count(*), sum(i) FROM t WHERE ${condition}`),
);

// The first two would be found across the ends of neighbouring values.
test.each([
  "name LIKE '%9page%'",
  "contains(alike, 'enda')",
  "name LIKE '%999%'",
  "name NOT LIKE '%12%34%'",
  "name LIKE '%e 1_9%' AND i % 1000 < 3",
  "contains(alike, 'start 7')",
  "alike LIKE '%end%' AND name LIKE '%5%'",
])('one search runs through many values for %s', (condition) =>
  expectRight(`SELECT count(*), sum(i) FROM t WHERE ${condition}`),
);

test('a plan that the leaves have dropped, or keep, gives its own answer', async () => {
  const ask = async (n) => (await three.rows(`SELECT count(*)::INTEGER AS n FROM t WHERE i < ${n}`))[0].n;
  const limits = [...Array(40).keys()];
  for (const n of [...limits, ...limits.toReversed()]) expect(await ask(n)).toBe(n);
});

test.each([
  'i::INTEGER',
  'slow * 1000000007',
  'slow::HUGEINT * 10000000000000',
  'amount',
  'weight',
  'name',
  'to_hours(i % 100) + to_days(i % 3)',
  '[i % 5, k]',
])('quantiles of %s are selected where the values lie', async (value) => {
  const select = vi.spyOn(Ranker.prototype, 'select');
  const quantiles = [0, 0.3, 0.5, 1].map((fraction) => `quantile_disc(${value}, ${fraction})`);
  await expectRight(`SELECT i % 3 AS g, ${quantiles} FROM t WHERE i BETWEEN 70000 AND 100000 GROUP BY g ORDER BY g`);
  expect(select).toHaveBeenCalled();
});
