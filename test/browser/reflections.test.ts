import { expect } from 'vitest';
import { expectAccessible } from './accessibility';
import { test } from './fixture';
import { eventually, visit } from './workbench';

const february = (view: string) =>
  `SELECT origin, destination FROM ${view} WHERE '2001-02-01' <= day AND '2001-03-01' > day`;

test('reflections are made in the basic and the advanced view', { timeout: 180_000 }, async ({ page, site }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 }));
  const ui = await visit(page, site);
  const considered = page.getByRole('list', { name: 'Reflections considered' }).getByRole('listitem');
  const card = (name) => page.getByRole('region', { name, exact: true });
  const isReady = (name) => eventually(() => card(name).innerText()).toMatch(/Ready(?![^]*(Building|Save))/);

  /** Runs a query, opens its job, and gives what became of each reflection. */
  async function outcomesOf(sql) {
    await ui.go('Query');
    await ui.run(sql);
    await ui.go('Jobs');
    await page.getByRole('link', { name: sql, exact: true }).first().click();
    await card('Acceleration').waitFor();
    const texts = await considered.allInnerTexts();
    return texts.map((text) =>
      text
        .trim()
        .split(/\s*\n\s*/, 2)
        .join(': '),
    );
  }
  const openReflections = () => page.getByRole('link', { name: 'Show reflections of trips', exact: true }).click();

  await ui.run(`CREATE VIEW trips AS SELECT date::DATE AS day, origin, destination, delay, distance FROM flights WHERE distance > 1500;
    CREATE VIEW trips_less AS SELECT day, origin, destination FROM trips`);
  expect(await outcomesOf(february('trips'))).toEqual([]);
  expect(await card('Acceleration').innerText()).toContain('no reflection read any of its tables');
  expect(await page.getByRole('main').innerText()).toMatch(/Rows returned\s+50,122[^]*Fetched\s+[\d.]+ [kM]B/);

  await page.getByRole('group', { name: 'Tasks' }).getByRole('button', { name: 'Scan of' }).first().click();
  await page.getByRole('table', { name: 'Attempts' }).getByText('Used').first().waitFor();
  await expectAccessible(page);

  await openReflections();
  await card('Raw reflection').getByText('All columns').waitFor();
  await card('Aggregation reflection').getByText('Suggested measures').waitFor();
  await card('Raw reflection').getByRole('switch').click();
  await isReady('Raw reflection');
  expect(await card('Raw reflection').innerText()).toMatch(/Footprint [\d.]+ [kM]B/);
  await card('Raw reflection').getByRole('img', { name: 'Can accelerate' }).waitFor();

  await ui.go('Jobs');
  await page.getByRole('combobox', { name: 'Kind' }).selectOption('Reflection work');
  await eventually(() => page.getByRole('rowheader').allInnerTexts()).toEqual([expect.stringContaining('CREATE RAW')]);

  expect(await outcomesOf(february('trips_less'))).toEqual(['trips_raw: Used']);
  expect(await considered.innerText()).toMatch(/\d+ (second|minute)s? old/);
  await considered.getByRole('img', { name: 'Raw reflection' }).waitFor();

  await openReflections();
  const dimensions = page.getByRole('group', { name: 'Dimensions' });
  await dimensions.waitFor();
  for (const button of (await dimensions.getByRole('button').all()).reverse()) await button.click();
  await page.getByRole('list', { name: 'Other columns' }).getByText('origin').dragTo(dimensions);
  await page.getByRole('combobox', { name: 'Add a dimension' }).selectOption('day');
  await expectAccessible(page);
  await card('Aggregation reflection').getByRole('switch').click();
  await isReady('Aggregation reflection');
  expect(await outcomesOf('SELECT origin, count(*) AS total FROM trips GROUP BY origin ORDER BY total DESC')).toEqual([
    'trips_aggregation: Used',
    'trips_raw: Too expensive',
  ]);

  await openReflections();
  await page.getByRole('radio', { name: 'Advanced' }).check();
  await card('trips_raw').getByRole('checkbox', { name: 'Sort by day' }).uncheck();
  await card('trips_raw').getByRole('textbox', { name: 'Name' }).fill('All columns');
  await ui.button('Save').click();
  await isReady('All columns');
  await ui.button('New raw reflection').click();
  for (const column of ['delay', 'distance']) await card('trips_raw').getByLabel(`Display ${column}`).uncheck();
  await card('trips_raw').getByRole('checkbox', { name: 'Sort by day' }).check();
  await card('trips_raw').getByRole('textbox', { name: 'Name' }).fill('all COLUMNS');
  expect(await card('trips_raw').getByRole('alert').innerText()).toContain('Another reflection has that name');
  await card('trips_raw').getByRole('textbox', { name: 'Name' }).fill('Sort by Date');
  await expectAccessible(page);
  await ui.button('Save').click();
  await isReady('Sort by Date');
});

test('the overview tells of a starflake, and a policy is set', { timeout: 90_000 }, async ({ page, site }) => {
  const ui = await visit(page, site);
  await ui.run(`CREATE TABLE "<b>sales</b>" AS SELECT i % 5 AS shop, i AS price FROM range(20000) r(i);
    CREATE TABLE shops AS SELECT i AS shop, 'town ' || i % 2 AS town FROM range(5) r(i);
    CREATE VIEW placed AS FROM "<b>sales</b>" JOIN shops USING (shop);
    ALTER VIEW placed CREATE AGGREGATE REFLECTION star USING DIMENSIONS (shop, town) MEASURES (price)`);
  await ui.run('SELECT shop, avg(price) FROM "<b>sales</b>" GROUP BY shop');
  await ui.result.getByRole('img', { name: 'Accelerated by a starflake' }).click();
  await ui.result.getByRole('link', { name: 'Compare without reflections' }).click();
  await ui.button('Compare without reflections').click();
  await eventually(() => page.getByRole('status', { name: 'Comparison' }).innerText()).toMatch(
    /The same 5 rows\.[^]*With\s[^]*5 rows scanned[^]*Without\s[^]*20K rows scanned/,
  );

  await ui.go('Reflections');
  const star = page.getByRole('row', { name: 'star' }).getByRole('cell');
  const figures = ['Ready', '', '5', expect.stringMatching(/bytes|kB/), '3', expect.stringMatching(/\d m?s/)];
  await eventually(() => star.allInnerTexts()).toEqual(figures);
  await star.getByRole('img', { name: 'Starflake' }).waitFor();
  await expectAccessible(page);

  await page.getByRole('link', { name: 'star', exact: true }).click();
  await page.getByRole('button', { name: 'max of price' }).click();
  await page.getByRole('checkbox', { name: 'Partition by town' }).check();
  await ui.button('Save').click();
  await eventually(() => page.getByRole('main').innerText()).not.toMatch(/Building|Save\b/);
  await page.getByRole('region', { name: 'Refresh policy' }).getByRole('link', { name: '<b>sales</b>' }).click();
  await page.getByRole('combobox', { name: 'Refresh', exact: true }).selectOption('Every hour');
  await page.getByRole('combobox', { name: 'Expire' }).selectOption('After 3 hours');
  await ui.button('Save policy').click();
  await ui.button('Save policy').waitFor({ state: 'detached' });
  await page.reload();
  await eventually(() => page.getByRole('combobox', { name: 'Expire' }).inputValue()).toBe(
    'EXPIRE AFTER 10800 SECONDS',
  );

  await page.goBack();
  await page.getByRole('button', { name: 'max of price', pressed: true }).waitFor();
  expect(await page.getByRole('checkbox', { name: 'Partition by town' }).isChecked()).toBe(true);
  await ui.button('Remove').click();
  await page.getByText('It has no reflections yet').waitFor();
});
