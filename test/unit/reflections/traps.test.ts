/** Ways in which other engines have given wrong answers from materialized views. Each is checked against DuckDB. */
import { expect, test } from 'vitest';
import { openWorkspace } from './workspace';

/** A query with whether the reflection `r` answers it, a statement for both engines, or one for Lochan alone. */
type Step = [sql: string, used: boolean] | string;

const grouped = (definition: string, on = 'sales') =>
  `ALTER DATASET ${on} CREATE AGGREGATE REFLECTION r USING ${definition}`;
const stored = (columns: string, view: string) => [
  `CREATE VIEW v AS ${view}`,
  `ALTER VIEW v CREATE RAW REFLECTION r USING DISPLAY (${columns})`,
];
const PLACES = grouped('DIMENSIONS (region, shop) MEASURES (amount (SUM, COUNT, MIN, MAX))');
const REFRESH = 'ALTER TABLE sales REFRESH REFLECTIONS';
const ZONED = `CREATE TABLE zoned AS SELECT CAST(sold + INTERVAL 100 DAY AS TIMESTAMPTZ) AS t FROM sales, range(3)`;
const OUTER =
  'SELECT id, amount, s.shop AS own, staff FROM sales LEFT JOIN shops s ON sales.shop = s.shop WHERE id < 700';
const per = (key: string, from = 'sales') => `SELECT ${key}, count(*) FROM ${from} GROUP BY 1`;
const MONTHLY = [grouped('DIMENSIONS (sold BY DAY) PARTITION BY (sold BY MONTH)')];

// prettier-ignore
const traps: Record<string, Step[]> = {
  'a count of no rows is 0': [PLACES, ["SELECT count(*), count(amount) FROM sales WHERE region || shop = ''", true]],
  'no GROUP BY gives exactly one row': [PLACES, ['SELECT max(amount) FROM sales', true], ['SELECT max(amount) FROM sales WHERE shop % 9 = 7', true]],
  'an average keeps its DISTINCT': [PLACES, ['SELECT avg(DISTINCT amount) FROM sales', false]],
  'distinct counts do not add up': [
    ...stored('region, n', 'SELECT region, count(DISTINCT amount) AS n FROM sales GROUP BY 1'),
    ['SELECT count(DISTINCT amount) FROM sales', false]],
  'appended NULLs are not counted': [PLACES, "INSERT INTO sales (region) VALUES ('east')", REFRESH,
    ['SELECT region, count(amount), avg(amount) FROM sales GROUP BY 1', true]],
  'NULL keys and NULL sums merge': [PLACES, "INSERT INTO sales (region, amount) VALUES (NULL, 3), (NULL, NULL), ('new', NULL)", REFRESH,
    ['SELECT region, shop, sum(amount) FROM sales GROUP BY 1, 2', true]],
  'an aggregate of a key is weighted': [PLACES, ['SELECT sum(shop), count(region), var_pop(shop) FROM sales', true]],
  'ungrouped rows keep their duplicates': [PLACES, ['SELECT upper(region) AS region FROM sales', false]],
  'a key that is not selected still groups': [PLACES, ['SELECT count(*) FROM sales GROUP BY shop', true]],
  "a view's HAVING hides groups": [
    ...stored('shop, n', 'SELECT shop, count(*) AS n FROM sales GROUP BY 1 HAVING count(*) > 1000'),
    [per('shop'), false], [`${per('shop')} HAVING count(*) > 1200`, true]],
  'an aggregate only in HAVING or ORDER BY must be stored': [PLACES,
    ['SELECT shop FROM sales GROUP BY 1 HAVING sum(price) > 5000', false], ['SELECT shop FROM sales GROUP BY 1 ORDER BY min(id)', false]],
  'weeks make no months': [grouped('DIMENSIONS (sold BY WEEK)'), [per("date_trunc('month', sold)"), false], [per('year(sold)'), false]],
  'only the edges of buckets can be cut at': [grouped('DIMENSIONS (sold BY DAY)'),
    ["SELECT count(*) FROM sales WHERE sold <= '2023-12-08'", false], ["SELECT count(*) FROM sales WHERE sold < '2023-12-08'", true]],
  "India's hours are not UTC's": [ZONED, grouped('DIMENSIONS (t BY HOUR)', 'zoned'), "SET TimeZone = 'Asia/Kolkata'",
    [per("date_trunc('hour', t)", 'zoned'), false]],
  'a finer grain is floored again': [grouped('DIMENSIONS (sold BY HOUR)'), [per("date_trunc('day', sold)"), true]],
  'days that change the clocks, and buckets with an origin': [ZONED, "SET TimeZone = 'Europe/Oslo'", grouped('DIMENSIONS (t BY HOUR)', 'zoned'),
    [per("date_trunc('day', t)", 'zoned'), true],
    [per("time_bucket(INTERVAL 2 HOUR, t, TIMESTAMPTZ '2024-03-31 01:30:00')", 'zoned'), false]],
  'a refresh keeps the zone of the definition': [ZONED, grouped('DIMENSIONS (t BY DAY)', 'zoned'), "SET TimeZone = 'Asia/Tokyo'",
    "INSERT INTO zoned VALUES ('2024-03-20 20:00:00+00')", 'ALTER TABLE zoned REFRESH REFLECTIONS', "SET TimeZone = 'UTC'",
    [per("date_trunc('day', t)", 'zoned'), true]],
  'a dropped partition is not served': [...MONTHLY, "DELETE FROM sales WHERE sold < '2024-01-01'", REFRESH, [per('month(sold)'), true]],
  'a new partition is not lost': [...MONTHLY, "INSERT INTO sales (sold) VALUES ('2025-05-05')", [per('month(sold)'), true], REFRESH, [per('month(sold)'), true]],
  // Lochan never completes a filtered reflection from its table, so no row can fall between the two.
  'rows for which a filter is NULL are not lost': [...stored('id, amount', 'FROM sales WHERE amount > 0'), ['SELECT count(*) FROM sales', false],
    'INSERT INTO sales (id, amount) VALUES (1, NULL), (2, 5)', ['SELECT count(*) FROM sales WHERE amount > 0', true]],
  'an inner join drops the padded rows': [...stored('id, own, staff', OUTER), ['SELECT id, staff FROM sales JOIN shops USING (shop) WHERE id < 700', true]],
  'a filter before an outer join is none after it': [...stored('id, own, staff', OUTER),
    ['SELECT id, staff FROM sales LEFT JOIN (FROM shops WHERE staff > 15) USING (shop) WHERE id < 700', false]],
  'a full join keeps NULL keys and padded rows': [...stored('id, city', 'SELECT id, city FROM sales FULL JOIN shops USING (shop)'),
    ['SELECT city, count(*), count(id) FROM v GROUP BY 1', true], ['SELECT city, count(id) FROM sales LEFT JOIN shops USING (shop) GROUP BY 1', false]],
  'only the right type of join can be left out': ['DELETE FROM shops WHERE staff = 30', 'CREATE VIEW v AS FROM sales RIGHT JOIN shops USING (shop)',
    grouped('DIMENSIONS (region, city)', 'v'), [per('region'), false]],
  'UNION is not UNION ALL': [...stored('shop', 'SELECT shop FROM sales UNION SELECT shop FROM shops'),
    [per('shop', '(SELECT shop FROM sales UNION ALL SELECT shop FROM shops)'), false]],
  'a semi-join is no join': ['CREATE VIEW v AS FROM sales SEMI JOIN shops USING (shop)', grouped('DIMENSIONS (region)', 'v'),
    [per('region', 'sales JOIN shops USING (shop)'), false], [per('region'), false], [per('region', 'v'), true]],
  'columns are not swapped': [...stored('b, a, n', 'SELECT shop AS a, id % 3 AS b, count(*) AS n FROM sales GROUP BY b, a'),
    ['SELECT shop, id % 3, count(*) FROM sales GROUP BY 1, 2', true]],
  'a key that a filter makes constant keeps its filter': [PLACES, ['SELECT sum(amount) FROM sales WHERE shop = 2 GROUP BY shop, region', true]],
  // A table's rows never merge by themselves here. The nearest thing is a view of groups.
  'groups of groups are not merged': ['CREATE VIEW v AS SELECT region, shop, min(amount) AS least, sum(amount - 30) AS total FROM sales GROUP BY 1, 2',
    grouped('DIMENSIONS (region) MEASURES (least, total)', 'v'),
    ['SELECT sum(least) FROM v', true], ['SELECT sum(abs(total)) FROM v', false], ['SELECT min(amount) FROM sales', false]],
  'the NULL group and totals are no distinct values': [PLACES, ['SELECT region, count(DISTINCT shop) FROM sales GROUP BY ROLLUP (1)', true]],
};

test.for(Object.entries(traps))('%s', async ([, steps]) => {
  const { db, both, answers } = await openWorkspace();
  for (const step of steps) {
    if (typeof step !== 'string') await answers(step[0], ...(step[1] ? ['r'] : []));
    else await (step.includes('REFLECTION') ? db.sql(step) : both(step));
  }
});

test.for(['now()', 'current_date', 'random()'])('%s is never frozen at build time', async (call) => {
  const { db } = await openWorkspace();
  await expect(db.sql(stored('x', `SELECT ${call} AS x FROM sales`).join(';'))).rejects.toThrow('whose value changes');
});

test('nor is it frozen by a refresh after the view has come to use it', async () => {
  const { db, both, answers } = await openWorkspace();
  await db.sql(stored('id', 'SELECT id FROM sales WHERE shop = 1').join(';'));
  await both('CREATE OR REPLACE VIEW v AS SELECT id FROM sales WHERE shop = 1 AND sold < now()');
  await both('INSERT INTO sales (id, shop) VALUES (1, 1)');
  await expect(db.sql(REFRESH)).rejects.toThrow('now()');
  await answers('FROM v');
});
