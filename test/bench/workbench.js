// Queries through the page: from pressing Run to the frame that shows the answer.
import { launchChromium } from '../browser/site.js';

/** Each names its first column after itself and the round, so that its grid is told from the one before. */
const QUERIES = {
  groups: (name) => `SELECT town AS ${name}, count(*), avg(price) FROM orders GROUP BY 1`,
  sort: (name) => `SELECT price AS ${name}, * FROM orders ORDER BY price, id`,
  window: (name) =>
    `SELECT max(n) AS ${name} FROM (SELECT rank() OVER (PARTITION BY town ORDER BY price) AS n FROM orders)`,
};

/** Runs in the page. */
async function timeRun(column) {
  const begun = performance.now();
  [...document.querySelectorAll('button')].find((button) => button.textContent.trim() === 'Run').click();
  do await new Promise(requestAnimationFrame);
  while (!document.querySelector(`[role=grid]:has([role=columnheader][aria-label=${column}]) [role=gridcell]`));
  return performance.now() - begun;
}

async function measure(siteUrl, rows) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    async function run(sql, column) {
      await page.waitForFunction(() => !document.querySelector('[role=progressbar], [aria-busy=true]'));
      await page.press('.cm-content', 'ControlOrMeta+a');
      await page.keyboard.insertText(sql);
      return page.evaluate(timeRun, column);
    }
    await page.goto(siteUrl);
    await page.waitForSelector('[aria-label=Datasets] strong');
    const orders = `SELECT i AS id, 'town ' || i * 31 % 97 AS town, i * 7919 % 100003 / 100 AS price FROM range(${rows}) r(i)`;
    await run(`SET auto_reflections = false; CREATE TABLE orders AS ${orders}; SELECT 1 AS ready`, 'ready');
    const figures = [];
    for (const [name, sqlOf] of Object.entries(QUERIES)) {
      const times = [];
      for (const round of [1, 2, 3]) times.push(await run(sqlOf(name + round), name + round));
      figures.push(`${name} ${Math.round(times[0])}/${Math.round(Math.min(...times))}`);
    }
    return `ms from Run to the grid, first/best: ${figures.join(', ')}`;
  } finally {
    await browser.close();
  }
}

export const workbench = { name: 'page-queries', alone: measure };
