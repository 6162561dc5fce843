import { expect } from 'vitest';
import { FORMULA, MARKUP, named, quoted, SQL, TRICKY } from '../harness/tricky-text';
import { explorer } from './explorer';
import { test } from './fixture';
import { lessonIn } from './lessons';
import { eventually, visit } from './workbench';

const [TABLE, COLUMN, AMOUNT] = [`${MARKUP} ${SQL}`, MARKUP, FORMULA];
const SET_UP = `CREATE TABLE ${named(TABLE)} (${named(COLUMN)} VARCHAR, ${named(AMOUNT)} DOUBLE);
  INSERT INTO ${named(TABLE)} VALUES ${TRICKY.map((text, i) => `(${quoted(text)}, ${100.5 - i})`)};
  COMMENT ON TABLE ${named(TABLE)} IS ${quoted(MARKUP)};
  ALTER TABLE ${named(TABLE)} CREATE RAW REFLECTION ${named(MARKUP)} USING DISPLAY (${named(COLUMN)})`;

/** All of the texts are in that part of the page, and none has become an element or run. */
async function expectAsText(part, texts = TRICKY) {
  for (const text of texts) await eventually(() => part.evaluate((element) => element.textContent)).toContain(text);
  expect(await part.evaluate(() => [window.hit, document.querySelector('img[src=x], [onerror]')])).toEqual([
    undefined,
    null,
  ]);
}

test('names and values that look like HTML, SQL or formulas are shown as they are', async ({ page, site }) => {
  const explore = await explorer(page, site, SET_UP);
  const ui = await visit(page, site);
  const main = page.getByRole('main');
  await eventually(ui.datasetNames).toContain(TABLE);
  await ui.run(`FROM ${named(TABLE)}`);
  await eventually(async () => (await ui.rows()).map(([text]) => text)).toEqual(TRICKY);
  await expectAsText(ui.grid, [COLUMN, AMOUNT]);
  await ui.button('Summaries').click();
  await page.getByRole('radio', { name: 'Chart' }).check();
  const chart = page.getByRole('figure').getByRole('application');
  await chart.locator('svg').first().waitFor();
  await chart.press('Home');
  await expectAsText(chart.getByRole('status'), [MARKUP]);

  await ui.run(`SELECT ${quoted(MARKUP)}::INTEGER`);
  await expectAsText(ui.result, [MARKUP]);
  for (const screen of ['Catalog', 'Reflections', 'Jobs']) {
    await ui.go(screen);
    await expectAsText(main, [MARKUP]);
  }

  const split = { dimension: COLUMN, label: COLUMN };
  await explore.open({ splits: [split], measures: [{ name: `sum(${AMOUNT})` }], pins: [COLUMN] }, named(TABLE));
  await eventually(async () => (await explore.cells()).map(([text]) => text)).toEqual(expect.arrayContaining(TRICKY));
  await ui.button('Save').click();
  await explore.panel.getByLabel('Name').fill(MARKUP);
  await explore.panel.getByLabel('Dashboard').fill(TABLE);
  await ui.confirm('Save');
  await ui.go('Dashboards');
  await main.getByRole('link', { name: TABLE }).click();
  const tile = page.getByRole('region', { name: MARKUP, exact: true });
  await expectAsText(tile);
  await explore.button(SQL, tile).click();
  await page.reload();
  await eventually(async () =>
    (await explore.cells(tile)).map(([text]) => text).filter((text) => TRICKY.includes(text)),
  ).toContain(SQL);
  await expectAsText(explore.bar('Filter'), [SQL]);
});

test('they stay text in a lesson', async ({ page, site }) => {
  const ui = await visit(page, site);
  const csv = [MARKUP, ...TRICKY].map(named).join('\n');
  const blocks = [`csv data t\n${csv}`, 'sql run title=All\nFROM t', `exercise one\n${MARKUP}\n--- answer\nFROM t`];
  await ui.drop('text.md', [`# ${MARKUP}`, MARKUP, ...blocks.map((block) => `\`\`\`${block}\n\`\`\``)].join('\n\n'));
  const lesson = lessonIn(page);
  await lesson.settled();
  await eventually(async () => (await lesson.rowsOf(lesson.block('All'))).flat()).toEqual(TRICKY);
  expect(await lesson.answer(1, `SELECT ${quoted(`${MARKUP}!`)}`)).toMatch(/^Not yet/);
  await expectAsText(lesson.exercise(1), [`${MARKUP}!`, SQL]);
  await expectAsText(page.getByRole('heading', { level: 2 }).first(), ['<img src=x']);
});
