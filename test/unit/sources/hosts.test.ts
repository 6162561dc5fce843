import 'fake-indexeddb/auto';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { openEngine, type HarnessOptions } from '../../harness/engine';
import { lockManager } from '../storage/locks';
import { openWriter } from './files';
import { startBucket } from './stores';

vi.stubGlobal('navigator', { locks: lockManager() });

const writer = await openWriter();
const { bytes: ten } = await writer.write('ten.parquet', 'SELECT i::INTEGER AS n FROM range(10) t(i)');
const { bytes: large } = await writer.write(
  'large.parquet',
  'SELECT hash(i) AS a, hash(-i) AS b, [{x: hash(i + 1), y: 1}] AS l FROM range(102400) t(i)',
  'ROW_GROUP_SIZE 10240',
);

let db: Awaited<ReturnType<typeof openEngine>>;
let bucket: Awaited<ReturnType<typeof startBucket>>;
let workspace = 0;
const open = (options: HarnessOptions = {}) =>
  openEngine({ storage: 'indexeddb', workspace: `w${workspace}`, ...options });
const reopen = async (options?: HarnessOptions) => {
  await db.close();
  db = await open(options);
};
beforeEach(async () => {
  workspace++;
  [db, bucket] = await Promise.all([open(), startBucket(2)]);
});
afterEach(async () => {
  await db.close();
  bucket.host.close();
});

const rows = async (sql: string) => (await db.rows(sql)).map(Object.values);
const fetched = async (sql: string) => (await db.submit(sql).profile()).bytesFetched;

describe('a source', () => {
  beforeEach(async () => {
    for (const key of ['Trips.parquet', 'sales/y=1/a.parquet', 'sales/y=2/a.parquet', 'odd/[1].parquet'])
      bucket.put(key, ten);
    await db.addSource('lake', 's3://lake', bucket.options);
  });

  test('lists names without opening files, and looks up those that it does not know', async () => {
    expect(await rows('SELECT path, kind FROM sys.source_entries')).toEqual([
      ['lake."Trips.parquet"', 'file'],
      ['lake.odd', 'folder'],
      ['lake.sales', 'folder'],
    ]);
    expect(await rows('SHOW FILES IN lake.odd')).toEqual([
      ['[1].parquet', 'file', ten.length, 'lake.odd."[1].parquet"'],
    ]);
    expect(bucket.opened()).toEqual([]);
    bucket.put('new.csv', 'n\n7\n');
    const sums = ['trips', 'sales', 'odd."[1].parquet"', '"new.csv"'].map(
      (name) => `(SELECT sum(n) FROM lake.${name})`,
    );
    expect(await rows(`SELECT ${sums.join()}`)).toEqual([[45, 90, 45, 7]]);
    expect(await rows(`SELECT count(*) FROM 's3://lake/sales/*/*.parquet'`)).toEqual([[20]]);
    await expect(db.sql('FROM lake.nothing')).rejects.toMatchObject({ code: 'not_found' });
    await db.sql('ALTER SOURCE lake REFRESH METADATA');
    expect(await rows('SELECT count(*) FROM sys.source_entries')).toEqual([[4]]);
    await expect(db.sql('DROP SOURCE lake')).rejects.toThrow(/CASCADE/);
    await db.sql('ALTER SPACE lake RENAME TO pond; FROM pond.odd; DROP SOURCE pond CASCADE');
    expect(await rows('FROM sys.sources')).toEqual([]);
  });

  test('that is down is marked, answers from the cache until that expires, and recovers by itself', async () => {
    await db.addSource('lake', 's3://lake', { ...bucket.options, replace: true, checkSeconds: 0 });
    await db.sql('SELECT sum(n) FROM lake.sales');
    bucket.refuse = () => 503;
    expect((await db.sql('SELECT sum(n) FROM lake.sales')).schema.metadata.has('lochan.checkedAt')).toBe(true);
    expect(await rows('SELECT status, cause FROM sys.sources')).toEqual([['down', expect.stringContaining('503')]]);
    bucket.refuse = undefined;
    await vi.waitFor(async () => expect(await rows('SELECT status FROM sys.sources')).toEqual([['ok']]), 10_000);
    await db.addSource('lake', 's3://lake', { ...bucket.options, replace: true, expireSeconds: 0 });
    bucket.refuse = () => 503;
    await expect(db.sql('SELECT sum(n) FROM lake.sales')).rejects.toThrow(/expired.*503/);
  });

  test('that is immutable is asked again only by REFRESH METADATA', async () => {
    await db.addSource('lake', 's3://lake', { ...bucket.options, replace: true, checkSeconds: 0, immutable: true });
    await db.sql('SELECT sum(n) FROM lake.sales');
    bucket.put('sales/y=3/a.parquet', ten);
    await reopen();
    bucket.opened();
    expect(await rows('SELECT sum(n) FROM lake.sales')).toEqual([[90]]);
    expect(bucket.host.requests).toEqual([]);
    expect(await rows('ALTER TABLE lake.sales REFRESH METADATA; SELECT sum(n) FROM lake.sales')).toEqual([[135]]);
  });

  test('is not down for a file that is gone, which FORGET METADATA drops', async () => {
    await db.sql('FROM lake.trips');
    bucket.remove('Trips.parquet');
    await db.sql('ALTER SOURCE lake REFRESH METADATA');
    expect(await rows('SELECT status FROM sys.sources')).toEqual([['ok']]);
    await db.sql('ALTER TABLE lake.trips FORGET METADATA');
    await expect(db.sql('FROM lake.trips')).rejects.toThrow(/no table or view/);
  });

  test('that hangs holds up no other', async () => {
    const { habit } = bucket.host;
    bucket.host.habit = (request, response) => request.url.includes('odd') || habit(request, response);
    const waiting = db.submit('FROM lake.odd');
    expect(await rows('SELECT sum(n) FROM lake.sales')).toEqual([[90]]);
    waiting.cancel();
    await expect(waiting.result).rejects.toMatchObject({ code: 'cancelled' });
  });
});

describe('keys', () => {
  const keys = {
    accessKeyId: 'AKIDHUSH',
    secretAccessKey: 'hush-hush',
    headers: { 'X-Team': 'hush' },
    region: 'eu-west-1',
  };
  const add = (options = {}) =>
    db.addUrl('t', 's3://lake/t/', { ...bucket.options, ...keys, checkSeconds: 0, ...options });
  beforeEach(() => {
    bucket.put('t/a.parquet', large);
    bucket.refuse = ({ authorization }) =>
      /Credential=AKIDHUSH\/\d+\/eu-west-1\/s3/.test(String(authorization)) ? undefined : 403;
  });

  async function allStored(): Promise<string> {
    const database = await (await import('idb')).openDB(`lochan/w${workspace}`);
    const values = await Promise.all([...database.objectStoreNames].map((name) => database.getAll(name)));
    database.close();
    return JSON.stringify(values, (_, value) => (typeof value === 'bigint' ? String(value) : value));
  }

  test('are not stored unasked, and giving them again keeps the cache', async () => {
    await add();
    await db.sql('SELECT max(a) FROM t');
    await reopen();
    expect(await allStored()).not.toMatch(/hush/i);
    expect(await rows('SELECT keys FROM sys.sources')).toEqual([['missing']]);
    expect(await fetched('SELECT max(a) FROM t')).toBe(0);
    await expect(db.sql('SELECT max(b) FROM t')).rejects.toThrow(/keys.*were not stored/);
    await add({ replace: true });
    expect(await fetched('SELECT max(a) FROM t')).toBe(0);
    expect(await fetched('SELECT max(b) FROM t')).toBeGreaterThan(0);
  });

  test('that are stored work after a reload, and no secret is shown', async () => {
    await add({ storeKeys: true });
    const refused = await add({ accessKeyId: 'WRONGHUSH', replace: true, format: 'csv' }).catch(
      (error) => error.message,
    );
    expect(refused).toMatch(/403.*keys/);
    const misplaced = await db.sql(`FROM 's3://id:hush@lake/t/a.parquet'`).catch((error) => error.message);
    await reopen();
    expect(await fetched('SELECT max(b) FROM t')).toBeGreaterThan(0);
    bucket.refuse = undefined;
    await db.addUrl('u', `${bucket.host.origin.replace('//', '//me:hush@')}/lake/t/*.parquet?token=hush`);
    const tables = ['sources', 'files', 'datasets', 'jobs_recent'].map((name) => `FROM sys.${name}`);
    const shown = await Promise.all([...tables, 'EXPLAIN FROM t, u'].map(rows));
    expect(JSON.stringify([refused, misplaced, shown])).not.toMatch(/hush/i);
  });

  test("include a URL's password", async () => {
    bucket.refuse = ({ authorization }) => (authorization === `Basic ${btoa('me:hush')}` ? undefined : 401);
    await db.addUrl('t', `${bucket.host.origin.replace('//', '//me:hush@')}/lake/t/a.parquet`);
    expect(await fetched('SELECT max(b) FROM t')).toBeGreaterThan(0);
    await reopen();
    expect(await allStored()).not.toMatch(new RegExp(`hush|${btoa('me:hush')}`));
  });
});

describe('fetched columns', () => {
  beforeEach(() => db.addUrl('t', bucket.put('large.parquet', large)));

  test('outlast a reload, until they are forgotten', async () => {
    const query = 'SELECT max(a), sum(l[1].y) FROM t';
    const answer = await rows(query);
    await reopen();
    expect(await fetched(query)).toBe(0);
    expect(await rows(query)).toEqual(answer);
    expect(await fetched(`SELECT max(a) FROM '${bucket.host.origin}/lake/large.parquet'`)).toBeLessThan(50_000);
    await db.sql('ALTER TABLE t FORGET METADATA');
    expect(await fetched(query)).toBeGreaterThan(700_000);
  });

  test('make room for newer ones', async () => {
    await reopen({ fetchCacheBytes: 2_000_000 });
    await db.sql('SELECT max(a) FROM t; SELECT max(b) FROM t');
    await reopen({ fetchCacheBytes: 2_000_000 });
    expect(await fetched('SELECT max(b) FROM t')).toBe(0);
    expect(await fetched('SELECT max(a) FROM t')).toBeGreaterThan(500_000);
  });

  test('count towards max_fetch_bytes only where they are needed and not cached', async () => {
    await db.sql('SELECT max(a) FROM t; SET max_fetch_bytes = 400000');
    bucket.host.bytes = 0;
    await expect(db.sql('SELECT max(b) FROM t')).rejects.toThrow(/about 0\.8\d* MB.*max_fetch_bytes/);
    expect(bucket.host.bytes).toBe(0);
    expect(await fetched('FROM t LIMIT 100')).toBeLessThan(large.length / 10);
    await db.sql('SELECT min(a), count(*) FROM t');
    await expect(db.addUrl('u', bucket.put('a.csv', 'number\n'.repeat(100_000)))).rejects.toThrow(/max_fetch_bytes/);
    await db.sql('RESET max_fetch_bytes; SELECT max(b) FROM t');
  });
});

test('the page is asked before a download of over 200 MB', async () => {
  const asked: number[] = [];
  await reopen({ confirmFetch: (bytes) => asked.push(bytes) < 0 });
  bucket.host.habit = (_, response) =>
    response.writeHead(200, { 'Content-Length': 3e8 }).write('a,b\n'.repeat(100)) || true;
  await expect(db.addUrl('t', `${bucket.host.origin}/a.csv`)).rejects.toMatchObject({ code: 'cancelled' });
  expect(asked).toEqual([3e8]);
});

test('the copies of text files are kept across reloads, and deleted with their dataset', async () => {
  const segmentCount = async () => {
    await reopen();
    const database = await (await import('idb')).openDB(`lochan/w${workspace}`);
    return database.count('small').finally(() => database.close());
  };
  for (let i = 0; i < 3; i++) bucket.put(`t/k=${i}/a.csv`, `n\n${i}.5\n`.replace('0.5', '4'));
  await db.addUrl('t', 's3://lake/t/', bucket.options);
  await reopen();
  expect(await segmentCount()).toBe(3);
  bucket.opened();
  expect(await rows('SELECT sum(n), sum(k) FROM t')).toEqual([[8, 3]]);
  expect(bucket.opened()).toEqual([]);
  await db.sql('DROP TABLE t');
  expect(await segmentCount()).toBe(0);
});
