import { expect } from 'vitest';
import { expectAccessible } from './accessibility';
import { EDITS, explorer, shown } from './explorer';
import { test } from './fixture';
import { eventually } from './workbench';

test('views are saved, arranged and filtered together', async ({ page, site }) => {
  const ui = await explorer(
    page,
    site,
    `${EDITS}; CREATE TABLE speakers AS FROM (VALUES ('de', 76), ('fr', 74)) t(language, millions)`,
  );
  const tile = (name) => page.getByRole('region', { name, exact: true });
  const titles = () => page.locator('main section h3').allInnerTexts();
  const countOf = async (where) => shown((await ui.sql(`SELECT count(*) FROM edits WHERE ${where}`))[0][0]);

  async function save(name, dashboard, view, dataset) {
    await ui.open(view, dataset);
    await ui.button('Save').click();
    await ui.panel.getByLabel('Name').fill(name);
    await ui.panel.getByLabel('Dashboard').fill(dashboard);
    await ui.button('Save', ui.panel).click();
    await ui.panel.waitFor({ state: 'detached' });
  }
  const lastDay = { kind: 'relative', dimension: '__time', count: 1, unit: 'day', anchor: 'newest' };
  await save('Languages', 'Desk', { splits: [{ dimension: 'language' }] });
  await save('Robots', 'desk', {
    splits: [{ dimension: '__time' }],
    filters: [lastDay, { kind: 'values', dimension: 'is_robot', values: [true] }],
  });
  await save('Speakers', '', { measures: [{ name: 'sum(millions)' }] }, 'speakers');

  await page.getByRole('navigation').getByRole('link', { name: 'Dashboards' }).click();
  await page.getByRole('link', { name: 'Desk 2 views' }).click();
  await ui.button('Add a view').click();
  await ui.button(/^Speakers/, ui.panel).click();
  await eventually(ui.totals).toEqual([await countOf('is_robot AND day(__time) = 15'), '150']);

  // A value in one view filters all, and a shared range of time takes the place of a view's own.
  await ui.button('de', tile('Languages')).click();
  await eventually(ui.totals).toEqual([await countOf(`is_robot AND day(__time) = 15 AND language = 'de'`), '76']);
  await ui.button('Add a filter').click();
  await ui.button('Time', ui.panel).click();
  await ui.button('Latest 7 days').click();
  const filtered = [await countOf(`is_robot AND day(__time) >= 9 AND language = 'de'`), '76'];
  await eventually(ui.totals).toEqual(filtered);
  await tile('Speakers').getByText('Not filtered by Time').waitFor();

  await ui.button('Arrange').click();
  await ui
    .bar('Arrange Speakers')
    .dragTo(ui.bar('Arrange Languages'), { sourcePosition: { x: 8, y: 16 }, targetPosition: { x: 8, y: 16 } });
  await eventually(titles).toEqual(['Speakers', 'Languages', 'Robots']);
  await ui.bar('Arrange Robots').getByLabel('Width').selectOption('Full');
  await ui.button('Move later', ui.bar('Arrange Speakers')).click();
  await eventually(titles).toEqual(['Languages', 'Speakers', 'Robots']);
  await expectAccessible(page);

  // The arrangement is stored and follows a dataset's new name. The filters are in the address.
  const stored = () => ui.library.evaluate(() => db.documents.get({ kind: 'dashboard', name: 'Desk' }));
  await eventually(async () => (await stored()).value.tiles[0].view).toBe('Languages');
  await ui.sql('ALTER TABLE edits RENAME TO changes');
  await page.reload();
  await eventually(ui.totals).toEqual(filtered.toReversed());
  expect((await tile('Robots').boundingBox()).width).toBeGreaterThan(1300);

  await ui.sql('DROP TABLE speakers');
  await page.getByText('The view “Speakers” was deleted').waitFor();
  await ui.choose(ui.button('Actions for Robots'), 'Explore from here');
  await eventually(() => ui.chips('Filter')).toEqual(['Language de', 'Time Latest 7 days', 'Is robot true']);
  await eventually(ui.totals).toEqual([filtered[0]]);
});
