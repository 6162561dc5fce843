import { expect, onTestFinished, test } from 'vitest';
import { openEngine } from '../../harness/engine';
import { openWorkspace, usedBy } from '../reflections/workspace';

test('filters on functions of a time skip segments, and lose no row', async () => {
  const db = await openEngine({ segmentRows: 24 });
  onTestFinished(() => db.close());
  await db.sql("CREATE TABLE e AS SELECT TIMESTAMP '2024-01-20' + to_hours(i) AS __time FROM range(24 * 60) r(i)");
  const mostSegments = {
    "time_in_interval(__time, '2024-02-01/P2D')": 2,
    "floor(__time TO DAY) = '2024-02-01'": 1,
    "time_floor(__time, 'PT6H') < '2024-01-22'": 2,
    "time_floor(__time, 'P2W') = '2024-02-01'": 14,
    "time_floor(__time, 'P2M') >= '2024-03-01'": 19,
    "time_floor(__time, 'P1D', NULL, 'America/New_York') IN ('2024-03-10 05:00', '2024-03-11 04:00')": 3,
    "ceil(__time TO DAY) = '2024-02-01'": 2,
    "time_ceil(__time, 'P1D', NULL, '+05:30') = '2024-02-01 18:30'": 2,
    "time_shift(__time, 'P1M', 1) BETWEEN '2024-02-29 05:00' AND '2024-02-29 06:00'": 6,
    "time_shift(__time, 'P1D', -1, 'Asia/Tokyo') > '2024-03-17'": 3,
    'timestamp_to_millis(__time) < 1705795200000': 1,
    "time_extract(__time, 'MONTH') = 1 AND time_extract(__time, 'DAY') > 29": 2,
    "__time >= time_parse('2024-03-19') OR __time < millis_to_timestamp(1705795200000)": 2,
  };
  for (const [filter, most] of Object.entries(mostSegments)) {
    const sql = `SELECT count(*) AS n FROM e WHERE ${filter}`;
    const [{ n }] = await db.rows<{ n: number }>(`SELECT sum(CAST(${filter} AS INTEGER)) AS n FROM e`);
    expect(n, filter).toBeGreaterThan(0);
    expect(await db.rows(sql), filter).toEqual([{ n }]);
    expect((await db.submit(sql).profile()).segmentsScanned, filter).toBeLessThanOrEqual(most);
  }
});

test('time_floor matches the reflections whose grain it does not cut', async () => {
  const { db, aggregate } = await openWorkspace();
  await aggregate('DIMENSIONS (sold BY DAY) MEASURES (amount)');
  const served = [
    'floor(sold TO MONTH)',
    "time_floor(sold, 'P1D')",
    "time_floor(sold, 'P2W')",
    "time_floor(sold, 'P5M')",
    "time_floor(sold, 'P3D', TIMESTAMP '2024-01-02')",
    "time_floor(sold, 'P1W', NULL, 'UTC')",
    "time_extract(sold, 'DOW')",
    "time_in_interval(sold, '2024/P1W')",
  ];
  const unserved = [
    "time_floor(sold, 'PT12H')",
    "time_floor(sold, 'P1D', TIMESTAMP '2024-01-02 06:00')",
    "time_floor(sold, 'P1D', NULL, 'Asia/Tokyo')",
    'ceil(sold TO DAY)',
  ];
  for (const key of [...served, ...unserved]) {
    const rest = `${key} AS k, sum(amount) AS total FROM sales GROUP BY 1 ORDER BY 1`;
    expect(await db.rows(`SELECT ${rest}`), key).toEqual(await db.rows(`SELECT /*+ NO_REFLECTIONS */ ${rest}`));
    expect(await usedBy(db, `SELECT ${rest}`), key).toEqual(served.includes(key) ? ['r'] : []);
  }
});

test("an instant is seen in the session's zone unless one is named", async () => {
  const db = await openEngine();
  onTestFinished(() => db.close());
  const rows = await db.rows(`SET TimeZone = 'Asia/Tokyo';
    SELECT CAST(time_floor(t, 'P1D') AS VARCHAR) AS a, CAST(time_floor(t, 'P2D') AS VARCHAR) AS b, CAST(time_floor(t, 'P1D', NULL, 'UTC') AS VARCHAR) AS c,
      time_format(t) AS d, time_in_interval(t, '2024-01-02/P1D') AS e, time_in_interval(t, '2024-01-02T00Z/P1D') AS f
    FROM (SELECT TIMESTAMPTZ '2024-01-01 20:00Z' AS t)`);
  expect(rows).toEqual([
    {
      a: '2024-01-02 00:00:00+09',
      b: '2024-01-02 00:00:00+09',
      c: '2024-01-01 09:00:00+09',
      d: '2024-01-02T05:00:00.000+09:00',
      e: true,
      f: false,
    },
  ]);
});
