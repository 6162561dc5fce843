import { openLibrary } from './site.js';
import { eventually } from './workbench';

export const EDITS = `CREATE TABLE edits AS FROM edit_events(20000, since := TIMESTAMP '2026-03-02', until := TIMESTAMP '2026-03-16')`;

export const shown = (number) => number.toLocaleString('en');

/** The explorer and dashboards as a user sees them, and beside them a second tab that asks the same workspace in SQL. */
export async function explorer(page, site, setUp = EDITS) {
  const library = await page.context().newPage();
  await openLibrary(library, site.url, { workers: 1 });
  const sql = (text) => library.evaluate(async (text) => (await db.rows(text)).map(Object.values), text);
  await sql(setUp);
  await page.bringToFront();

  const button = (name, within = page) => within.getByRole('button', { name, exact: typeof name === 'string' });
  const bar = (name) => page.getByRole('group', { name, exact: true });
  const ui = {
    library,
    sql,
    button,
    bar,
    panel: page.getByRole('dialog'),
    chart: page.getByRole('application').first(),
    field: (name) => button(name, page.getByRole('list', { name: /^(Dimensions|Measures)$/ })),
    board: (name) => page.getByRole('region', { name: `Top ${name}` }),
    chips: (name) =>
      bar(name)
        .locator('[data-item] > button:first-child')
        .allInnerTexts()
        .then((texts) => texts.map((text) => text.replace(/\s+/g, ' '))),
    totals: (within = page) => within.locator('dd.amount').allInnerTexts(),
    settled: () =>
      page
        .locator('section[aria-busy=false]')
        .first()
        .waitFor()
        .then(() => eventually(() => page.locator('[aria-busy=true]').count()).toBe(0)),
    cells: (within = page) =>
      within
        .locator('tbody tr')
        .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim()))),

    /** Lists in a view become JSON, as in a link. */
    open(view, dataset = 'edits') {
      const params = Object.entries(view).map(([part, value]) => [
        part,
        typeof value === 'string' ? value : JSON.stringify(value),
      ]);
      return page.goto(`${site.url}#/explore/${encodeURIComponent(dataset)}?${new URLSearchParams(params)}`);
    },

    async choose(menu, item) {
      await menu.click();
      await page.getByRole('menuitem', { name: item }).click();
    },

    /** Drags across the chart, between two shares of its width. */
    async brush(from, to) {
      await ui.settled();
      await ui.chart.locator('svg').waitFor();
      const { x, y, width, height } = await ui.chart.boundingBox();
      await page.mouse.move(x + width * from, y + height / 2);
      await page.mouse.down();
      await page.mouse.move(x + width * to, y + height / 2, { steps: 2 });
      await page.mouse.up();
    },

    /** The tooltip of the nth value, which is reached by keyboard. */
    async tooltip(index) {
      await ui.settled();
      await ui.chart.locator('svg').waitFor();
      await ui.chart.press('Home');
      for (let step = 0; step < index; step++) await ui.chart.press('ArrowRight');
      return (await ui.chart.getByRole('status').innerText()).replace(/\s+/g, ' ');
    },

    filters: async () =>
      JSON.parse(new URLSearchParams((await page.evaluate(() => location.hash)).split('?')[1]).get('filters')),

    async download(item) {
      const downloading = page.waitForEvent('download');
      await ui.choose(button(/^Actions for/), item);
      return Buffer.concat(await (await (await downloading).createReadStream()).toArray());
    },
  };
  return ui;
}
