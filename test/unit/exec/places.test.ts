/** Queries that go by the places of rows in their table. Each answer is compared with DuckDB's. */
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { Sorter } from '../../../src/exec/sort/sorter';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { openOracle } from '../../harness/oracle';

// The deletion leaves segments of several sizes.
const TABLE = [
  `CREATE TABLE t AS SELECT i, 'row ' || i AS name, [i % 5, i] AS pair, {'a': i % 3, 'b': ['x' || i]} AS record,
    CASE WHEN i % 7 <> 0 THEN (i * 7919 % 1000)::INTEGER END AS score FROM range(170000) r(i)`,
  'DELETE FROM t WHERE i BETWEEN 15000 AND 24999',
];

let one, three, oracle;
beforeAll(async () => {
  const options = { segmentRows: 20_000, compactsWhenIdle: false };
  [one, three, oracle] = await Promise.all([openEngine(options), openEngine({ ...options, workers: 3 }), openOracle()]);
  for (const sql of TABLE) await Promise.all([one.sql(sql), three.sql(sql), oracle.answer(sql)]);
});
afterAll(() => Promise.all([one.close(), three.close()]));

async function expectRight(sql) {
  const { rows } = await oracle.answer(sql);
  for (const db of [one, three]) expect((await answerOf(db, sql)).rows).toEqual(rows);
}

async function expectScanned(sql, most) {
  for (const db of [one, three]) expect((await db.submit(sql).profile()).rowsScanned).toBeLessThanOrEqual(most);
}

const planOf = async (sql) => JSON.stringify(await three.rows(`EXPLAIN ${sql}`));

describe('a page of a table', () => {
  test.each([
    'SELECT * FROM t LIMIT 100 OFFSET 99000',
    'SELECT * FROM t LIMIT 3 OFFSET 14999',
    'SELECT * FROM t LIMIT 2 OFFSET 8191',
    'SELECT * FROM t LIMIT 1 OFFSET 8192',
    'SELECT upper(name), pair[2], record.b FROM t LIMIT 20 OFFSET 49990',
    'SELECT i FROM t OFFSET 159990',
    'SELECT i FROM t LIMIT 5 OFFSET 160000',
    'SELECT i FROM t LIMIT 0 OFFSET 70000',
    'SELECT count(*) FROM (FROM t LIMIT 500 OFFSET 159900)',
    'SELECT i FROM (FROM t LIMIT 50 OFFSET 70000) LIMIT 20 OFFSET 40',
    'SELECT i FROM (FROM t LIMIT 50 OFFSET 70000) WHERE i % 9 = 0 LIMIT 2 OFFSET 1',
    'SELECT unnest(pair) FROM (FROM t LIMIT 3 OFFSET 70000)',
    'SELECT i FROM (FROM t LIMIT 50 OFFSET 70000) WHERE i IN (80001, 5, 80049, 80050) ORDER BY i DESC LIMIT 2',
  ])('is all that is read by %s', async (sql) => {
    await expectRight(sql);
    await expectScanned(sql, 8192 + 100);
  });

  test.each([
    'SELECT i FROM t WHERE score > 500 LIMIT 5 OFFSET 40000',
    'SELECT i FROM t WHERE i >= 60000 LIMIT 5 OFFSET 40000',
    'SELECT unnest(pair) FROM t LIMIT 5 OFFSET 140001',
    'SELECT sum(i), count(*) FROM (FROM t LIMIT 70000 OFFSET 12345)',
    'SELECT i FROM (SELECT i FROM t UNION ALL SELECT -i FROM t) LIMIT 4 OFFSET 159998',
  ])('is right for %s', expectRight);

  test('follows its parameters', async () => {
    for (const offset of [100_000, 3, 100_000, 50_000]) {
      const rows = await three.rows('SELECT i::INTEGER AS i FROM t LIMIT 1 OFFSET ?', { params: [offset] });
      expect(rows).toEqual([{ i: offset < 15_000 ? offset : offset + 10_000 }]);
    }
  });
});

describe('an aggregate over all rows', () => {
  test.each([
    'SELECT i, share FROM (SELECT i, score / sum(score) OVER () AS share FROM t) WHERE i % 1000 = 1',
    'SELECT name, count(*) OVER (), max(name) OVER (), median(score) OVER () FROM t WHERE i > 99 LIMIT 9 OFFSET 60000',
    'SELECT count(DISTINCT score) OVER (), count(DISTINCT name) OVER (), min(i) FILTER (i < 0) OVER () FROM t LIMIT 2',
    'SELECT i, pair, record FROM t QUALIFY score = max(score) OVER ()',
    'SELECT i, sum(i) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) FROM t LIMIT 3',
    'SELECT i, record.b, sum(record.a) OVER () FROM t WHERE length(name) > 5 LIMIT 3 OFFSET 100000',
    'SELECT i, sum(i) OVER () FROM (FROM t ORDER BY score NULLS LAST, i DESC) LIMIT 5 OFFSET 70000',
    'SELECT i, sum(sum(score)) OVER () FROM t GROUP BY i ORDER BY i LIMIT 3',
    'SELECT i, count(*) OVER () FROM t WHERE i + score >= 0 LIMIT 3',
    'SELECT i, n FROM (SELECT i, count(*) OVER () AS n FROM t) JOIN (VALUES (3), (90000)) v(i) USING (i) ORDER BY i',
    `WITH RECURSIVE r(n) AS (SELECT 1::BIGINT UNION ALL SELECT top FROM (SELECT i, max(n + i) OVER () AS top FROM r, t)
      WHERE i = 0 AND top < 600000) FROM r`,
  ])('is joined to them in %s', async (sql) => {
    await expectRight(sql);
    expect(await planOf(sql)).toContain('Join single');
  });

  test('leaves other calls their window', () =>
    expectRight('SELECT lag(i) OVER (), sum(i) OVER (), sum(i) OVER (ROWS 1 PRECEDING) FROM t LIMIT 3 OFFSET 70000'));

  test.each([
    'FROM t WHERE random() < 0.9',
    'FROM t USING SAMPLE 90 PERCENT',
    'SELECT i + (random() * 9)::INT i FROM t',
  ])('sees the very rows that it is joined to, of %s', async (rows) => {
    const sql = `SELECT sum(i) = min(total) FROM (SELECT i, sum(i) OVER () AS total FROM (${rows}))`;
    for (const db of [one, three]) expect((await db.rows(sql)).map(Object.values)).toEqual([[true]]);
    expect(await planOf(sql)).toContain('Join single');
  });
});

describe('row numbers', () => {
  test.each([
    'SELECT sum(r * score), max(r), min(r) FROM (SELECT row_number() OVER () AS r, score FROM t)',
    'SELECT row_number() OVER () AS r, rowid < 9000, * FROM t QUALIFY r % 9000 = 1',
    'SELECT r, i FROM (SELECT row_number() OVER () AS r, i FROM t) WHERE i IN (3, 25000, 169999)',
    'SELECT r, i FROM (SELECT row_number() OVER () AS r, i FROM t) JOIN (VALUES (90000)) v(i) USING (i)',
    'SELECT row_number() OVER (), i FROM t ORDER BY i DESC LIMIT 3',
    'SELECT row_number() OVER (), count(*) OVER (), i FROM t LIMIT 3 OFFSET 70000',
    'SELECT row_number() OVER (), i FROM t WHERE i > 60000 LIMIT 3 OFFSET 50000',
    'SELECT row_number() OVER (), i FROM (FROM t LIMIT 3 OFFSET 70000)',
    'SELECT row_number() OVER (), n FROM (SELECT unnest(pair) AS n FROM t) LIMIT 3 OFFSET 70000',
    'SELECT row_number() OVER (), i FROM (FROM t ORDER BY i DESC) LIMIT 3',
  ])('follow the order of the rows in %s', expectRight);

  test('come from an unfiltered scan, which need not read the rows before', async () => {
    const sql = 'SELECT row_number() OVER (), loud FROM (SELECT upper(name) AS loud FROM t) LIMIT 3 OFFSET 140000';
    await expectRight(sql);
    await expectScanned(sql, 8192 + 3);
  });
});

test.each([
  ['ORDER BY i', false],
  ['ORDER BY i // 10, -i DESC', false],
  ['PARTITION BY i // 30000 ORDER BY i', false],
  ['ORDER BY i DESC', true],
  ['ORDER BY name', true],
  // These are out of order only between two segments, and in the last row.
  ['ORDER BY i % 100000, i', true],
  ['ORDER BY nullif(i, 169999) NULLS FIRST', true],
])('a window (%s) sorts its rows: %s', async (window, sorts) => {
  const sort = vi.spyOn(Sorter.prototype, 'order');
  onTestFinished(() => sort.mockRestore());
  await expectRight(`SELECT sum(i * before), sum(i * tile) FROM
    (SELECT i, lag(score, 2) OVER w AS before, ntile(7) OVER w AS tile FROM t WINDOW w AS (${window}))`);
  expect(sort.mock.calls.length > 0).toBe(sorts);
});
