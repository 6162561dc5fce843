// Whether the workbench's own thread stays free. Elements are found by CSS, since finding by role is itself a long task.
import { launchChromium } from '../browser/site.js';

const TALL = `SELECT i, i % 1000 / 8 AS share, 'user ' || i % 9973 AS name, DATE '2020-01-01' + (i % 2000)::INTEGER AS day
  FROM range(10000000) t(i)`;
const WIDE = `SELECT ${Array.from({ length: 1000 }, (_, column) => `(i + ${column})::INTEGER AS c${column}`)} FROM range(10000) t(i)`;

/** Runs in the page, as do the next two. */
function observe() {
  window.longTasks = [];
  new PerformanceObserver((list) =>
    window.longTasks.push(...list.getEntries().map(({ duration }) => duration)),
  ).observe({ type: 'longtask' });
}

/** A step in each frame, first as a wheel does and then in leaps. Gives the time that 95% of the frames were within. */
async function scroll(side) {
  const grid = document.querySelector('[role=grid]');
  const end = side === 'scrollTop' ? grid.scrollHeight : grid.scrollWidth;
  const frames = [];
  let before = await new Promise(requestAnimationFrame);
  for (let frame = 1; frame <= 120; frame++) {
    grid[side] = frame <= 60 ? frame * 40 : (end * (frame - 60)) / 60;
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - before);
    before = now;
  }
  return `, 95% of frames within ${frames.sort((a, b) => a - b)[114].toFixed(0)} ms`;
}

async function drop(url) {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([await (await fetch(url)).blob()], 'imported.csv'));
  document.querySelector('.cm-content').dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
}

async function measure(siteUrl) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(300_000);
    const lines = [];
    const idle = () => page.waitForFunction(() => !document.querySelector('[role=progressbar], [aria-busy=true]'));
    const gridOf = (rows) => page.waitForSelector(`[aria-rowcount="${rows + 1}"] [role=gridcell]`);
    const press = (text) =>
      page.evaluate(
        (text) => [...document.querySelectorAll('button')].find((button) => button.textContent.trim() === text).click(),
        text,
      );
    async function write(sql) {
      await page.press('.cm-content', 'ControlOrMeta+a');
      await page.keyboard.insertText(sql);
    }
    async function during(name, act) {
      await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 500)).then(() => (window.longTasks = [])));
      const begun = performance.now();
      const more = await act();
      await idle();
      const took = typeof more === 'string' ? more : `, done in ${Math.round(performance.now() - begun)} ms`;
      const tasks = await page.evaluate(
        () => new Promise((resolve) => setTimeout(() => resolve(window.longTasks), 100)),
      );
      lines.push(`${name}: ${tasks.length > 0 ? `TASKS OF ${tasks.join(', ')} MS` : 'no task over 50 ms'}${took}`);
    }

    await page.goto(siteUrl);
    await page.waitForSelector('[aria-label=Datasets] strong');
    await idle();
    await page.evaluate(observe);
    await write(TALL);
    await during('a first query', () => press('Run').then(() => page.waitForSelector('[role=gridcell]')));
    await during('fetching 10 million rows', () => press('Fetch all').then(() => gridOf(10_000_000)));
    await during('scrolling down them', () => page.evaluate(scroll, 'scrollTop'));
    await during('summarizing them', () => press('Summaries'));
    await press('Summaries');
    await during('sorting them', async () => {
      await page.evaluate(() => document.querySelector('[role=columnheader][aria-label=share] p').click());
      await page.waitForSelector('[aria-sort]');
    });
    await write(WIDE);
    await during('a query of 1,000 columns', () => press('Run').then(() => gridOf(10_000)));
    await during('scrolling down them', () => page.evaluate(scroll, 'scrollTop'));
    await during('scrolling across them', () => page.evaluate(scroll, 'scrollLeft'));
    await during('importing a CSV file', async () => {
      await page.evaluate(drop, new URL('/data/events.csv', siteUrl).href);
      await page.waitForSelector('[role=columnheader][aria-label=event_id]');
    });
    return lines.join(`\n${' '.repeat(30)}`);
  } finally {
    await browser.close();
  }
}

export const responsiveness = { name: 'page-long-tasks', alone: measure };
