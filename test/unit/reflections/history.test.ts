import 'fake-indexeddb/auto';
import { expect, test } from 'vitest';
import { withoutSecrets } from '../../../src/broker/history/secrets';
import { column, openOnClock, serveFiles } from './clock';

test('sys.jobs tells what each job did, but not of looks at the system tables', async () => {
  const db = await openOnClock();
  await db.addFile('t', new Blob(['k\n1\n1\n2\n']));
  await db.sql('CREATE VIEW v AS FROM t; ALTER TABLE t CREATE AGGREGATE REFLECTION r USING DIMENSIONS (k)');
  await db.sql('SELECT k, count(*) FROM v WHERE k < ? GROUP BY k', { params: [777] });
  await db.sql('FROM sys.reflections');
  await db.sql('FROM nowhere').catch(() => undefined);
  const stream = db.stream('FROM range(1000000000)')[Symbol.asyncIterator]();
  await stream.next();
  expect(await column(db, 'SELECT status FROM sys.jobs WHERE final_state_ts IS NULL')).toEqual(['RUNNING']);
  await stream.return();
  await expect
    .poll(() => db.rows('FROM sys.jobs'))
    .toMatchObject([
      { query_type: 'IMPORT', status: 'COMPLETED' },
      { status: 'COMPLETED' },
      { query: expect.stringContaining('k < ?'), queried_datasets: '[v, t]', rows_returned: 2, accelerated: true },
      { status: 'FAILED', error_msg: expect.stringContaining('nowhere') },
      { status: 'CANCELED' },
    ]);
  expect(await db.rows('SELECT considered_count, matched_count, accelerated_count FROM sys.reflections')).toEqual([
    { considered_count: 1, matched_count: 1, accelerated_count: 1 },
  ]);
});

test('the last thousand jobs outlast a reload', async () => {
  const options = { storage: 'indexeddb', workspace: 'history' } as const;
  for (const round of [0, 1, 2]) {
    const db = await openOnClock(options);
    for (let i = 0; i < 600; i++) await db.sql(`-- ${round * 600 + i}`);
    await db.close();
  }
  const queries = await column(await openOnClock(options), 'SELECT query FROM sys.jobs');
  expect([queries.length, queries[0], queries.at(-1)]).toEqual([1000, '-- 800', '-- 1799']);
});

test("no job keeps a URL's secrets, however it ends", async () => {
  const [db, host] = [await openOnClock(), await serveFiles({ 't.csv': 'k\n1\n' })];
  const url = (name) => `${host.url.replace('//', '//ann:hunter2@')}${name}?sig=hunter2`;
  await db.addUrl('t', url('t.csv'));
  for (const sql of [
    `FROM '${url('t.csv')}'`,
    `FROM '${url('missing.csv')}'`,
    `FROM '${url('t.csv')}`,
    `FROM "${url('t.csv')}"`,
    `SELECT 1 2 '${url('t.csv')}'`,
    `SELECT CAST('${url('t.csv')}' AS INTEGER)`,
    `SELECT 1 -- ${url('t.csv')}`,
    `SELECT '${'x'.repeat(3950)}', '${url('t.csv')}'`,
  ])
    await db.sql(sql).catch(() => undefined);
  await db.sql('SELECT CAST(? AS INTEGER)', { params: [url('t.csv')] }).catch(() => undefined);
  const jobs = await db.rows('SELECT query, error_msg FROM sys.jobs');
  expect(jobs[1].query).toBe(`FROM '${host.url}t.csv?…'`);
  expect(JSON.stringify(jobs)).not.toMatch(/hunter|ann:/);
});

test.for([
  ["FROM 'https://a:p/w#d@example.org/x'", "FROM 'https://example.org/x'"],
  ["FROM 'https://example.org:8080/p@1/x.csv'", "FROM 'https://example.org:8080/p@1/x.csv'"],
  ["FROM $$s3://b/x?key=a b'c$$ WHERE k = 'v'", "FROM 's3://b/x?…' WHERE k = 'v'"],
  ["SELECT 'https://example.org/x?sig=' || 'abc'", "SELECT 'https://example.org/x?…' || '…'"],
  ["FROM f(secret_key = 'abc'); SELECT 'it''s'", "FROM f(secret_key = '…'); SELECT 'it''s'"],
])('%s is kept as %s', ([sql, kept]) => expect(withoutSecrets(sql).text).toBe(kept));
