import { expect } from 'vitest';
import { expectAccessible } from './accessibility';
import { test } from './fixture';
import { eventually, visit } from './workbench';

test('the tour ends with the same answer from a reflection, by keyboard, and its slow run has a serving tree', async ({
  page,
  site,
}) => {
  await page.addInitScript(() => Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 }));
  const ui = await visit(page, site);
  await expectAccessible(page);
  const tour = page.getByRole('region', { name: 'Tour' });
  async function press(name) {
    await tour.getByRole('button', { name }).waitFor();
    await page.keyboard.press('Enter');
  }
  await ui.button('Take the tour').press('Enter');
  await press('Find the busiest airports');
  await tour.getByText('That read 3M rows').waitFor();
  await ui.grid.waitFor();
  const before = await ui.rows();
  await press('Build it');
  await press('Repeat the query');
  await tour.getByText('It read 229 rows').waitFor();
  expect(await ui.result.innerText()).toContain('Accelerated by by_airport');
  await eventually(async () => (await ui.rows()).slice(0, 5)).toEqual(before.slice(0, 5));
  await expectAccessible(page);
  await press('Finish');
  await tour.waitFor({ state: 'detached' });

  await ui.go('Jobs');
  await page.getByRole('combobox', { name: 'Kind' }).selectOption('From the editor');
  await page.getByRole('combobox', { name: 'Acceleration' }).selectOption('Not accelerated');
  await eventually(() => page.getByRole('rowheader').count()).toBe(1);
  await page.getByRole('rowheader').getByRole('link').click();
  await page.getByRole('group', { name: 'Tasks' }).getByRole('button', { name: 'Scan of' }).first().click();
  await page.getByRole('table', { name: 'Attempts' }).getByText('Used').first().waitFor();
  expect(await page.getByRole('main').innerText()).toMatch(/Fetched\s+[\d.]+ [kM]B/);
  await expectAccessible(page);
});

test("each sample opens in one click, beside the user's own tables, and a stream can be paused", async ({
  page,
  site,
}) => {
  const ui = await visit(page, site);
  await ui.run('CREATE TABLE airports (mine INTEGER)');
  for (const [sample, header, first] of [
    [/^Flights and airports/, 'average_delay', /Kennedy/],
    [/^Earthquakes/, 'depth_km', /Hualian, Taiwan/],
    [/^Live edits/, 'editors', /./],
  ]) {
    await ui.button('New tab').click();
    await page.getByRole('list', { name: 'Samples' }).getByRole('button', { name: sample }).click();
    await eventually(ui.headers).toContain(header);
    // A running result may come before the whole one.
    await eventually(async () => (await ui.rows())[0]?.[0]).toMatch(first);
  }
  await ui.command('Live edits Sample');
  await ui.grid.waitFor();
  expect(await ui.datasetNames()).toEqual(['airports', 'airports_2', 'earthquakes', 'edits', 'flights']);

  await ui.go('Catalog');
  await page.getByRole('link', { name: 'Streams' }).click();
  const stream = page.getByRole('row', { name: 'live_edits' });
  await stream.getByText('Running').waitFor();
  const events = async () => Number((await stream.getByRole('cell').nth(2).innerText()).replace(',', ''));
  await eventually(events).toBeGreaterThan(await events());
  await expectAccessible(page);
  await stream.getByRole('link', { name: 'edits' }).click();
  await page
    .getByRole('region', { name: /segments/i })
    .getByRole('figure')
    .waitFor();
  await ui.button('Pause live_edits').click();
  await stream.getByText('Paused').waitFor();
  await ui.button('Drop live_edits').click();
  await ui.confirm('Drop');
  await stream.waitFor({ state: 'detached' });
});
