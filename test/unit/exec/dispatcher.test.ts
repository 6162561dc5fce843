import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { openOracle } from '../../harness/oracle';

const TABLES = `CREATE TABLE t AS SELECT i, i % 7 AS k, 'name ' || i % 5 AS name FROM range(100000) r(i);
  CREATE TABLE d AS SELECT i AS k, 'class ' || i % 3 AS class FROM range(6) r(i)`;
const TOTAL = 'SELECT count(*)::INTEGER AS n FROM t WHERE i % 2 >= 0';
const GROUPS = `SELECT class, name, count(*), sum(i), median(i), max(name || i) FROM t LEFT JOIN d USING (k)
  GROUP BY ALL HAVING count(*) > 1 ORDER BY ALL`;

describe.each([1, 2, 3, 8])('with %i leaves', (workers) => {
  let db, expected;
  const kills: (() => void)[] = [];
  beforeAll(async () => {
    db = await openEngine({ workers, segmentRows: 1000, onLeaf: (kill) => kills.push(kill) });
    const oracle = await openOracle();
    await Promise.all([db.sql(`SET auto_reflections = false; ${TABLES}`), oracle.run(TABLES)]);
    expected = await oracle.answer(GROUPS);
  });
  afterAll(() => db.close());

  const rowsOf = async (job) => answerOf({ ...db, submit: () => job, sql: () => job.result }, '');
  const tasksOf = async (job) => (await job.result, (await db.profile(job.id)).queries.at(-1).tasks);
  const scanned = (tasks) =>
    tasks.flatMap(({ outcome, segments }) => (outcome === 'used' ? segments : [])).sort((a, b) => a - b);
  const ALL_SEGMENTS = Array.from({ length: 100 }, (_, i) => i + 1);

  test('groups meet through an intermediate level where there are many leaves', async () => {
    const job = db.submit('SELECT k::INTEGER AS k, count(*)::INTEGER AS n FROM t WHERE k < 2 GROUP BY k ORDER BY k');
    expect((await job.result).toArray().map(({ n }) => n)).toEqual([14286, 14286]);
    const tasks = await tasksOf(job);
    expect(scanned(tasks)).toEqual(ALL_SEGMENTS);
    if (workers === 8)
      expect(tasks.filter(({ segments, parent }) => !segments.length && parent).length).toBeGreaterThan(1);
  });

  test('a serving tree gives the same answer, and counts each segment once', async () => {
    const job = db.submit(GROUPS, { slowLeaf: { leaf: 0, delayMillis: 1 } });
    expect(await rowsOf(job)).toEqual(expected);
    const { operators } = (await db.profile(job.id)).queries[0];
    expect(operators.flatMap(({ scan, rows }) => (scan ? [rows] : []))).toEqual([100_000, 6]);
    const tasks = await tasksOf(job);
    expect(scanned(tasks)).toEqual(ALL_SEGMENTS);
    expect(tasks.some(({ segments, parent, outcome }) => !segments.length && parent && outcome === 'used')).toBe(true);
  });

  test.runIf(workers > 1)("a stalled leaf's work goes to the others", async () => {
    const job = db.submit(GROUPS, { slowLeaf: { leaf: 0, delayMillis: 60_000 } });
    expect(await rowsOf(job)).toEqual(expected);
    const tasks = await tasksOf(job);
    expect(scanned(tasks)).toEqual(ALL_SEGMENTS);
    expect(new Set(tasks.filter(({ leaf }) => leaf === 0).map(({ outcome }) => outcome))).toEqual(
      new Set(['overtaken']),
    );
  });

  test('min_scan_fraction returns early, marks the share, and leaves writes whole', async () => {
    await db.sql('SET min_scan_fraction = 0.5');
    const table = await db.sql(TOTAL);
    const share = Number(table.schema.metadata.get('lochan.scannedFraction'));
    expect(table.schema.metadata.get('lochan.partial')).toBe('early');
    expect(share).toBeGreaterThanOrEqual(0.5);
    expect(share).toBeLessThan(1);
    expect(table.get(0).n).toBe(Math.round(share * 100_000));
    expect(await db.rows(`CREATE TABLE whole AS ${TOTAL}; RESET min_scan_fraction; FROM whole`)).toEqual([
      { n: 100_000 },
    ]);
    await expect(db.sql('SET min_scan_fraction = 0')).rejects.toMatchObject({ code: 'invalid_argument' });
  });

  test.each([
    ['in a tree', TOTAL, { slowLeaf: { leaf: 0, delayMillis: 20 } }],
    ['in a write', `CREATE OR REPLACE TABLE copy AS FROM t; ${TOTAL.replace('FROM t', 'FROM copy')}`, {}],
  ])('the work of a leaf that dies %s is done again', async (_, sql, options) => {
    const job = db.submit(sql, options);
    while (!(await db.profile(job.id))?.queries?.length);
    kills.at(-1)();
    expect((await job.result).get(0).n).toBe(100_000);
  });
});

test('a long aggregation tells of its running result, which converges', async ({ onTestFinished }) => {
  const db = await openEngine({ workers: 1, segmentRows: 1000 });
  onTestFinished(() => db.close());
  await db.sql(TABLES);
  const job = db.submit(TOTAL, { slowLeaf: { leaf: 0, delayMillis: 150 } });
  const counts = new Set<number>();
  job.subscribe(({ runningResult }) => runningResult && counts.add(runningResult.get(0).n));
  expect((await job.result).get(0).n).toBe(100_000);
  expect(counts.size).toBeGreaterThan(1);
  expect([...counts]).toEqual([...counts].sort((a, b) => a - b));
  expect(Math.max(...counts)).toBeLessThan(100_000);
});

test('a slow aggregation becomes a tree by itself', async ({ onTestFinished }) => {
  const db = await openEngine({ workers: 2, segmentRows: 1000 });
  onTestFinished(() => db.close());
  await db.sql(TABLES);
  const job = db.submit('SELECT sum(a.i * b.i % 7) FROM t a, range(40000) b(i)');
  await new Promise((resolve) => job.subscribe(({ runningResult }) => runningResult && resolve(undefined)));
  job.cancel();
  await expect(job.result).rejects.toMatchObject({ code: 'cancelled' });
});
