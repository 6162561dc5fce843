import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { Pace } from '../../../src/exec/pipeline/pace';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { openOracle } from '../../harness/oracle';

// Enough rows that each piece of work takes several steps.
const TABLE = `
  CREATE TABLE t AS SELECT i, (i % 7 // 3)::INTEGER AS g, i * 7919 % 10007 AS n,
    CASE WHEN i % 11 > 0 THEN (i * 31 % 997 / 4)::DOUBLE WHEN i % 5 = 0 THEN 'NaN'::DOUBLE END AS x,
    (i * 13 % 5003 * 0.01)::DECIMAL(9, 2) AS price, (i * 7919 % 10007 - 5000) * 1000000000000007 AS wide,
    CASE WHEN i % 13 > 0 THEN 'https://example.org/é' || (i * i % 3001) END AS url
  FROM range(24000) r(i)`;

let db, oracle;
beforeAll(async () => {
  [db, oracle] = await Promise.all([openEngine({ workers: 2, tuning: { spread: 'partition' } }), openOracle()]);
  await Promise.all([db.sql(TABLE), oracle.run(TABLE)]);
});
afterAll(() => db.close());
afterEach(() => vi.restoreAllMocks());

const byGroup = (items: string) => `SELECT g, ${items} FROM t GROUP BY g ORDER BY g`;
const digest = (value: string) =>
  `SELECT md5(string_agg(coalesce(v::VARCHAR, '-'), ',' ORDER BY i)) FROM (SELECT i, ${value} AS v FROM t)`;

test.each([
  byGroup('median(x), median(price), median(url), quantile_disc(wide, 0.3), quantile_disc(x, [0, 0.5, 1]), mad(n)'),
  byGroup('quantile_cont(g, 0.5), quantile_disc(n, -0.07), max(n, 5), min(url, 3), arg_max(i, i * 3 % 24001, 4)'),
  byGroup('mode(least(n, 9000)), round(entropy(url), 9), md5(histogram(url)::VARCHAR)'),
  byGroup(
    `md5(string_agg(url, ' · ' ORDER BY url DESC, i)), md5(string_agg(url, 'n' ORDER BY i)), first(url ORDER BY n, i)`,
  ),
  byGroup('md5(list(url ORDER BY x NULLS FIRST, i)::VARCHAR), md5(list({a: n, b: [url]} ORDER BY i)::VARCHAR)'),
  'SELECT i % 2, median(i * 7 % 1000003), mode(i // 3 % 5 * i % 3) FROM range(1400000) r(i) GROUP BY 1 ORDER BY 1',
  'SELECT url, i FROM t ORDER BY url DESC, n, i LIMIT 5 OFFSET 17000',
  digest('row_number() OVER (ORDER BY url, wide, i)'),
  digest(
    `row_number() OVER (ORDER BY 'a' || repeat(chr(0), g), CASE WHEN i % 3 > 0 THEN 'same for many' END DESC, x, i)`,
  ),
  digest(`row_number() OVER (ORDER BY repeat('long', 40) || n % 2, 'k' || g, i DESC)`),
  digest(
    `time_bucket(INTERVAL 1 DAY, to_timestamp(1700000000 + i * 1500), 'Europe/Paris') AT TIME ZONE 'America/Havana'`,
  ),
  digest(`epoch(make_timestamp(1700000000000000 + i * 900000000) AT TIME ZONE 'Australia/Lord_Howe')`),
  digest(`[list_position(range(5, 900, 3) || [NULL, 5], nullif(n, 7)), list_position([url, NULL, 'x'], url)]`),
  digest(`list_contains(range(5, 900, 3) || [NULL], nullif(n, 7))`),
  digest(`md5(repeat('é', i % 70) || repeat('x', i % 3)) || md5_number_upper(url) || md5_number_lower(url)`),
  digest(`[string_split(url, ['/', '//', '', NULL, 'é', '1'][1 + i % 6]), string_split(left(url, i % 2), 'h')]`),
  digest(`string_split(url, '/') = ['https:', '', 'example.org', 'é' || n]`),
  digest('lag(i) OVER (PARTITION BY url, g ORDER BY i)'),
  digest('sum(price) OVER (PARTITION BY g ORDER BY i ROWS BETWEEN 700 PRECEDING AND 3 FOLLOWING)'),
  digest('max(url) OVER (ORDER BY i ROWS BETWEEN n % 90 PRECEDING AND 30 FOLLOWING EXCLUDE CURRENT ROW)'),
  digest('median(x) FILTER (WHERE x < 200) OVER (PARTITION BY g ORDER BY i ROWS BETWEEN 40 PRECEDING AND 2 PRECEDING)'),
  digest('quantile_disc(url, 0.9) FILTER (WHERE g > 0) OVER (ORDER BY i)'),
  digest(
    'quantile_disc(n, [0.1, 0.5]) OVER (PARTITION BY i // 500 ORDER BY i ROWS BETWEEN n % 99 PRECEDING AND n % 77 FOLLOWING)',
  ),
])('work that takes turns gives what DuckDB does: %s', async (sql) =>
  expect((await answerOf(db, sql)).rows).toEqual((await oracle.answer(sql)).rows),
);

test('a pipeline takes fewer rows at a time while they are slow, and more again when they are quick', () => {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const pace = new Pace(8192);
  const settle = (millisPerRow: number) => {
    for (let call = 0; call < 30; call++) {
      pace.beginCall();
      now += pace.rows * millisPerRow;
      pace.endCall(true);
    }
    return pace.rows;
  };
  expect([settle(1e-6), settle(0.01), settle(100), settle(1e-6)]).toEqual([8192, 128, 8, 8192]);
  pace.beCautious();
  expect(pace.rows).toBe(128);
});
