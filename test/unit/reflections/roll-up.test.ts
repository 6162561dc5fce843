import { describe, test } from 'vitest';
import { openWorkspace } from './workspace';

const BY_PLACE = 'DIMENSIONS (region, shop) MEASURES (amount (SUM, COUNT, MIN, MAX), price)';

/** Each case is a query and whether the reflection answers it. */
function cases(definition: string, table: Record<string, [sql: string, used: boolean][]>) {
  test.for(Object.entries(table))('%s', async ([, queries]) => {
    const { aggregate, answers } = await openWorkspace();
    await aggregate(definition);
    for (const [sql, used] of queries) await answers(sql, ...(used ? ['r'] : []));
  });
}

describe('groups', () => {
  cases(BY_PLACE, {
    'a count of no rows is 0, in one row': [
      ["SELECT count(*), count(amount), sum(amount), avg(amount) FROM sales WHERE region || shop = 'none'", true],
      ["SELECT shop, count(*) FROM sales WHERE region || shop = 'none' GROUP BY shop", true],
    ],
    'DISTINCT is never lost, and distinct counts are not added up': [
      ['SELECT region, avg(DISTINCT amount) FROM sales GROUP BY 1', false],
      ['SELECT count(DISTINCT amount) FROM sales', false],
      ['SELECT region, max(DISTINCT amount), sum(DISTINCT shop), avg(DISTINCT shop) FROM sales GROUP BY 1', true],
    ],
    'an average divides by the values that are not NULL': [
      ['SELECT region, avg(amount), avg(price), count(amount), count(*) FROM sales GROUP BY 1', true],
      ['SELECT avg(a) FROM (SELECT avg(amount) AS a FROM sales GROUP BY region, shop)', true],
    ],
    'aggregates of dimensions are weighted': [
      [
        'SELECT region, sum(shop), count(shop), avg(shop), sum(1), sum(shop * 0.5), sum(shop / 3) FROM sales GROUP BY 1',
        true,
      ],
      ['SELECT min(region), max(length(region)), count(region) FROM sales', true],
    ],
    'ungrouped rows keep their duplicates': [
      ['SELECT region, shop FROM sales WHERE shop = 1', false],
      ['SELECT upper(region) AS r FROM sales', false],
      ['SELECT DISTINCT upper(region) FROM sales', true],
    ],
    'a key that is not selected still groups': [['SELECT sum(amount) FROM sales GROUP BY region, shop', true]],
    'aggregates in HAVING and ORDER BY count': [
      ['SELECT region FROM sales GROUP BY 1 HAVING avg(amount) > 0 ORDER BY min(amount), region', true],
      ['SELECT region FROM sales GROUP BY 1 HAVING max(price) > 3', false],
      ['SELECT region FROM sales GROUP BY 1 ORDER BY max(id)', false],
    ],
    'a key that a filter makes constant keeps its filter': [
      ["SELECT region, shop, sum(amount) FROM sales WHERE region = 'north' GROUP BY 1, 2", true],
      ['SELECT sum(amount) FROM sales WHERE shop = 2 GROUP BY shop', true],
    ],
    'keys in another order': [['SELECT shop, region, max(amount), min(amount) FROM sales GROUP BY shop, region', true]],
    'measures are not filtered or computed on': [
      ['SELECT sum(amount) FROM sales WHERE amount > 0', false],
      ['SELECT sum(abs(amount)) FROM sales', false],
      ['SELECT sum(amount * shop) FROM sales', false],
      ['SELECT median(amount) FROM sales', false],
      ['SELECT median(shop) FROM sales', false],
    ],
    'the NULL group and totals are no distinct values': [
      ['SELECT count(DISTINCT region), count(DISTINCT shop) FROM sales', true],
      ['SELECT region, count(DISTINCT shop), grouping(region) FROM sales GROUP BY ROLLUP (region)', true],
    ],
    'grouping sets': [
      [
        'SELECT region, shop, grouping(region, shop), avg(amount), sum(shop) FROM sales GROUP BY CUBE (region, shop)',
        true,
      ],
      ["SELECT region, count(*) FROM sales WHERE region || shop = 'none' GROUP BY ROLLUP (region)", true],
    ],
    'FILTER and CASE': [
      ['SELECT region, count(*) FILTER (shop = 1), avg(amount) FILTER (shop > 7) FROM sales GROUP BY 1', true],
      ['SELECT count(*) FILTER (amount > 0) FROM sales', false],
      [
        'SELECT sum(CASE WHEN shop = 1 THEN amount ELSE 0 END), count(CASE WHEN shop = 1 THEN amount END) FROM sales',
        true,
      ],
      ['SELECT sum(CASE WHEN shop = 1 THEN amount WHEN shop = 2 THEN price ELSE 1 END) FROM sales', true],
      ['SELECT min(CASE WHEN shop = 1 THEN amount ELSE shop END) FROM sales', true],
      ['SELECT sum(CASE WHEN amount > 0 THEN amount END) FROM sales', false],
    ],
    'further tables, which may repeat or lose groups': [
      ['SELECT city, count(*), avg(amount), sum(staff) FROM sales JOIN shops USING (shop) GROUP BY 1', true],
      ['SELECT city, count(*), count(staff) FROM sales LEFT JOIN shops USING (shop) GROUP BY 1', true],
      ['SELECT count(*) FROM sales WHERE shop IN (SELECT shop FROM shops)', true],
      ['SELECT count(*) FROM sales WHERE shop NOT IN (SELECT shop FROM shops WHERE staff < 25)', true],
      ['SELECT count(*) FROM sales JOIN shops ON amount = staff', false],
      ['SELECT city, count(*) FROM shops LEFT JOIN sales USING (shop) GROUP BY 1', false],
    ],
    'a table joined with itself': [
      [
        'SELECT a.region, count(*), sum(a.amount), max(b.amount) FROM sales a JOIN sales b ON a.shop = b.shop AND b.id < 50 GROUP BY 1',
        true,
      ],
      [
        'SELECT a.region, count(*), sum(a.amount), sum(b.price) FROM sales a JOIN sales b USING (shop, region) GROUP BY 1',
        true,
      ],
    ],
    'random values are drawn for each row': [
      ['SELECT count(*) FROM sales WHERE random() < 2', false],
      ['SELECT count(*) FILTER (random() < 2) FROM sales', false],
    ],
  });

  test('a grand total of no rows is no row', async () => {
    const { db, both, answers } = await openWorkspace();
    await both('CREATE VIEW none AS SELECT * FROM sales WHERE id % 2 = 5');
    await db.sql('ALTER VIEW none CREATE AGGREGATE REFLECTION r USING MEASURES (amount)');
    await answers('SELECT count(*), sum(amount), min(1) FROM none', 'r');
    await answers('SELECT city, count(*) FROM none, shops GROUP BY 1', 'r');
  });

  test('equal values that are not the same are not computed on', async () => {
    const { db, both, answers } = await openWorkspace();
    await both(
      'CREATE TABLE spans AS SELECT CASE WHEN id % 2 = 0 THEN INTERVAL 1 MONTH ELSE INTERVAL 30 DAY END AS span FROM sales',
    );
    await db.sql('ALTER TABLE spans CREATE AGGREGATE REFLECTION r USING DIMENSIONS (span)');
    await answers("SELECT DATE '2024-01-01' + span, count(*) FROM spans GROUP BY 1");
    await answers('SELECT span > INTERVAL 1 DAY, count(*) FROM spans GROUP BY 1', 'r');
  });
});

describe('days', () => {
  const counted = (condition: string) => `SELECT count(*) FROM sales WHERE ${condition}`;
  const by = (key: string) => `SELECT ${key}, count(*), sum(amount) FROM sales GROUP BY 1`;
  cases('DIMENSIONS (sold BY DAY) MEASURES (amount)', {
    'coarser grains and parts': [
      "date_trunc('day', sold)",
      "date_trunc('Week', sold)",
      "date_trunc('months', sold)",
      'CAST(sold AS DATE)',
      'year(sold)',
      'dayofweek(sold)',
      'dayname(sold)',
      'extract(quarter FROM sold)',
      "strftime(sold, '%Y-%m-%d')",
      "date_trunc('month', CAST(sold AS DATE))",
    ].map((key) => [by(key), true]),
    'finer or shifted ones': [
      'hour(sold)',
      'epoch(sold)',
      "strftime(sold, '%d %H')",
      'CAST(sold AS VARCHAR)',
      'CAST(sold + INTERVAL 330 MINUTE AS DATE)',
    ].map((key) => [by(key), false]),
    'only cuts at the edges of days': [
      [counted("sold >= '2023-12-08' AND sold < '2023-12-15'"), true],
      [counted("DATE '2023-12-08' <= sold"), true],
      [counted("sold <= '2023-12-07 23:59:59.999999'"), true],
      [counted("CAST(sold AS DATE) = '2023-12-08'"), true],
      [counted("sold > '2023-12-08'"), false],
      [counted("sold = '2023-12-08'"), false],
      [counted("sold BETWEEN '2023-12-01' AND '2023-12-08'"), false],
      [counted("sold < '2023-12-08 12:00'"), false],
    ],
    'the time itself is only counted': [
      ['SELECT count(sold) FROM sales', true],
      ['SELECT max(sold) FROM sales', false],
      ['SELECT count(DISTINCT sold) FROM sales', false],
    ],
  });
  cases('DIMENSIONS (sold BY WEEK) MEASURES (amount)', {
    'weeks make no months, quarters or years': [
      [by("date_trunc('week', sold)"), true],
      [by('isoyear(sold)'), true],
      [by("date_trunc('month', sold)"), false],
      [by('quarter(sold)'), false],
      [by('year(sold)'), false],
      [counted("sold >= '2023-12-11'"), true],
      [counted("sold >= '2023-12-12'"), false],
    ],
  });

  test('months of a date', async () => {
    const { db, both, answers } = await openWorkspace();
    await both('CREATE TABLE days AS SELECT CAST(sold AS DATE) AS d FROM sales');
    await db.sql('ALTER TABLE days CREATE AGGREGATE REFLECTION r USING DIMENSIONS (d BY MONTH)');
    await answers("SELECT year(d), date_trunc('quarter', d), count(*) FROM days GROUP BY ALL", 'r');
    await answers("SELECT count(*) FROM days WHERE d BETWEEN '2024-01-01' AND '2024-01-31'", 'r');
    await answers("SELECT count(*) FROM days WHERE d <= '2024-01-01'");
  });

  test('buckets hold only in the zone that they were made in', async () => {
    const { db, both, answers } = await openWorkspace();
    await both('CREATE TABLE zoned AS SELECT CAST(sold AS TIMESTAMPTZ) AS t, region FROM sales');
    await db.sql(`ALTER TABLE zoned CREATE AGGREGATE REFLECTION daily USING DIMENSIONS (t BY DAY);
      ALTER TABLE zoned CREATE AGGREGATE REFLECTION regions USING DIMENSIONS (region) MEASURES (t (MAX))`);
    const days = "SELECT date_trunc('day', t), count(*) FROM zoned GROUP BY 1";
    await answers(days, 'daily');
    await both("SET TimeZone = 'Asia/Kolkata'");
    await answers(days);
    await answers('SELECT region, max(t) FROM zoned GROUP BY 1', 'regions');
    await both("DELETE FROM zoned WHERE region = 'east'");
    await db.sql('ALTER TABLE zoned REFRESH REFLECTIONS');
    await answers(days);
    await both("SET TimeZone = 'UTC'");
    await answers(days, 'daily');
  });
});
