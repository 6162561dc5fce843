import { afterAll, expect, onTestFinished, test } from 'vitest';
import { applyDatasets, applyDocuments } from '../../../src/ui/manifest/apply';
import { gather } from '../../../src/ui/manifest/gather';
import { pack, unpack } from '../../../src/ui/manifest/packing';
import { readManifest } from '../../../src/ui/manifest/schema';
import { serve } from '../../browser/server.js';
import { openEngine } from '../../harness/engine';
import { startBucket } from '../sources/stores';

const host = await serve({ '/': 'node_modules/vega-datasets/data' });
afterAll(host.close);

async function opened(json) {
  const manifest = readManifest(typeof json === 'string' ? json : JSON.stringify(json));
  const db = await openEngine();
  onTestFinished(() => db.close());
  await applyDatasets(db, manifest, `${host.origin}/workspace.json`);
  await applyDocuments(db, manifest);
  return db;
}

const sources = [{ name: 'airports', url: 'airports.csv' }];

test.each([
  ['{"sources": [', /^The manifest: .*JSON/],
  [[], /^The manifest: It must be an object/],
  [{ version: 2 }, /^version: /],
  [{ sorces: [] }, /^sorces: There is no such field/],
  [{ hosts: ['example.org'] }, /^hosts\[0\]: /],
  [{ sources: [{ name: 'a' }] }, /^sources\[0\]\.url: It is missing/],
  [{ sources: [...sources, ...sources] }, /^sources\[1\]: .*same name/],
  [{ sources: [{ name: 'a', url: 'gone.csv' }] }, /^sources\[0\]: .*404/],
  [{ sources: [{ ...sources[0], options: { delimeter: ';' } }] }, /^sources\[0\]: .*delimeter/],
  [{ sources, views: [{ name: 'v', sql: 'SELECT sate FROM airports' }] }, /^views\[0\]\.sql: .*sate/],
  [{ sources, views: [{ name: 'v', sql: 'SELECT 1; DROP TABLE airports' }] }, /^views\[0\]\.sql: /],
  [{ sources, reflections: [{ dataset: 'airports', name: 'r' }] }, /^reflections\[0\]: It needs either/],
  [
    { charts: [{ name: 'c', dataset: 'a', splits: [{ dimension: 'x', limit: 0 }] }] },
    /^charts\[0\]\.splits\[0\]\.limit: /,
  ],
  [{ charts: [{ name: 'c', dataset: 'gone' }] }, /^charts\[0\]: .*gone/],
  [{ dashboards: [{ name: 'd', tiles: [{ chart: 'c' }] }] }, /^dashboards\[0\]\.tiles\[0\]\.chart: /],
])('a broken manifest names its field: %j', (manifest, message) => expect(opened(manifest)).rejects.toThrow(message));

test('a link carries what its query needs and nothing else, and gives the same rows', async () => {
  const db = await opened({
    sources: [
      { name: 'geo.airports', url: 'airports.csv', options: { types: { latitude: 'VARCHAR' } } },
      { name: 'stocks', url: 'stocks.csv' },
    ],
    reflections: [{ dataset: 'stocks', name: 'r', using: 'DIMENSIONS (symbol) MEASURES (price)' }],
  });
  await db.sql(`CREATE VIEW "z z" (code, type) AS SELECT iata, typeof(latitude) FROM geo.airports;
    CREATE VIEW a AS FROM "z z" WHERE code < '01'; CREATE VIEW private AS FROM stocks`);
  const sql = 'SELECT * FROM (FROM a) ORDER BY code';
  const json = await unpack(await pack(await gather(db, { queries: [{ name: 'Größe', sql }] })));
  expect(json).not.toMatch(/stocks|private/);
  const rows = await db.rows(sql);
  expect(rows[0]).toEqual({ code: '00M', type: 'VARCHAR' });
  const other = await opened(json);
  expect(await other.rows(sql)).toEqual(rows);
  expect((await other.documents.get({ kind: 'query', name: 'Größe' })).value).toEqual({ sql });
});

test('a link carries neither data nor secrets', async () => {
  const db = await opened({});
  await db.sql('CREATE TABLE own AS SELECT 1 AS n');
  await db.addUrl('signed', `${host.origin}/stocks.csv?token=hush`);
  await db.addUrl('keyed', `${host.origin}/stocks.csv`, { headers: { Authorization: 'hush' }, storeKeys: true });
  const share = (name) => gather(db, { queries: [{ name, sql: `FROM ${name}` }] });
  await expect(share('own')).rejects.toThrow('own is stored only in this browser');
  for (const name of ['signed', 'keyed']) await expect(share(name)).rejects.toThrow('needs keys or a signed URL');
  expect(JSON.stringify(await db.rows('FROM sys.origins'))).not.toContain('hush');
});

test('a link that is cut short or too large is refused', async () => {
  await expect(unpack((await pack({ sources })).slice(0, -6))).rejects.toThrow(/^share: .*cut short/);
  await expect(unpack(await pack({ title: ' '.repeat(6e6) }))).rejects.toThrow('larger than 5 MB');
});

test('a link carries a source that has no keys, and no other', async () => {
  const { host, put, options } = await startBucket();
  onTestFinished(() => host.close());
  put('a.csv', 'k\n1\n');
  const db = await opened({});
  const keys = { ...options, accessKeyId: 'hush', secretAccessKey: 'hush' };
  await db.addSource('lake', 's3://lake', options);
  await db.addSource('held', 's3://lake', keys);
  await db.addSource('kept', 's3://lake', { ...keys, storeKeys: true });
  const share = (name) => gather(db, { queries: [{ name, sql: `FROM ${name}.a` }] });
  expect(await (await opened(await share('lake'))).rows('SELECT k::INTEGER AS k FROM lake.a')).toEqual([{ k: 1 }]);
  for (const name of ['held', 'kept']) await expect(share(name)).rejects.toThrow('needs keys');
  expect(JSON.stringify(await db.rows('FROM sys.origins'))).not.toMatch(/hush|key/);
});
