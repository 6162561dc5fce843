import { expect, test } from 'vitest';
import { openWorkspace, outcomesOf, usedBy } from './workspace';

const raw = (name: string, layout = '') =>
  `ALTER TABLE sales CREATE RAW REFLECTION ${name} USING DISPLAY (id, region, shop, sold) ${layout}`;
const profileOf = (db, sql: string) => db.submit(sql).profile();

test.for(['sold BY MONTH', 'month(sold)'])('partitions by %s have segments of their own', async (partition) => {
  const { db, answers } = await openWorkspace({ segmentRows: 6000 });
  await db.sql(raw('r', `PARTITION BY (${partition}) LOCALSORT BY (shop)`));
  const january = "SELECT id FROM sales WHERE sold >= '2024-01-01' AND sold < '2024-02-01'";
  await answers(january, 'r');
  const { rowsScanned, rowCount, segmentsScanned } = await profileOf(db, january);
  expect([rowsScanned, segmentsScanned]).toEqual([rowCount, 1]);
});

test('a striped build gives a partition more segments than a consolidated one', async () => {
  const { db, answers } = await openWorkspace({ segmentRows: 120 });
  await db.sql(`${raw('quick', 'STRIPED PARTITION BY (region)')}; ${raw('few', 'CONSOLIDATED PARTITION BY (region)')}`);
  const north = (name: string) => `SELECT /*+ CHOOSE_REFLECTIONS(${name}) */ id FROM sales WHERE region = 'north'`;
  await answers(north('quick'), 'quick');
  const [few, quick] = [await profileOf(db, north('few')), await profileOf(db, north('quick'))];
  expect([few.rowsScanned, quick.rowsScanned]).toEqual([few.rowCount, few.rowCount]);
  expect(quick.segmentsScanned).toBeGreaterThan(few.segmentsScanned);
});

test('rows with one distribution value lie together, in a segment for each leaf', async () => {
  const { db, answers } = await openWorkspace({ workers: 3, segmentRows: 6000 });
  await db.sql(`CREATE VIEW v AS SELECT id, id % 50 AS k FROM sales;
    ALTER VIEW v CREATE RAW REFLECTION r USING DISPLAY (id, k) DISTRIBUTE BY (k) LOCALSORT BY (id)`);
  const sql = 'SELECT /*+ CHOOSE_REFLECTIONS(r) */ id, id % 50 AS k FROM sales';
  await answers(sql, 'r');
  expect((await profileOf(db, sql)).segmentsScanned).toBe(3);
  const rows = await db.rows<{ id: number; k: number }>(sql);
  let bucket = 0;
  const places = rows.map(({ id, k }, i) => `${k} ${(bucket += Number(i > 0 && id < rows[i - 1].id))}`);
  expect([new Set(places).size, bucket]).toEqual([50, 2]);
});

test('more than 10,000 partitions are refused with advice', async () => {
  const { db } = await openWorkspace();
  const create = 'ALTER TABLE wide CREATE RAW REFLECTION r USING DISPLAY (i) PARTITION BY (i)';
  await db.sql('CREATE TABLE wide AS FROM range(10001) r(i)');
  await expect(db.sql(create)).rejects.toThrow(/"i" makes more than 10,000 partitions.*LOCALSORT/);
  await db.sql(`DELETE FROM wide WHERE i = 0; ${create}`);
  expect(await usedBy(db, 'SELECT i FROM wide WHERE i = 5')).toEqual(['r']);
  await expect(db.sql(raw('bad', 'PARTITION BY (shop BY DAY)'))).rejects.toThrow('needs a date or a timestamp');
});

test('a sort within one segment counts in the cost', async () => {
  const { db } = await openWorkspace();
  await db.sql(`CREATE TABLE t AS SELECT i * 7919 % 100000 AS k FROM range(100000) r(i);
    ALTER TABLE t CREATE RAW REFLECTION plain USING DISPLAY (k);
    ALTER TABLE t CREATE RAW REFLECTION sorted USING DISPLAY (k) LOCALSORT BY (k)`);
  expect(await usedBy(db, 'SELECT k FROM t WHERE k < 100')).toEqual(['sorted']);
});

test('hints consider, exclude and choose', async () => {
  const { db, aggregate, answers } = await openWorkspace();
  await db.sql(raw('"All Rows"'));
  await aggregate('DIMENSIONS (region)');
  const hinted = (hint: string) => `SELECT /*+ ${hint} */ region, count(*) FROM sales GROUP BY 1`;
  const [{ id }] = await db.rows<{ id: string }>(
    "SELECT reflection_id AS id FROM sys.reflections WHERE reflection_name = 'r'",
  );
  await answers(hinted("consider_reflections('all rows')"), 'All Rows');
  await answers(hinted(`EXCLUDE_REFLECTIONS('${id}')`), 'All Rows');
  await answers(hinted('EXCLUDE_REFLECTIONS(r, "All Rows")'));
  await answers(hinted("CHOOSE_REFLECTIONS('All Rows')"), 'All Rows');
  await answers(hinted('NO_REFLECTIONS(false) SOMETHING_ELSE'), 'r');
  await answers('SELECT /*+ CHOOSE_REFLECTIONS(r) */ shop, count(*) FROM sales GROUP BY 1', 'All Rows');
  expect(await outcomesOf(db, hinted('CHOOSE_REFLECTIONS(typo) EXCLUDE_REFLECTIONS(r)'))).toMatchObject([
    { name: 'All Rows', outcome: 'used' },
    { name: 'typo', outcome: 'unavailable', reason: expect.stringContaining('no reflection of that name') },
    { name: 'r', outcome: 'unavailable', reason: 'The EXCLUDE_REFLECTIONS hint names it.' },
  ]);
});

test('among many reflections the cheapest still wins, and each has an outcome', async () => {
  const { db, aggregate, answers } = await openWorkspace({ segmentRows: 500 });
  for (let i = 0; i < 10; i++)
    await db.sql(
      `${raw(`copy${i}`)}; ALTER TABLE sales CREATE AGGREGATE REFLECTION fine${i} USING DIMENSIONS (region, sold BY DAY)`,
    );
  await db.sql(raw('parted', 'PARTITION BY (shop)'));
  await aggregate('DIMENSIONS (region)');
  await answers('SELECT region, count(*) FROM sales GROUP BY 1', 'r');
  await answers('SELECT id FROM sales WHERE shop = 2', 'parted');
  const outcomes = await outcomesOf(db, 'SELECT region, count(*) FROM sales GROUP BY 1');
  expect(outcomes.filter(({ outcome }) => outcome === 'too_expensive')).toHaveLength(21);
});
