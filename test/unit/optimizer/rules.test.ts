import { describe, expect, test } from 'vitest';
import { explain } from '../../../src/plan/explain';
import { heightOf, TALLEST } from '../../../src/plan/rewriting/growth';
import { expressionsOf, nodesOf } from '../../../src/plan/traversal';
import { planOf } from './planner';

/** For each optional rule, queries whose plan it changes and queries where it must hold back. */
const RULES = {
  'simplify-expressions': {
    changes: [
      "SELECT 2 * 3 + amount, CASE WHEN 1 > 2 THEN note ELSE 'x' END FROM sales",
      "SELECT sale FROM sales WHERE NOT (5 >= amount OR day >= DATE '2024-01-31' + INTERVAL 1 MONTH)",
      'SELECT sale FROM sales WHERE amount < 2.5 AND buyer IN (1.0, 2.5, 3.0) AND product > 7::DOUBLE',
      'SELECT sale FROM sales WHERE amount = 1 OR buyer = 2 OR amount = 3',
      'SELECT sale FROM sales, products WHERE (product = item AND size = 1 AND amount > 9) OR (product = item AND size = 2)',
    ],
    spares: [
      "SELECT CASE WHEN amount > 200 THEN 'x'::INT END, random() FROM sales",
      'SELECT sale FROM sales WHERE amount::TINYINT = 5::TINYINT',
    ],
  },
  'push-down-filters': {
    changes: [
      'SELECT sale FROM sales, customers WHERE buyer = customer AND customer = 7 AND amount + 1 > 5',
      "SELECT sale FROM sales JOIN products ON product = item WHERE (kind = 'a' AND amount = 1) OR (kind = 'b' AND amount = 2)",
      'SELECT sale FROM sales JOIN products ON product = item WHERE amount * 4611686018427387904 > 5',
      'SELECT * FROM (SELECT buyer, sum(amount) AS total FROM sales GROUP BY buyer) WHERE buyer < 5 AND total > 5',
      'SELECT * FROM (SELECT sale AS n FROM sales UNION ALL SELECT item FROM products) WHERE n = 3',
      'SELECT * FROM (SELECT buyer, sale, rank() OVER (PARTITION BY buyer ORDER BY day) FROM sales) WHERE buyer = 1 AND sale > 9',
    ],
    spares: [
      'SELECT sale FROM (SELECT sale FROM sales ORDER BY day LIMIT 5) WHERE sale > 3',
      'SELECT sale FROM sales JOIN products ON product = item WHERE note::INT > 5',
      'SELECT sale FROM sales LEFT JOIN products ON product = item AND amount > 5 WHERE size IS NULL',
      'SELECT n FROM (SELECT random() AS n FROM sales) WHERE n > 0.5::DOUBLE',
    ],
  },
  'tighten-outer-joins': {
    changes: [
      'SELECT sale FROM sales LEFT JOIN products ON product = item WHERE size > 5',
      'SELECT sale FROM sales FULL JOIN products ON product = item WHERE size > 5',
      'SELECT (SELECT max(day) FROM sales), customer FROM customers',
    ],
    spares: [
      'SELECT sale FROM sales LEFT JOIN products ON product = item WHERE coalesce(size, 9) > 5',
      'SELECT (SELECT day FROM sales) FROM customers',
    ],
  },
  'convert-marks': {
    changes: [
      'SELECT city FROM customers WHERE customer IN (SELECT buyer FROM sales)',
      'SELECT city FROM customers WHERE customer NOT IN (SELECT buyer FROM sales)',
    ],
    spares: ['SELECT city FROM customers WHERE age > 70 OR customer IN (SELECT buyer FROM sales)'],
  },
  'detach-scalar-subqueries': {
    changes: [
      'SELECT sale FROM sales, products WHERE product = item AND size = (SELECT age FROM customers WHERE customer = 1)',
    ],
    spares: ['SELECT item FROM products WHERE size = (SELECT age FROM customers WHERE customer = item)'],
  },
  'compare-with-extremes': {
    changes: [
      'SELECT item FROM products WHERE size > ALL (SELECT buyer FROM sales)',
      'SELECT size <> ANY (SELECT buyer FROM sales) FROM products',
    ],
    spares: ['SELECT item FROM products WHERE size < ANY (SELECT buyer FROM sales WHERE product = item)'],
  },
  'propagate-emptiness': {
    changes: [
      'SELECT sale, size FROM sales LEFT JOIN (SELECT * FROM products WHERE 1 = 0) ON product = item',
      'SELECT count(*) FROM sales, products WHERE false',
    ],
    spares: ['SELECT sale, size FROM sales FULL JOIN products ON false'],
  },
  'inline-relations': {
    changes: ['WITH s AS (SELECT * FROM sales) SELECT day FROM s WHERE sale = 1'],
    spares: ['WITH s AS (SELECT * FROM sales) SELECT a.day FROM s a JOIN s b USING (sale)'],
  },
  'filter-relations': {
    changes: [
      'WITH s AS (SELECT * FROM sales) SELECT buyer FROM s WHERE amount = 1 UNION ALL SELECT product FROM s WHERE amount = 2',
    ],
    spares: ['WITH s AS (SELECT * FROM sales) SELECT buyer FROM s WHERE amount = 1 UNION ALL SELECT product FROM s'],
  },
  'prune-columns': {
    changes: [
      'SELECT buyer FROM (SELECT buyer, product, sum(amount) FROM sales GROUP BY ALL)',
      'SELECT city FROM customers LEFT JOIN (SELECT DISTINCT buyer FROM sales) ON buyer = customer',
    ],
    spares: ['SELECT n + 1 FROM range(5) r(n)'],
  },
  'merge-projections': {
    changes: ['SELECT n + 1 FROM (SELECT amount * 2 AS n FROM sales)'],
    spares: ['SELECT n + n AS m FROM (SELECT random() AS n FROM sales)'],
  },
  'drop-null-checks': {
    changes: ['SELECT coalesce(buyer, 0) FROM sales WHERE product IS NOT NULL'],
    spares: [
      'SELECT sale FROM remote_sales WHERE product IS NOT NULL',
      'SELECT size IS NULL FROM sales LEFT JOIN products ON product = item',
    ],
  },
  'simplify-aggregates': {
    changes: ['SELECT count(buyer), count(*), max(DISTINCT amount) FROM sales'],
    spares: ['SELECT count(amount), count(*) FROM sales'],
  },
  'split-distinct-aggregates': {
    changes: ['SELECT product, count(DISTINCT buyer), count(*) FROM sales GROUP BY product'],
    spares: ['SELECT count(DISTINCT buyer), count(DISTINCT kind) FROM sales JOIN products ON product = item'],
  },
  'separate-distinct-aggregates': {
    changes: ['SELECT day, count(DISTINCT buyer), count(DISTINCT product), count(*) FROM sales GROUP BY day'],
    spares: ['SELECT count(DISTINCT buyer), count(DISTINCT product) FROM sales WHERE random() < 0.5'],
  },
  'drop-dependent-keys': {
    changes: ['SELECT sale, note, kind, count(*) FROM sales JOIN products ON product = item GROUP BY ALL'],
    spares: [
      'SELECT buyer, note, count(*) FROM sales GROUP BY ALL',
      'SELECT sale, note FROM remote_sales GROUP BY ALL',
    ],
  },
  'push-down-aggregates': {
    changes: [
      'SELECT kind, sum(amount) FROM sales JOIN products ON product = item GROUP BY kind',
      'SELECT city, count(amount) FROM customers LEFT JOIN sales ON buyer = customer GROUP BY city',
    ],
    spares: [
      "SELECT size, sum(amount) FROM sales JOIN products ON product = item WHERE kind = 'a' GROUP BY size",
      'SELECT city, count(*) FROM customers LEFT JOIN sales ON buyer = customer GROUP BY city',
      'SELECT kind, sum(note::INT) FROM sales JOIN products ON product = item GROUP BY kind',
    ],
  },
  'aggregate-whole-windows': {
    changes: [
      'SELECT amount / sum(amount) OVER (), row_number() OVER () FROM sales WHERE buyer > 9',
      'SELECT sale, count(*) OVER () FROM sales WHERE random() < 0.5',
      'SELECT sale, max(amount) OVER () FROM remote_sales',
    ],
    spares: [
      'SELECT sum(size) OVER () FROM products',
      'SELECT sum(amount) OVER (PARTITION BY buyer), sum(amount) OVER (ORDER BY day) FROM sales',
      'SELECT sum(amount) OVER (ROWS UNBOUNDED PRECEDING), list(amount) OVER () FROM sales',
      'SELECT sum(amount) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW) FROM sales',
    ],
  },
  'drop-sorts': {
    changes: ['SELECT max(sale) FROM (SELECT * FROM sales ORDER BY day)'],
    spares: ['SELECT max(sale) FROM (SELECT * FROM sales ORDER BY day LIMIT 3)'],
  },
  'push-down-limits': {
    changes: ['SELECT upper(note) FROM (SELECT * FROM sales ORDER BY day) LIMIT 3'],
    spares: ['SELECT sale FROM sales ORDER BY sale LIMIT 3'],
  },
  'order-joins': {
    changes: [
      "SELECT sale FROM customers, products, sales WHERE buyer = customer AND product = item AND kind = 'a'",
      'SELECT sale FROM sales, customers WHERE buyer = customer AND age IN (SELECT size FROM products)',
    ],
    spares: ['SELECT sale FROM sales FULL JOIN customers ON buyer = customer FULL JOIN products ON product = item'],
  },
};

const LOWERINGS = {
  'decorrelate-joins': [
    'SELECT city FROM customers WHERE EXISTS (SELECT 1 FROM sales WHERE buyer = customer AND amount <> age)',
    'SELECT (SELECT count(*) + 1 FROM sales WHERE buyer = customer) FROM customers',
    'SELECT (SELECT sum(amount) FROM sales WHERE amount < age) FROM customers',
    'SELECT (SELECT max(note::INT) FROM sales WHERE buyer = customer) FROM customers',
    'SELECT (SELECT day FROM sales WHERE buyer = customer ORDER BY amount DESC LIMIT 1) FROM customers',
  ],
  'lower-mark-tests': [
    'SELECT city FROM customers WHERE age NOT IN (SELECT amount FROM sales)',
    'SELECT customer IN (SELECT buyer FROM sales), customer IN (SELECT amount FROM sales) FROM customers',
  ],
  'lower-grouping-sets': [
    'SELECT buyer, day, count(*) FROM sales GROUP BY ROLLUP (buyer, day)',
    'SELECT buyer, count(DISTINCT amount) FROM sales GROUP BY ROLLUP (buyer)',
  ],
};

const expectGolden = (rule: string, queries: string[]) =>
  expect(queries.map((sql) => `${sql}\n\n${explain(planOf(sql))}\n`).join('\n\n')).toMatchFileSnapshot(
    `plans/${rule}.txt`,
  );

describe.each(Object.entries(RULES))('%s', (rule, { changes, spares }) => {
  // Moving a condition simplifies it too.
  const others = rule === 'simplify-expressions' ? ['push-down-filters'] : [];
  const withAndWithout = (sql: string) =>
    [others, [...others, rule]].map((disabled) => explain(planOf(sql, { disabled })));
  test.each(changes)('changes %s', (sql) => {
    const [withRule, without] = withAndWithout(sql);
    expect(withRule).not.toBe(without);
  });
  test.each(spares)('spares %s', (sql) => {
    const [withRule, without] = withAndWithout(sql);
    expect(withRule).toBe(without);
  });
  test('gives these plans', () => expectGolden(rule, [...changes, ...spares]));
});

describe.each(Object.entries(LOWERINGS))('%s', (rule, queries) => {
  test.each(queries)('runs with the optimizer off for %s', (sql) => {
    const ran = [];
    const plan = planOf(sql, { optimize: false, trace: (name) => ran.push(name) });
    expect(ran).toContain(rule);
    expect(Object.keys(LOWERINGS)).toEqual(expect.arrayContaining(ran));
    expect(explain(plan)).not.toMatch(/dependent|testing|in sets/);
  });
  test('gives these plans', () => expectGolden(rule, queries));
});

test('a chain of subqueries does not become one tall expression', () => {
  const steps = Array.from({ length: 40 }, (_, i) => `c${i + 1} AS (SELECT n${' + 1'.repeat(20)} AS n FROM c${i})`);
  const plan = planOf(`WITH c0 AS (SELECT size AS n FROM products), ${steps.join()} SELECT n FROM c40 WHERE n > 0`);
  expect(heightOf(nodesOf(plan).flatMap(expressionsOf))).toBeLessThanOrEqual(TALLEST);
});
