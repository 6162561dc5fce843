import { readFile } from 'node:fs/promises';
import { expect } from 'vitest';
import { expectAccessible } from './accessibility';
import { test } from './fixture';
import { openLibrary } from './site.js';
import { eventually, visit } from './workbench';

test('tabs keep their texts, results and undo, survive a reload, and are shared by windows', async ({
  page,
  context,
  site,
}) => {
  await page.addInitScript(() => {
    if (localStorage.length === 0) localStorage.setItem('lochan.editorText', "SELECT 'from before tabs'");
  });
  const ui = await visit(page, site);
  await ui.run();
  await page.keyboard.press('Alt+t');
  await eventually(ui.text).toBe('');
  await page.keyboard.insertText('SELECT 2');
  await page.keyboard.press('ControlOrMeta+Enter');
  await eventually(ui.rows).toEqual([['2']]);
  await ui.tab('Query 2').press('F2');
  await ui.dialog.getByLabel('Name').fill('<i>two</i>');
  await ui.confirm('Save');

  await ui.tab('<i>two</i>').press('ArrowLeft');
  await eventually(ui.rows).toEqual([['from before tabs']]);
  await page.keyboard.press('ArrowRight');
  await eventually(ui.text).toBe('SELECT 2');
  await ui.editor.press('ControlOrMeta+z');
  expect(await ui.text()).toBe('');
  await ui.write('SELECT 3');
  await page.reload();
  await eventually(ui.tabNames).toEqual(['Query 1', '<i>two</i>']);
  await eventually(ui.text).toBe('SELECT 3');

  const other = await visit(await context.newPage(), site);
  await other.button('New tab').click();
  await other.write('SELECT 4');
  await eventually(ui.tabNames).toEqual(['Query 1', '<i>two</i>', 'Query 2']);
  await other.editor.page().close();
  await ui.tab('<i>two</i>').press('Delete');
  await eventually(ui.text).toBe('SELECT 4');
  await ui.command('Reopen');
  await eventually(ui.text).toBe('SELECT 3');
});

test('queries are saved, found, renamed and deleted, and one window does not overwrite another', async ({
  page,
  context,
  site,
}) => {
  const ui = await visit(page, site);
  await ui.write('SELECT 1');
  await page.keyboard.press('ControlOrMeta+s');
  await ui.dialog.getByLabel('Name').fill('Weekly');
  await expectAccessible(page);
  await ui.confirm('Save');
  await ui.write('SELECT 2');
  await ui.tab('Weekly not saved').waitFor();
  await ui.button('Save the query').click();
  await ui.tab('Weekly').waitFor();
  await ui.tab('Weekly').press('Delete');

  await page.reload();
  await ui.command('weekly');
  await eventually(ui.text).toBe('SELECT 2');
  const program = await context.newPage();
  await openLibrary(program, site.url, { workers: 1 });
  await program.evaluate(`db.documents.put({ kind: 'query', name: 'Weekly', value: { sql: 'SELECT 3' } })`);
  await program.close();
  await ui.write('SELECT 4');
  await ui.button('Save the query').click();
  expect(await ui.dialog.getByRole('alert').innerText()).toContain('was changed elsewhere');
  await ui.dialog.getByLabel('Name').fill('Mine');
  await ui.confirm('Save');

  await ui.act('Mine', 'Rename…');
  await ui.dialog.getByLabel('Name').fill('Ours');
  await ui.confirm('Save');
  await ui.tab('Ours').waitFor();
  await ui.button('Weekly').click();
  await eventually(ui.text).toBe('SELECT 3');
  await ui.act('Weekly', 'Delete…');
  await ui.confirm('Delete');
  expect(await page.getByRole('list', { name: 'Saved queries' }).innerText()).toBe('Ours');
});

test('SQL is completed with help, checked while it is typed, formatted, and run in part', async ({ page, site }) => {
  const ui = await visit(page, site);
  await ui.run(`CREATE TABLE shop.orders AS SELECT {'home town': 'Oban', zip: {area: 1, road: 2}} AS buyer`);
  const options = () => page.getByRole('option').locator('.cm-completionLabel').allTextContents();
  for (const [text, expected] of [
    ['FROM shop', ['orders']],
    ['FROM shop.orders o SELECT o.buyer', ['home town', 'zip']],
    ['FROM shop.orders SELECT buyer.zip', ['area', 'road']],
  ]) {
    await ui.write(text);
    await page.keyboard.type('.');
    await eventually(options).toEqual(expected);
  }
  await ui.write('SELECT ');
  await page.keyboard.type('date_trun');
  await eventually(options).toContain('date_trunc');
  await eventually(async () => {
    await page.keyboard.press('ArrowDown');
    return page.locator('.cm-completionInfo').allInnerTexts();
  }).toEqual([expect.stringMatching(/^date_trunc\(.*\)\s+\w/)]);

  await ui.write('select origin,dleay from flights -- why\nlimit 1');
  await eventually(ui.underlined).toEqual(['dleay']);
  await page
    .getByRole('status')
    .getByText(/dleay.*delay/)
    .waitFor();
  await expectAccessible(page);
  await page.keyboard.press('Alt+Shift+F');
  await eventually(ui.text).toBe('select\n  origin,\n  dleay\nfrom\n  flights -- why\nlimit\n  1');
  await ui.editor.press('ControlOrMeta+z');
  expect(await ui.text()).toBe('select origin,dleay from flights -- why\nlimit 1');

  await ui.write('SELECT 1;\nSELECT 2 + nope;\nSELECT 3');
  await page.keyboard.press('Shift+Home');
  await ui.button('Run selection').click();
  await eventually(ui.rows).toEqual([['3']]);
  for (const key of ['ArrowLeft', 'ArrowUp', 'Shift+End', 'ControlOrMeta+Enter']) await ui.editor.press(key);
  await ui.result.getByRole('alert').waitFor();
  expect(await ui.underlined()).toEqual(['nope']);
});

test('a Run stops at its limit until all is fetched, an export never does, and a Preview is marked', async ({
  page,
  site,
}) => {
  const ui = await visit(page, site);
  await ui.run('CREATE TABLE t AS SELECT i FROM range(1000000) AS r(i); FROM t WHERE i < 100001');
  expect(await ui.result.innerText()).toMatch(/100,000 rows in[^]*Truncated\s+Stopped at 100,000 rows/);
  const download = page.waitForEvent('download');
  await ui.button('Export').click();
  await page.getByRole('menuitem', { name: 'Plain CSV' }).click();
  expect((await readFile(await (await download).path(), 'utf8')).trim().split('\n')).toHaveLength(100_002);
  await ui.button('Fetch all').click();
  await ui.result.getByText('100,001 rows in').waitFor();
  expect(await ui.result.innerText()).not.toContain('Truncated');

  await ui.write('SELECT count(*) FROM t');
  await ui.button('Preview').click();
  await ui.result.getByText('From a sample').waitFor();
  expect(Number((await ui.rows())[0][0])).toBeLessThan(500_000);
  await expectAccessible(page);
  await ui.button('Fetch all').click();
  await eventually(ui.rows).toEqual([['1000000']]);
  await ui.write('DROP TABLE t');
  await ui.button('Preview').click();
  expect(await ui.result.getByRole('alert').innerText()).toContain('Only queries can be previewed');

  await page.getByLabel('Row limit').selectOption('Limit 1,000');
  await ui.run('FROM t');
  await ui.result.getByText('Stopped at 1,000 rows').waitFor();
  await ui.run('SET min_scan_fraction = 0.1; SELECT max(a.i * b.i % 7) FROM t a, range(50) b(i)');
  await ui.result.getByText(/From \d+% of the segments/).waitFor();
  await ui.write(
    'SET min_scan_fraction = 0.99; SELECT a.i % 2, max(a.i * b.i % 7) FROM t a, range(3000) b(i) GROUP BY 1',
  );
  await page.keyboard.press('ControlOrMeta+Enter');
  await ui.result.getByText(/Running result, \d+% scanned/).waitFor();
  await ui.write('SELECT max(a.i * b.i % 7) FROM t a, t b');
  await page.keyboard.press('ControlOrMeta+Enter');
  await ui.result.getByText('Running result').waitFor({ state: 'detached' });
  await ui.result.getByText(/Running… .*rows.*segment/).waitFor();
  await page.keyboard.press('ControlOrMeta+.');
  await ui.result.getByText('Cancelled.').waitFor();
});
