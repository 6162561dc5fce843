import { expect } from 'vitest';
import { test } from './fixture';
import { eventually, visit } from './workbench';

const SALES = `CREATE TABLE sales AS FROM (VALUES ('EU', 10), ('US', 20), ('EU', 30)) AS v(region, amount);
  CREATE VIEW eu AS SELECT amount * 2 AS twice FROM sales WHERE region = 'EU';
  CREATE VIEW total AS SELECT sum(twice) AS n FROM eu`;

test('datasets are arranged in spaces and folders, described and found, and their views go on working', async ({
  page,
  site,
}) => {
  const ui = await visit(page, site);
  await ui.run(SALES);
  await ui.button('New space').click();
  await ui.dialog.getByLabel('Name').fill('Team "A"');
  await ui.confirm('Create');
  await ui.act('Team "A"', 'New folder…');
  await ui.dialog.getByLabel('Name').fill('raw.data');
  await ui.confirm('Create');

  await ui.act('sales', 'Move or rename…');
  await ui.dialog.getByLabel('Name').fill('EU');
  await ui.button('Save').click();
  expect(await ui.dialog.getByRole('alert').innerText()).toContain('already exists');
  await ui.dialog.getByLabel('Name').fill('orders');
  await ui.dialog.getByLabel('Place').selectOption('Team "A" / raw.data');
  await ui.confirm('Save');
  await page.getByRole('list', { name: 'In raw.data' }).getByText('orders').waitFor();
  await ui.act('Team "A"', 'Move or rename…');
  await ui.dialog.getByLabel('Name').fill('team');
  await ui.confirm('Save');

  await ui.catalog.getByRole('searchbox').fill('amount');
  await ui.act('team.raw.data.orders', 'Describe and tag…');
  await ui.dialog.getByLabel('Description').fill("The <b>shop's</b> ledger");
  await ui.dialog.getByLabel('Tags').fill('finance, weekly');
  await ui.dialog.getByLabel('About amount').fill('In euros');
  await ui.confirm('Save');

  await page.reload();
  await ui.run('FROM total');
  expect(await ui.rows()).toEqual([['80']]);
  for (const [words, names] of [
    ['TWICE', ['eu']],
    ['no such thing', []],
    ['weekly euros', ['orders']],
  ]) {
    await ui.catalog.getByRole('searchbox').fill(words);
    await eventually(ui.datasetNames).toEqual(names);
  }
  await ui.catalog.getByText('orders', { exact: true }).click();
  expect(await ui.catalog.innerText()).toMatch(
    /The <b>shop's<\/b> ledger\s+finance\s+weekly[\s\S]*Used by\s+eu[\s\S]*Read by \d+ recent jobs?/,
  );
});

test('lineage is shown, and a drop names the views that go with it, all by keyboard', async ({ page, site }) => {
  const ui = await visit(page, site);
  await ui.run(SALES);
  await eventually(ui.datasetNames).toEqual(['eu', 'flights', 'sales', 'total']);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await ui.catalog.getByRole('searchbox').focus();
  await press('ArrowDown', 'ArrowDown', 'ArrowRight');
  expect(await page.getByRole('group', { name: 'Depends on' }).innerText()).toMatch(/sales/);
  await press('Tab', 'Tab', 'Enter');
  await page.getByRole('menuitem').first().waitFor();
  await press('ArrowDown', 'ArrowDown', 'Enter');
  await eventually(() => ui.dialog.getByRole('cell').allInnerTexts()).toEqual(['sales.amount', 'total.n']);
  expect(await ui.dialog.innerText()).toMatch(/decided by sales.region/);
  await press('Escape');
  await ui.dialog.waitFor({ state: 'detached' });

  await press('Shift+Tab', 'Shift+Tab', 'ArrowDown', 'ArrowDown', 'Tab', 'Tab', 'Enter');
  await page.getByRole('menuitem').first().waitFor();
  await press('End', 'Enter');
  await eventually(() => ui.dialog.getByRole('listitem').allInnerTexts()).toEqual(['eu', 'total']);
  await press('Tab', 'Enter');
  await eventually(ui.datasetNames).toEqual(['flights']);
});
