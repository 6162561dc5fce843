import { expect } from 'vitest';
import { test } from './fixture';
import { serve } from './server.js';
import { openLibrary } from './site.js';

const DATA = { '/': 'node_modules/vega-datasets/data' };

test('a host that exposes no header is read by ranges, and the decoder comes only for a column', async ({
  page,
  site,
}) => {
  const host = await serve(DATA, { 'Access-Control-Allow-Origin': '*' });
  await openLibrary(page, site.url, { workers: 2 });
  const rows = (sql: string) => page.evaluate((sql) => db.rows(sql), sql.replace('~', host.origin));
  const hasDecoder = () => site.requests.some(({ path }) => path.endsWith('.wasm'));

  expect(await rows(`SELECT count(*) AS n FROM '~/airports.csv'`)).toEqual([{ n: 3376 }]);
  expect(await rows(`SELECT count(*) AS n FROM '~/flights-3m.parquet'`)).toEqual([{ n: 3_000_000 }]);
  expect(hasDecoder()).toBe(false);
  expect(await rows(`SELECT sum(delay * 0 + 1) AS n FROM '~/flights-3m.parquet'`)).toEqual([{ n: 3_000_000 }]);
  expect(hasDecoder()).toBe(true);
  expect(host.requests.filter(({ range }) => !range).map(({ path }) => path)).toEqual(['/airports.csv']);
  await host.close();
});

test('a file that was read in place asks to be added again after a reload', async ({ page, site }) => {
  const host = await serve(DATA, { 'Access-Control-Allow-Origin': '*' });
  const first = () => page.evaluate(() => db.rows('SELECT origin FROM t LIMIT 1').catch((error) => error.message));
  await openLibrary(page, site.url, { workers: 2 });
  await page.evaluate(async (url) => {
    await db.addFile('t', new File([await (await fetch(url)).blob()], 'flights.parquet'), { inPlace: true });
  }, `${host.origin}/flights-3m.parquet`);
  expect(await first()).toEqual([{ origin: 'LAS' }]);
  await openLibrary(page, site.url, { workers: 2 });
  expect(await first()).toMatch(/^flights.parquet was added in place.*Add it again/);
  await host.close();
});
