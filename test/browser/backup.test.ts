import { readFile } from 'node:fs/promises';
import { expect } from 'vitest';
import { expectAccessible } from './accessibility';
import { test } from './fixture';
import { eventually, visit } from './workbench';

const [JANUARY, FEBRUARY] = ['zip;n\n06075;1,5\n', 'zip;n\n10001;2,5\n'];

async function exported(page, ui, extent) {
  await ui.command('Export the workspace');
  await ui.dialog.getByLabel(extent).check();
  const saved = page.waitForEvent('download');
  await ui.confirm('Export');
  return { name: (await saved).suggestedFilename(), bytes: await readFile(await (await saved).path()) };
}

async function imported(ui, { name, bytes }) {
  await ui.choose(name, bytes);
  await ui.dialog.getByRole('button', { name: 'Import', exact: true }).click();
  const outcome = await ui.dialog.getByRole('status').or(ui.dialog.getByRole('alert')).innerText();
  await ui.confirm(/^(Close|Cancel)$/);
  return outcome;
}

const asksBeforeClosing = (page) =>
  page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));

test('a workspace goes to another browser, whole or as definitions that take their files again', async ({
  page,
  site,
  browser,
}) => {
  await page.addInitScript(() => {
    Object.defineProperty(navigator, 'vendor', { value: 'Apple Computer, Inc.' });
    navigator.storage.persist = async () => (window.asked = (window.asked ?? 0) + 1) > 2;
  });
  const ui = await visit(page, site);
  await ui.choose('sales.csv', JANUARY);
  await eventually(ui.datasetNames).toContain('sales');
  await ui.drop('february.csv', FEBRUARY, page.locator('[data-takes-file]').filter({ hasText: 'sales' }).first());
  await ui.dialog.getByLabel('Append to them').check();
  await ui.confirm('Append');
  await ui.run('CREATE VIEW total AS SELECT min(zip), sum(n) FROM sales');
  expect(await asksBeforeClosing(page)).toBe(false);

  await page.getByText('Safari erases your data').getByRole('link').click();
  const safekeeping = page.getByRole('region', { name: 'Safekeeping' });
  await safekeeping.getByText('Safari does after a week without a visit').waitFor();
  await expectAccessible(page);
  for (const answer of ['The browser declined', 'This storage is persistent']) {
    await ui.button('Ask to keep it').click();
    await safekeeping.getByText(answer).waitFor();
  }
  const [whole, definitions] = [await exported(page, ui, 'Everything'), await exported(page, ui, 'Definitions only')];
  expect([whole.name, definitions.name]).toEqual(['default.lochan', 'default-definitions.lochan']);

  const otherPage = await browser.newPage();
  const other = await visit(otherPage, site);
  await eventually(other.datasetNames).toEqual(['flights']);
  expect(await imported(other, { ...whole, bytes: whole.bytes.subarray(0, -16) })).toMatch(/cut short/);
  expect(await imported(other, definitions)).toMatch(/2 datasets[^]*Kept.*flights[^]*Add the files.*: sales\./);
  await other.drop('february.csv', FEBRUARY);
  await other.drop('sales.csv', JANUARY);
  await otherPage.getByText('Added sales.csv as sales').waitFor();
  await otherPage.getByText('Added february.csv as sales').waitFor();
  await other.run('FROM total');
  await eventually(other.rows).toEqual([['06075', '4.0']]);

  await other.run('DROP VIEW total; DROP TABLE sales; DROP TABLE flights');
  expect(await imported(other, whole)).toMatch(/3 datasets/);
  await otherPage.reload();
  await other.run('SELECT *, (SELECT count(*) > 0 FROM flights) FROM total');
  await eventually(other.rows).toEqual([['06075', '4.0', 'true']]);
  await otherPage.close();
});

test('a workspace in memory asks before it is closed, until its work is exported', async ({ page, site }) => {
  await page.route('**/empty.json', (route) => route.fulfill({ json: {} }));
  const ui = await visit(page, { url: `${site.url}?workspace=empty.json` });
  await ui.run('SELECT 1');
  expect(await asksBeforeClosing(page)).toBe(false);
  await ui.run('CREATE TABLE t AS SELECT 1');
  await eventually(() => asksBeforeClosing(page)).toBe(true);
  await exported(page, ui, 'Everything');
  expect(await asksBeforeClosing(page)).toBe(false);
});
