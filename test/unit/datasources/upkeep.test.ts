import 'fake-indexeddb/auto';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openEngine } from '../../harness/engine';
import { column, MINUTE, openOnClock, pass } from '../reflections/clock';
import { usedBy } from '../reflections/workspace';
import { lockManager } from '../storage/locks';

const COUNTED = `CREATE TABLE d FROM EVENTS (ts TIMESTAMP, k VARCHAR) AS
  SELECT FLOOR(ts TO DAY) AS __time, k, count(*) AS n FROM events GROUP BY ALL PARTITIONED BY DAY`;
const segmentRows = (db) => column(db, "SELECT num_rows FROM sys.segments WHERE datasource = 'd'");
const day = (number: number) => `TIMESTAMP '2024-01-01' + to_days(${number})`;

async function open(options = {}) {
  const db = await openEngine({ compactsWhenIdle: false, ...options });
  onTestFinished(() => db.close());
  return db;
}

test('idle time rolls up again what was appended apart', async () => {
  const db = await openOnClock();
  await db.sql(COUNTED);
  for (const number of [0, 1, 0, 1, 0]) await db.sql(`INSERT INTO d EVENTS SELECT ${day(number)} AS ts, 'a' AS k`);
  expect(await segmentRows(db)).toEqual([1, 1, 1, 1, 1]);
  for (let look = 0; look < 4; look++) await pass(db, 3000);
  expect(await column(db, 'SELECT n FROM d')).toEqual([3, 2]);
  await pass(db, 10 * MINUTE);
  expect(await column(db, "SELECT status FROM sys.jobs WHERE query_type = 'COMPACTION'")).toEqual(['COMPLETED']);
});

test('intervals expire as time passes', async () => {
  const db = await openOnClock();
  await db.sql(`INSERT INTO d SELECT now() - to_minutes(10 * i) AS __time, i FROM range(3) t(i) PARTITIONED BY MINUTE;
    ALTER TABLE d SET RETENTION (KEEP LAST INTERVAL 15 MINUTE, DROP ALL)`);
  expect(await column(db, 'SELECT i FROM d')).toEqual([1, 0]);
  for (let minute = 0; minute < 8; minute++) await pass(db, MINUTE);
  expect(await column(db, 'SELECT i FROM d')).toEqual([0]);
});

test('a query reads only the segments of its time, also among thousands', async () => {
  const db = await open();
  await db.sql(
    `INSERT INTO d SELECT ${day(0)} + to_hours(i * 7919 % 2000) AS __time FROM range(4000) t(i) PARTITIONED BY HOUR`,
  );
  expect(await column(db, 'SELECT num_segments FROM sys.datasources')).toEqual([2000]);
  const job = db.submit(`SELECT max(minute(__time)) FROM d WHERE __time >= ${day(3)} AND __time < ${day(4)}`);
  expect(await job.profile()).toMatchObject({ segmentsScanned: 24, rowsScanned: 48 });
});

test('events in one interval are merged without a new version, and late ones leave few segments', async () => {
  const db = await open();
  await db.sql(`CREATE TABLE d AS SELECT ${day(0)} AS __time, i % 2 AS k FROM range(5000) t(i) PARTITIONED BY DAY;
    ALTER TABLE d SET REFRESH NEVER; ALTER TABLE d CREATE AGGREGATE REFLECTION r USING DIMENSIONS (k)`);
  for (let i = 0; i < 10; i++) await db.sql(`INSERT INTO d VALUES (${day(0)}, 1)`);
  expect(await segmentRows(db)).toEqual([5000, 8, 1, 1]);
  expect(await usedBy(db, 'SELECT k, count(*) FROM d GROUP BY k')).toEqual(['r']);

  await db.sql('ALTER TABLE d DROP REFLECTION r');
  for (let i = 0; i < 30; i++) await db.sql(`INSERT INTO d SELECT ${day(0)} + to_days(i), 1 FROM range(5) t(i)`);
  expect((await segmentRows(db)).length).toBeLessThan(80);
  expect(await column(db, 'SELECT count(*) FROM d')).toEqual([5160]);
});

test('events that never pause are rolled up again too', async () => {
  const db = await open({ segmentRows: 16 });
  await db.sql(COUNTED);
  for (let i = 0; i < 20; i++) await db.sql(`INSERT INTO d EVENTS SELECT ${day(0)} AS ts, i AS k FROM range(3) t(i)`);
  const [{ stored, events }] = await db.rows('SELECT count(*) AS stored, sum(n) AS events FROM d');
  expect(stored).toBeLessThan(16);
  expect(events).toBe(60);
});

test('an appended file is events, and compaction does not let it in twice', async () => {
  const db = await open();
  await db.sql(`${COUNTED} DISCOVER DIMENSIONS`);
  const add = (text: string) => db.addFile('d', new File([text], 'events.csv'), { append: true });
  const first = 'ts,k\n2024-01-01 01:00:00,a\n2024-01-02 01:00:00,a\n2024-01-01 02:00:00,a\n';
  expect((await add(first)).notes).toEqual(['Rolled up: events 3, rows 2.']);
  await add('ts,k,port\n2024-01-01 03:00:00,a,\n2024-01-02 03:00:00,a,80\n');
  await db.sql('ALTER TABLE d COMPACT');
  expect(await db.rows('SELECT n, port FROM d')).toEqual([
    { n: 3, port: null },
    { n: 1, port: 80 },
    { n: 1, port: null },
  ]);
  await expect(add(first)).rejects.toThrow('already there');
});

test('tabs that overwrite, append and compact at once lose nothing', async () => {
  vi.stubGlobal('navigator', { locks: lockManager() });
  onTestFinished(() => void vi.unstubAllGlobals());
  const options = { storage: 'indexeddb', workspace: 'tabs' };
  const one = await open(options);
  await one.sql('CREATE TABLE d (__time TIMESTAMP, n BIGINT) PARTITIONED BY DAY ROLLUP BY DAY (sum(n))');
  const other = await open(options);
  for (let i = 0; i < 6; i++) {
    const itself = `REPLACE INTO d OVERWRITE WHERE __time < ${day(1)} FROM d WHERE __time < ${day(1)}`;
    await Promise.all([
      one.sql(i % 2 ? itself : 'ALTER TABLE d COMPACT'),
      other.sql(`INSERT INTO d VALUES (${day(0)}, 1), (${day(1)}, 1)`),
    ]);
  }
  const reopened = await open(options);
  await reopened.sql('ALTER TABLE d COMPACT');
  expect(await column(reopened, 'SELECT n FROM d')).toEqual([6, 6]);
});
