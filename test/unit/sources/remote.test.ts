import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { openEngine } from '../../harness/engine';
import { openWriter } from './files';
import { startHost, type Habit } from './host';

const duckdb = await openWriter();
const version = async (factor: number) => {
  const query = `SELECT i, ${factor} AS factor, md5(i::VARCHAR) AS bulk, hash(i) % 1000 AS n FROM range(40960) r(i)`;
  return (await duckdb.write('v.parquet', query, 'ROW_GROUP_SIZE 4096, COMPRESSION uncompressed')).bytes;
};
/** The two have the same size. */
const [first, second] = [await version(1), await version(2)];
const SUM = 'SELECT sum(i * factor) AS total FROM t';
const TOTAL = (40_960 * 40_959) / 2;

let db, host, url;
beforeEach(async () => {
  [db, host] = await Promise.all([openEngine({ workers: 2 }), startHost()]);
  url = host.publish('/data.parquet', first);
});
afterEach(async () => {
  vi.useRealTimers();
  await db.close();
  host.close();
});

const letTimePass = () => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 11_000 });
const refuse = (response, status, headers = {}) => Boolean(response.writeHead(status, headers).end());
const everyThird =
  (habit: Habit): Habit =>
  (request, response) =>
    host.requests.length % 3 === 1 && habit(request, response);

test('fetches only what a query needs, and that once', async () => {
  await db.addUrl('t', url);
  const fetchedBy = async (sql: string) => {
    host.bytes = 0;
    const { bytesFetched } = await db.submit(sql).profile();
    expect(bytesFetched).toBe(host.bytes);
    return bytesFetched / first.length;
  };
  expect(await fetchedBy('SELECT count(*) FROM t')).toBe(0);
  expect(await fetchedBy(SUM)).toBeLessThan(0.25);
  expect(await fetchedBy('SELECT max(bulk) FROM t WHERE i < 4096')).toBeLessThan(0.1);
  expect(await fetchedBy('SELECT max(bulk) FROM t WHERE i < 4096')).toBe(0);
  for (const { method, headers } of host.requests) expect(`${method} ${headers.range}`).toMatch(/^GET bytes=\d+-\d*$/);
});

test.each<[string, Habit]>([
  ['hides its headers', () => ({ hideHeaders: true })],
  ['gives no version at all', () => ({ hideHeaders: true, undated: true })],
  ['ignores ranges', () => ({ ignoreRange: true })],
  ['ignores a range now and then', () => ({ ignoreRange: host.requests.length % 3 === 0 })],
  ['is often busy', everyThird((_, response) => refuse(response, 429, { 'Retry-After': '0' }))],
  ['often drops the connection', everyThird((request) => Boolean(request.socket.destroy()))],
  ['often stops halfway', everyThird(() => ({ cutShort: true }))],
])('reads from a host that %s', async (_, habit) => {
  host.habit = habit;
  await db.addUrl('t', url);
  expect(await db.rows(SUM)).toEqual([{ total: TOTAL }]);
});

test('reads Parquet by ranges even where the URL does not say what it is', async () => {
  await db.addUrl('t', host.publish('/download', first));
  host.bytes = 0;
  expect(await db.rows(SUM)).toEqual([{ total: TOTAL }]);
  expect(host.bytes).toBeGreaterThan(0);
});

test('fetches a CSV file with one request', async () => {
  await db.addUrl('t', host.publish('/export', 'a,b\n1,2\n'));
  expect(await db.rows('FROM t')).toEqual([{ a: 1, b: 2 }]);
  expect(host.requests.map(({ headers }) => headers.range)).toEqual([undefined]);
});

test('takes a URL for a table', async () => {
  const names = host.publish('/names.csv', 'i,name\n7,seven\n');
  const sql = `SELECT name, factor FROM '${url}' JOIN '${names}' USING (i)`;
  expect(await db.rows(sql)).toEqual([{ name: 'seven', factor: 1 }]);
  host.publish('/names.csv', 'i,name\n7,sieben\n');
  letTimePass();
  expect(await db.rows(sql)).toEqual([{ name: 'sieben', factor: 1 }]);
});

describe.each([
  ['an ETag', {}],
  ['only a date', { hideHeaders: true }],
  ['neither', { hideHeaders: true, undated: true }],
])('where the host gives %s', (_, quirks) => {
  test('a changed file is noticed after ten seconds', async () => {
    host.habit = () => quirks;
    await db.addUrl('t', url);
    await db.addUrl('c', host.publish('/c.csv', 'n\n1\n'));
    await db.sql(SUM);
    host.publish('/data.parquet', second);
    host.publish('/c.csv', 'n\n2\n');
    letTimePass();
    expect(await db.rows(`SELECT * FROM (${SUM}), c`)).toEqual([{ total: 2 * TOTAL, n: 2 }]);
  });

  test('a file that changes under a query gives the rows of one version', async () => {
    host.habit = () => quirks;
    await db.addUrl('t', url);
    const before = host.requests.length;
    host.habit = () => {
      if (host.requests.length === before + 8) host.publish('/data.parquet', second);
      return quirks;
    };
    expect(await db.rows(SUM)).toEqual([{ total: 2 * TOTAL }]);
  });
});

test('answers from what it has, marked, while the host is down', async () => {
  await db.addUrl('t', host.publish('/c.csv', 'n\n1\n'));
  expect((await db.sql('FROM t')).schema.metadata.has('lochan.checkedAt')).toBe(false);
  host.habit = (request) => Boolean(request.socket.destroy());
  letTimePass();
  const table = await db.sql('FROM t');
  await db.sql('FROM t');
  expect([table.numRows, table.schema.metadata.has('lochan.checkedAt'), host.requests.length]).toEqual([1, true, 2]);
});

test.each<[Habit, RegExp, number]>([
  [(_, response) => refuse(response, 404), /data.parquet was not found \(HTTP 404\)/, 1],
  [(_, response) => refuse(response, 403), /private, or the link has expired/, 1],
  [(_, response) => refuse(response, 429, { 'Retry-After': '3600' }), /too many requests/, 1],
  [(request) => Boolean(request.socket.destroy()), /could not be reached/, 4],
])('names the cause of a failure, and no secret (%#)', async (habit, message, requestCount) => {
  host.habit = habit;
  const error = await db.addUrl('t', `${url.replace('//', '//ann:s%40cret@')}?token=secret`).catch((error) => error);
  expect(error.message).toMatch(message);
  expect(error.message).not.toMatch(/ann|cret|token/);
  expect(host.requests).toHaveLength(requestCount);
  expect(host.requests[0].headers.authorization).toBe(`Basic ${btoa('ann:s@cret')}`);
});

test.each(['data.parquet?token=secret', 'ftp://127.0.0.1/secret'])('refuses %s', async (text) => {
  await expect(db.addUrl('t', text)).rejects.toThrow(/^(?!.*secret).*not a URL/);
});

test('cancelling ends the requests of a query', async () => {
  await db.addUrl('t', url);
  const job = db.submit(SUM);
  const closed = new Promise((resolve) => {
    host.habit = (_, response) => {
      response.on('close', resolve);
      job.cancel();
      return true;
    };
  });
  await expect(job.result).rejects.toMatchObject({ code: 'cancelled' });
  await closed;
  host.habit = undefined;
  expect(await db.rows(SUM)).toEqual([{ total: TOTAL }]);
});
