import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { workbook } from '../unit/sources/workbook';
import { test } from './fixture';
import { eventually, visit } from './workbench';

const previewed = (ui) => () =>
  ui.dialog
    .locator('tbody tr')
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

async function chooseInDialog(page, ui, name, content) {
  await ui.button('Add a source…').click();
  await ui.dialog.getByLabel('Local files').check();
  const chooser = page.waitForEvent('filechooser');
  await ui.dialog.getByRole('button', { name: 'Choose files' }).click();
  await (await chooser).setFiles({ name, mimeType: '', buffer: Buffer.from(content) });
  await ui.dialog.getByText('Format and preview').click();
}

test('the preview follows the settings of a CSV file, the sheet of a workbook and the schema of JSON', async ({
  page,
  site,
}) => {
  const ui = await visit(page, site);
  await chooseInDialog(
    page,
    ui,
    'prices.csv',
    'id;day;price\n1;01/02/2024;1,5\n2;03/04/2024;N/A\n3;05/06/2024;2,5\nTotal;;4,0\n',
  );
  await eventually(previewed(ui)).toHaveLength(4);
  await ui.dialog.getByLabel('Footer rows').fill('1');
  await ui.dialog.getByLabel('NULL words').fill('N/A, -');
  await ui.dialog.getByLabel('Date order').selectOption('Day first');
  await ui.dialog.getByLabel('Type of price').selectOption('DECIMAL(18,2)');
  const rows = [
    ['1', '2024-02-01', '1.50'],
    ['2', '2024-04-03', 'NULL'],
    ['3', '2024-06-05', '2.50'],
  ];
  await eventually(previewed(ui)).toEqual(rows);
  expect(await ui.datasetNames()).toEqual(['flights']);
  await ui.confirm('Add');
  await eventually(ui.rows).toEqual(rows);

  const book = workbook({
    North: [
      ['town', 'n'],
      ['Wick', 1],
    ],
    South: [
      ['town', 'n'],
      ['Ayr', 2],
    ],
  });
  await chooseInDialog(page, ui, book.name, await book.arrayBuffer());
  await eventually(previewed(ui)).toEqual([['Wick', '1']]);
  await ui.dialog.getByLabel('Sheet').selectOption('South');
  await eventually(previewed(ui)).toEqual([['Ayr', '2']]);
  await ui.confirm('Add');
  await eventually(ui.rows).toEqual([['Ayr', '2']]);

  await chooseInDialog(page, ui, 'events.jsonl', '{"id": 1}\n{"id": 2, "note": "b"}\n');
  await ui.dialog.getByLabel('Schema').fill('message M { required int64 id; required string note; }');
  expect(await ui.dialog.getByRole('alert').innerText()).toMatch(/note/);
  await ui.dialog.getByLabel('Schema').fill('message M { optional string note; required int64 id; }');
  await eventually(previewed(ui)).toEqual([
    ['NULL', '1'],
    ['b', '2'],
  ]);
});

test('a file that is dropped on a table replaces it or is appended, after a look at what would change', async ({
  page,
  site,
}) => {
  const ui = await visit(page, site);
  await ui.drop('sales.csv', 'id,region,amount\n1,EU,10\n');
  await eventually(ui.datasetNames).toContain('sales');
  await ui.run(
    'CREATE VIEW regions AS SELECT DISTINCT region FROM sales; CREATE SPACE shop; ALTER TABLE sales MOVE TO shop',
  );
  await ui.button('shop').click();
  const dropOnSales = (content) => ui.drop('week.csv', content, ui.catalog.getByText('sales', { exact: true }));
  const listed = (name) => () => ui.dialog.getByRole('list', { name }).getByRole('listitem').allInnerTexts();

  await dropOnSales('amount,id,region\n20,2,US\n');
  await ui.dialog.getByLabel('Append to them').check();
  await ui.confirm('Append');
  await eventually(ui.rows).toEqual([
    ['1', 'EU', '10'],
    ['2', 'US', '20'],
  ]);

  await dropOnSales('amount,id,region\n20,2,US\n');
  await ui.dialog.getByLabel('Append to them').check();
  await ui.dialog.getByLabel('Append the same file again').waitFor();
  expect(await ui.button('Append').isDisabled()).toBe(true);
  await ui.confirm('Cancel');

  await dropOnSales('id,amount,tax\nA3,30,1.5\n');
  await eventually(listed('New columns')).toEqual(['tax (DOUBLE)']);
  expect(await listed('Missing columns')()).toEqual(['region (VARCHAR)']);
  expect(await listed('Other types')()).toEqual(['id: BIGINT → VARCHAR']);
  expect(await listed('Would break')()).toEqual([expect.stringMatching(/view regions.*region/)]);
  expect(await ui.dialog.getByRole('alert').innerText()).toMatch(/line 2/i);
  await ui.button("Use the file's types").click();
  await ui.confirm('Replace');
  await eventually(ui.rows).toEqual([['A3', '30', '1.5']]);
  expect(await ui.catalog.innerText()).toMatch(/regions\s+broken/);
});

test('a result is exported in each format without repeating what came before it, and COPY downloads', async ({
  page,
  site,
}) => {
  const ui = await visit(page, site);
  async function downloaded(action) {
    const [file] = await Promise.all([page.waitForEvent('download'), action()]);
    return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
  }
  const exported = (format) =>
    downloaded(async () => {
      await ui.button('Export').click();
      await page.getByRole('menuitem', { name: format }).click();
    });

  await ui.run(`CREATE TABLE t (k INTEGER, s VARCHAR); INSERT INTO t VALUES (1, '=1+1'); FROM t`);
  expect(String((await exported('CSV for spreadsheets')).bytes)).toMatch(/^\ufeffk,s\r?\n1,"?'=1\+1"?\r?\n$/);
  expect(String((await exported('Plain CSV')).bytes)).toBe('k,s\n1,=1+1\n');
  expect(JSON.parse(String((await exported('JSON Lines')).bytes))).toEqual({ k: 1, s: '=1+1' });
  for (const { name, bytes } of [await exported('Parquet'), await exported('Arrow')]) await ui.choose(name, bytes);
  await eventually(ui.datasetNames).toEqual(['flights', 'result', 'result_2', 't']);
  await ui.run('FROM t UNION ALL FROM result UNION ALL FROM result_2');
  expect(await ui.rows()).toEqual(Array(3).fill(['1', '=1+1']));

  const copy = await downloaded(() => ui.run(`COPY (SELECT k FROM t) TO 'keys.csv'`));
  expect([copy.name, String(copy.bytes)]).toEqual(['keys.csv', 'k\n1\n']);
});
