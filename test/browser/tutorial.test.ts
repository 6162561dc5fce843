import { DuckDBInstance } from '@duckdb/node-api';
import { expect } from 'vitest';
import { expectAccessible } from './accessibility';
import { test } from './fixture';
import { eventually, visit } from './workbench';

const february = (view, more = '') =>
  `SELECT distance, delay${more} FROM "@kelly".${view} WHERE '2001-02-01' <= ${view}."date" AND '2001-02-03' > ${view}."date"`;

async function countInDuckDB() {
  const connection = await (await DuckDBInstance.create()).connect();
  const reader = await connection.runAndReadAll(`
    SELECT count(*) FILTER (date >= '2001-02-01' AND date < '2001-02-03'), count(DISTINCT origin)
    FROM 'node_modules/vega-datasets/data/flights-3m.parquet' WHERE distance >= 1500`);
  return reader.getRows()[0].map((count) => count.toLocaleString('en'));
}

// Nothing is typed but names, a distance and the queries that the tutorial has its reader paste.
test(
  "Dremio's tutorial on reflections is done by pointing and clicking",
  { timeout: 230_000 },
  async ({ page, site }) => {
    const ui = await visit(page, site);
    const [trips, origins] = await countInDuckDB();
    const card = (name) => page.getByRole('region', { name, exact: true });
    const isReady = (name) =>
      expect.poll(() => card(name).innerText(), { timeout: 90_000 }).toMatch(/Ready(?![^]*(Building|Save))/);
    const considered = page.getByRole('list', { name: 'Reflections considered' }).getByRole('listitem');

    async function columnMenu(column, item) {
      await ui.button(`Menu of ${column}`).click();
      await page.getByRole('menuitem', { name: item, exact: true }).click();
    }
    async function saveAs(name) {
      await ui.button('Save as dataset').click();
      await ui.dialog.getByRole('textbox', { name: 'Name' }).fill(name);
      await ui.confirm('Save');
    }
    async function openDataset(name, button) {
      await ui.go('Catalog');
      await page.getByRole('link', { name, exact: true }).click();
      await ui.button(button).click();
    }
    /** Runs a query in a new tab, opens its job, and gives what became of each reflection. */
    async function outcomesOf(sql, rowCount = trips) {
      await ui.go('Query');
      await ui.button('New tab').click();
      await ui.run(sql);
      expect(await ui.result.innerText()).toContain(`${rowCount} rows in`);
      await ui.result.getByRole('link', { name: 'Profile', exact: true }).click();
      await card('Acceleration').waitFor();
      const texts = await considered.allInnerTexts();
      return texts.map((text) =>
        text
          .trim()
          .split(/\s*\n\s*/, 2)
          .join(': '),
      );
    }

    // A physical dataset, with a column converted to a date and only the long flights, becomes a virtual one.
    await ui.button('Preview flights').click();
    await columnMenu('date', 'Change type…');
    await ui.dialog.getByRole('combobox').first().selectOption({ label: 'Date' });
    await ui.confirm('Apply');
    await eventually(async () => (await ui.rows())[0][0]).toMatch(/^2001-01-\d\d$/);
    await columnMenu('distance', 'Keep or exclude…');
    await ui.dialog.getByLabel('At least').fill('1500');
    await ui.confirm('Apply');
    await eventually(async () => (await ui.rows()).every((row) => row[2] >= 1500)).toBe(true);
    await saveAs('Trips');
    expect(await outcomesOf(february('Trips'))).toEqual([]);
    expect(await card('Acceleration').innerText()).toContain('no reflection read any of its tables');
    expect(await page.getByRole('main').innerText()).toMatch(new RegExp(`Rows returned\\s+${trips}\\s`));

    // A raw reflection is switched on, is built by a job, and serves Run but not Preview.
    await openDataset('Trips', 'Reflections');
    await card('Raw reflection').getByText('All columns').waitFor();
    await card('Raw reflection').getByRole('switch').click();
    await isReady('Raw reflection');
    expect(await card('Raw reflection').innerText()).toMatch(/Footprint [\d.]+ [kM]B/);
    await ui.go('Jobs');
    await page.getByRole('combobox', { name: 'Kind' }).selectOption('Reflection work');
    await eventually(() => page.getByRole('rowheader').allInnerTexts()).toEqual([
      expect.stringContaining('CREATE RAW'),
    ]);
    await page.getByRole('link', { name: 'CREATE RAW' }).click();
    await page.getByRole('link', { name: 'Show reflections of Trips' }).click();
    await card('Raw reflection').getByRole('img', { name: 'Can accelerate' }).waitFor();
    expect(await outcomesOf(february('Trips'))).toEqual(['Trips_raw: Used']);
    expect(await considered.innerText()).toMatch(/\d+ (second|minute)s? old/);
    await considered.getByRole('img', { name: 'Raw reflection' }).waitFor();
    await page.goBack();
    await ui.button('Preview').click();
    await ui.result.getByText('From a sample').waitFor();
    expect(await ui.result.innerText()).not.toContain('Accelerated by');

    // It serves another virtual dataset too.
    await openDataset('Trips', 'Query');
    await columnMenu('distance', 'Drop all to the right');
    await eventually(ui.headers).toEqual(['date', 'delay', 'distance']);
    await saveAs('Trips_less');
    expect(await outcomesOf(february('Trips_less'))).toEqual(['Trips_raw: Used']);

    // An aggregation reflection, with a dimension dragged in, is cheaper for totals.
    await openDataset('Trips', 'Reflections');
    const dimensions = page.getByRole('group', { name: 'Dimensions' });
    await dimensions.getByText('Suggested dimensions').waitFor();
    for (const button of (await dimensions.getByRole('button').all()).reverse()) await button.click();
    await page.getByRole('list', { name: 'Other columns' }).getByText('origin').dragTo(dimensions);
    await page.getByRole('combobox', { name: 'Add a dimension' }).selectOption('destination');
    await ui.button('Remove dimension destination').waitFor();
    await expectAccessible(page);
    await card('Aggregation reflection').getByRole('switch').click();
    await isReady('Aggregation reflection');
    const totals = 'SELECT origin, COUNT(*) AS total FROM "@kelly".Trips GROUP BY origin ORDER BY total DESC';
    expect(await outcomesOf(totals, origins)).toEqual(['Trips_aggregation: Used', 'Trips_raw: Too expensive']);

    // In the advanced view, the raw one gets a name, and a narrower one is sorted by date.
    await openDataset('Trips', 'Reflections');
    await page.getByRole('radio', { name: 'Advanced' }).check();
    const draft = card('Trips_raw');
    await draft.getByLabel('Sort by date').uncheck();
    await draft.getByRole('textbox', { name: 'Name' }).fill('All columns');
    await ui.button('Save').click();
    await isReady('All columns');
    await ui.button('New raw reflection').click();
    for (const column of ['origin', 'destination']) await draft.getByLabel(`Display ${column}`).uncheck();
    await draft.getByLabel('Sort by date').check();
    await draft.getByRole('textbox', { name: 'Name' }).fill('all COLUMNS');
    expect(await draft.getByRole('alert').innerText()).toContain('Another reflection has that name');
    await draft.getByRole('textbox', { name: 'Name' }).fill('Sort by Date');
    await expectAccessible(page);
    await ui.button('Save').click();
    await isReady('Sort by Date');

    expect(await outcomesOf(`${february('Trips_less')} ORDER BY Trips_less."date" DESC`)).toEqual([
      'Sort by Date: Used',
      'All columns: Too expensive',
      'Trips_aggregation: Did not cover the query',
    ]);
    expect((await outcomesOf(`${february('Trips', ', destination')} ORDER BY Trips."date" DESC`)).sort()).toEqual([
      'All columns: Used',
      'Sort by Date: Did not cover the query',
      'Trips_aggregation: Did not cover the query',
    ]);
  },
);
