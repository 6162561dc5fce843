import { expect } from 'vitest';
import { MAX_DEPTH, QUERY_DEPTH } from '../../src/sql/limits';
import { test } from './fixture';
import { openLibrary } from './site.js';

const numbers = (count) => Array.from({ length: count }, (_, i) => i);
const wrapped = (before, core, after) => (count) => before.repeat(count) + core + after.repeat(count);

/** Each gives a value of `t`'s first row that nests `count` times, and the levels that one time costs. */
const nestings = {
  parentheses: [wrapped('(', 'k', ')'), 1],
  products: [wrapped('', 'k', ' * k'), 1],
  calls: [wrapped('abs(', 'k', ')'), 2],
  cases: [wrapped('CASE WHEN k > 0 THEN ', 'k', ' END'), 1],
  'derived tables': [(count) => `(SELECT k FROM ${wrapped('(SELECT k FROM ', 't', ' LIMIT 5)')(count)})`, QUERY_DEPTH],
  subqueries: [wrapped('(SELECT ', 'k', ')'), QUERY_DEPTH],
};

test('long lists, and nesting up to the limit, fit the stack of a worker', async ({ page, site }) => {
  await openLibrary(page, site.url, { workers: 2, storage: 'memory' });
  const valueOf = (value) =>
    page.evaluate(
      (sql) =>
        db.rows(sql).then(
          ([{ v }]) => v,
          ({ code, message }) => (code === 'limit_exceeded' ? code : message),
        ),
      `SELECT ${value} AS v FROM t`,
    );
  await page.evaluate(() => db.rows("CREATE TABLE t AS SELECT 1 AS k, 's49999' AS s"));

  expect(await valueOf(`k IN (${numbers(50_000)})`)).toBe(true);
  expect(await valueOf(`s NOT IN (${numbers(50_000).map((i) => `'s${i}'`)})`)).toBe(false);
  expect(await valueOf(numbers(2000).fill('k').join(' + '))).toBe(2000);
  for (const [name, [nest, cost]] of Object.entries(nestings)) {
    expect.soft(await valueOf(nest(Math.floor(MAX_DEPTH / cost) - 5)), name).toBe(1);
    expect.soft(await valueOf(nest(20_000)), name).toBe('limit_exceeded');
  }
});
