import 'fake-indexeddb/auto';
import { openDB } from 'idb';
import { afterAll, afterEach, describe, expect, test } from 'vitest';
import { FrameWriter } from '../../../src/broker/archive/frames';
import { fromJson, toJson } from '../../../src/broker/archive/json';
import { sqlWithoutSecrets } from '../../../src/broker/archive/sql-secrets';
import { checksum } from '../../../src/segments/checksum';
import { openEngine } from '../../harness/engine';
import { startHost } from '../sources/host';

const host = await startHost();
const opened = [];
afterAll(() => host.close());
afterEach(() => Promise.all(opened.splice(0).map((db) => db.close())));

async function workspace(sql = '', options = {}) {
  const db = await openEngine(options);
  opened.push(db);
  if (sql) await db.sql(sql);
  return db;
}

const bytesOf = async ({ stream }) => Buffer.from(await new Response(stream).arrayBuffer());
const exported = async (db, options?) => bytesOf(await db.exportWorkspace(options));
const column = async (db, sql) => (await db.rows(sql)).map((row) => Object.values(row)[0]);
const usedBy = async (db, sql) =>
  (await db.submit(sql).profile()).reflections.filter(({ outcome }) => outcome === 'used').map(({ name }) => name);
const csv = (name, text) => new File([text], name);

test('records keep the values that JSON lacks', () => {
  const value = {
    a: [2n ** 100n, -0, NaN, -Infinity, '~m', '~', ['~m']],
    b: new Map([['~i1', Uint8Array.of(0, 255)]]),
  };
  expect(fromJson(toJson(value))).toEqual(value);
});

test('a whole workspace comes back, in one that has commits of its own, and after a restart', async () => {
  const from = await workspace(
    `CREATE TABLE sales.eu.orders (id INTEGER PRIMARY KEY, amount DECIMAL(38,2) CHECK (amount > 0), tags VARCHAR[], x DOUBLE DEFAULT 'nan');
     INSERT INTO sales.eu.orders (id, amount, tags) SELECT i, i + 0.5, ['~m', 'a' || i] FROM range(100) AS r(i);
     CREATE TABLE wide AS SELECT i, md5(i::VARCHAR) AS hash FROM range(60000) AS r(i);
     CREATE TABLE events AS SELECT TIMESTAMP '2024-03-01' + INTERVAL (i) HOUR AS __time, i FROM range(72) AS r(i) PARTITIONED BY DAY;
     CREATE VIEW big AS SELECT * FROM sales.eu.orders WHERE amount > 50;
     COMMENT ON COLUMN sales.eu.orders.amount IS 'In euros';
     ALTER TABLE wide CREATE AGGREGATE REFLECTION totals USING DIMENSIONS () MEASURES (i (SUM));
     CREATE TEMPORARY TABLE scratch AS SELECT 1`,
  );
  await from.append('log', [{ n: 1 }], { producer: 'p', offset: 7 });
  const view = await from.documents.put({ kind: 'view', name: 'Mine', dataset: 'big', value: 1 });
  await from.documents.put({ kind: 'dashboard', name: 'All', value: { tiles: [view.dataset.id] } });

  const stored = { storage: 'indexeddb', workspace: 'whole' } as const;
  const first = await openEngine(stored);
  await first.sql('CREATE TABLE own AS SELECT 1 AS one');
  const { datasets, notes } = await first.importWorkspace(await exported(from));
  expect([datasets.map((path) => path.at(-1)), notes]).toEqual([['orders', 'wide', 'events', 'big', 'log'], []]);
  await first.close();

  const to = await workspace('', stored);
  for (const sql of [
    'FROM sales.eu.orders',
    'FROM big',
    'SELECT count(*), max(hash), sum(i) FROM wide',
    `FROM events WHERE __time >= '2024-03-03'`,
    `SELECT * EXCLUDE (table_catalog) FROM information_schema.columns WHERE table_name = 'orders'`,
  ])
    expect(await to.rows(sql)).toEqual(await from.rows(sql));
  await expect(to.sql('INSERT INTO sales.eu.orders (id) VALUES (1)')).rejects.toMatchObject({ code: 'constraint' });
  expect(await to.append('log', [{ n: 1 }], { producer: 'p', offset: 7 })).toEqual({ appended: 0, skipped: 1 });
  const { dataset } = await to.documents.get({ kind: 'view', name: 'Mine', dataset: 'big' });
  expect((await to.documents.get({ kind: 'dashboard', name: 'All' })).value).toEqual({ tiles: [dataset.id] });
  await expect.poll(() => usedBy(to, 'SELECT sum(i) FROM wide'), { timeout: 20_000 }).toEqual(['totals']);
  await to.sql('INSERT INTO wide VALUES (1, NULL)');
  expect(await column(to, 'SELECT sum(i) FROM wide')).toEqual([1799970001]);
});

test('what the workspace has is overwritten only when that is asked for, and never by a table without rows', async () => {
  const from = await workspace(`CREATE TABLE t AS SELECT 'theirs' AS s; CREATE TABLE u AS SELECT 2 AS n`);
  const to = await workspace(`CREATE TABLE T AS SELECT 'mine' AS s;
    ALTER TABLE t CREATE RAW REFLECTION r USING DISPLAY (s)`);
  const file = await exported(from);
  await expect(to.importWorkspace(file)).rejects.toMatchObject({
    code: 'already_exists',
    message: expect.stringContaining('already has t,'),
  });
  await expect(to.sql('FROM u')).rejects.toMatchObject({ code: 'not_found' });

  const kept = { datasets: [['@home', 'u']], notes: ['Kept as this workspace has them: t.'] };
  expect(await to.importWorkspace(file, { existing: 'keep' })).toEqual(kept);
  await to.importWorkspace(await exported(from, { definitionsOnly: true }), { existing: 'replace' });
  const empty = await workspace('CREATE TABLE t (s VARCHAR)');
  await to.importWorkspace(await exported(empty), { existing: 'replace' });
  expect(await column(to, 'FROM t, u')).toEqual(['mine']);
  for (let time = 0; time < 2; time++) await to.importWorkspace(file, { existing: 'replace' });
  expect(await column(to, 'FROM t, u')).toEqual(['theirs']);
});

test('definitions have no rows, and their tables wait for the files that they were made from', async () => {
  const from = await workspace();
  await from.addFile('sales', csv('jan.csv', 'zip|n\nprivate|1\n'), { delimiter: '|', types: { n: 'DOUBLE' } });
  await from.addFile('sales', csv('feb.csv', 'zip|n\n7|2\n'), { append: true });
  await from.addUrl('remote', host.publish('/year=1/copy.csv', 'word\nprivate\n'), { immutable: true });
  const parquet = new File([await bytesOf(await from.export('FROM sales', { format: 'parquet' }))], 'a b.parquet');
  await from.addFile('lying', parquet, { inPlace: true });
  await from.sql('CREATE VIEW total AS SELECT sum(n) FROM sales; CREATE TABLE made AS FROM sales');
  const file = await exported(from, { definitionsOnly: true });
  expect(file.includes('private')).toBe(false);

  const to = await workspace();
  expect((await to.importWorkspace(file)).notes).toEqual([
    'Add the files of these again, to give them their rows: sales, lying.',
    'These have no rows: made.',
  ]);
  const awaited = () => column(to, 'SELECT path FROM sys.awaited_files');
  expect(await awaited()).toEqual(['sales', 'sales', 'lying']);
  await to.addFile('sales', csv('feb.csv', 'zip|n\n7|2\n'), { append: true });
  await to.addFile('lying', parquet, { inPlace: true, replace: true });
  expect(await awaited()).toEqual(['sales']);
  await to.addFile('sales', csv('jan.csv', 'zip|n\nprivate|1\n'), { append: true });
  expect([await awaited(), await column(to, 'FROM total')]).toEqual([[], [3]]);
  expect(await to.rows('FROM sales ORDER BY n')).toEqual(await from.rows('FROM sales'));
  expect(await to.rows('FROM remote')).toEqual([{ word: 'private' }]);
});

describe.each([false, true])('with definitionsOnly %s', (definitionsOnly) => {
  test('no secret is written, and what had one asks for it again', async () => {
    const from = await workspace();
    const url = host.publish('/files/a.csv', 'n\n1\n');
    const listing =
      '<ListBucketResult><Contents><Key>a.csv</Key><Size>4</Size><ETag>1</ETag></Contents></ListBucketResult>';
    host.publish('/files/', listing);
    host.publish('/files', listing);
    const parquet = host.publish(
      '/p.parquet',
      await bytesOf(await from.export('SELECT 1 AS n', { format: 'parquet' })),
    );
    const keys = { headers: { Authorization: 'Bearer hush' }, storeKeys: true };
    await from.addUrl('signed', `${parquet}?sig=hush`);
    await from.addUrl('copied', `${url}?sig=hush`);
    await from.addUrl('keyed', parquet, keys);
    await from.addUrl('many', [url.replace('//', '//me:hush@'), `${url}?hush`], { storeKeys: true });
    await from.addUrl('open', parquet);
    await from.sql('CREATE TABLE grown (n BIGINT)');
    await from.addUrl('grown', `${url}?sig=hush`, { append: true });
    await from.addSource('locked', 's3://files', { ...keys, endpoint: host.origin });
    await from.addSource('public', 's3://files', { endpoint: host.origin });
    const feed = `CREATE STREAM feed INTO fed FROM POLL '${url}?hush' (headers { 'X-Key': 'hush' }, store_keys true)`;
    await from.sql(`FROM locked."a.csv"; FROM public."a.csv"; ${feed}; ALTER STREAM feed PAUSE;
      CREATE VIEW direct AS FROM '${url}?sig=hush', read_csv(['${url}?hush']);
      CREATE VIEW value AS SELECT 'https://example.org/?page=2'`);
    await from.sql('ALTER VIEW direct CREATE RAW REFLECTION r USING DISPLAY (n)');
    await from.documents.put({ kind: 'query', name: 'q', value: { sql: `${feed}; FROM '${url}?hush'` } });
    const file = await exported(from, { definitionsOnly });
    expect([file.includes('hush'), file.includes(btoa('me:hush'))]).toEqual([false, false]);
    await Promise.all(opened.splice(0).map((db) => db.close()));

    const to = await workspace();
    expect((await to.importWorkspace(file)).notes).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/again: locked, signed, copied, keyed, many, direct, feed\.$/),
        'These streams are paused: feed.',
      ]),
    );
    for (const name of ['signed', 'keyed', 'many'])
      await expect(to.sql(`FROM ${name}`)).rejects.toThrow(/keys for .* were not stored/);
    await expect(to.sql('FROM direct')).rejects.toThrow(/URL|secret removed/);
    expect(await column(to, 'FROM value')).toEqual(['https://example.org/?page=2']);
    await to.addSource('locked', 's3://files', { ...keys, endpoint: host.origin, replace: true });
    for (const name of ['open', 'public."a.csv"', 'locked."a.csv"'])
      expect(await column(to, `FROM ${name}`)).toEqual([1]);
  });
});

test.each([
  [`FROM t -- was 'https://x.org/a.csv?sig=hush'`, `FROM t -- was 'https://x.org/a.csv'`],
  ['/* https://me:hush@x.org/a?b*/ FROM t', '/* https://x.org/a*/ FROM t'],
  [`FROM 'https://x.org/a.csv?sig=hush`, `FROM 'https://x.org/a.csv`],
  [
    `CREATE STREAM headers INTO t FROM SSE 'https://x.org/' ("Headers" { k: 'hush' }); FROM 'a.csv'`,
    `CREATE STREAM headers INTO t FROM SSE 'https://x.org/' ("Headers" { k: 'secret removed' }); FROM 'a.csv'`,
  ],
  [
    `FROM read_csv('a.csv', headers := { k: 'hush' }), 'b.csv'`,
    `FROM read_csv('a.csv', headers := { k: 'secret removed' }), 'b.csv'`,
  ],
  [`FROM headers JOIN 'https://x.org/a.csv' USING (id)`],
  [`FROM log, json_each(headers, '$.a')`],
  [`COPY (SELECT id, headers, 'x' FROM log) TO 'log.csv'`],
])('SQL loses its secrets and nothing else: %s', (sql, expected = sql) => {
  expect(sqlWithoutSecrets(sql)).toBe(expected);
});

test('an export of a table whose data is gone fails, and names the table', async () => {
  const options = { storage: 'indexeddb', workspace: 'lost' } as const;
  const db = await workspace('CREATE TABLE lost AS SELECT 1', options);
  const raw = await openDB('lochan/lost');
  await raw.clear('small');
  raw.close();
  await expect(exported(db)).rejects.toThrow(/"lost" is damaged/);
  expect((await exported(db, { definitionsOnly: true })).length).toBeGreaterThan(0);
});

test('a file that is damaged, cut short, newer or something else is refused, and changes nothing', async () => {
  const file = await exported(await workspace('CREATE TABLE a AS SELECT 1; CREATE TABLE b AS FROM range(9)'));
  const to = await workspace();
  const refuses = (bytes, message) =>
    expect(to.importWorkspace(bytes)).rejects.toMatchObject({
      code: 'bad_file',
      message: expect.stringMatching(message),
    });
  for (let at = 16; at < file.length; at += at < 100 ? 1 : 53) {
    await refuses(file.subarray(0, at), /cut short/);
    await refuses(file.with(at, file[at] ^ 4), /damaged|cut short/);
  }
  await refuses(Buffer.concat([file, file]), /damaged/);
  for (const other of ['', 'name,amount\nsomething,1234\n'])
    await refuses(new Blob([other]), /not an exported workspace/);

  async function having(record) {
    const pieces = [];
    const writer = new FrameWriter(async (piece) => void pieces.push(piece));
    for (const value of [{ recordCount: 1, hasRows: true }, record]) await writer.value(value);
    await writer.flush();
    return new Blob(pieces);
  }
  await refuses(await having(['novelty/1', {}]), /newer version/);
  await refuses(await having(['dataset/1', { kind: 'table' }]), /damaged/);
  const newer = new Uint8Array(file.subarray(0, 16 + 16 + 32));
  const header = new Uint32Array(newer.buffer, 16, 4).fill(0, 0, 1).fill(2, 3);
  header[0] = checksum(newer.subarray(16));
  await refuses(newer, /newer version/);
  expect(await to.rows('FROM sys.datasets')).toEqual([]);
});
