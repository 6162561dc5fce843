import { readFile } from 'node:fs/promises';
import { expect } from 'vitest';
import { expectAccessible } from './accessibility';
import { test } from './fixture';
import { eventually, visit } from './workbench';

async function saved(page, act) {
  const [download] = await Promise.all([page.waitForEvent('download'), act()]);
  return readFile(await download.path());
}

test('sorting, summaries and export cover the very rows of a result', async ({ page, site }) => {
  const ui = await visit(page, site);
  const header = (name) => ui.grid.getByRole('columnheader', { name, exact: true });
  const summary = (name) =>
    page.getByRole('region', { name: 'Column summaries' }).getByRole('group', { name, exact: true });
  async function exported() {
    await ui.button('Export').click();
    const file = await saved(page, () => page.getByRole('menuitem', { name: 'Plain CSV' }).click());
    return String(file)
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(','));
  }

  await ui.run(
    `SELECT i, (random() * 1e6)::INTEGER AS r, CASE WHEN i % 4 > 0 THEN '<b>' || i % 2 END AS k FROM range(1e6::INTEGER) t(i) LIMIT 40000`,
  );
  const rows = await exported();
  expect(rows.length).toBe(40_000);
  expect((await ui.rows())[5].slice(0, 2)).toEqual(rows[5].slice(0, 2));
  const byR = rows.toSorted((a, b) => a[1] - b[1]);

  await header('r').getByText('r', { exact: true }).click();
  await eventually(() => header('r').getAttribute('aria-sort')).toBe('ascending');
  expect(await exported()).toEqual(byR);
  await ui.grid.press('Enter');
  await eventually(async () => (await ui.rows())[0][1]).toBe(byR.at(-1)[1]);

  await ui.button('Summaries').click();
  await eventually(() => summary('k').innerText()).toMatch(/2 distinct\s+25% NULL\s+<b>1\s+20,000\s+<b>0\s+10,000/);
  const distinct = new Set(rows.map(([, r]) => r)).size.toLocaleString('en');
  await eventually(() => summary('r').innerText()).toMatch(
    new RegExp(`${distinct} distinct\\s+0% NULL\\s+${byR[0][1]}\\s+${byR.at(-1)[1]}`),
  );
  expect(await summary('i').getByRole('img').getAttribute('aria-label')).toContain('0 to 1000, 1,000 rows');
  await expectAccessible(page);

  await ui.result.getByRole('link', { name: 'Profile' }).click();
  await page.getByRole('heading', { name: 'Plan' }).waitFor();
  await page.goBack();
  await eventually(() => header('r').getAttribute('aria-sort')).toBe('descending');
  await summary('k').waitFor();

  await header('r').getByText('r', { exact: true }).click();
  await eventually(async () => (await ui.rows())[0][0]).toBe('0');

  await ui.run('SELECT i FROM range(150000) t(i)');
  await ui.result.getByText('Truncated').waitFor();
  await eventually(() => summary('i').innerText()).toContain('149999');
  await header('i').getByText('i', { exact: true }).click();
  await ui.grid.press('Enter');
  await eventually(async () => (await ui.rows())[0]).toEqual(['149999']);
});

test('ranges are selected and copied, with formulas as text, and columns are resized', async ({
  page,
  context,
  site,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const ui = await visit(page, site);
  const cell = (row, column) =>
    ui.grid
      .getByRole('row')
      .nth(row + 1)
      .getByRole('gridcell')
      .nth(column);
  async function copied(type = 'text/plain') {
    await ui.grid.press('ControlOrMeta+c');
    await page.getByText(/^Copied/).waitFor();
    return page.evaluate(async (type) => (await (await navigator.clipboard.read())[0].getType(type)).text(), type);
  }

  await ui.run(
    `SELECT -i AS "=n", ['=1+1', '007', 'a' || chr(9) || '"b"', NULL, '<i>'][i] AS t, 2 ^ 62 > 0 AS b FROM range(1, 1001) t(i)`,
  );
  await cell(0, 0).hover();
  await page.mouse.down();
  await cell(4, 1).hover();
  await page.mouse.up();
  expect(await ui.grid.getByRole('gridcell', { selected: true }).count()).toBe(10);
  expect(await copied()).toBe(`-1\t'=1+1\n-2\t007\n-3\t"a\t""b"""\n-4\t\n-5\t<i>`);
  expect(await copied('text/html')).toMatch(/<td>-1<\/td><td style="mso-number-format[^>]*>'=1\+1<.*>(&lt;|&#60;)i/s);

  await ui.grid.press('ControlOrMeta+Home');
  await ui.grid.press('Shift+ArrowDown');
  expect(await copied()).toBe('-1\n-2');
  await ui.grid.press('ControlOrMeta+a');
  const lines = (await copied()).split('\n');
  expect([lines.length, lines[0], lines[1000]]).toEqual([1001, "'=n\tt\tb", '-1000\t\ttrue']);

  await cell(1, 1).dblclick();
  expect(await page.getByRole('textbox', { name: 'The whole cell' }).inputValue()).toBe('007');
  await expectAccessible(page);

  const { x, y, width } = await ui.grid.getByRole('columnheader').nth(1).boundingBox();
  await page.mouse.move(x + width - 3, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + width + 97, y + 10);
  await page.mouse.up();
  await ui.grid.press('Alt+Shift+ArrowRight');
  expect((await cell(0, 1).boundingBox()).width).toBe(width + 124);
});

test('a result is charted in one click, in every kind, and saved as a picture', async ({ page, site }) => {
  const ui = await visit(page, site);
  const chart = page.getByRole('figure').getByRole('application');
  async function tip(...keys) {
    for (const key of keys) await chart.press(key);
    return (await chart.getByRole('status').textContent()).replace(/\s+/g, ' ').trim();
  }
  async function choose(kind) {
    await page.getByLabel('Kind of chart').selectOption({ label: kind });
    await eventually(() => chart.getAttribute('aria-label')).toContain(kind);
  }

  await ui.run(
    `SELECT DATE '2024-01-01' + (i // 2)::INTEGER AS day, ['<b>a</b>', NULL][1 + i % 2] AS k, 10 * i AS n FROM range(6) t(i)`,
  );
  await page.getByRole('radio', { name: 'Chart' }).check();
  await chart.locator('svg').waitFor();
  expect(await page.getByRole('list', { name: 'Legend' }).getByRole('listitem').allInnerTexts()).toEqual([
    '<b>a</b>',
    'NULL',
  ]);
  expect(await tip('End')).toMatch(/^Jan 3, 2024 ?<b>a<\/b> 40 ?NULL 50$/);
  await expectAccessible(page);

  await ui.button('Save the picture').click();
  const svg = String(await saved(page, () => page.getByRole('menuitem', { name: 'SVG' }).click()));
  expect(svg).toContain('&lt;b&gt;a&lt;/b&gt;');
  expect(svg).not.toContain('var(');
  await ui.button('Save the picture').click();
  expect(String(await saved(page, () => page.getByRole('menuitem', { name: 'PNG' }).click())).slice(1, 4)).toBe('PNG');

  await choose('Area');
  expect(await tip('Home', 'ArrowDown')).toMatch(/^Jan 1, 2024 ?NULL 10/);
  await choose('Bar');
  expect(await tip('End')).toMatch(/^NULL ?Average of n 30$/);
  await choose('Histogram');
  expect(await tip('End')).toMatch(/^50 to 51 ?Rows 1$/);
  await choose('Heat map');
  expect(await tip('Home', 'ArrowDown')).toMatch(/day Jan 2, 2024 ?n 20$/);
  await choose('Scatter');
  expect(await tip('End')).toMatch(/n 50/);

  await ui.button('New tab').click();
  await ui.run(`SELECT unnest([' a', 'a', 'a', '', '', '', NULL]) AS word`);
  await ui.button('Summaries').click();
  await eventually(() => page.getByRole('list', { name: 'Commonest values' }).innerText()).toMatch(
    /^\(empty\)\s+3\s+a\s+2\s+“ a”\s+1$/,
  );
  await ui.tab('Query 1').click();
  await eventually(() => chart.getAttribute('aria-label')).toContain('Scatter');

  await ui.run('SELECT 1 AS n WHERE false');
  await chart.getByText('No rows to draw.').waitFor();
});
