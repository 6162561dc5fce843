import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { expect } from 'vitest';
import { openEngine } from '../harness/engine';
import { test } from './fixture';
import { SHOP, twoOrigins } from './guests';
import { eventually, visit } from './workbench';

const SALES = `SELECT 'c' || i % 3 AS city, 'k' || i % 2 AS kind, hash(i) % 1000003 AS amount,
  TIMESTAMP '2020-01-01' + to_hours(i % 9000) AS sold FROM range(60000) t(i)`;

async function publish(page, { write }) {
  const downloading = page.waitForEvent('download', { timeout: 50_000 });
  await page.getByRole('button', { name: 'Publish as a folder' }).click();
  const files = unzipSync(readFileSync(await (await downloading).path()));
  expect(await page.getByRole('list', { name: 'Not covered' }).innerText()).toMatch(/^The rows behind/);
  await page.close();
  for (const [name, bytes] of Object.entries(files)) write(name, bytes);
  return files;
}

const fetched = ({ requests }, pattern) => [
  ...new Set(requests.map(({ path }) => path).filter((path) => pattern.test(path))),
];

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
  await publish(page, published);

  other.requests.length = 0;
  const visitor = await browser.newPage({ viewport: { width: 390, height: 800 } });
  await visitor.goto(`${published.other.origin}/files/`);
  const tile = (name) => visitor.frameLocator('iframe').getByRole('region', { name });
  await tile('Cities').getByRole('button', { name: 'c1' }).click();
  for (const name of ['Kinds', 'Days']) await eventually(() => tile(name).innerText()).toMatch(/20,000|20K/i);
  await visitor.close();

  const sizes = other.requests.map(({ range }) => range.match(/\d+/g).reduce((first, last) => last - first + 1));
  expect(data.length).toBeGreaterThan(200_000);
  expect(fetched(published.other, /wasm$/)).toEqual([]);
  // The mark and the footer.
  expect(new Set(sizes)).toEqual(new Set([4, 32_768]));
});

test('a view of stored data is published as small parts, without what it leaves out, and visitors open none', async ({
  page,
  site,
  browser,
}) => {
  const published = await twoOrigins();
  const ui = await visit(page, site);
  await ui.run(
    `CREATE TABLE sales AS ${SALES}; CREATE VIEW "<open>" AS SELECT * EXCLUDE (kind) FROM sales WHERE kind = 'k0'`,
  );
  await page.goto(`${site.url}#/explore/"<open>"?splits=[{"dimension":"city"}]&look=table`);
  await page.getByRole('button', { name: 'Share the view…' }).click();
  await page.getByRole('spinbutton').fill('0.02');
  const files = await publish(page, published);

  const parts = Object.entries(files).filter(([name]) => name.includes('-part-'));
  expect(Math.max(...parts.map(([, bytes]) => bytes.length))).toBeLessThanOrEqual(20_000);
  const db = await openEngine();
  await db.addFiles(
    'parts',
    parts.map(([name, bytes]) => new File([bytes], name)),
  );
  const open = `SELECT * EXCLUDE (kind) FROM (${SALES}) WHERE kind = 'k0'`;
  expect(await db.rows(`(${open}) EXCEPT ALL FROM parts`)).toEqual([]);
  expect(await db.rows('SELECT sold FROM parts')).toEqual(await db.rows(`SELECT sold FROM (${open}) ORDER BY 1`));
  await db.close();

  const visitor = await browser.newPage({ viewport: { width: 390, height: 800 } });
  await visitor.goto(`${published.other.origin}/files/`);
  const frame = visitor.frameLocator('iframe');
  await frame.getByText('30,000').or(frame.getByText('30K')).first().waitFor();
  expect(fetched(published.other, /wasm$|-part-/)).toEqual([]);
  const rows = await visitor
    .locator('lochan-embed')
    .evaluate((embed) => embed.rows('SELECT count(DISTINCT sold) AS n FROM "<open>"'));
  expect(rows).toEqual([{ n: 4500 }]);
  await visitor.close();
});
