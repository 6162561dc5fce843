/**
 * Faults that users of other analytics libraries have met in a browser. Those of the page are in peers-page.test.ts. Other
 * files have the rest: reloads in storage, killed tabs in kills, long listings in hosts, long SQL in limits,
 * superseded queries in explore, and every test runs without `unsafe-eval`.
 */
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, onTestFinished } from 'vitest';
import { openWriter } from '../unit/sources/files';
import { startHost } from '../unit/sources/host';
import { test as base } from './fixture';
import { twoOrigins } from './guests';
import { openLibrary, serveSite } from './site.js';
import { failureOf, openTab, rows, workerOf } from './stored';

const writer = await openWriter();
const parquet = async (query: string, options?: string) => (await writer.write('a.parquet', query, options)).bytes;

const test = base.extend({
  tab: [
    async ({ browser }, use) => {
      const [site, context] = [await serveSite(inject('dist')), await browser.newContext()];
      await use(await openTab(context, site, { workers: 2 }));
      await Promise.all([context.close(), site.close()]);
    },
    { scope: 'file' },
  ],
});

const add = (tab, content: string | Uint8Array, options: object = { replace: true }) =>
  tab.evaluate(
    async ([base64, options]) => db.addFile('t', await (await fetch(`data:;base64,${base64}`)).blob(), options),
    [Buffer.from(content).toString('base64'), options],
  );
const values = async (tab, sql: string) => (await rows(tab, sql)).map(Object.values);
const types = async (tab) => (await values(tab, 'DESCRIBE t')).map(([name, type]) => `${name} ${type}`);

async function crossOriginHost(habit = (_request, _response) => undefined) {
  const host = await startHost();
  onTestFinished(() => host.close());
  host.habit = (request, response) => (
    response.setHeader('Access-Control-Allow-Origin', '*'),
    habit(request, response)
  );
  return host;
}

test('a leading zero is kept, and a header alone gives columns', async ({ tab }) => {
  await add(tab, 'zip\n06075\n10001\n');
  expect(await values(tab, 'FROM t')).toEqual([['06075'], ['10001']]);
  await add(tab, 'y,x0,x1');
  expect([await types(tab), await values(tab, 'FROM t')]).toEqual([['y VARCHAR', 'x0 VARCHAR', 'x1 VARCHAR'], []]);
});

test('loading and appending agree on types', async ({ tab }) => {
  await add(tab, 'n\n2147483648\n');
  await add(tab, 'n\n2147483648\n', { append: true, again: true });
  await tab.evaluate(() => db.append('t', [{ n: 2 ** 31 }]));
  expect([await types(tab), await values(tab, 'SELECT sum(n) FROM t')]).toEqual([['n BIGINT'], [[3 * 2 ** 31]]]);
});

test('Latin-1 is refused by its line until it is named, and the refusal harms nothing', async ({ tab }) => {
  const latin = Buffer.from('a;b\né;1,5\n', 'latin1');
  await rows(tab, 'CREATE OR REPLACE TABLE older AS SELECT 1; DROP TABLE IF EXISTS t');
  await expect(add(tab, latin)).rejects.toThrow(/line 2.*encoding/is);
  expect([await values(tab, 'FROM older'), await values(tab, 'SHOW TABLES')]).toEqual([[[1]], [['older']]]);
  await add(tab, latin, { encoding: 'latin1' });
  expect(await values(tab, 'FROM t')).toEqual([['é', 1.5]]);
});

test('JSON keeps a key that comes late, and one that starts as null', async ({ tab }) => {
  await add(tab, `${'{"a":1}\n'.repeat(100_000)}{"a":2,"b":3}\n`);
  expect(await values(tab, 'SELECT count(*), sum(b) FROM t')).toEqual([[100_001, 3]]);
  await add(tab, '{"o":null}\n{"o":{"f":1}}\n');
  expect(await values(tab, 'FROM t')).toEqual([[null], [{ f: 1 }]]);
});

test('Parquet with wide dictionary codes and wide decimals is exact', async ({ tab }) => {
  const options = 'ROW_GROUP_SIZE 300000, DICTIONARY_SIZE_LIMIT 200000';
  const { path, bytes } = await writer.write('a.parquet', 'SELECT i % 140000 AS n FROM range(280000) r(i)', options);
  expect((await writer.answer(`SELECT encodings FROM parquet_metadata('${path}')`)).rows[0][0]).toContain('DICTIONARY');
  await add(tab, bytes);
  expect(await values(tab, 'SELECT count(DISTINCT n) FROM t')).toEqual([[140_000]]);
  await add(tab, await parquet("SELECT unnest(['2024', '-0.0000000001'])::DECIMAL(30, 10) AS d"));
  expect(await values(tab, 'SELECT d::VARCHAR FROM t')).toEqual([['2024.0000000000'], ['-0.0000000001']]);
});

test('one table reads the same from pyarrow, Polars and DuckDB, and so does none of it', async ({ tab }) => {
  // The files in `writers` hold these rows in many pages. They are from pyarrow 25 and Polars 1.44.
  const table = `SELECT i, CASE WHEN i % 5 > 0 THEN 'w' || i % 7 END AS word, range(i % 3) AS items,
    DATE '2024-01-01' + (i % 4)::INTEGER AS day FROM range(600) r(i)`;
  const asText = (from) => `SELECT i::VARCHAR, word, items::VARCHAR, day::VARCHAR FROM ${from}`;
  const expected = (await writer.answer(asText(`(${table})`))).rows;
  const files = ['pyarrow', 'polars'].map((name) => readFileSync(join(import.meta.dirname, `writers/${name}.parquet`)));
  for (const file of [...files, await parquet(table, 'PARQUET_VERSION V2')]) {
    await add(tab, file);
    expect(await values(tab, asText('t'))).toEqual(expected);
  }
  await add(tab, await parquet(`${table} WHERE false`));
  expect(await values(tab, asText('t'))).toEqual([]);
});

test("a row group's bounds prune no row with NaN, NULL or a large unsigned number", async ({ tab }) => {
  const table = "(VALUES (1::DOUBLE, 1::UINTEGER), ('NaN', 4000000000), (NULL, NULL)) v(x, u)";
  await add(tab, await parquet(`FROM ${table}`), { replace: true, inPlace: true });
  for (const filter of ['x > 2', "x = 'NaN'", 'x <> 1', 'x IS NULL', 'x < 2', 'u > 3000000000', 'u < 2']) {
    const count = (from) => `SELECT count(*)::VARCHAR FROM ${from} WHERE ${filter}`;
    expect(await values(tab, count('t')), filter).toEqual((await writer.answer(count(table))).rows);
  }
});

test('a 64-bit integer that comes out goes back in as a parameter, and through an export', async ({ tab }) => {
  await add(tab, 'n\n9007199254740992\n9007199254740993\n');
  const found = await tab.evaluate(async () => {
    const cells = [(await db.rows('FROM t'))[1].n, (await db.sql('FROM t')).get(1).n];
    const matches = await Promise.all(cells.map((cell) => db.rows('FROM t WHERE n = ?', { params: [cell] })));
    const { stream } = await db.export('FROM t', { format: 'json' });
    return [...matches, (await new Response(stream).text()).match(/\d+/g)];
  });
  const exact = [{ n: '9007199254740993' }];
  expect(found).toEqual([exact, exact, ['9007199254740992', '9007199254740993']]);
});

test('the same SQL gives the new rows of a replaced table', async ({ tab }) => {
  for (const n of [1, 2]) {
    await add(tab, `n\n${n}\n`);
    expect(await values(tab, 'SELECT sum(n) FROM t')).toEqual([[n]]);
  }
});

test('a huge cross join is cancelled, and tables remain', async ({ tab }) => {
  await rows(tab, 'CREATE OR REPLACE TABLE t AS FROM range(1000000) r(i)');
  const code = await tab.evaluate(() => {
    const job = db.submit('SELECT sum(a.i % (b.i + 1)) FROM t a, t b');
    job.subscribe(() => job.cancel());
    return job.result.catch(({ code }) => code);
  });
  expect([code, await values(tab, 'SELECT max(i) FROM t')]).toEqual(['cancelled', [[999_999]]]);
});

test('a host that refuses HEAD, or gives it the length of the gzip, is read by ranges', async ({ tab }) => {
  const bytes = await parquet('SELECT i, random() AS x FROM range(300000) r(i)');
  const heads = [[403], [200, { 'Content-Length': 1000, 'Content-Encoding': 'gzip' }]];
  for (const head of heads) {
    const host = await crossOriginHost((request, response) => {
      response.setHeader('Access-Control-Expose-Headers', 'Content-Range');
      return request.method === 'HEAD' && !!response.writeHead(...head).end();
    });
    const url = host.publish('/a.parquet', bytes);
    expect(await values(tab, `SELECT count(*) FROM '${url}'`)).toEqual([[300_000]]);
    expect(host.bytes).toBeLessThan(bytes.length / 5);
    expect(await values(tab, `SELECT sum(i) FROM '${url}'`)).toEqual([[44_999_850_000]]);
  }
});

test('a remote CSV file takes one request', async ({ tab }) => {
  const host = await crossOriginHost();
  expect(await values(tab, `FROM '${host.publish('/a.csv', 'n\n1\n')}'`)).toEqual([[1]]);
  expect(host.requests.map(({ method }) => method)).toEqual(['GET']);
});

test('a library from another origin starts, and reads CSV with a small download', async ({ page }) => {
  const { app, other } = await twoOrigins();
  await page.goto(`${other.origin}/files/blank.html`);
  await page.evaluate(
    `import('${app.origin}/app/lochan.js').then(async ({ open }) => void (globalThis.db = await open()))`,
  );
  expect(await values(page, `SELECT sum(amount) FROM '${other.origin}/files/sales.csv'`)).toEqual([[7]]);
  const paths = [...new Set(app.requests.map(({ path }) => path.slice('/app/'.length)))];
  expect(paths.filter((path) => path.endsWith('.wasm'))).toEqual([]);
  expect(paths.reduce((bytes, path) => bytes + statSync(join(inject('dist'), path)).size, 0)).toBeLessThan(1.6e6);
});

test('a phone starts with one leaf and little memory, which importing and dropping does not add up', async ({
  browser,
  site,
}) => {
  const context = await browser.newContext({ userAgent: 'Mozilla/5.0 (Linux; Android 14) Mobile' });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await openLibrary(page, site.url, { storage: 'memory', memoryLimit: 100e6 });
  expect(page.workers()).toHaveLength(2);
  const leaf = workerOf(page, 'leaf');
  await leaf.evaluate(() => {
    const { get } = Object.getOwnPropertyDescriptor(WebAssembly.Memory.prototype, 'buffer');
    Object.defineProperty(WebAssembly.Memory.prototype, 'buffer', {
      get() {
        return (globalThis.buffer = get.call(this));
      },
    });
  });
  const memory = () => leaf.evaluate(() => buffer.byteLength);
  await rows(page, 'SELECT sum(i) FROM range(10) r(i)');
  expect(await memory()).toBeLessThan(20e6);

  // The store has room for three such tables, so one that stayed behind each time would soon fail the import.
  const cycle =
    'CREATE TABLE t AS SELECT i::INTEGER AS i FROM range(3000000) r(i); SELECT sum(i) FROM t; DROP TABLE t;';
  await rows(page, cycle.repeat(3));
  const plateau = await memory();
  await rows(page, cycle.repeat(7));
  expect(await memory()).toBe(plateau);

  const failure = await failureOf(page, 'CREATE TABLE t AS FROM range(1000000000)');
  expect(failure).toMatchObject({ code: 'out_of_memory', message: expect.stringContaining('memoryLimit') });
  expect(await rows(page, `${cycle} SHOW TABLES`)).toEqual([]);
});

test('a row group that is too large for the memory fails by name, and is still counted', async ({ site, context }) => {
  const page = await openTab(context, site, { storage: 'memory', memoryLimit: 20e6 });
  const wide = "SELECT repeat('x', 2000) || i AS s FROM range(20000) r(i)";
  await add(page, await parquet(wide, 'COMPRESSION zstd'), { inPlace: true });
  expect(await failureOf(page, 'SELECT max(s) FROM t')).toMatchObject({ code: 'out_of_memory' });
  expect(await values(page, 'SELECT count(*) FROM t')).toEqual([[20_000]]);
});
