import 'fake-indexeddb/auto';
import { describe, expect, test } from 'vitest';
import { column, openOnClock, pass, serveFiles } from './reflections/clock';

async function profileOf(db, sql: string, options?) {
  const job = db.submit(sql, options);
  await job.profile();
  return db.profile(job.id);
}

const rowsByKind = ({ queries }, kind: string) =>
  queries[0].operators.filter((operator) => operator.kind === kind).map(({ rows }) => rows);

const TABLES = `CREATE TABLE t AS SELECT i::INTEGER AS k, (i % 7)::INTEGER AS g, [i, i, i] AS list FROM range(600) r(i);
  CREATE TABLE d AS SELECT (i % 7)::INTEGER AS g, i AS w FROM range(280) r(i)`;

describe.for([
  { workers: 1 },
  { workers: 3, segmentRows: 100, tuning: { spread: 'broadcast' } },
  { workers: 3, segmentRows: 100, tuning: { spread: 'partition' } },
  // Joins run out of fuel, and start their rows again.
  { workers: 1, segmentRows: 100, tuning: { batchRows: 1 } },
  { workers: 1, segmentRows: 100, tuning: { batchRows: 7 } },
] as const)('with %j', (options) => {
  test('each operator has the rows that it gave', async () => {
    const db = await openOnClock(options);
    await db.sql(TABLES);
    const grouped = await profileOf(db, 'SELECT g, sum(k) FROM t WHERE k % 2 = 0 GROUP BY g ORDER BY 2 LIMIT 3');
    const kinds = ['scan', 'filter', 'aggregate', 'limit'];
    expect(kinds.map((kind) => rowsByKind(grouped, kind))).toEqual([[600], [300], [7], [3]]);

    const joined = await profileOf(
      db,
      'SELECT k, a.w, b.w FROM t JOIN d a USING (g) JOIN d b USING (g) WHERE k % 60 = 0',
    );
    expect(joined.queries[0].operators[0].rows).toBe(16_000);
    expect(rowsByKind(joined, 'join')).toEqual([16_000, expect.toBeOneOf([400, 11_200])]);
    expect(rowsByKind(joined, 'filter')).toEqual([10]);

    const probed = await profileOf(db, 'SELECT k, w FROM t LEFT JOIN d USING (g) WHERE k % 5 > 0');
    expect([rowsByKind(probed, 'filter'), rowsByKind(probed, 'join')]).toEqual([[480], [19_200]]);

    const selected = await profileOf(db, 'SELECT k, w FROM t LEFT JOIN d USING (g) WHERE g <> 3 AND k < 350');
    expect([rowsByKind(selected, 'filter')[0], rowsByKind(selected, 'join')]).toEqual([300, [12_000]]);

    const unique = await profileOf(
      db,
      'FROM t JOIN (FROM d WHERE w < 7) a USING (g) JOIN d b ON b.w = k AND b.g + k > 9 WHERE k > a.w',
    );
    expect(unique.queries[0].operators.filter(({ kind }) => kind === 'join')[0].rows).toBe(unique.rowsReturned);
    expect(unique.rowsReturned).toBe(271);

    const others = await profileOf(
      db,
      'SELECT rank() OVER (PARTITION BY g ORDER BY x) FROM (SELECT g, unnest(list) AS x FROM t UNION ALL FROM d)',
    );
    expect(['unnest', 'union', 'window'].map((kind) => rowsByKind(others, kind))).toEqual([[1800], [2080], [2080]]);

    const rounds = await profileOf(
      db,
      'WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 9) FROM r',
    );
    expect([rowsByKind(rounds, 'recursion'), rowsByKind(rounds, 'filter')]).toEqual([[9], [8]]);
  });
});

test('a timeline has each segment once, and pipelines name what they fuse', async () => {
  const db = await openOnClock({ workers: 2, segmentRows: 10_000 });
  await db.sql(`CREATE TABLE t AS SELECT i AS k, i % 7 AS g FROM range(80000) r(i);
    CREATE TABLE d AS SELECT i AS g, i * 2 AS w FROM range(7) r(i)`);
  const sql = 'SELECT w, max(k % (w + 1)) FROM t JOIN d USING (g) WHERE k >= 30000 GROUP BY w';
  const [{ operators, pipelines, leaves, millis, isComplete }] = (await profileOf(db, sql)).queries;
  const scanOf = (table) => operators.findIndex(({ description }) => description.startsWith(`Scan ${table}`));
  expect(operators[scanOf('t')]).toMatchObject({ rows: 50_000, scan: { segments: 8, segmentsSkipped: 3 } });
  // Each leaf reads the small side for itself.
  expect(operators[scanOf('d')]).toMatchObject({ rows: 7, scan: { segmentsScanned: 1, segmentsSkipped: 0 } });
  const numbers = leaves.map(({ spans }) =>
    spans.filter(({ operator, segment }) => segment && operator === scanOf('t')).map(({ segment }) => segment.number),
  );
  expect(numbers).toEqual([
    [5, 7],
    [4, 6, 8],
  ]);
  const kindsFrom = (id) => pipelines.find((one) => one.operators[0] === id).operators.map((at) => operators[at].kind);
  expect(kindsFrom(scanOf('t'))).toEqual(expect.arrayContaining(['scan', 'filter', 'join', 'aggregate']));
  expect(kindsFrom(scanOf('d')).at(-1)).toBe('join');
  expect(isComplete).toBe(true);
  for (const { spans } of leaves) expect(spans.at(-1).start).toBeLessThanOrEqual(millis);

  const analysis = Object.fromEntries((await db.rows(`EXPLAIN ANALYZE ${sql}`)).map(Object.values));
  expect(analysis.operators).toMatch(/Scan t .* 50,000 rows, 3 of 8 segments skipped, in P\d/);
  expect(analysis.pipelines).toMatch(/P\d: [\d.]+ ms for scan > filter .*> join/);
  expect(analysis.leaves).toMatch(/Leaf 2: .*#4 [\d.]+ ms, #6/);
});

test('any job can be watched and cancelled by its id', async () => {
  const db = await openOnClock();
  const ended = db.sql('SELECT max(i % 7) FROM range(1000000000000) r(i)', { label: 'Long' }).catch(({ code }) => code);
  const running = "SELECT job_id FROM sys.jobs WHERE label = 'Long' AND status = 'RUNNING' AND rows_scanned > 0";
  await expect.poll(() => column(db, running)).toHaveLength(1);
  const [id] = await column(db, running);
  expect(rowsByKind(await db.profile(id), 'range')[0]).toBeGreaterThan(0);
  expect([await db.cancel(id), await ended, await db.cancel(id)]).toEqual([true, 'cancelled', false]);
  expect(await db.profile(id)).toMatchObject({ status: 'CANCELED', queries: [{ isComplete: false }] });
  expect(await db.profile('unknown')).toBeUndefined();
});

test("a refresh is queued behind the user's jobs, where it can be cancelled", async () => {
  const db = await openOnClock();
  await db.sql('CREATE TABLE t AS SELECT 1 AS k; ALTER TABLE t CREATE RAW REFLECTION r USING DISPLAY (k)');
  const stream = db.stream('FROM range(1000000000)');
  await stream.next();
  await db.sql('UPDATE t SET k = 2');
  const refreshes = () => db.rows("SELECT job_id, status, label FROM sys.jobs WHERE query_type = 'ACCELERATOR_CREATE'");
  await expect.poll(refreshes).toMatchObject([{ status: 'QUEUED', label: 'r' }]);
  await db.cancel((await refreshes())[0].job_id);
  await stream.return();
  await pass(db, 5000);
  expect(await refreshes()).toMatchObject([{ status: 'CANCELED' }]);
  expect(await column(db, 'FROM t')).toEqual([2]);
});

test('the last 200 profiles outlast a reload, without secrets or parameters', async () => {
  const options = { storage: 'indexeddb', workspace: 'profiles' } as const;
  const [db, host] = [await openOnClock(options), await serveFiles({ 't.csv': 'k\n1\n' })];
  await db.sql(`CREATE TABLE t AS SELECT i::VARCHAR AS token, i AS k FROM range(9) r(i);
    ALTER TABLE t CREATE AGGREGATE REFLECTION r USING DIMENSIONS (k)`);
  const oldest = await profileOf(db, 'FROM t');
  for (let i = 0; i < 200; i++) await db.sql(`SELECT ${i}`);
  const kept = [
    await profileOf(db, 'SELECT k FROM t WHERE k % 4242 = 1'),
    await profileOf(db, "SELECT k FROM t WHERE token < upper('hunter2')"),
    await profileOf(db, 'SELECT max(t::VARCHAR || ?) FROM t WHERE k % ? = 1', { params: ['hunter2', 987654] }),
    await profileOf(db, `FROM '${host.url.replace('//', '//ann:hunter2@')}t.csv?sig=hunter2'`),
  ];
  await db.close();
  const again = await openOnClock(options);
  expect(await Promise.all(kept.map(({ id }) => again.profile(id)))).toEqual(kept);
  expect(JSON.stringify(kept)).not.toMatch(/hunter|ann:|\b987654\b/i);
  expect(JSON.stringify(kept[0].queries)).toContain('4242');
  expect(kept.map(({ isRepeatable }) => isRepeatable)).toEqual([true, false, false, false]);
  const forgotten = await again.profile(oldest.id);
  expect([forgotten.text, forgotten.queries]).toEqual(['FROM t', undefined]);
});

test('jobs that differ only in constants share a pattern', async () => {
  const db = await openOnClock();
  await db.sql("SELECT count(*) FROM range(5) r(i) WHERE i IN (1, 2) AND 'a' < 'b' GROUP BY 1 + 1;");
  await db.sql(
    "select /*+ NO_REFLECTIONS */ COUNT( * )\nfrom range(7) r(i) where i in (3) and ? < 'c' group by 1 + 2",
    { params: ['a'] },
  );
  expect(await column(db, 'SELECT DISTINCT query_pattern FROM sys.jobs')).toEqual([
    'select count(*) from range(?) r(i) where i in (?) and ? < ? group by 1 + ?',
  ]);
});
