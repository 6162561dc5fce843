import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { expect } from 'vitest';
import { openEngine } from '../harness/engine';
import { test } from './fixture';
import { SHOP, twoOrigins } from './guests';
import { eventually } from './workbench';

const SALES = `SELECT 'c' || i % 3 AS city, 'k' || i % 2 AS kind, hash(i) % 1000003 AS amount,
  TIMESTAMP '2020-01-01' + to_hours(i % 9000) AS sold FROM range(60000) t(i)`;

test('a fresh visitor of a published dashboard fetches its reflections and none of its columns', async ({
  page,
  browser,
}) => {
  const [{ app, other, write }, published] = [await twoOrigins(), await twoOrigins()];
  const db = await openEngine();
  const { stream } = await db.export(SALES, { format: 'parquet' });
  const data = new Uint8Array(await new Response(stream).arrayBuffer());
  await db.close();
  write('sales.parquet', data);
  write('big.json', {
    hosts: [other.origin],
    sources: [{ name: 'sales', url: `${other.origin}/files/sales.parquet` }],
    charts: [...SHOP.charts, { name: 'Days', dataset: 'sales', splits: [{ dimension: 'sold' }] }],
    dashboards: [{ name: 'Board', tiles: [{ chart: 'Cities' }, { chart: 'Kinds' }, { chart: 'Days' }] }],
  });

  await page.goto(`${app.origin}/app/?workspace=/files/big.json`);
  await page.getByRole('button', { name: 'Actions for Board' }).click();
  await page.getByRole('menuitem', { name: 'Share…' }).click();
  const downloading = page.waitForEvent('download', { timeout: 50_000 });
  await page.getByRole('button', { name: 'Publish as a folder' }).click();
  const files = unzipSync(readFileSync(await (await downloading).path()));
  await page.getByText('read from the data: the rows behind').waitFor();
  await page.close();
  for (const [name, bytes] of Object.entries(files)) published.write(name, bytes);

  other.requests.length = 0;
  const visitor = await browser.newPage({ viewport: { width: 390, height: 800 } });
  await visitor.goto(`${published.other.origin}/files/`);
  const tile = (name) => visitor.frameLocator('iframe').getByRole('region', { name });
  await tile('Cities').getByRole('button', { name: 'c1' }).click();
  for (const name of ['Kinds', 'Days']) await eventually(() => tile(name).innerText()).toMatch(/20,000|20K/i);
  await visitor.close();

  const sizes = other.requests.map(({ range }) => range.match(/\d+/g).reduce((first, last) => last - first + 1));
  expect(data.length).toBeGreaterThan(200_000);
  // The mark and the footer.
  expect(new Set(sizes)).toEqual(new Set([4, 32_768]));
});
