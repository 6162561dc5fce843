import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { test } from './fixture';
import { serve } from './server.js';
import { eventually, visit } from './workbench';

const DATA = 'node_modules/vega-datasets/data';

test('a mistake in SQL is underlined and explained, until the text changes', async ({ page, site }) => {
  const ui = await visit(page, site);
  for (const [sql, underlined, message] of [
    ["-- ✈️ é\nSELECT '😀', dleay FROM flights", 'dleay', /dleay[\s\S]*delay/],
    ['SELECT * FROM flihgts', 'flihgts', /flihgts[\s\S]*flights/],
    ['SELECT 1;\nSELEC 2', 'SELEC', /SELEC\b[\s\S]*SELECT/],
    ['SELECT * FROM flights WHERE ', 'WHERE', /expected/i],
  ]) {
    await ui.run(sql);
    expect(await ui.result.getByRole('alert').innerText()).toMatch(message);
    expect(await ui.underlined()).toEqual([underlined]);
  }
  await ui.write('SELECT 1');
  expect(await ui.underlined()).toEqual([]);
  await ui.run();
  expect(await ui.rows()).toEqual([['1']]);
});

test('a file that cannot be read is refused by its cause, and leaves no table', async ({ page, site }) => {
  const ui = await visit(page, site);
  for (const [name, content, cause] of [
    ['photo.png', readFileSync(`${DATA}/ffox.png`), /PNG|not .*Parquet/],
    ['cut.parquet', readFileSync(`${DATA}/flights-3m.parquet`).subarray(0, 100_000), /cut|truncated|incomplete/i],
    ['nothing.csv', '', /empty/],
  ]) {
    await ui.choose(name, content);
    expect(await ui.dataAlert.innerText()).toContain(`Could not add ${name}`);
    expect(await ui.dataAlert.getByRole('paragraph').innerText()).toMatch(cause);
    await ui.button('Dismiss').click();
  }
  await page.reload();
  await eventually(ui.datasetNames).toEqual(['flights']);
});

test('a CSV file in another encoding is refused, and read once the encoding is chosen', async ({ page, site }) => {
  const ui = await visit(page, site);
  await ui.choose('towns.csv', Buffer.from('town,people\nNîmes,148104\n', 'latin1'));
  expect(await ui.dataAlert.innerText()).toMatch(/option “Encoding”/);
  await ui.button('Format settings…').click();
  await page.getByLabel('Encoding').selectOption('Western (Windows-1252)');
  await ui.button('Read again').click();
  await eventually(ui.rows).toEqual([['Nîmes', '148104']]);
  expect(await ui.datasetNames()).toEqual(['flights', 'towns']);
});

test('a URL that cannot be read is refused by its cause, and leaves no table', async ({ page, site }) => {
  const withoutCors = await serve({ '/': DATA });
  const ui = await visit(page, site);
  try {
    for (const [url, cause] of [
      [`${site.url}missing.parquet`, /404/],
      [`${withoutCors.origin}/flights-3m.parquet`, /CORS/],
      [`${site.url}index.html`, /HTML|web page/],
    ]) {
      await ui.addUrl(url);
      expect(await ui.dataAlert.getByRole('paragraph').innerText()).toMatch(cause);
      await ui.button('Dismiss').click();
    }
  } finally {
    await withoutCors.close();
  }
  await page.reload();
  await eventually(ui.datasetNames).toEqual(['flights']);
});

test('names and values from a file stay text', async ({ page, site }) => {
  const ui = await visit(page, site);
  await ui.drop('select.csv', '<b>name</b>,"x""; DROP TABLE flights; --"\n<i>value</i>,1\n');
  await eventually(ui.datasetNames).toEqual(['flights', 'select']);
  await eventually(ui.rows).toEqual([['<i>value</i>', '1']]);
  expect(await ui.headers()).toEqual(['<b>name</b>', 'x"; DROP TABLE flights; --']);
  await ui.switchOn('select_raw');
  await ui.switchOn('select_aggregation');
  expect(await page.locator('b, i').count()).toBe(0);
  expect(await ui.datasetNames()).toEqual(['flights', 'select']);
});
