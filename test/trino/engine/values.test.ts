import { expect, test } from 'vitest';
import { inTrino, openCluster } from './cluster';

const { db, run, bothWays } = await openCluster();

await inTrino(String.raw`CREATE TABLE memory.default.edges AS SELECT k, n, CAST(m AS decimal(15,2)) m, x, s, CAST(c AS char(4)) c, d, t, z
  FROM (VALUES
    (1, 9223372036854775807, 0.10, nan(), 'a\b', 'a', DATE '0001-01-01', TIMESTAMP '1969-12-31 23:59:59.999999', TIMESTAMP '2024-01-01 00:30:00.000001 Europe/Paris'),
    (2, 9223372036854775807, 0.25, -0e0, 'it''s', 'a ', DATE '1582-10-10', TIMESTAMP '2024-03-31 02:30:00', TIMESTAMP '2023-12-31 23:30:00.000001 UTC'),
    (3, -7, -9999999999999.99, 0e0, '😀', 'ab', DATE '9999-12-31', NULL, TIMESTAMP '2024-10-27 01:30:00 UTC' AT TIME ZONE 'Europe/Paris'),
    (4, 0, NULL, infinity(), U&'\FFEE', '', NULL, TIMESTAMP '2024-02-29 12:00:00', NULL),
    (5, NULL, 0.01, 1.5e0, U&'a\000Ab', NULL, DATE '2024-02-29', NULL, NULL),
    (6, 2, 0.01, NULL, NULL, 'a', DATE '-0001-03-01', NULL, NULL)) v(k, n, m, x, s, c, d, t, z)`);
await db.sql('CREATE VIEW e AS FROM cluster.memory.default.edges');

const keys = (condition: string) => `SELECT k FROM e WHERE ${condition} ORDER BY k`;

test.for([
  [keys('x > 1'), '1 4 5'],
  [keys('NOT x <= 1'), '1 4 5'],
  [keys('x = 0'), '2 3'],
  [keys('x < 0 OR x <> 1.5'), '1 2 3 4'],
  [keys(`c = 'a'`), '1 2 6'],
  [keys(`c = 'a ' OR c LIKE '_b'`), '3'],
  [keys(String.raw`s LIKE 'a\%'`), '1'],
  [keys(`s LIKE '_' OR s LIKE 'a_b'`), '1 3 4 5'],
  [keys(`s IN ('it''s', ''') OR (true')`), '2'],
  [keys(`s > '\uffee'`), '3'],
  [keys(`n = 9223372036854775807 AND m * 3 = 0.3`), '1'],
  [keys(`z = TIMESTAMPTZ '2023-12-31 18:30:00.000001-05'`), '1 2'],
  [keys(`t::DATE = '1969-12-31' OR year(d) = -1 OR day(d) = 10`), '1 2 6'],
  [
    'SELECT sum(n), sum(m), count(DISTINCT z), max(x), min(x), max(s) FROM e WHERE k <> 2',
    '9223372036854775802,-9999999999999.87,2,nan,0.0,😀',
  ],
  ['SELECT sum(n), avg(k), avg(m) FILTER (k < 3) FROM e', '18446744073709551609,3.5,0.175'],
  ['SELECT count(*) AS n FROM e GROUP BY x ORDER BY n DESC LIMIT 2', '2 1'],
  ['SELECT k FROM e ORDER BY x DESC NULLS FIRST LIMIT 2 OFFSET 1', '1 4'],
  ['SELECT k FROM e ORDER BY n DESC, k LIMIT 2', '1 2'],
  [`SELECT count(*), min(k) FROM e GROUP BY date_trunc('month', t) ORDER BY 2`, '1,1 1,2 3,3 1,4'],
])('in Trino: %s', async ([sql, expected]) => {
  const { rows, sent } = await bothWays(sql);
  expect(rows.join(' ')).toBe(expected);
  expect(sent.map((query) => query.rows < 6)).toEqual([true]);
});

test.for([
  [keys('k / 2 = 1.5'), '3'],
  [keys('k // n IS NULL'), '4 5'],
  [keys('m::INTEGER = 0').replace('e WHERE', '(FROM e WHERE k <> 3) WHERE'), '1 2 5 6'],
  [keys(`s LIKE 'a!b' ESCAPE '!' OR s ILIKE 'IT%'`), '2'],
  [keys(`x = 'nan'::DOUBLE`), '1'],
  ['SELECT count(*) FROM e a JOIN e b USING (x)', '7'],
  ['SELECT count(*) FROM e a JOIN e b ON a.k <= b.k AND b.k < a.k', '0'],
  ['SELECT count(*) FROM e WHERE n NOT IN (SELECT n FROM e WHERE k > 4)', '0'],
  [`SET TimeZone = 'Asia/Tokyo'; ${keys('year(z) = 2024')}`, '1 2 3'],
])('with the help of the tab: %s', async ([sql, expected]) => {
  expect((await bothWays(sql)).rows.join(' ')).toBe(expected);
  await db.sql('RESET TimeZone');
});

test('LIKE finds text between two % wherever it lies', async () => {
  await inTrino(String.raw`CREATE TABLE memory.default.words AS SELECT * FROM (VALUES
    (1, 'papaya'), (2, 'a.(b\[c'), (3, U&'x\000Ay\000A'), (4, 'é😀''s'), (5, ''), (6, NULL)) v(k, s)`);
  for (const [condition, expected] of [
    [`LIKE '%paya%'`, '1'],
    [`NOT LIKE '%paya%'`, '2 3 4 5'],
    [`LIKE 'p%%pa%a'`, '1'],
    [`LIKE 'a%p%' OR s LIKE '%ya%a' OR s LIKE '%x%y'`, ''],
    [String.raw`LIKE '%.%(b\[%'`, '2'],
    [`LIKE '%x_y%'`, '3'],
    [`LIKE '%é_''%s'`, '4'],
    [`LIKE '%_%'`, '1 2 3 4'],
  ]) {
    const { rows, sql } = await bothWays(`SELECT k FROM cluster.memory.default.words WHERE s ${condition} ORDER BY k`);
    expect([condition, rows.join(' '), sql]).toEqual([condition, expected, expect.stringContaining('WHERE')]);
  }
});

test('an overflow fails on either side', async () => {
  for (const pushes of [false, true])
    await expect(db.sql(`SET trino_pushdown = ${pushes}; SELECT n + 1 FROM e`)).rejects.toMatchObject({
      code: 'overflow',
    });
});

test('values keep their digits, and names are quoted', async () => {
  await inTrino(`CREATE TABLE memory.default."a ""b" AS SELECT
    DECIMAL '-1234567890123456789012345678.0123456789' "x"", y", REAL '0.1' r, X'00ff' b, JSON '{"a":1}' j,
    UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59' u, TIME '01:02:03.456789' "select", DATE '12345-01-01' d,
    TIMESTAMP '2020-01-01 00:00:00.123456123' t, IPADDRESS '10.0.0.1' ip,
    CAST(ROW(9007199254740993, ARRAY[NULL, MAP(ARRAY['k'], ARRAY[TIMESTAMP '2024-10-27 01:30:00 UTC' AT TIME ZONE 'Europe/Paris'])])
      AS ROW(n bigint, l array(map(char(2), timestamp(3) with time zone)))) nested`);
  const { rows } = await run('FROM cluster.memory.default."a ""b"');
  expect(rows).toEqual([
    [
      '-1234567890123456789012345678.0123456789',
      '0.1',
      '\\x00\\xFF',
      '{"a":1}',
      '12151fd2-7586-11e9-8f9e-2a86e4085a59',
      '01:02:03.456789',
      '12345-01-01',
      '2020-01-01 00:00:00.123456',
      '10.0.0.1',
      `{'n': 9007199254740993, 'l': [NULL, {k='2024-10-27 01:30:00+00'}]}`,
    ],
  ]);
});

test('names are listed, and columns are learned on first use and when they change', async () => {
  const names = async (sql: string) => (await run(sql)).rows.map(([name]) => name);
  expect(await names('SELECT name FROM sys.source_entries')).toEqual(['memory', 'system', 'tpch']);
  expect((await run('SHOW FILES IN cluster.tpch.tiny')).rows).toContainEqual([
    'part',
    'table',
    null,
    'cluster.tpch.tiny.part',
  ]);
  await expect(db.sql('FROM cluster.tpch.tiny.nothing')).rejects.toMatchObject({ code: 'not_found' });

  const remake = async (columns: string) => {
    await inTrino('DROP TABLE IF EXISTS memory.default.moving');
    await inTrino(`CREATE TABLE memory.default.moving AS SELECT ${columns}`);
  };
  await remake('1 a');
  expect(await names('FROM cluster.memory.default.MOVING')).toEqual(['1']);
  await remake('1 a, 2 b');
  expect(await names('SELECT b FROM cluster.memory.default.moving')).toEqual(['2']);
  await remake(`'three' c`);
  expect(await names('FROM cluster.memory.default.moving')).toEqual(['three']);
  await inTrino('DROP TABLE memory.default.moving');
  await db.sql('ALTER SOURCE cluster REFRESH METADATA; ALTER TABLE cluster.memory.default.moving FORGET METADATA');
  expect(await names(`SELECT name FROM sys.datasets WHERE name LIKE '%moving'`)).toEqual([]);
});

test('a reflection needs a chosen age, tells it, and is built anew by every refresh', async () => {
  await inTrino(`CREATE TABLE memory.default.sales AS SELECT 'a' shop, 1 amount`);
  const [alter, total] = [
    'ALTER TABLE cluster.memory.default.sales',
    'SELECT sum(amount) FROM cluster.memory.default.sales',
  ];
  const create = `${alter} CREATE AGGREGATE REFLECTION shops USING DIMENSIONS (shop) MEASURES (amount)`;
  await expect(db.sql(`${alter} SET REFRESH NEVER; ${create}`)).rejects.toThrow('when they expire');
  await db.sql(
    `${alter} SET EXPIRE AFTER 1 HOUR; ${create}; ${alter} CREATE RAW REFLECTION whole USING DISPLAY (shop, amount)`,
  );
  await inTrino(`INSERT INTO memory.default.sales VALUES ('b', 10)`);

  const old = await run(total);
  expect([old.rows, old.sent]).toEqual([[['1']], []]);
  expect((await old.job.result).schema.metadata.get('lochan.asOf')).toBe(new Date(old.profile.asOf).toISOString());
  const told = [];
  await db.rows(total, { onProfile: ({ asOf }) => told.push(asOf) });
  expect(told).toEqual([old.profile.asOf]);
  await db.sql(`${alter} REFRESH REFLECTIONS`);
  const renewed = await run(total);
  expect([renewed.rows, renewed.sent]).toEqual([[['11']], []]);
  expect(renewed.profile.asOf).toBeGreaterThan(old.profile.asOf);

  await db.sql(`${alter} SET EXPIRE AFTER 1 SECOND`);
  await expect.poll(async () => (await run(total)).sent, { timeout: 30_000 }).toHaveLength(1);
});

test('no reflection is made unasked', async () => {
  await db.sql(
    'ALTER SOURCE cluster SET REFRESH NEVER; ALTER SOURCE cluster SET EXPIRE NEVER; SET trino_pushdown = false',
  );
  for (let i = 0; i < 4; i++) await db.sql('SELECT linenumber, count(*) FROM cluster.tpch.tiny.lineitem GROUP BY ALL');
  expect((await run('RESET trino_pushdown; OPTIMIZE REFLECTIONS')).rows).toEqual([]);
});
