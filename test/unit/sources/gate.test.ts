import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { serve } from '../../browser/server.js';
import { openEngine } from '../../harness/engine';
import { serveFeed } from '../../harness/feed';

vi.stubGlobal('WebSocket', WebSocket);

async function setUp(optionsFor) {
  const host = await serve({ '/': 'node_modules/vega-datasets/data' });
  const db = await openEngine(optionsFor(host.origin));
  onTestFinished(() => db.close().then(host.close));
  return { db, host, url: `${host.origin}/airports.csv` };
}

test('no way to a host gets past a list that lacks it', async () => {
  const { db, host, url } = await setUp(() => ({ hosts: [] }));
  const refusal = `may not contact ${host.origin}`;
  for (const reach of [
    () => db.sql(`FROM '${url}'`),
    () => db.sql(`FROM read_parquet('${host.origin}/*.parquet')`),
    () => db.addUrl('t', url),
    () => db.addUrl('t', 's3://bucket/t.csv', { endpoint: host.origin }),
    () => db.addSource('lake', `${host.origin}/`),
    () => db.preview(url),
  ])
    await expect(reach()).rejects.toThrow(refusal);

  const feed = await serveFeed();
  onTestFinished(() => feed.close());
  await db.sql(
    `CREATE STREAM a INTO a FROM WEBSOCKET 'ws://${feed.host}/ws'; CREATE STREAM b INTO b FROM POLL '${url}'`,
  );
  const refusals = async (table) => JSON.stringify(await db.rows(`FROM ${table}`)).split('may not contact').length - 1;
  await expect.poll(() => refusals('sys.streams'), { timeout: 20_000 }).toBe(2);

  const spec = {
    dataSchema: { dataSource: 'd', timestampSpec: { missingValue: '2020-01-01' }, dimensionsSpec: {} },
    ioConfig: { inputSource: { type: 'http', uris: [url] }, inputFormat: { type: 'csv', findColumnsFromHeader: true } },
  };
  const post = { method: 'POST', headers: { 'Content-Type': 'application/json' } };
  const body = JSON.stringify({ type: 'index_parallel', id: 'one', spec });
  await db.fetch('/druid/indexer/v1/task', { ...post, body });
  const status = async () => (await db.fetch('/druid/indexer/v1/task/one/status')).text();
  await expect.poll(status, { timeout: 20_000 }).toContain(refusal);
  expect([...host.requests, ...feed.requests]).toEqual([]);
});

test('a listed host is not asked about, and any other once', async () => {
  const other = await serve({ '/': 'node_modules/vega-datasets/data' });
  onTestFinished(other.close);
  const confirmHost = vi.fn(() => true);
  const { db, url } = await setUp((origin) => ({ hosts: [origin], confirmHost, workers: 2 }));
  for (const file of [url, `${other.origin}/airports.csv`, `${other.origin}/stocks.csv`])
    expect(await db.rows(`SELECT count(*) > 500 AS full FROM '${file}'`)).toEqual([{ full: true }]);
  expect(confirmHost.mock.calls).toEqual([[other.origin]]);
});

test('a redirect is followed only to a host that is allowed', async () => {
  const other = await serve({ '/': 'node_modules/vega-datasets/data' });
  onTestFinished(other.close);
  const count = ({ db, host }, file) =>
    db.rows(`SELECT count(*) AS n FROM '${host.origin}/${file}?redirect=${other.origin}/${file}'`);
  await expect(count(await setUp((origin) => ({ hosts: [origin] })), 'airports.csv')).rejects.toThrow(
    `may not contact ${other.origin}`,
  );
  expect(other.requests).toEqual([]);
  const allowed = await setUp((origin) => ({ hosts: [origin, other.origin] }));
  expect(await count(allowed, 'flights-3m.parquet')).toEqual([{ n: 3_000_000 }]);
});

test('hosts that are no origins are refused', async () => {
  for (const hosts of [['example.org'], 'https://example.org', ['https://a b']])
    await expect(openEngine({ hosts })).rejects.toThrow('The option hosts must be a list');
});
