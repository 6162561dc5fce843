import { expect, onTestFinished, vi } from 'vitest';
import { openWriter } from '../unit/sources/files';
import { test } from './fixture';
import { startNginx, startS3 } from './hosts';
import { openLibrary } from './site.js';

const writer = await openWriter();
const parquet = async (query: string, options?: string) => (await writer.write('a.parquet', query, options)).bytes;

test('a bucket is listed past its first page, with keys, and only the files that a query needs are opened', async ({
  page,
  site,
  context,
}) => {
  const s3 = await startS3();
  onTestFinished(s3.close);
  const bytes = await parquet('SELECT i AS n FROM range(10) t(i)');
  for (let from = 0; from < 1010; from += 10)
    await Promise.all(Array.from({ length: 10 }, (_, i) => s3.put(`sales/shop=${from}/part ${i}.parquet`, bytes)));
  // s3rver lists a folder only if a file lies directly in it.
  await s3.put('sales/_SUCCESS', '');
  const asked: string[] = [];
  context.on('request', (request) => request.url().startsWith(s3.endpoint) && asked.push(request.url()));
  const rows = (sql: string) => page.evaluate((sql) => db.rows(sql), sql);
  const options = { endpoint: s3.endpoint, accessKeyId: 'S3RVER', secretAccessKey: 'S3RVER', storeKeys: true };
  const addSource = (given) =>
    page.evaluate((given) => db.addSource('lake', 's3://lake', given).catch(({ message }) => message), given);

  await openLibrary(page, site.url, { workers: 2 });
  expect(await addSource({ ...options, accessKeyId: 'WRONG' })).toMatch(/HTTP 403.*keys/);
  await addSource(options);
  await page.evaluate((options) => db.addUrl('t', 's3://lake/sales/*/*.parquet', options), options);
  expect(await rows('SELECT count(*) AS n FROM sys.files')).toEqual([{ n: 1010 }]);
  expect(asked.filter((url) => url.includes('continuation-token'))).toHaveLength(1);
  expect(asked.filter((url) => !url.includes('list-type'))).toEqual([]);

  await openLibrary(page, site.url, { workers: 2 });
  expect(await rows('SELECT sum(n) AS n FROM t WHERE shop = 990')).toEqual([{ n: 450 }]);
  expect(new Set(asked.filter((url) => !url.includes('list-type'))).size).toBe(11);
  expect(await rows('SELECT count(*) AS n FROM lake.sales."shop=20"')).toEqual([{ n: 100 }]);
});

test('nginx is read by ranges, from the cache while it is down, and anew once its file has changed', async ({
  page,
  site,
}) => {
  const nginx = await startNginx();
  onTestFinished(nginx.close);
  const version = (n: number) =>
    parquet(`SELECT ${n} + i AS n, md5(i::VARCHAR) AS pad FROM range(40960) t(i)`, 'ROW_GROUP_SIZE 2048');
  const bytes = await version(0);
  nginx.put('a.parquet', bytes);
  nginx.put('a.csv', `n\n${'1\n'.repeat(5000)}`);
  const rows = (sql: string) => page.evaluate((sql) => db.rows(sql), sql);
  const status = async () => (await rows('SELECT status FROM sys.sources'))[0].status;

  await openLibrary(page, site.url, { workers: 2 });
  await page.evaluate((url) => db.addUrl('t', url, { checkSeconds: 0 }), `${nginx.origin}/a.parquet`);
  await nginx.stop();
  await nginx.start();
  nginx.requests();
  expect(await rows('FROM t LIMIT 100')).toHaveLength(100);
  const ranges = nginx.requests();
  expect(ranges.filter(({ method, status }) => method !== 'GET' || status !== 206)).toEqual([]);
  expect(ranges.reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThan(bytes.length / 5);
  expect(await rows(`SELECT sum(n) AS n FROM '${nginx.origin}/a.csv'`)).toEqual([{ n: 5000 }]);
  expect(await rows('SELECT min(n) AS n, max(n) AS m FROM t')).toEqual([{ n: 0, m: 40_959 }]);

  await nginx.stop();
  await openLibrary(page, site.url, { workers: 2 });
  expect(await rows('SELECT max(n) AS m FROM t')).toEqual([{ m: 40_959 }]);
  expect(await status()).toBe('down');

  nginx.put('a.parquet', await version(1));
  await nginx.start();
  await vi.waitFor(async () => expect(await status()).toBe('ok'), 20_000);
  expect(await rows('SELECT max(n) AS m FROM t')).toEqual([{ m: 40_960 }]);
});
