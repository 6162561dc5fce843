import { expect, test } from 'vitest';
import { openWorkspace, outcomesOf } from './workspace';

/** Each case is a view with a raw reflection, and queries with whether it answers them. */
const cases: Record<string, [view: string, ...queries: [sql: string, used: boolean][]]> = {
  'ranges and disjunctions': [
    'SELECT id, region, amount, amount * price AS total FROM sales WHERE amount > 60',
    ['SELECT * FROM v', true],
    ['SELECT id FROM sales WHERE 61 <= amount', true],
    ["SELECT id FROM sales WHERE amount BETWEEN 70 AND 75 AND region <> 'east'", true],
    ['SELECT id FROM sales WHERE amount IN (62, 63) OR amount > 78', true],
    ["SELECT id FROM sales WHERE (amount = 62 AND region = 'east') OR (amount > 70 AND id < 900)", true],
    ['SELECT max(price * amount) FROM sales WHERE amount > 70', true],
    ['SELECT id FROM sales WHERE amount >= 60', false],
    ['SELECT id FROM sales WHERE amount > 70 OR amount IS NULL', false],
    ['SELECT id FROM sales WHERE NOT (amount <= 70 AND id > 5)', false],
    ['SELECT price FROM sales WHERE amount > 70', false],
  ],
  'a filter on a column that is not kept': [
    "SELECT id FROM sales WHERE region = 'east' AND amount IS NOT NULL",
    ["SELECT id, region FROM sales WHERE amount IS NOT NULL AND region = 'east'", true],
    ["SELECT id FROM sales WHERE amount > 3 AND region = 'east'", false],
    ["SELECT id FROM sales WHERE region = 'east'", false],
  ],
  HAVING: [
    'SELECT region, shop, count(*) AS n FROM sales GROUP BY 1, 2 HAVING count(*) > 150',
    ['SELECT shop, region FROM sales GROUP BY shop, region HAVING count(*) > 389', true],
    ["SELECT * FROM v WHERE region = 'north'", true],
    ['SELECT sum(n) FROM v', true],
    ['SELECT region, shop FROM sales GROUP BY 1, 2 HAVING count(*) > 100', false],
    ['SELECT region FROM sales GROUP BY 1 HAVING count(*) > 150', false],
    ['SELECT region, shop FROM sales WHERE id > 100 GROUP BY 1, 2 HAVING count(*) > 150', false],
  ],
  'groups that a view made': [
    'SELECT region, shop, min(amount) AS least, sum(amount) AS total, avg(price) AS mean, count(DISTINCT price) AS prices FROM sales GROUP BY 1, 2',
    ['SELECT region, min(amount), sum(amount) FROM sales GROUP BY 1', true],
    ['SELECT region, sum(least), sum(abs(total)), avg(mean) FROM v GROUP BY 1', true],
    ['SELECT region, shop, count(DISTINCT price) FROM sales GROUP BY 1, 2', true],
    ['SELECT region, count(DISTINCT price) FROM sales GROUP BY 1', false],
    ['SELECT region, avg(price) FROM sales GROUP BY 1', false],
    ['SELECT region, count(*) FROM sales GROUP BY 1', false],
  ],
  'totals among the groups': [
    'SELECT region, sum(amount) AS total FROM sales GROUP BY ROLLUP (region)',
    ['SELECT * FROM v', true],
    ['SELECT * FROM v WHERE region IS NULL', true],
    ['SELECT region, sum(amount) FROM sales GROUP BY region', false],
    ['SELECT sum(amount) FROM sales', false],
  ],
  'filters on a UNION ALL': [
    'SELECT id, region, amount FROM sales WHERE shop = 1 UNION ALL SELECT id + 9000, region, amount * 2 FROM sales WHERE shop = 2',
    ['SELECT id FROM v WHERE amount > 50', true],
    ["SELECT region, count(*) FROM v WHERE region <> 'east' AND (amount < 0 OR id > 5000) GROUP BY 1", true],
    ['SELECT id FROM sales WHERE shop = 1 AND amount > 50 UNION ALL SELECT id + 9000 FROM sales WHERE shop = 2', false],
    ['SELECT id FROM sales WHERE shop = 1 UNION ALL SELECT id + 9000 FROM sales WHERE shop >= 2', false],
  ],
  'filters on a UNION': [
    'SELECT region, amount FROM sales WHERE shop = 1 UNION SELECT city, staff FROM shops',
    ['SELECT region FROM v WHERE amount > 15', true],
    ["SELECT count(*) FROM v WHERE region IN ('Oslo', 'east')", true],
    ['SELECT region, amount FROM sales WHERE shop = 1 AND id > 5000 UNION SELECT city, staff FROM shops', false],
  ],
  'the variance of a view': [
    'SELECT region, shop, count(amount) AS n, sum(amount) AS total, stddev(amount) AS spread FROM sales WHERE id < 5 OR shop > 0 GROUP BY 1, 2',
    ['SELECT region, var_pop(amount), stddev(amount) FROM sales WHERE id < 5 OR shop > 0 GROUP BY 1', true],
    ['SELECT skewness(amount) FROM sales WHERE id < 5 OR shop > 0', false],
  ],
  LIMIT: [
    'SELECT id, amount FROM sales ORDER BY amount DESC, id LIMIT 5',
    ['SELECT id, amount FROM sales ORDER BY amount DESC, id LIMIT 5', true],
    ['SELECT id FROM v WHERE id > 200', true],
    ['SELECT id, amount FROM sales ORDER BY amount DESC, id LIMIT 6', false],
    ['SELECT id, amount FROM sales ORDER BY amount, id LIMIT 5', false],
    ['SELECT id, amount FROM sales WHERE id > 200 ORDER BY amount DESC, id LIMIT 5', false],
  ],
  'an order by a column that is not kept': [
    'SELECT id FROM sales ORDER BY amount DESC, id LIMIT 50',
    ['SELECT id FROM sales ORDER BY amount DESC, id LIMIT 50', true],
    ['SELECT id FROM v LIMIT 3', true],
  ],
  'an order by a double': [
    'SELECT shop, avg(amount) AS mean FROM sales GROUP BY 1 ORDER BY mean LIMIT 2',
    ['SELECT shop, avg(amount) AS mean FROM sales GROUP BY 1 ORDER BY mean LIMIT 2', true],
  ],
  windows: [
    'SELECT id, shop, rank() OVER (PARTITION BY shop ORDER BY amount) AS place FROM sales',
    ['SELECT * FROM v WHERE shop = 2 AND id < 300', true],
    ['SELECT id, rank() OVER (PARTITION BY shop ORDER BY amount) FROM sales WHERE id < 300', false],
    ['SELECT id, rank() OVER (PARTITION BY shop ORDER BY amount DESC) FROM sales', false],
  ],
  'inner joins in any order, with equal columns': [
    'SELECT id, a.shop, a.city, b.staff FROM sales s JOIN shops a ON s.shop = a.shop JOIN shops b ON b.city = a.city',
    [
      'SELECT id, s.shop, x.city, x.staff FROM shops x, shops y, sales s WHERE y.shop = s.shop AND x.city = y.city',
      true,
    ],
    ['SELECT count(*) FROM v WHERE shop = 1', true],
    ['SELECT y.staff FROM shops x, shops y, sales s WHERE y.shop = s.shop AND x.city = y.city', false],
    ['SELECT id FROM shops x, shops y, sales s WHERE y.staff = s.shop AND x.city = y.city', false],
    ['SELECT id FROM sales JOIN shops USING (shop)', false],
  ],
  'left joins': [
    'SELECT id, s.shop, p.shop AS found, city, staff FROM sales s LEFT JOIN shops p ON p.shop = s.shop',
    ['SELECT id, city FROM shops p RIGHT JOIN sales s ON s.shop = p.shop', true],
    ['SELECT * FROM v WHERE city IS NULL', true],
    ['SELECT id, city FROM v WHERE shop > 0', true],
    ['SELECT id FROM v WHERE staff > 10', true],
    ['SELECT id, city FROM sales JOIN shops USING (shop)', true],
    ['SELECT id, city FROM sales s LEFT JOIN shops p ON p.shop = s.shop AND staff > 10', false],
    ['SELECT id, city FROM sales s LEFT JOIN (FROM shops WHERE staff > 10) p USING (shop)', false],
    ['SELECT id, one FROM sales s LEFT JOIN (SELECT shop, 1 AS one FROM shops) p USING (shop)', false],
    ['SELECT id, city FROM sales FULL JOIN shops USING (shop)', false],
    ['SELECT id, city FROM shops LEFT JOIN sales USING (shop)', false],
    ['SELECT id FROM sales', false],
  ],
  'a left join whose padded rows cannot be told': [
    'SELECT id, city FROM sales LEFT JOIN shops USING (shop)',
    ['SELECT id, city FROM sales JOIN shops USING (shop)', false],
    ["SELECT id FROM sales JOIN shops USING (shop) WHERE city <> 'Rome'", true],
  ],
  'full joins': [
    'SELECT id, city FROM sales s FULL JOIN shops p ON p.shop = s.shop',
    ['SELECT * FROM v WHERE id IS NULL', true],
    ['SELECT id, city FROM sales s FULL JOIN shops p ON p.shop = s.shop AND staff > 10', false],
  ],
  'semi-joins': [
    'SELECT id, shop FROM sales WHERE shop IN (SELECT shop FROM shops)',
    ['SELECT id FROM sales s WHERE EXISTS (FROM shops p WHERE p.shop = s.shop) AND id < 99', true],
    ['SELECT id FROM sales JOIN shops USING (shop)', false],
    ['SELECT id FROM sales s WHERE NOT EXISTS (FROM shops p WHERE p.shop = s.shop)', false],
    ['SELECT id FROM sales', false],
  ],
  UNION: [
    'SELECT shop FROM sales UNION SELECT shop FROM shops',
    ['SELECT * FROM v', true],
    ['SELECT shop FROM sales UNION ALL SELECT shop FROM shops', false],
  ],
  'a common table that is read twice': [
    'WITH t AS (SELECT shop, sum(amount) AS total FROM sales GROUP BY 1) SELECT a.shop, b.total FROM t a JOIN t b ON a.total < b.total',
    ['SELECT * FROM v', true],
  ],
};

test.for(Object.entries(cases))('%s', async ([, [view, ...queries]]) => {
  const { materialize, answers } = await openWorkspace();
  await materialize('v', view);
  for (const [sql, used] of queries) await answers(sql, ...(used ? ['v'] : []));
});

test('a filter that can fail sees no more rows than before', async () => {
  const { both, materialize, answers } = await openWorkspace();
  await both(
    "CREATE TABLE codes AS SELECT id, CASE WHEN id % 2 = 0 THEN CAST(id AS VARCHAR) ELSE 'x' END AS code FROM sales",
  );
  await materialize('v', 'SELECT * FROM codes WHERE id < 500');
  await answers("SELECT id FROM v WHERE code <> 'x' AND CAST(code AS INTEGER) > 400", 'v');
});

test('the cheapest reflection answers each part of a query', async () => {
  const { db, aggregate, answers } = await openWorkspace({ segmentRows: 500 });
  await db.sql(`ALTER TABLE sales CREATE RAW REFLECTION plain USING DISPLAY (id, region, shop, amount, price);
    ALTER TABLE sales CREATE RAW REFLECTION sorted USING DISPLAY (id, amount) LOCALSORT BY (amount);
    ALTER TABLE sales CREATE RAW REFLECTION parted USING DISPLAY (id, shop) DISTRIBUTE BY (id) PARTITION BY (shop)`);
  await aggregate('DIMENSIONS (region) MEASURES (amount)');
  await answers('SELECT id FROM sales WHERE amount = 3', 'sorted');
  await answers('SELECT id FROM sales WHERE shop = 3', 'parted');
  await answers('SELECT price FROM sales WHERE shop = 3', 'plain');
  await answers('SELECT id FROM sales WHERE amount = 3 AND id > (SELECT avg(amount) FROM sales)', 'r', 'sorted');
  await answers(
    'SELECT a.id FROM sales a JOIN sales b USING (id) WHERE a.amount = 3 AND b.shop = 3',
    'parted',
    'sorted',
  );
  expect((await db.submit('SELECT id FROM sales WHERE amount = 3').profile()).rowsScanned).toBeLessThanOrEqual(1000);
  expect(await outcomesOf(db, 'SELECT region, sum(amount) FROM sales GROUP BY 1')).toMatchObject([
    { name: 'plain', outcome: 'too_expensive', reason: 'It covers the query, but the plan with r is cheaper.' },
    { name: 'sorted', outcome: 'did_not_cover', reason: 'It lacks column region.' },
    { name: 'parted', outcome: 'did_not_cover', reason: 'It lacks column region.' },
    { name: 'r', outcome: 'used', reason: 'It gave the cheapest plan.' },
  ]);
});

test('a sorted reflection does not change which rows come first', async () => {
  const { db, answers } = await openWorkspace();
  await db.sql('ALTER TABLE sales CREATE RAW REFLECTION r USING DISPLAY (id, amount) LOCALSORT BY (amount)');
  await answers('SELECT id FROM sales LIMIT 3');
  await answers('SELECT first(id) FROM sales');
  await answers('SELECT id, row_number() OVER () FROM sales');
  await answers('SELECT id FROM sales ORDER BY id DESC LIMIT 3', 'r');
  await answers('SELECT count(*), max(id) FROM sales GROUP BY amount', 'r');
});

test.for([
  ['SELECT shop, count(*) FROM sales WHERE id < 999 GROUP BY 1', 'It lacks column shop as a dimension.'],
  ['SELECT max(amount) FROM sales WHERE id < 999', 'It lacks the measure max(amount).'],
  ['SELECT hour(sold), count(*) FROM sales WHERE id < 999 GROUP BY 1', 'It keeps sold only by day'],
  ['SELECT count(*), sum(amount) FROM sales', 'It holds only the rows where'],
  ['SELECT region FROM sales WHERE id < 999', 'It holds groups, and the query needs single rows.'],
  ['SELECT count(DISTINCT amount) FROM sales WHERE id < 999', 'count(DISTINCT amount) cannot be rolled up'],
])('%s is told why it is not covered', async ([sql, reason]) => {
  const { db } = await openWorkspace();
  await db.sql(`CREATE VIEW v AS FROM sales WHERE id < 999;
    ALTER VIEW v CREATE AGGREGATE REFLECTION r USING DIMENSIONS (region, sold BY DAY) MEASURES (amount)`);
  expect(await outcomesOf(db, sql)).toMatchObject([
    { name: 'r', outcome: 'did_not_cover', reason: expect.stringContaining(reason) },
  ]);
});

test('nested values are displayed, and their parts and elements matched', async () => {
  const { db, both, materialize, answers } = await openWorkspace();
  await both("CREATE TABLE docs AS SELECT id, {'a': shop, 'b': region} AS s, [shop, amount] AS l FROM sales");
  await materialize('parts', 'SELECT id, s.a AS a, l FROM docs WHERE id < 300');
  await answers('SELECT s.a, l[2], list_transform(l, x -> x + id) FROM docs WHERE id < 100', 'parts');
  await answers('SELECT s.b FROM docs WHERE id < 100');
  await both('CREATE VIEW flat AS SELECT unnest(l) AS e FROM docs');
  await db.sql('ALTER VIEW flat CREATE AGGREGATE REFLECTION r USING DIMENSIONS (e)');
  await answers('SELECT e % 2, count(*) FROM flat GROUP BY 1', 'r');
  await answers('SELECT count(*) FROM (SELECT unnest(l) FROM docs WHERE id > 5)');
  await answers('SELECT approx_count_distinct(s) BETWEEN 15 AND 25 FROM docs');
  await expect(db.sql('ALTER TABLE docs CREATE AGGREGATE REFLECTION n USING DIMENSIONS (l)')).rejects.toThrow(
    'only display',
  );
});
