import 'fake-indexeddb/auto';
import { describe, expect, test, vi } from 'vitest';
import { parse } from '../../../src/sql/parser';
import { print } from '../../../src/sql/printer';
import { column, MINUTE, openOnClock, pass, serveFiles } from './clock';
import { parquetOf } from './parquet';
import { outcomesOf, usedBy } from './workspace';

const rowsUpTo = (end: number, start = 0) => `SELECT i, i % 5 AS k, i % 3 AS j FROM range(${start}, ${end}) r(i)`;
const reflect = (table = 't', name = 'r') =>
  `ALTER TABLE ${table} CREATE AGGREGATE REFLECTION ${name} USING DIMENSIONS (k) MEASURES (i (SUM, COUNT, MIN))`;
const TOTALS = 'SELECT k, count(*) AS n, sum(i) AS s, min(i) AS m FROM t GROUP BY k ORDER BY k';

async function open(options?) {
  const db = await openOnClock(options);
  await db.sql(`CREATE TABLE t AS ${rowsUpTo(3000)}; ${reflect()}`);
  return db;
}

const status = (db) => column(db, "SELECT status || ' ' || refresh_status FROM sys.reflections");
const lastRefresh = async (db) =>
  (
    await db.rows(
      'SELECT series_ordinal AS ordinal, input_records AS read, output_records AS written FROM sys.refreshes',
    )
  ).at(-1);

async function expectServed(db, sql = TOTALS, name = 'r') {
  expect(await usedBy(db, sql)).toEqual([name]);
  expect(await db.rows(sql)).toEqual(await db.rows(sql.replace('SELECT', 'SELECT /*+ NO_REFLECTIONS */')));
}

describe('policies', () => {
  test('a period holds a refresh back, and stale rows never answer', async () => {
    const db = await open();
    await db.sql('ALTER TABLE t SET REFRESH EVERY 10 MINUTES; DELETE FROM t WHERE i < 9');
    expect(await outcomesOf(db, TOTALS)).toMatchObject([
      { outcome: 'unavailable', reason: expect.stringContaining('next refresh is at') },
    ]);
    await pass(db, 9 * MINUTE);
    expect(await status(db)).toEqual(['CANNOT_ACCELERATE_SCHEDULED SCHEDULED']);
    await pass(db, MINUTE);
    expect(await status(db)).toEqual(['CAN_ACCELERATE SCHEDULED']);
    await expectServed(db);
    await pass(db, 30 * MINUTE);
    expect(await column(db, 'SELECT count(*) FROM sys.refreshes')).toEqual([2]);
  });

  test("a dataset overrides its space's policy part by part", async () => {
    const db = await openOnClock();
    await db.sql(`CREATE TABLE s.a AS ${rowsUpTo(99)}; CREATE TABLE s.b AS FROM s.a; ${reflect('s.a')}; ${reflect('s.b')};
      ALTER SPACE S SET REFRESH NEVER; ALTER SPACE s SET EXPIRE AFTER 2 DAYS; ALTER TABLE s.b SET REFRESH ON CHANGE;
      DELETE FROM s.a WHERE i = 1; DELETE FROM s.b WHERE i = 1`);
    await pass(db, 60 * MINUTE);
    expect(await status(db)).toEqual(['CANNOT_ACCELERATE_MANUAL MANUAL', 'CAN_ACCELERATE ON_DATA_CHANGES']);
    const policies = "SELECT refresh || ' ' || expire_after_millis FROM sys.refresh_policies";
    expect(await column(db, policies)).toEqual(['NEVER 172800000', 'ON CHANGE 172800000']);
    await db.sql('ALTER TABLE s.b SET REFRESH DEFAULT; ALTER SOURCE s REFRESH REFLECTIONS');
    expect(await status(db)).toEqual(['CAN_ACCELERATE MANUAL', 'CAN_ACCELERATE MANUAL']);
  });

  test('an expired reflection is not used until it is renewed, and the policy outlasts a reload', async () => {
    const options = { storage: 'indexeddb', workspace: 'expiry' };
    let db = await open(options);
    await db.sql('ALTER TABLE t SET REFRESH NEVER; ALTER TABLE t SET EXPIRE AFTER 1 HOUR');
    await db.close();
    db = await openOnClock(options);
    await pass(db, 59 * MINUTE);
    await expectServed(db);
    await pass(db, MINUTE);
    expect(await outcomesOf(db, TOTALS)).toMatchObject([{ reason: expect.stringContaining('expired') }]);
    await db.sql('ALTER TABLE t REFRESH REFLECTIONS');
    await expectServed(db);
  });

  test('a period checks a remote file unasked, and backs off while its host is down', async () => {
    const [db, host] = [await openOnClock(), await serveFiles({ 't.csv': 'k,i\n1,1\n' })];
    await db.addUrl('t', `${host.url}t.csv`);
    await db.sql(`${reflect()}; ALTER TABLE t SET REFRESH EVERY 1 HOUR`);
    host.habit = (request) => (request.socket.destroy(), true);
    await pass(db, 60 * MINUTE);
    expect(await status(db)).toEqual(['CAN_ACCELERATE_WITH_FAILURES SCHEDULED']);
    const counts = [];
    for (let minute = 0; minute < 8; minute++) {
      await pass(db, MINUTE);
      counts.push(...(await column(db, 'SELECT num_failures FROM sys.reflections')));
    }
    expect(counts).toEqual([2, 2, 3, 3, 3, 3, 3, 4]);
    host.habit = undefined;
    host.publish('/t.csv', 'k,i\n1,1\n2,2\n');
    await pass(db, 15 * MINUTE);
    expect(await db.rows('SELECT record_count, num_failures FROM sys.reflections')).toEqual([
      { record_count: 2, num_failures: 0 },
    ]);
  });

  test.for([
    ['TABLE t SET REFRESH EVERY 0 SECONDS', /from 1 second/],
    ['TABLE t SET REFRESH EVERY 2 FORTNIGHTS', /FORTNIGHTS/],
    ['TABLE t SET REFRESH METHOD INCREMENTAL BY ii', /no column named "ii"/],
    ['VIEW v SET EXPIRE NEVER', /is a view/],
    ['SOURCE nowhere SET REFRESH NEVER', /no source or space named "nowhere"/],
    ['SPACE "@home" SET REFRESH METHOD INCREMENTAL BY i', /one dataset/],
  ] as const)('ALTER %s is refused', async ([text, message]) => {
    const db = await openOnClock();
    await db.sql('CREATE TABLE t (i INTEGER); CREATE VIEW v AS FROM t');
    await expect(db.sql(`ALTER ${text}`)).rejects.toThrow(message);
  });

  test.for([
    'ALTER TABLE t SET REFRESH EVERY 90 SECONDS',
    'ALTER TABLE t SET REFRESH METHOD INCREMENTAL BY "a b"',
    'ALTER SOURCE s SET EXPIRE NEVER',
    'ALTER SOURCE s REFRESH REFLECTIONS',
    'SUGGEST REFLECTIONS FOR s.t',
  ])('%s prints as it was written', (sql) => expect(print(parse(sql)[0])).toBe(sql));
});

describe('incremental refresh', () => {
  test('appended rows are merged with the groups, unless the method is FULL', async () => {
    const db = await open();
    await db.sql('INSERT INTO t VALUES (-1, 0, 0), (7, NULL, 0)');
    await pass(db, 1000);
    expect(await lastRefresh(db)).toEqual({ ordinal: 1, read: 7, written: 6 });
    await expectServed(db);
    await db.sql(
      'ALTER TABLE t SET REFRESH METHOD FULL; INSERT INTO t VALUES (1, 1, 1); ALTER TABLE t REFRESH REFLECTIONS',
    );
    expect(await lastRefresh(db)).toMatchObject({ ordinal: 0, read: 3003 });
  });

  test('a raw reflection writes only the new rows, and does not pile up segments', async () => {
    const db = await openOnClock();
    await db.sql(`CREATE TABLE t AS ${rowsUpTo(3000)}; CREATE VIEW v AS SELECT i FROM t WHERE k = 1;
      ALTER VIEW v CREATE RAW REFLECTION r USING DISPLAY (i)`);
    const append = (i) => db.sql(`INSERT INTO t VALUES (${i}, 1, 0), (0, 2, 0); ALTER TABLE t REFRESH REFLECTIONS`);
    await append(-1);
    expect(await lastRefresh(db)).toEqual({ ordinal: 1, read: 2, written: 1 });
    for (let i = 0; i < 20; i++) await append(i);
    await expectServed(db, 'SELECT i FROM v');
    expect((await db.submit('FROM v').profile()).segmentsScanned).toBeLessThan(9);
  });

  test('an increasing column spares the download of old rows, unless their count has changed', async () => {
    const [db, host] = [await openOnClock(), await serveFiles({ 't.parquet': await parquetOf(rowsUpTo(200_000)) })];
    await db.addUrl('t', `${host.url}t.parquet`);
    await db.sql(`ALTER TABLE t SET REFRESH METHOD INCREMENTAL BY i; ${reflect()}`);
    const fullBytes = host.bytes;
    const replace = async (sql) => {
      host.publish('/t.parquet', await parquetOf(sql));
      host.bytes = 0;
      await db.sql('ALTER TABLE t REFRESH REFLECTIONS');
    };
    await replace(rowsUpTo(210_000));
    expect(await lastRefresh(db)).toMatchObject({ ordinal: 1 });
    expect(host.bytes).toBeLessThan(fullBytes / 3);
    await expectServed(db);
    await replace(rowsUpTo(220_000, 5));
    expect(await lastRefresh(db)).toMatchObject({ ordinal: 0 });
    await expectServed(db);
  });

  test('an UPDATE is never taken for growth', async () => {
    const db = await openOnClock();
    await db.sql(`CREATE TABLE t AS ${rowsUpTo(3000)}; ALTER TABLE t SET REFRESH METHOD INCREMENTAL BY i; ${reflect()};
      UPDATE t SET k = 9 WHERE i = 1; ALTER TABLE t REFRESH REFLECTIONS`);
    await expectServed(db);
    await db.sql(
      `CREATE OR REPLACE TABLE t AS FROM t UNION ALL ${rowsUpTo(3010, 3000)}; ALTER TABLE t REFRESH REFLECTIONS`,
    );
    expect(await lastRefresh(db)).toMatchObject({ ordinal: 1 });
    await expectServed(db);
  });

  test('only the new files of a dataset are read', async () => {
    const [db, host] = [await openOnClock(), await serveFiles({})];
    const entries = [''];
    for (const part of [1, 2, 3]) {
      const file = await parquetOf(rowsUpTo(part * 1000, part * 1000 - 1000));
      host.publish(`/${part}.parquet`, file);
      entries.push(`<Contents><Key>${part}.parquet</Key><Size>${file.length}</Size></Contents>`);
    }
    const list = (...parts) =>
      host.publish('/', `<ListBucketResult>${parts.map((part) => entries[part]).join('')}</ListBucketResult>`);
    list(2, 3);
    await db.addUrl('t', host.url);
    await db.sql(reflect());
    list(1, 2, 3);
    await db.sql('ALTER TABLE t SET REFRESH NEVER; ALTER TABLE t REFRESH METADATA');
    await expectServed(db);
    await db.sql('ALTER TABLE t REFRESH REFLECTIONS');
    expect(await lastRefresh(db)).toMatchObject({ ordinal: 1, read: 1005 });
    await expectServed(db);
    list(1, 3);
    await db.sql('ALTER TABLE t REFRESH REFLECTIONS');
    expect(await lastRefresh(db)).toMatchObject({ ordinal: 0 });
    await expectServed(db);
  });
});

describe('builds', () => {
  test.for(['ALTER TABLE t REFRESH REFLECTIONS', 'SELECT 1'])('the source is read once after %s', async (next) => {
    const db = await open();
    await db.sql(`ALTER TABLE t CREATE AGGREGATE REFLECTION fine USING DIMENSIONS (k, j) MEASURES (i (SUM, COUNT, MIN));
      DELETE FROM t WHERE i < 9; ${next}`);
    await pass(db, 1000);
    expect(await column(db, 'SELECT input_records FROM sys.refreshes')).toEqual([3000, 15, 3000, 2991]);
    const graph =
      "SELECT reflection_name || ' < ' || dependency_path FROM sys.dependencies JOIN sys.reflections USING (reflection_id) ORDER BY 1";
    expect(await column(db, graph)).toEqual(['fine < t', 'r < fine', 'r < t']);
    await expectServed(db);
  });

  test.for([
    [1, ['RUNNING', 'PENDING']],
    [2, ['RUNNING', 'RUNNING']],
  ])('%i of two unrelated refreshes run at once', async ([limit, states]) => {
    const [db, host] = [await openOnClock(), await serveFiles({ 'a.csv': 'k,i\n1,1\n', 'b.csv': 'k,i\n1,1\n' })];
    for (const name of ['a', 'b']) await db.addUrl(name, `${host.url}${name}.csv`);
    await db.sql(`${reflect('a')}; ${reflect('b')}; SET max_concurrent_refreshes = ${limit}`);
    host.habit = () => true;
    vi.setSystemTime(Date.now() + 2 * MINUTE);
    await db.sql('ALTER SPACE "@home" SET REFRESH EVERY 1 MINUTE');
    await expect
      .poll(() => column(db, 'SELECT refresh_status FROM sys.reflections'), { timeout: 5000 })
      .toEqual(states);
  });

  test('a raw reflection is not built from one in another order', async () => {
    const db = await openOnClock();
    await db.sql(`CREATE TABLE t AS ${rowsUpTo(3000)}; CREATE VIEW v AS FROM t WHERE j = 1;
      ALTER VIEW v CREATE RAW REFLECTION sorted USING DISPLAY (i, k) LOCALSORT BY (k);
      ALTER VIEW v CREATE RAW REFLECTION r USING DISPLAY (i)`);
    await expectServed(db, 'SELECT i FROM v LIMIT 3');
  });

  test("a refresh waits for the user's jobs, and what it replaces stays while one may read it", async () => {
    const db = await open();
    const hold = async () => {
      const stream = db.stream('FROM t, range(10000)')[Symbol.asyncIterator]();
      await stream.next();
      return stream;
    };
    const stream = await hold();
    await db.sql('DELETE FROM t WHERE i < 9');
    await new Promise((resolve) => setTimeout(resolve, 500));
    expect(await status(db)).toEqual(['REFRESHING PENDING']);
    await db.sql('ALTER TABLE t REFRESH REFLECTIONS');
    const states = () => column(db, 'SELECT state FROM sys.materializations');
    const surplus = () => column(db, 'SELECT total_footprint_bytes > current_footprint_bytes FROM sys.reflections');
    expect([await states(), await surplus()]).toEqual([['DEPRECATED', 'DONE'], [true]]);
    await stream.return();
    await pass(db, 3000);
    expect([await states(), await surplus()]).toEqual([['DELETED', 'DONE'], [false]]);
  });

  test('a failed or cancelled refresh leaves the old materialization', async () => {
    const db = await openOnClock();
    await db.sql(`CREATE TABLE t AS ${rowsUpTo(100)}; CREATE VIEW v AS SELECT k, CAST(i AS TINYINT) AS i FROM t; ${reflect('v')};
      ALTER TABLE t SET REFRESH NEVER; INSERT INTO t SELECT 1, 1, 1 FROM range(2000000)`);
    const job = db.submit('ALTER TABLE t REFRESH REFLECTIONS');
    job.cancel();
    await expect(job.result).rejects.toMatchObject({ code: 'cancelled' });
    await db.sql('INSERT INTO t VALUES (999, 1, 1); ALTER TABLE t SET REFRESH DEFAULT');
    await pass(db, 90 * MINUTE);
    expect(await column(db, 'SELECT state FROM sys.materializations')).toEqual(['DONE', 'FAILED']);
    expect(await status(db)).toEqual(['FAILED GIVEN_UP']);
    expect(await db.rows('SELECT count(*) AS n FROM v')).toEqual([{ n: 2_000_101 }]);
  });

  test('a broken definition is INVALID until it is mended', async () => {
    const db = await open();
    await db.sql('CREATE OR REPLACE TABLE t AS SELECT 1 AS i');
    await pass(db, MINUTE);
    expect(await status(db)).toEqual(['INVALID GIVEN_UP']);
    await db.sql(`CREATE OR REPLACE TABLE t AS ${rowsUpTo(999)}`);
    await pass(db, MINUTE);
    await expectServed(db);
  });
});
