import { expect } from 'vitest';
import { expectAccessible } from './accessibility';
import { test } from './fixture';
import { eventually, visit } from './workbench';

const INCIDENTS = `CREATE TABLE incidents AS FROM (VALUES
  (1, ' theft ', '01/29/2016', 'Park/North', ['a', 'b'], {x: 1, y: 2}),
  (2, 'ASSAULT', '02/03/2016', 'Bay/South', ['c'], {x: 3, y: 4}),
  (3, 'theft', '02/13/2016', 'Park/South', ['a'], {x: 5, y: 6}),
  (4, NULL, 'unknown', 'Bay/East', ['d'], NULL)) v(id, category, reported, place, tags, point);
CREATE TABLE districts AS FROM (VALUES (7, 'Park', 3), (8, 'Bay', 4)) v(id, code, stations);
FROM incidents`;

async function curating(page, site) {
  const ui = await visit(page, site);
  await ui.run(INCIDENTS);
  const preview = ui.dialog.getByRole('grid', { name: 'Preview' });

  /** Waits for the result of whatever `act` starts. */
  async function step(act) {
    const before = await ui.grid.first().elementHandle();
    await act();
    await before.waitForElementState('hidden');
  }
  async function menu(column, item) {
    await ui.button(`Menu of ${column}`).click();
    await page.getByRole('menuitem', { name: item, exact: true }).click();
  }
  return {
    ...ui,
    step,
    menu,
    field: (name) => ui.dialog.getByRole('textbox', { name, exact: true }),
    pick: (name, label) => ui.dialog.getByRole('combobox', { name, exact: true }).selectOption({ label }),
    apply: () => step(() => ui.confirm('Apply')),
    previewed: () => preview.getByRole('gridcell').allTextContents(),
    query: async () => (await ui.text()).split(';\n').at(-1),
    async column(name) {
      const index = (await ui.headers()).indexOf(name);
      return (await ui.rows()).map((row) => row[index]);
    },
  };
}

test('text becomes a date, columns are dropped, and the query is saved as a dataset', async ({ page, site }) => {
  const ui = await curating(page, site);
  await ui.button('Menu of reported').click();
  await expectAccessible(page);
  await page.getByRole('menuitem', { name: 'Change type…' }).click();
  await eventually(ui.previewed).toEqual([
    '01/29/2016',
    '2016-01-29',
    '02/03/2016',
    '2016-02-03',
    '02/13/2016',
    '2016-02-13',
    'unknown',
    'NULL',
  ]);
  await ui.dialog.getByText('1 of 4 values become NULL.').waitFor();
  await expectAccessible(page);
  await ui.apply();
  await ui.step(() => ui.menu('place', 'Drop all to the right'));
  await ui.menu('reported', 'Rename…');
  await ui.field('Name').fill('ID');
  await ui.button('Apply').click();
  await ui.dialog.getByText('There is a column named "ID" already.').waitFor();
  await ui.field('Name').fill('reported_on');
  await ui.apply();
  await ui.step(() => ui.menu('reported_on', 'Sort descending'));
  const sql = `SELECT
  id,
  category,
  CAST(try_strptime(reported, '%m/%d/%Y') AS DATE) AS reported_on,
  place
FROM incidents
ORDER BY reported_on DESC`;
  expect(await ui.query()).toBe(sql);
  expect(await ui.column('id')).toEqual(['3', '2', '1', '4']);

  await ui.step(() => ui.button('Undo').click());
  expect(await ui.column('id')).toEqual(['1', '2', '3', '4']);
  await ui.step(() => ui.button('Change type: reported').click());
  expect(await ui.headers()).toContain('point');
  await ui.step(() => ui.button('Sort by reported_on, descending').click());
  expect(await ui.query()).toBe(sql);

  await ui.button('Save as dataset').click();
  await ui.field('Name').fill('Incidents less');
  await expectAccessible(page);
  await ui.confirm('Save');
  await ui.run(
    `SELECT id FROM "Incidents less" WHERE '2016-02-01' <= reported_on AND '2016-03-01' > reported_on ORDER BY id`,
  );
  expect(await ui.rows()).toEqual([['2'], ['3']]);

  await ui.run("SELECT '01/02/2016' AS day");
  await ui.menu('day', 'Change type…');
  await ui.button('day/month/year').waitFor();
  expect(await ui.button('Apply').isDisabled()).toBe(true);
  await ui.button('day/month/year').click();
  await ui.apply();
  expect(await ui.rows()).toEqual([['2016-02-01']]);
});

test('values are cleaned, split, unnested, filtered, joined and grouped by clicking', async ({ page, site }) => {
  const ui = await curating(page, site);
  await ui.menu('category', 'Trim…');
  await ui.apply();
  await ui.menu('category', 'Change case…');
  await ui.pick('To', 'Title Case');
  await ui.apply();
  await ui.menu('category', 'Replace…');
  await ui.pick('Replace', 'Matches of a regular expression');
  await ui.field('Find').fill('(');
  await ui.dialog.getByRole('alert').waitFor();
  expect(await ui.button('Apply').isDisabled()).toBe(true);
  await ui.field('Find').fill('^Ass.*');
  await ui.field('With').fill("Fight's");
  await ui.apply();
  expect(await ui.column('category')).toEqual(['Theft', "Fight's", 'Theft', 'NULL']);

  await ui.grid.getByRole('gridcell', { name: "Fight's" }).click({ button: 'right' });
  await ui.step(() => page.getByRole('menuitem', { name: "Exclude “Fight's”" }).click());
  expect(await ui.column('id')).toEqual(['1', '3', '4']);

  await ui.menu('reported', 'Extract…');
  await ui.field('Characters').fill('2');
  await ui.field('New name').fill('mm');
  await ui.apply();
  await ui.step(() => ui.menu('reported', 'Drop'));
  await ui.menu('place', 'Split…');
  await ui.field('Separator').fill('/');
  await ui.apply();
  await ui.step(() => ui.menu('point', 'Unnest'));
  await ui.step(() => ui.menu('tags', 'Unnest'));
  expect((await ui.rows())[1]).toEqual(['1', 'Theft', '01', 'Park', 'North', 'b', '1', '2']);

  await ui.menu('tags', 'Keep or exclude…');
  await ui.dialog.getByRole('checkbox', { name: /^a / }).check();
  await ui.dialog.getByRole('checkbox', { name: /^d / }).check();
  await ui.dialog.getByText('3 of 4 rows are left.').waitFor();
  await expectAccessible(page);
  await ui.apply();

  await ui.button('Join').click();
  await ui.pick('Dataset', 'districts');
  await ui.dialog.getByRole('button', { name: 'place_1 = code 100% found', pressed: true }).waitFor();
  await eventually(ui.previewed).toContain('Park');
  await expectAccessible(page);
  await ui.apply();

  await ui.button('Calculate').click();
  await ui.field('Formula').fill('10 * ');
  await ui.dialog.getByRole('button', { name: 'stations' }).click();
  await ui.field('Name').fill('staff');
  await eventually(async () => (await ui.previewed()).toSorted()).toEqual(['3', '3', '30', '30', '4', '40']);
  await expectAccessible(page);
  await ui.apply();

  await ui.grid.press('Home');
  for (const key of ['ArrowRight', 'ArrowRight', 'ArrowRight', 'Alt+ArrowDown']) await ui.grid.press(key);
  await page.getByRole('menuitem', { name: 'Group by…' }).press('Enter');
  await ui.button('Add a measure').click();
  await ui.pick('Column of measure 2', 'staff');
  await expectAccessible(page);
  await ui.apply();
  expect(await ui.headers()).toEqual(['place_1', 'row_count', 'sum_staff']);
  expect(await ui.rows()).toEqual([
    ['Park', '2', '60'],
    ['Bay', '1', '40'],
  ]);
});
