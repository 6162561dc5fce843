import { afterAll, beforeAll, expect, test } from 'vitest';
import { openEngine } from '../../harness/engine';
import { openWorkspace, outcomesOf, usedBy } from '../reflections/workspace';

let db;
const row = async (sql, ...params) => Object.values((await db.rows(sql, { params }))[0]) as number[];

beforeAll(async () => {
  db = await openEngine({ workers: 3, segmentRows: 50_000 });
  await db.sql(
    `CREATE TABLE t AS SELECT i, i % 997 * (i % 3) AS k, i * 7919 % 300000 AS mixed FROM range(300000) r(i)`,
  );
});
afterAll(() => db.close());

test.each([
  ['hll', 4],
  ['hll', 10],
  ['hll', 21],
  ['theta', 16],
  ['theta', 4096],
])('%s sketches of size %i have the same bytes however they are merged or shrunk', async (kind, size) => {
  for (const count of [1, 17, 65, 20_000]) {
    const whole = `(SELECT ${kind}_sketch(i, ${size}) FROM range(${count}) r(i))`;
    const parts = (sized) =>
      `(SELECT ${kind}_sketch(i % ${count}${sized}) AS s FROM range(${3 * count}) r(i) GROUP BY i % 3 * (i % 4))`;
    const larger = kind === 'hll' ? ', 21' : ', 20000';
    expect(
      await row(`SELECT (SELECT ${kind}_merge(s) FROM ${parts(`, ${size}`)}) = ${whole} AS merged,
        (SELECT ds_${kind}(s, ${size}) FROM ${parts(count < 5000 ? larger : `, ${kind === 'hll' ? Math.max(size, 13) : 5000}`)}) = ${whole} AS shrunk`),
    ).toEqual([true, true]);
  }
});

test.each([6, 9, 12])('the error of a HyperLogLog with lgK %i is what its size promises', async (lgK) => {
  const [spread, bias, length] = await row(`SELECT stddev(e), avg(e), max(n) FROM (
    SELECT hll_sketch_estimate(ds_hll(i, ${lgK})) / 5000 - 1 AS e, octet_length(ds_hll(i, ${lgK})) AS n FROM t GROUP BY i % 60)`);
  const error = 1.04 / 2 ** (lgK / 2);
  expect(spread).toBeLessThan(1.3 * error);
  expect(Math.abs(bias)).toBeLessThan(error / 2);
  expect(length).toBe(20 + 2 ** lgK);
});

test('theta sketches unite, intersect and subtract', async () => {
  const estimates = [
    'union(a, b)',
    'intersect(a, b)',
    'not(a, b)',
    'not(b, a, NULL)',
    'intersect(a, NULL)',
    'union(64, a, b)',
  ];
  const ask = (scale) =>
    row(`SELECT ${estimates.map((call) => `theta_sketch_estimate(theta_sketch_${call})`)} FROM (
      SELECT ds_theta(i) FILTER (i < ${2 * scale}) AS a, ds_theta(i) FILTER (i >= ${scale} AND i < ${3 * scale}) AS b FROM t)`);
  expect(await ask(20)).toEqual([60, 20, 20, 20, 0, 60]);
  const large = await ask(100_000);
  [3, 1, 1, 1, 0].forEach((share, i) => expect(Math.abs(large[i] / 1e5 - share)).toBeLessThanOrEqual(0.04 * share));
  const [{ lowBound, highBound }] = (await row(
    'SELECT theta_sketch_estimate_with_error_bounds(ds_theta(i), 3) FROM t',
  )) as never[];
  expect([lowBound < 3e5, highBound > 3e5, highBound - lowBound < 15_000]).toEqual([true, true, true]);
});

test('a union of HyperLogLogs is the sketch of all their values', async () => {
  expect(
    await row(`SELECT hll_sketch_union(ds_hll(i) FILTER (k = 0), NULL, ds_hll(i) FILTER (k > 0)) = ds_hll(i),
      hll_sketch_union(8, 'HLL_4', ds_hll(i)) = ds_hll(i, 8) FROM t`),
  ).toEqual([true, true]);
});

test.each([
  ['in order', 'SELECT quantile_sketch(i, $k) AS s FROM t'],
  ['backwards', 'SELECT quantile_sketch(299999 - i, $k) AS s FROM t'],
  ['shuffled', 'SELECT quantile_sketch(mixed, $k) AS s FROM t'],
  [
    'merged from small ones',
    'SELECT quantile_merge(s) AS s FROM (SELECT quantile_sketch(i, $k) AS s FROM t GROUP BY k)',
  ],
  [
    'merged from runs',
    'SELECT quantile_merge(s) AS s FROM (SELECT quantile_sketch(i, $k) AS s FROM t GROUP BY i // 1000)',
  ],
])('the ranks of a quantile sketch are within 2.5 / k: %s', async (_, sql) => {
  const fractions = Array.from({ length: 41 }, (_, i) => i / 40);
  for (const k of [16, 64, 256]) {
    const [values, count, length] = await row(
      `SELECT ds_get_quantiles(s, ${fractions}), quantile_count(s), octet_length(s) FROM (${sql.replace('$k', `${k}`)})`,
    );
    const errors = fractions.map((fraction, i) => Math.abs(values[i] / 3e5 - fraction));
    expect(Math.max(...errors), `k ${k}`).toBeLessThan(2.5 / k);
    expect([values[0], values[40], count]).toEqual([0, 299_999, 300_000]);
    expect(length).toBeLessThan(50 * k);
  }
});

test('the ends of a distribution are sharper than its middle', async () => {
  const [[low, high]] = (await row(
    'SELECT approx_quantile(s, [0.001, 0.999]) FROM (SELECT quantile_sketch(mixed) AS s FROM t)',
  )) as never[][];
  expect([Math.abs(low - 300), Math.abs(high - 299_700)].every((error) => error < 100)).toBe(true);
});

test('a histogram counts exactly, and only merges with its like', async () => {
  const [counts] = await row(
    `SELECT list_transform(histogram_buckets(histogram_sketch(i / 1e5, 0, 3, 30)), lambda b: b.count) FROM t`,
  );
  expect(counts).toEqual(new Array(30).fill(10_000));
  await expect(
    db.sql(
      `SELECT histogram_merge(s) FROM (SELECT histogram_sketch(1, 0, 9, 3) AS s UNION ALL SELECT histogram_sketch(1, 0, 8, 3))`,
    ),
  ).rejects.toThrow('different buckets');
});

const KINDS = { hll: 'x', theta: 'x', quantile: 'x', histogram: 'x, 0, 4, 2' };
const sample = async (kind) =>
  (await row(`SELECT ${kind}_sketch(${KINDS[kind]}) FROM (VALUES (1), (2)) v(x)`))[0] as never as Uint8Array;

test('the layouts of stored sketches never change', async () => {
  const layouts = await Promise.all(
    Object.keys(KINDS).map(async (kind) => Buffer.from(await sample(kind)).toString('hex')),
  );
  expect(layouts).toMatchInlineSnapshot(`
    [
      "f353010138866a54000000000000004010000000c210f22c41052e8f",
      "f353020102c1d84b000000000000004000400000000000000000f03f1400c86b0879c63fcd18aaaec0e5e13f",
      "f3530301d39491a6000000000000004000010000000000000000f03f000000000000004002000000000000000000f03f0000000000000040",
      "f3530401f72a8d7f0000000000000040020000000000000000000000000000000000104001000000000000000000f03f02000000000000000000f03f",
    ]
  `);
});

test.each(Object.keys(KINDS))('a damaged, foreign or newer %s sketch is refused by name', async (kind) => {
  const sound = await sample(kind);
  const merge = (bytes) => row(`SELECT ${kind}_merge(?)`, bytes);
  expect(await merge(sound)).toEqual([sound]);
  for (let at = 4; at < sound.length; at += 3)
    await expect(merge(sound.with(at, sound[at] ^ 16))).rejects.toThrow('damaged');
  await expect(merge(sound.slice(0, -4))).rejects.toThrow('damaged');
  await expect(merge(sound.with(3, 2))).rejects.toThrow('layout 2');
  await expect(merge(Uint8Array.of(2, 1, 7, 12, 3, 8, 0, 0))).rejects.toThrow('no sketch');
  await expect(merge(await sample(kind === 'hll' ? 'theta' : 'hll'))).rejects.toThrow('do not mix');
  await db.sql(`CREATE TABLE ${kind}s (s ${kind}_SKETCH)`);
  await expect(db.sql(`INSERT INTO ${kind}s VALUES (?)`, { params: [sound.slice(0, -4)] })).rejects.toThrow('damaged');
  expect(await row(`SELECT TRY_CAST('abc' AS ${kind}_SKETCH)`)).toEqual([null]);
});

test('a HyperLogLog without a header is read', async () => {
  for (const count of [0, 100, 300_000]) {
    const [whole, estimate] = await row(`SELECT hll_sketch(i), approx_count_distinct(i) FROM t WHERE i < ${count}`);
    const body = (whole as never as Uint8Array).slice(20);
    expect(await row('SELECT hll_merge($1), hll_estimate($1)', body)).toEqual([whole, estimate]);
  }
});

test('sketches keep their type in a table, and merge after a trip through a file', async () => {
  await db.sql(
    'CREATE TABLE kept AS SELECT k % 3 AS g, ds_hll(k) AS h, ds_theta(k) AS t, ds_quantiles_sketch(k) AS q FROM t GROUP BY 1',
  );
  expect(await row('SELECT typeof(h), typeof(t), typeof(q) FROM kept')).toEqual([
    'HLL_SKETCH',
    'THETA_SKETCH',
    'QUANTILE_SKETCH',
  ]);
  const file = await db.export('FROM kept', { format: 'parquet' });
  await db.addFile('again', await new Response(file.stream).blob());
  const [distinct] = await row('SELECT count(DISTINCT k) FROM t');
  for (const table of ['kept', 'again'])
    expect(
      await row(
        `SELECT approx_count_distinct_ds_hll(h), approx_count_distinct_ds_theta(t), approx_quantile_ds(q, 1) FROM ${table}`,
      ),
    ).toEqual([distinct, distinct, 1992]);
  expect(
    await row('SELECT approx_count_distinct(h), approx_count_distinct(t), sketch_summary(ds_hll(h)) FROM kept'),
  ).toEqual([distinct, distinct, '≈1,495 distinct (HLL sketch, 6,000 bytes)']);
  await expect(db.sql('SELECT hll_estimate(t) FROM kept')).rejects.toThrow('do not mix');
  await expect(db.sql('SELECT ds_hll(i, 22) FROM t')).rejects.toThrow('from 4 to 21');
  await expect(db.sql('SELECT ds_theta(i, k) FROM t')).rejects.toThrow('constant');
}, 30_000);

test('no reflection shifts a quantile', async () => {
  const { db } = await openWorkspace();
  await db.sql(`CREATE TABLE spread AS SELECT i % 7 AS k, i * 7919 % 20000 AS x, i FROM range(20000) r(i);
    ALTER TABLE spread CREATE RAW REFLECTION sorted USING DISPLAY (k, x) LOCALSORT BY (x)`);
  const hinted = (items) => `SELECT /*+ CHOOSE_REFLECTIONS('sorted') */ ${items} FROM spread`;
  const exact = hinted('approx_quantile(x, 0.3) AS q');
  expect([await db.rows(exact), await usedBy(db, exact)]).toEqual([[{ q: 5999 }], ['sorted']]);
  for (const items of ['approx_quantile_ds(x, 0.3)', 'quantile_sketch(x) OVER (PARTITION BY x // 100) IS NULL'])
    expect(await outcomesOf(db, hinted(items))).toMatchObject([
      { reason: expect.stringContaining('quantile sketches') },
    ]);
});

test('reflections store sketches, of values and of other sketches', async () => {
  const { db, aggregate } = await openWorkspace();
  const sql = `SELECT region, approx_count_distinct_ds_hll(amount) AS a,
    theta_sketch_estimate(theta_sketch_not(ds_theta(amount), ds_theta(amount) FILTER (shop = 1))) AS d FROM sales GROUP BY 1 ORDER BY 1`;
  const expected = await db.rows(sql);
  await aggregate('DIMENSIONS (region, shop) MEASURES (amount (APPROXIMATE COUNT DISTINCT, THETA SKETCH))');
  expect([await db.rows(sql), await usedBy(db, sql)]).toEqual([expected, ['r']]);
  expect(await outcomesOf(db, 'SELECT ds_theta(id) FROM sales')).toMatchObject([
    { reason: expect.stringContaining('id (THETA SKETCH)') },
  ]);

  await db.sql(`CREATE TABLE rolled AS SELECT region, sold, ds_hll(amount) AS h FROM sales GROUP BY ALL;
    ALTER TABLE rolled CREATE AGGREGATE REFLECTION s USING DIMENSIONS (region) MEASURES (h)`);
  const again = 'SELECT approx_count_distinct(h) AS n FROM rolled';
  expect([await db.rows(again), await usedBy(db, again)]).toEqual([[{ n: 101 }], ['s']]);
});
