/** As peers.test.ts, for the ways in which values have gone wrong between an engine and its grid, charts and exports. */
import { readFile } from 'node:fs/promises';
import { expect, onTestFinished } from 'vitest';
import { test } from './fixture';
import { eventually, visit } from './workbench';

/** Expressions, and their text. */
const VALUES = [
  ['1.234', '1.234'],
  ['-0.05', '-0.05'],
  ['[1.5]', '[1.5]'],
  ['(SELECT sum(n) FROM (VALUES (10), (20), (50)) v(n))', '80'],
  ['1.67::DECIMAL(20, 10)', '1.6700000000'],
  ['9007199254740993', '9007199254740993'],
  ["DATE '2024-01-01'", '2024-01-01'],
  ["TIMESTAMP '1900-01-01'", '1900-01-01 00:00:00'],
  ["TIMESTAMP '1969-12-31 23:59:59.999999'", '1969-12-31 23:59:59.999999'],
  ["TIMESTAMP '9999-12-31'", '9999-12-31 00:00:00'],
  ["TIMESTAMP 'infinity'", 'infinity'],
  ["TIMESTAMPTZ '2023-04-01 00:20Z'", '2023-04-01 00:20:00+00'],
  ["TIME '23:59:59'", '23:59:59'],
  ['INTERVAL 2 DAY', '2 days'],
  ['true', 'true'],
  ["'00112233-4455-6677-8899-aabbccddeeff'::UUID", '00112233-4455-6677-8899-aabbccddeeff'],
  ["'ab'::BLOB", 'ab'],
];

async function chartOf(page) {
  await page.getByRole('radio', { name: 'Chart' }).check();
  const chart = page.getByRole('figure').getByRole('application');
  await chart.locator('svg').waitFor();
  return async () => (await chart.press('Home'), (await chart.getByRole('status').innerText()).replace(/\s+/g, ' '));
}

test('every type has its exact text in the grid and the export, and shows in a summary and a chart', async ({
  page,
  site,
}) => {
  await page.setViewportSize({ width: 4400, height: 900 });
  const ui = await visit(page, site);
  const texts = VALUES.map(([, text]) => text);
  await ui.run(`SELECT ${VALUES.map(([value], i) => `${value} AS c${i}`)}`);
  await eventually(ui.rows).toEqual([texts]);
  await ui.button('Export').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'Plain CSV' }).click(),
  ]);
  expect((await readFile(await download.path(), 'utf8')).trim().split('\n')[1]).toBe(texts.join());
  await ui.button('Summaries').click();
  const summaries = page.getByRole('region', { name: 'Column summaries' }).getByRole('group');
  for (const [i, text] of texts.entries()) {
    await summaries.nth(i).scrollIntoViewIfNeeded();
    await eventually(() => summaries.nth(i).innerText()).toContain(text.startsWith('[') ? '0% NULL' : text);
  }
  await ui.button('Summaries').click();

  let tip;
  for (const [label, amount, shown] of [
    ["'a'", '1.234', /a.* 1\.234$/],
    ["DATE '2024-01-01'", '-0.05', /Jan 1, 2024.* [-−]0\.05$/],
    ["TIMESTAMP '1900-01-01 12:30'", '80::HUGEINT', /Jan 1, 1900.*12:30.* 80$/],
    ["TIMESTAMPTZ '2023-04-01 00:20Z'", '1.67::DECIMAL(20, 10)', /Apr 1, 2023.* 1\.67$/],
    ["TIME '23:59:59'", '1', /23:59:59.* 1$/],
    ['INTERVAL 2 DAY', '2', /2 days.* 2$/],
    ['true', '3', /true.* 3$/],
  ]) {
    await ui.run(`SELECT ${label} AS label, ${amount} AS amount`);
    tip ??= await chartOf(page);
    await eventually(tip).toMatch(shown);
  }
});

test("a date is the same east of Greenwich, and an instant's month is that of the zone that is shown", async ({
  browser,
  site,
}) => {
  const context = await browser.newContext({ timezoneId: 'Europe/Amsterdam', serviceWorkers: 'block' });
  onTestFinished(() => context.close());
  const ui = await visit(await context.newPage(), site);
  const sql = "SELECT DATE '2024-01-01', monthname(t), t FROM (SELECT TIMESTAMPTZ '2023-04-01 00:20Z' AS t)";
  await ui.run(sql);
  await eventually(ui.rows).toEqual([['2024-01-01', 'April', '2023-04-01 00:20:00+00']]);
  await ui.run(`SET TimeZone = 'America/Los_Angeles'; ${sql}`);
  await eventually(ui.rows).toEqual([['2024-01-01', 'March', '2023-03-31 17:20:00-07']]);
});
