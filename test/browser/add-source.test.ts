import { mkdirSync, mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { test } from './fixture';
import { startS3 } from './hosts';
import { serve } from './server.js';
import { eventually, visit } from './workbench';

const CORS = { 'Access-Control-Allow-Origin': '*' };
const YEARS = { 'trips/year=2023/a.csv': 'km\n1\n2\n', 'trips/year=2024/b.csv': 'km\n40\n' };

function folderOf(files) {
  const folder = mkdtempSync(join(tmpdir(), 'lochan-files-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

async function bucketOf(files) {
  const { endpoint, put, close } = await startS3();
  onTestFinished(close);
  for (const [key, body] of Object.entries(files)) await put(key, body);
  return endpoint;
}

test('a local folder and a list of URLs each become a dataset, and a host that is down is marked', async ({
  page,
  site,
}) => {
  const folder = folderOf(YEARS);
  const host = await serve({ '/': folder }, CORS);
  const ui = await visit(page, site);

  await ui.button('Add a source…').click();
  await ui.dialog.getByLabel('Local files').check();
  const chooser = page.waitForEvent('filechooser');
  await ui.button('Choose a folder').click();
  await (await chooser).setFiles(join(folder, 'trips'));
  await ui.confirm('Add');
  await ui.run('SELECT year, sum(km) FROM trips GROUP BY year ORDER BY year');
  expect(await ui.rows()).toEqual([
    ['2023', '3'],
    ['2024', '40'],
  ]);

  await ui.button('Add a source…').click();
  const urls = ui.dialog.getByRole('textbox', { name: 'URLs' });
  await urls.fill(`${host.origin}/missing.csv`);
  await ui.button('Add').click();
  expect(await ui.dialog.getByRole('alert').innerText()).toContain('404');
  await urls.fill(
    Object.keys(YEARS)
      .map((path) => `${host.origin}/${path}`)
      .join('\n'),
  );
  await ui.dialog.getByLabel('Name', { exact: true }).fill('far');
  await ui.dialog.getByText('Format and preview').click();
  await ui.dialog.getByRole('cell', { name: '2', exact: true }).waitFor();
  await ui.confirm('Add');
  await ui.run('SELECT sum(km) FROM far');
  expect(await ui.result.getByRole('note').count()).toBe(0);

  await host.close();
  await ui.act('far', 'Refresh metadata');
  await ui.catalog.getByText('down', { exact: true }).waitFor();
  await ui.run();
  expect(await ui.rows()).toEqual([['43']]);
  expect(await ui.result.getByRole('note').innerText()).toContain('cannot be reached');
});

test('a bucket is browsed, and its keys outlast a reload only when the box is ticked', async ({ page, site }) => {
  // s3rver does not list a folder that has only folders in it.
  const endpoint = await bucketOf({ ...YEARS, 'trips/_SUCCESS': '', 'Towns 1.csv': 'town\nOban\n' });
  const ui = await visit(page, site);
  async function giveKeys() {
    await ui.dialog.getByLabel('Access key ID').fill('S3RVER');
    await ui.dialog.getByLabel('Secret key').fill('S3RVER');
  }
  await ui.button('Add a source…').click();
  await ui.dialog.getByLabel('Bucket').check();
  await ui.dialog.getByLabel('Address').fill('s3://lake');
  await ui.dialog.getByLabel('Endpoint').fill(endpoint);
  await giveKeys();
  await ui.confirm('Add');
  await ui.catalog.getByText('Towns 1.csv').click();
  await eventually(ui.rows).toEqual([['Oban']]);
  await ui.button('trips').click();
  await ui.button('Preview year=2024').click();
  await eventually(async () => (await ui.rows()).map(([km]) => km)).toEqual(['40']);

  await page.reload();
  await ui.run('SELECT sum(km) FROM lake.trips');
  expect(await ui.result.getByRole('alert').innerText()).toMatch(/keys/);
  await ui.act('lake', 'Connect again…');
  await giveKeys();
  await ui.dialog.getByLabel('Store the keys').check();
  await ui.confirm('Connect');
  await page.reload();
  await ui.run();
  expect(await ui.rows()).toEqual([['43']]);

  await ui.act('lake', 'Drop…');
  await ui.confirm('Drop all');
  expect(await ui.catalog.innerText()).not.toContain('lake');
});

test('the page asks before a download of over 200 MB', async ({ page, site }) => {
  const folder = folderOf({ 'huge.csv': `k\n${'1\n'.repeat(100_000)}` });
  truncateSync(join(folder, 'huge.csv'), 900e6);
  const host = await serve({ '/': folder }, CORS);
  onTestFinished(host.close);
  const ui = await visit(page, site);
  await ui.write(`SELECT count(*) FROM '${host.origin}/huge.csv'`);

  await ui.button('Run').click();
  await page.getByRole('heading', { name: 'Download about 900 MB?' }).waitFor();
  await ui.confirm('Cancel');
  await ui.result.getByText('Cancelled.').waitFor();

  await ui.button('Run').click();
  await ui.confirm('Download');
  await ui.result.getByText(/MB fetched/).waitFor();
  await ui.button('Cancel').click();
  await ui.result.getByText('Cancelled.').waitFor();
});
