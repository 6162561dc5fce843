import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { openEngine } from '../../harness/engine';
import { startBucket } from '../sources/stores';
import { clientOf } from './client';

let db, http;
beforeAll(async () => {
  http = clientOf((db = await openEngine({ memoryLimit: 2 ** 28 })));
  await db.sql(`
    SET auto_reflections = false;
    CREATE TABLE shop.raw.sales AS SELECT 'r' || i % 3 AS region, TIMESTAMP '2024-01-01' + to_hours(i) AS sold, i / 2 AS amount FROM range(600) AS t(i)`);
});
afterAll(() => db.close());

const API = '/api/v3';
const at = (...path) => http.get(`${API}/catalog/by-path/${path.map(encodeURIComponent).join('/')}`);
const view = (path, sql, more = {}) =>
  http.post(`${API}/catalog`, { entityType: 'dataset', type: 'VIRTUAL_DATASET', path, sql, ...more });
const statusOf = async (method, path, body?) => (await http.send(method, API + path, body)).status;
const paths = (items) => items.map(({ path }) => path.join('.'));

async function ended(id) {
  const look = async () => [await http.get(`${API}/job/${id}`)].find(({ endedAt }) => endedAt);
  return { id, ...(await vi.waitUntil(look, { timeout: 30_000, interval: 5 })) };
}
const run = async (sql, context?) => ended((await http.post(`${API}/sql`, { sql, context })).id);

test('a job gives its results by pages, with every digit', async () => {
  const job = await run(`SELECT i, 9007199254740993 AS big, 12345678901234567890.12 AS exact, DATE '2024-01-02' AS d,
    TIMESTAMP '2024-01-02 03:04:05' AS t, [{a: 1}] AS l FROM range(700) AS t(i) ORDER BY i`);
  expect(job).toMatchObject({ jobState: 'COMPLETED', rowCount: 700, queryType: 'REST', errorMessage: '' });
  const results = `${API}/job/${job.id}/results`;
  expect((await http.get(results)).rows).toHaveLength(100);
  const { json, text } = await http.send('GET', `${results}?offset=699&limit=500`);
  expect(text).toContain(
    '"rows":[{"i":699,"big":9007199254740993,"exact":12345678901234567890.12,"d":"2024-01-02","t":"2024-01-02 03:04:05.000","l":[{"a":1}]}]',
  );
  expect(json.rowCount).toBe(700);
  expect(json.schema[2]).toEqual({ name: 'exact', type: { name: 'DECIMAL', precision: 22, scale: 2 } });
  expect(json.schema[5].type).toEqual({
    name: 'LIST',
    subSchema: [{ type: { name: 'STRUCT', subSchema: [{ name: 'a', type: { name: 'INTEGER' } }] } }],
  });
  expect((await http.get(`${results}?offset=900`)).rows).toEqual([]);
  await expect(http.get(`${results}?limit=501`)).rejects.toThrow('400 The field "limit" must be at most 500');
});

test('a job fails or is cancelled, and then has no results', async () => {
  for (const context of [undefined, ['shop']])
    expect(await run('SELECT FROM WHERE', context)).toMatchObject({
      jobState: 'FAILED',
      errorMessage: expect.stringMatching(/syntax/i),
    });
  const { id } = await http.post(`${API}/sql`, {
    sql: 'SELECT sum(hash(a.i + b.i) % 2) FROM range(10000000) AS a(i), range(1000000) AS b(i)',
  });
  expect(await statusOf('GET', `/job/${id}/results`)).toBe(400);
  expect(await statusOf('POST', `/job/${id}/cancel`)).toBe(204);
  expect((await ended(id)).jobState).toBe('CANCELED');
  expect(await statusOf('POST', `/job/${id}/cancel`)).toBe(400);
});

test('every statement is a job that can be asked about', async () => {
  expect(await run('SUGGEST REFLECTIONS FOR shop.raw.sales')).toMatchObject({ jobState: 'COMPLETED', rowCount: 2 });
});

test('older results make room for newer ones', async () => {
  const [first, second] = [await run('FROM range(2500000)'), await run('FROM range(2500000)')];
  expect([
    await statusOf('GET', `/job/${first.id}/results`),
    await statusOf('GET', `/job/${second.id}/results`),
  ]).toEqual([404, 200]);
  expect((await run('FROM range(5000000)')).errorMessage).toMatch(/too large/);
});

test('names are relative to the context, those of targets too', async () => {
  await db.sql('CREATE TABLE copy AS SELECT 0 AS n');
  const sql =
    'CREATE OR REPLACE TABLE copy AS WITH w AS (SELECT sales.region FROM raw.sales) SELECT count(*) AS n FROM w, shop.raw.sales';
  expect((await run(sql, ['shop'])).jobState).toBe('COMPLETED');
  expect(await db.rows('FROM shop.copy UNION ALL FROM copy')).toEqual([{ n: 360_000 }, { n: 0 }]);
});

test('spaces, folders and views are made, listed, moved and deleted', async () => {
  const space = await http.post(`${API}/catalog`, { entityType: 'space', name: 'a "b"/c' });
  const folder = await http.post(`${API}/catalog`, { entityType: 'folder', path: [space.name, 'f'] });
  const made = await view([...folder.path, 'v'], 'SELECT region FROM sales -- all', { sqlContext: ['shop', 'raw'] });
  await view([...folder.path, 'w'], 'FROM v', { sqlContext: folder.path });
  expect(made).toMatchObject({ type: 'VIRTUAL_DATASET', fields: [{ name: 'region', type: { name: 'VARCHAR' } }] });
  expect([await at(...made.path), await http.get(`${API}/catalog/${made.id}`)]).toEqual([made, made]);
  expect((await http.get(`${API}/catalog`)).data.map(({ containerType }) => containerType)).toEqual([
    'HOME',
    'SPACE',
    'SPACE',
  ]);

  const page = await http.get(`${API}/catalog/${folder.id}?maxChildren=1`);
  expect(page.children).toEqual([
    { id: made.id, path: made.path, tag: made.tag, type: 'DATASET', datasetType: 'VIRTUAL' },
  ]);
  const last = await http.get(`${API}/catalog/${folder.id}?maxChildren=1&pageToken=${page.nextPageToken}`);
  expect([paths(last.children), last.nextPageToken]).toEqual([['a "b"/c.f.w'], undefined]);
  const { sources, parents, children } = await http.get(`${API}/catalog/${made.id}/graph`);
  expect([sources, parents, children].map(paths)).toEqual([['shop'], ['shop.raw.sales'], ['a "b"/c.f.w']]);

  const moved = await http.put(`${API}/catalog/${made.id}`, {
    ...made,
    path: [space.name, 'u'],
    sql: 'SELECT 1 AS one',
  });
  expect(moved).toMatchObject({ id: made.id, path: [space.name, 'u'], fields: [{ name: 'one' }] });
  const renamed = await http.put(`${API}/catalog/${space.id}`, { ...space, name: 'tidy' });
  expect(paths(renamed.children)).toEqual(['tidy.f', 'tidy.u']);

  const outside = await view(['outside'], 'FROM tidy.u');
  await expect(http.send('DELETE', `${API}/catalog/${renamed.id}`)).resolves.toMatchObject({
    status: 409,
    text: expect.stringContaining('outside'),
  });
  expect(await statusOf('DELETE', `/catalog/${outside.id}?tag=${outside.tag}`)).toBe(204);
  expect(await statusOf('DELETE', `/catalog/${renamed.id}`)).toBe(204);
  expect(await statusOf('GET', `/catalog/${made.id}`)).toBe(404);
});

test('of changes from one version just one is made, whatever makes the others', async () => {
  const made = await view(['raced'], 'SELECT 0 AS n');
  const put = (entity, n) => statusOf('PUT', `/catalog/${made.id}`, { ...entity, sql: `SELECT ${n} AS n` });
  const statuses = await Promise.all([1, 2, 3].map((n) => put(made, n)));
  expect(statuses.toSorted()).toEqual([200, 409, 409]);
  expect(await db.rows('FROM raced')).toEqual([{ n: statuses.indexOf(200) + 1 }]);
  const latest = await at('@me', 'raced');
  await db.sql('CREATE OR REPLACE VIEW raced AS SELECT 9 AS n');
  expect([await put(latest, 4), await statusOf('DELETE', `/catalog/${made.id}?tag=${latest.tag}`)]).toEqual([409, 409]);
});

test('descriptions and tags have versions, and can be searched', async () => {
  const { id } = await at('shop', 'raw', 'sales');
  const [wiki, tag] = ['wiki', 'tag'].map((part) => `/catalog/${id}/collaboration/${part}`);
  expect(await http.post(API + wiki, { text: "It's new" })).toEqual({ text: "It's new", version: 0 });
  await db.sql(`COMMENT ON TABLE shop.raw.sales IS 'Receipts'`);
  expect(await statusOf('POST', wiki, { text: 'Stale', version: 0 })).toBe(409);
  expect(await http.get(API + wiki)).toEqual({ text: 'Receipts', version: 1 });
  const { version } = await http.post(API + tag, { tags: ['one'] });
  expect(await statusOf('POST', tag, { tags: [] })).toBe(409);
  expect((await http.post(API + tag, { tags: ["Finance's", 'two'], version })).tags).toEqual(["Finance's", 'two']);
  for (const query of ['receipt', 'FINANCE', 'sale'])
    expect(paths((await http.get(`${API}/catalog/search?query=${query}`)).data)).toEqual(['shop.raw.sales']);
});

test('a reflection is recommended, built, used, changed, refreshed and deleted', async () => {
  const table = await at('shop', 'raw', 'sales');
  const { data: recommended } = await http.post(`${API}/dataset/${table.id}/reflection/recommendation/AGG`);
  expect(recommended).toMatchObject([{ type: 'AGGREGATION', measureFields: [{ name: 'amount' }] }]);
  const made = await http.post(`${API}/reflection`, { ...recommended[0], name: 'totals' });
  expect(made.status).toMatchObject({ combinedStatus: 'CAN_ACCELERATE', availability: 'AVAILABLE', expiresAt: null });
  const relationships = async (sql) => (await run(sql, ['shop', 'raw'])).acceleration?.reflectionRelationships;
  const daily = 'SELECT sold::DATE, max(amount) FROM sales GROUP BY 1';
  expect(await relationships('SELECT median(amount) FROM sales')).toEqual([
    { datasetId: table.id, reflectionId: made.id, relationship: 'CONSIDERED' },
  ]);

  const path = `${API}/reflection/${made.id}`;
  const dimensionFields = ['region', 'sold'].map((name) => ({ name, granularity: 'DATE' }));
  const changed = await http.put(path, {
    ...made,
    name: 'daily',
    dimensionFields,
    measureFields: [{ name: 'amount', measureTypeList: ['MAX'] }],
  });
  expect(changed).toMatchObject({
    id: made.id,
    name: 'daily',
    dimensionFields: [{ granularity: 'NORMAL' }, { granularity: 'DATE' }],
  });
  expect((await relationships(daily))[0].relationship).toBe('CHOSEN');
  expect(await statusOf('PUT', `/reflection/${made.id}`, made)).toBe(409);

  const policy = {
    ...table.accelerationRefreshPolicy,
    neverRefresh: true,
    neverExpire: false,
    gracePeriodMs: 7_200_000,
  };
  const { accelerationRefreshPolicy } = await http.put(`${API}/catalog/${table.id}`, {
    ...table,
    accelerationRefreshPolicy: policy,
  });
  expect(accelerationRefreshPolicy).toEqual({ ...policy, activePolicyType: 'NEVER' });
  await db.sql('UPDATE shop.raw.sales SET amount = 1');
  expect((await http.get(path)).status.combinedStatus).toBe('CANNOT_ACCELERATE_MANUAL');
  expect(await statusOf('POST', `/catalog/${table.id}/refresh`)).toBe(204);
  expect(await http.get(path)).toMatchObject({ tag: changed.tag, status: { combinedStatus: 'CAN_ACCELERATE' } });

  const disabled = await http.put(path, { ...changed, enabled: false, name: 'off' });
  expect((await http.get(`${API}/dataset/${table.id}/reflection`)).data).toMatchObject([
    { name: 'off', status: { combinedStatus: 'DISABLED' } },
  ]);
  expect((await http.put(path, { ...disabled, enabled: true })).status.combinedStatus).toBe('CAN_ACCELERATE');
  expect([await statusOf('DELETE', `/reflection/${made.id}`), await statusOf('GET', `/reflection/${made.id}`)]).toEqual(
    [204, 404],
  );
});

test("a source's files are listed and promoted", async () => {
  const { host, put, options } = await startBucket();
  try {
    put('a.csv', 'k\n1\n');
    const config = { url: 's3://lake', ...options };
    const source = await http.post(`${API}/catalog`, { entityType: 'source', name: 'lake', config });
    expect(source.children).toMatchObject([{ type: 'FILE', path: ['lake', 'a.csv'] }]);
    const file = await at('lake', 'a.csv');
    expect(file.entityType).toBe('file');
    const promoted = await http.post(`${API}/catalog/${file.id}`, {
      entityType: 'dataset',
      type: 'PHYSICAL_DATASET',
      format: { type: 'Text' },
    });
    expect(promoted.fields).toEqual([{ name: 'k', type: { name: 'BIGINT' } }]);
    expect((await at('lake')).children).toMatchObject([{ id: promoted.id, datasetType: 'PROMOTED' }]);
    expect(await statusOf('DELETE', `/catalog/${source.id}`)).toBe(204);
  } finally {
    host.close();
  }
});

const dataset = { entityType: 'dataset', type: 'VIRTUAL_DATASET', path: ['shop', 'v'] };
test.each([
  ['POST', '/sql', {}, 400, '"sql" is required'],
  ['POST', '/sql', { sql: 1 }, 400, '"sql" must be string'],
  ['POST', '/sql', { sql: 'SELECT 1', context: ['nowhere'] }, 400, '"context" names no space'],
  ['POST', '/catalog', { entityType: 'function' }, 400, '"entityType" cannot be'],
  ['POST', '/catalog', { ...dataset, sql: 'SELECT 1; DROP TABLE shop.raw.sales' }, 400, '"sql" must be one query'],
  ['POST', '/catalog', { ...dataset, sql: 'FROM nothing' }, 400, 'nothing'],
  ['POST', '/catalog', { ...dataset, sql: 'SELECT 1', path: ['shpo', 'v'] }, 400, '"path" lies in shpo'],
  ['POST', '/catalog', { entityType: 'space', name: 'SHOP' }, 409, 'already exists'],
  ['POST', '/reflection', { type: 'RAW', name: 'r', datasetId: 'x' }, 400, '"datasetId" names no dataset'],
  ['POST', '/reflection', { type: 'RAW', displayFields: [{}] }, 400, '"displayFields[0].name" is required'],
  ['GET', '/catalog/by-path/shop/none', undefined, 404, 'nothing at shop'],
  ['GET', '/job/none', undefined, 404, 'no job'],
])('%s %s fails clearly: %#', async (method, path, body, status, message) => {
  expect(await http.send(method, API + path, body)).toMatchObject({
    status,
    json: { errorMessage: expect.stringContaining(message) },
  });
});
