import { expect } from 'vitest';
import { test } from './fixture';
import { openLibrary } from './site.js';

/** GET, or with a body POST. */
const callIn = (page) => (path, body?) =>
  page.evaluate(
    async ([path, body]) => {
      const response = await db.fetch(path, body && { method: 'POST', body: JSON.stringify(body) });
      if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
      return response.json();
    },
    [path, body],
  );

const PATIENCE = { timeout: 30_000 };

test('REST alone goes from creating a view to an accelerated job', async ({ site, page }) => {
  await openLibrary(page, site.url, { workers: 2 });
  const call = callIn(page);
  async function run(sql, context) {
    const { id } = await call('/api/v3/sql', { sql, context });
    await expect.poll(async () => (await call(`/api/v3/job/${id}`)).jobState, PATIENCE).toBe('COMPLETED');
    return { ...(await call(`/api/v3/job/${id}`)), ...(await call(`/api/v3/job/${id}/results`)) };
  }

  await call('/api/v3/catalog', { entityType: 'space', name: 'shop' });
  await run('CREATE TABLE sales AS SELECT i % 3 AS store, i AS cents FROM range(100000) AS t(i)', ['shop']);
  const view = await call('/api/v3/catalog', {
    entityType: 'dataset',
    type: 'VIRTUAL_DATASET',
    path: ['shop', 'open'],
    sql: 'SELECT store, cents FROM sales WHERE store < 2',
    sqlContext: ['shop'],
  });
  const totals = () => run('SELECT store, sum(cents) AS cents FROM shop.open GROUP BY store ORDER BY store', []);
  const before = await totals();
  expect(before.acceleration).toBeUndefined();
  expect(before.rows).toEqual([
    { store: 0, cents: 1_666_683_333 },
    { store: 1, cents: 1_666_616_667 },
  ]);

  const reflection = await call('/api/v3/reflection', {
    type: 'AGGREGATION',
    name: 'by store',
    datasetId: view.id,
    dimensionFields: [{ name: 'store' }],
    measureFields: [{ name: 'cents', measureTypeList: ['SUM'] }],
  });
  expect(reflection.status.combinedStatus).toBe('CAN_ACCELERATE');
  const after = await totals();
  expect(after.rows).toEqual(before.rows);
  expect(after.acceleration.reflectionRelationships).toEqual([
    { datasetId: view.id, reflectionId: reflection.id, relationship: 'CHOSEN' },
  ]);
});

test("a Druid task's rows and status outlast a reload", async ({ site, page }) => {
  await openLibrary(page, site.url, { workers: 1 });
  const call = callIn(page);
  const { task } = await call('/druid/indexer/v1/task', {
    type: 'index_parallel',
    spec: {
      dataSchema: { dataSource: 'hits', timestampSpec: {}, metricsSpec: [{ type: 'count', name: 'n' }] },
      ioConfig: {
        inputSource: { type: 'inline', data: '{"timestamp": "2024-03-10T23:30:00"}\n'.repeat(3) },
        inputFormat: { type: 'json' },
      },
    },
  });
  const status = async () => (await call(`/druid/indexer/v1/task/${task}/status`)).status.statusCode;
  await expect.poll(status, PATIENCE).toBe('SUCCESS');
  await page.evaluate(() => db.close());

  await openLibrary(page, site.url, { workers: 1 });
  expect(await status()).toBe('SUCCESS');
  const aggregations = [{ type: 'longSum', name: 'n', fieldName: 'n' }];
  const query = {
    queryType: 'timeseries',
    dataSource: 'hits',
    intervals: '2024/2025',
    granularity: 'day',
    aggregations,
  };
  expect(await call('/druid/v2', query)).toEqual([{ timestamp: '2024-03-10T00:00:00.000Z', result: { n: 3 } }]);
});
