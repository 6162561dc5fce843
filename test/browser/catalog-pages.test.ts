import { expect } from 'vitest';
import { expectAccessible } from './accessibility';
import { test } from './fixture';
import { eventually, visit } from './workbench';

const rowsOf = (page, name) => () =>
  page
    .getByRole('table', { name })
    .locator('tbody tr')
    .evaluateAll((rows) => rows.map((row) => row.innerText.replace(/\s+/g, ' ').trim()));

test('a dataset is found, and its page shows its schema, segments and lineage, whatever its name', async ({
  page,
  site,
}) => {
  const ui = await visit(page, site);
  await ui.run(`CREATE TABLE "a/b #1 <i>50%" AS
      SELECT TIMESTAMP '2024-03-01' + INTERVAL (i) HOUR AS __time, i AS amount FROM range(72) AS r(i) PARTITIONED BY DAY;
    COMMENT ON COLUMN "a/b #1 <i>50%".amount IS 'In <b>euros</b>';
    CREATE VIEW anchor AS SELECT amount * 2 AS twice FROM "a/b #1 <i>50%";
    CREATE VIEW total (n) AS SELECT sum(twice) FROM anchor`);
  await ui.go('Catalog');
  const listed = rowsOf(page, 'Datasets');
  await eventually(listed).toHaveLength(4);
  await expectAccessible(page);
  await page.getByRole('searchbox').fill('EUROS');
  await eventually(listed).toEqual([expect.stringMatching(/^a\/b #1 <i>50% Columns: amount Table 72 2 /)]);
  await page.getByRole('link', { name: '50%' }).click();
  await page.reload();

  await eventually(rowsOf(page, 'Columns')).toEqual([
    expect.stringMatching(/^__time TIMESTAMP/),
    expect.stringMatching(/^amount In <b>euros<\/b> BIGINT/),
  ]);
  const segments = page.getByRole('region', { name: 'Segments' });
  await segments.getByText('3 segments').waitFor();
  await segments.getByRole('application').locator('svg').first().waitFor();
  await segments.getByRole('application').press('ArrowRight');
  await eventually(() => segments.getByRole('status').innerText()).toMatch(/Mar[^]*Rows\s+24/);
  const lineage = page.getByRole('group', { name: 'Lineage of' }).getByRole('link');
  await eventually(() => lineage.allInnerTexts()).toEqual(['a/b #1 <i>50%\nTable', 'anchor\nView', 'total\nView']);
  await expectAccessible(page);

  await lineage.nth(1).click();
  await page.getByRole('region', { name: 'Definition' }).getByText('amount * 2').waitFor();
  await ui.act('anchor', 'Hide from lists');
  await page.getByText('Hidden', { exact: true }).waitFor();
  await ui.act('anchor', 'Move or rename…');
  await ui.dialog.getByLabel('Name').fill('tanchor');
  await ui.confirm('Save');
  await eventually(() => page.url()).toMatch(/#\/catalog\/tanchor$/);
  await page.goBack();
  await page.goBack();
  expect(await page.getByRole('searchbox').inputValue()).toBe('EUROS');
  await page.getByRole('searchbox').clear();
  await eventually(listed).toHaveLength(3);
  await page.getByLabel('Show 1 hidden').check();
  await eventually(listed).toHaveLength(4);

  await ui.go('Query');
  await eventually(ui.datasetNames).toEqual(['a/b #1 <i>50%', 'flights', 'total']);
  await ui.write('FROM ');
  await page.keyboard.type('t');
  await page.getByRole('option', { name: 'total' }).waitFor();
  expect(await page.getByRole('option', { name: 'tanchor' }).count()).toBe(0);
  await ui.run('SELECT max(twice) FROM tanchor');
  expect(await ui.rows()).toEqual([['142']]);
  await page.goto(`${site.url}#/catalog/total`);
  await ui.button('Edit the SQL').click();
  await eventually(ui.text).toMatch(/^CREATE OR REPLACE VIEW total \(n\) AS\nSELECT sum\(twice\) FROM tanchor/);
  await page.goto(`${site.url}#/catalog/anchor`);
  await page.getByText('There is no dataset named anchor').waitFor();
});

test('a source shows its health, and storage is listed and freed', async ({ page, site }) => {
  const ui = await visit(page, site);
  await ui.run(`CREATE TABLE t AS SELECT i, i % 7 AS k FROM range(50000) AS r(i);
    ALTER TABLE t CREATE AGGREGATE REFLECTION r USING DIMENSIONS (k) MEASURES (i (SUM));
    SELECT sum(delay) FROM flights WHERE date < '2001-01-02'`);
  await ui.go('Catalog');
  await page.getByRole('link', { name: 'Storage' }).click();
  const uses = rowsOf(page, 'Storage');
  await eventually(uses).toEqual([
    expect.stringMatching(/^Fetched columns .* [kM]B Clear$/),
    expect.stringMatching(/^t Table of 50,000 rows \d+ kB/),
    expect.stringMatching(/^r Reflection of t, not used lately/),
  ]);
  await expectAccessible(page);
  for (const name of ['r', 't']) {
    await ui.button(`Drop ${name}`).click();
    await ui.confirm('Drop');
  }
  await ui.button('Clear Fetched columns').click();
  await page.getByText('Nothing is stored yet').waitFor();

  await page.goto(`${site.url}#/catalog/flights`);
  const segments = page.getByRole('region', { name: 'Segments' });
  await segments.getByText('11 segments').waitFor();
  await segments.getByRole('application').locator('svg').first().waitFor();
  await segments.getByRole('application').press('ArrowRight');
  await eventually(() => segments.getByRole('status').innerText()).toMatch(/Jan[^]*Rows/);
  expect((await rowsOf(page, 'Columns')())[0]).toBe('date TIMESTAMP');
  await page.getByRole('link', { name: 'All datasets' }).click();

  await page.getByRole('link', { name: 'Sources' }).click();
  await eventually(rowsOf(page, 'Sources')).toEqual([expect.stringMatching(/^flights Up http/)]);
  await page.route('**/*.parquet', (route) => route.abort());
  await ui.button('Check now: flights').click();
  await eventually(rowsOf(page, 'Sources')).toEqual([expect.stringMatching(/^flights Down \w/)]);
  await expectAccessible(page);
});
