import { expect } from 'vitest';
import { expectAccessible } from './accessibility';
import { test } from './fixture';
import { eventually, visit } from './workbench';

test(
  'the overview tells of a starflake, which is edited, and a policy is set',
  { timeout: 90_000 },
  async ({ page, site }) => {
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
  },
);
