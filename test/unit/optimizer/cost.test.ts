import { expect, test } from 'vitest';
import { estimateCost, estimateRows } from '../../../src/plan/cost';
import { explain } from '../../../src/plan/explain';
import { planOf } from './planner';

const cost = (sql: string) => estimateCost(planOf(sql));

test.each([
  ['SELECT * FROM sales WHERE product = 5', 1000],
  ['SELECT * FROM sales WHERE buyer BETWEEN 1001 AND 2000', 100_000],
  ["SELECT * FROM sales JOIN products ON product = item WHERE kind = 'a'", 50_000],
  ['SELECT * FROM sales a JOIN sales b USING (sale, buyer)', 1_000_000],
  ["SELECT * FROM sales WHERE product IN (SELECT item FROM products WHERE kind = 'a')", 50_000],
  ['SELECT DISTINCT customer, city FROM sales JOIN customers ON buyer = customer', 10_000],
])('%s is expected to give about %i rows', (sql, rows) => {
  expect(estimateRows(planOf(sql)) / rows).toBeCloseTo(1, 1);
});

test('a filter that skips segments costs less than one as selective that cannot', () => {
  expect(cost('SELECT day FROM sales WHERE sale <= 100000')).toBeLessThan(
    cost('SELECT day FROM sales WHERE buyer <= 1000') / 5,
  );
});

test('a file read in place costs more than a stored copy, even where all of it can be skipped', () => {
  for (const rest of ['', 'WHERE sale < 0'])
    expect(cost(`SELECT day FROM remote_sales ${rest}`)).toBeGreaterThan(cost(`SELECT day FROM sales ${rest}`));
});

test.each([
  ['chain', (i) => `p${i - 1}.size = p${i}.item`],
  ['star', (i) => `p0.size + ${i} = p${i}.item`],
  ['clique', (i) => `p${i - 1}.item = p${i}.item`],
])('a %s of 60 tables, listed out of order, has no cross product', (_, condition) => {
  const tables = Array.from({ length: 60 }, (_, i) => `products p${(i * 7 + 3) % 60}`);
  const conditions = Array.from({ length: 59 }, (_, i) => condition(i + 1));
  const plan = explain(planOf(`SELECT p0.kind FROM ${tables.join()} WHERE ${conditions.join(' AND ')}`));
  expect(plan.match(/Join inner on/g)).toHaveLength(59);
});
