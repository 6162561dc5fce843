import { expect, inject, onTestFinished } from 'vitest';
import { offerFolder } from '../../src/cli/folder';
import { startServer } from '../../src/cli/server';
import { test } from './fixture';
import { cellsOf, SHOP, twoOrigins } from './guests';
import { eventually } from './workbench';

test("a manifest opens apart from the visitor's data, and its query travels by link", async ({ page }) => {
  const { app } = await twoOrigins();
  const stored = () => page.evaluate(async () => [await indexedDB.databases(), { ...localStorage }]);
  await page.goto(`${app.origin}/app/blank.html`);
  await page.evaluate(`import('./lochan.js').then(async ({ open }) => {
    localStorage['lochan.editorText'] = 'FROM diary';
    await (await open({ workers: 1 })).sql('CREATE TABLE diary AS SELECT 1 AS n');
  })`);
  const before = await stored();

  await page.goto(`${app.origin}/app/?workspace=../files/shop.json`);
  await page.getByRole('region', { name: 'Cities' }).getByText('Lima').waitFor();
  await page.getByRole('link', { name: 'Query' }).click();
  await page.getByRole('button', { name: 'Share the query…' }).click();
  const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();

  await page.goto(link);
  await eventually(() => cellsOf(page)).toEqual(['5']);
  await page.reload();
  await page.getByRole('textbox', { name: 'SQL' }).fill('DROP TABLE diary');
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await page.getByRole('alert').getByText('diary').waitFor();
  expect(await stored()).toEqual(before);

  await page.goto(link.slice(0, -9));
  await page.getByRole('alert').getByText('cut short').waitFor();
});

test("other hosts are asked about, unless a manifest on the app's origin lists them", async ({ page }) => {
  const { app, other, write } = await twoOrigins();
  const remote = { queries: [{ name: 'n', sql: 'SELECT count(*) FROM sales' }] };
  const sourcesAt = ({ origin }) => [{ ...SHOP.sources[0], url: `${origin}/files/sales.csv` }];
  const third = (await twoOrigins()).other;
  write('listed.json', { ...remote, sources: sourcesAt(third), hosts: [third.origin] });
  const question = ({ origin }) => page.getByRole('dialog', { name: `Contact ${new URL(origin).host}?` });

  await page.goto(`${app.origin}/app/?workspace=${other.origin}/files/listed.json`);
  await question(other).waitFor();
  expect(other.requests).toEqual([]);
  await question(other).getByRole('button', { name: 'Allow' }).click();
  await question(third).getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('alert').getByText(`sources[0]: This workspace may not contact ${third.origin}`).waitFor();

  await page.goto(`${app.origin}/app/embed.html?hosts=${third.origin}&sql=FROM '${third.origin}/files/sales.csv'`);
  await question(third).waitFor();
  expect(third.requests).toEqual([]);

  await page.goto(`${app.origin}/app/?workspace=/files/listed.json`);
  await eventually(() => cellsOf(page)).toEqual(['3']);
});

test('a redirect reaches no host that is not allowed, unless the visitor agrees to follow it', async ({ page }) => {
  const { app, other, write } = await twoOrigins();
  const via = (file) => `/files/${file}?redirect=${other.origin}/files/${file}`;
  const manifest = {
    sources: [{ name: 'sales', url: via('sales.csv') }],
    queries: [{ name: 'n', sql: 'SELECT count(*) FROM sales' }],
  };
  write('unlisted.json', manifest);
  write('listed.json', { ...manifest, hosts: [other.origin] });
  const answer = (name, button) => page.getByRole('dialog', { name }).getByRole('button', { name: button }).click();

  for (const workspace of ['/files/unlisted.json', via('shop.json')]) {
    await page.goto(`${app.origin}/app/?workspace=${workspace}`);
    await answer('Follow', 'Cancel');
    await page.getByRole('alert').getByText('redirects to a host').waitFor();
  }
  expect(other.requests).toEqual([]);

  await page.goto(`${app.origin}/app/embed.html?workspace=/files/unlisted.json`);
  await answer('Follow', 'Allow');
  await answer(`Contact ${new URL(other.origin).host}?`, 'Allow');
  await eventually(() => cellsOf(page)).toEqual(['3']);

  await page.goto(`${app.origin}/app/embed.html?workspace=/files/moved.json?redirect=/files/listed.json`);
  await eventually(() => cellsOf(page)).toEqual(['3']);
});

test("a link must ask for the command's folder, and a manifest there vouches for no host", async ({ page }) => {
  const { other, write, folder } = await twoOrigins();
  const offer = await offerFolder(folder);
  const server = await startServer({ site: inject('dist'), port: 0, offers: [offer] });
  onTestFinished(() => server.close().closeAllConnections());
  const origin = `http://localhost:${server.address().port}`;
  const question = page.getByRole('dialog', { name: 'Open your folder to it?' });

  await page.goto(`${origin}/embed.html?sql=FROM '${origin}${offer.path}sales.csv'`);
  await question.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('alert').getByText(`may not contact ${origin}${offer.path}`).waitFor();

  write('far.json', { hosts: [other.origin], sources: [{ name: 'sales', url: `${other.origin}/files/sales.csv` }] });
  await page.goto(`${origin}/?workspace=${offer.path}far.json`);
  await question.getByRole('button', { name: 'Allow' }).click();
  await page.getByRole('dialog', { name: 'Contact' }).waitFor();
  expect(other.requests).toEqual([]);
});
