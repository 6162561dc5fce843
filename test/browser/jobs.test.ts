import { expect } from 'vitest';
import { expectAccessible } from './accessibility';
import { test } from './fixture';
import { eventually, visit } from './workbench';

const totals = (least: number) => `SELECT kind, sum(price) FROM sales WHERE shop >= ${least} GROUP BY kind`;

test('jobs are watched, cancelled, found, profiled and made fast', { timeout: 120_000 }, async ({ page, site }) => {
  const ui = await visit(page, site);
  const statements = () =>
    page.getByRole('table', { name: 'Jobs' }).getByRole('rowheader').getByRole('link').allInnerTexts();
  await ui.run(`CREATE TABLE sales AS SELECT i % 5 AS shop, i % 3 AS kind, i AS price FROM range(60000) r(i)`);
  for (const sql of [totals(1), totals(2), 'FROM "<img src=x>"']) await ui.run(sql);
  await ui.write('SELECT max(i % 7) FROM range(100000000000000) r(i)');
  await ui.button('Run').click();

  await ui.go('Jobs');
  const endless = page.getByRole('row', { name: 'SELECT max' });
  await endless.getByText('Running').waitFor();
  await endless.getByRole('button', { name: 'Cancel' }).click();
  await endless.getByText('Cancelled').waitFor();
  await expectAccessible(page);

  await page.getByRole('combobox', { name: 'State' }).selectOption('Failed');
  await eventually(statements).toEqual(['FROM "<img src=x>"']);
  await page.goBack();
  await page.getByRole('searchbox', { name: 'Search jobs' }).fill('SUM( sales');
  await eventually(statements).toEqual([totals(2), totals(1)]);

  await page.getByRole('link', { name: totals(2) }).click();
  await page.getByRole('heading', { name: 'Plan' }).waitFor();
  await page.reload();
  const operators = page.getByRole('group', { name: 'Operators' }).getByRole('button');
  const selected = page.getByRole('group', { name: 'Selected operator' });
  await operators.filter({ hasText: /^Scan/ }).click();
  expect(await selected.innerText()).toMatch(/Rows read\s+60,000[^]*Scan → Filter →.* Aggregate, together/);
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Enter');
  expect(await selected.innerText()).toMatch(/^Filter\s+shop >= 2\s+Rows in\s+60,000\s+Rows out\s+36,000/);
  await page.getByText('All as a table').click();
  await page.getByRole('table', { name: 'Spans' }).getByText('segment 1 of sales').waitFor();
  await ui.button('Make this reflection').waitFor();
  await expectAccessible(page);

  await ui.go('Jobs');
  await page.getByRole('radio', { name: 'By pattern' }).check();
  const pattern = page.getByRole('row', { name: 'where shop >= ? group by kind' });
  await eventually(() => pattern.innerText()).toMatch(/sales: price by kind, shop[^]*\b2\s+0\s/);
  await expectAccessible(page);
  await pattern.getByRole('button', { name: 'Make this reflection' }).click();
  await pattern.getByText('Made').waitFor();

  await ui.go('Query');
  await ui.run('SELECT price FROM sales WHERE price < 3');
  await ui.result.getByText('Not accelerated').click();
  await ui.result.getByRole('link', { name: 'Make one that covers the query' }).click();
  await ui.button('Make this reflection').click();
  await ui.button('Run the query again').click();
  await ui.result.getByText('Accelerated by raw').waitFor();
  await ui.run(totals(3));

  await ui.go('Jobs');
  await page.getByRole('combobox', { name: 'Acceleration' }).selectOption('Accelerated');
  await eventually(statements).toEqual([totals(3), 'SELECT price FROM sales WHERE price < 3']);
  expect(await page.getByRole('table').getByRole('img', { name: 'Accelerated' }).count()).toBe(2);
});
