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
  cases: [wrapped('CASE WHEN k > 0 THEN ', 'k', ' END'), 2],
  junctions: [(count) => `${wrapped('(k > 0 AND (k < 0 OR ', 'k = 1', '))')(count)}::INTEGER`, 4],
  attempts: [wrapped('try(', 'k', ' + 0)'), 3],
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
  expect(await valueOf(`(SELECT count(*) FROM t GROUP BY ${numbers(2000).map((i) => `k + ${i}`)})`)).toBe(1);
  for (const [name, [nest, cost]] of Object.entries(nestings)) {
    expect.soft(await valueOf(nest(Math.floor(MAX_DEPTH / cost) - 5)), name).toBe(1);
    for (const count of [170, 295]) expect.soft([1, 'limit_exceeded'], name).toContain(await valueOf(nest(count)));
    expect.soft(await valueOf(nest(20_000)), name).toBe('limit_exceeded');
  }
  // The optimizer must not merge these into one expression that is deeper than any that could be written.
  const steps = wrapped(
    `(SELECT j, ${nestings.cases[0](20).replaceAll('k > 0', 'j > 0')} AS k FROM `,
    '(SELECT k, k AS j FROM t)',
    ')',
  );
  expect.soft(await valueOf(`(SELECT k FROM ${steps(40)})`)).toBe(1);
});
