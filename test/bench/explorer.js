// The explorer, from a click or a brush to the paint of a chart and four leaderboards.
import { launchChromium } from '../browser/site.js';

const STEPS = 60;
const BOARDS = {
  'few values': ['namespace', 'language', 'country', 'is_robot'],
  'with 6,000 pages': ['namespace', 'language', 'country', 'page'],
};

/** Runs in the page. Times each release of the mouse, up to the end of the first frame in which nothing is waited for. */
function observe() {
  const isBusy = () => document.querySelector('[aria-busy=true]');
  const time = ({ timeStamp }) =>
    new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error('A step drew nothing new.')), 20_000);
      const painted = new MessageChannel();
      painted.port1.onmessage = () => resolve(performance.now() - timeStamp);
      const observer = new MutationObserver(() => {
        if (isBusy()) return;
        observer.disconnect();
        requestAnimationFrame(() => painted.port2.postMessage(null));
      });
      observer.observe(document.body, { subtree: true, attributeFilter: ['aria-busy'] });
    });
  addEventListener('pointerup', (event) => (window.timed = time(event)), true);
}

/** Chooses and unchooses values, zooms in and out again. Gives the times in order of length. */
async function walk(page, seed) {
  const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const boxes = (selector) =>
    page.evaluate(
      (selector) => [...document.querySelectorAll(selector)].map((one) => one.getBoundingClientRect().toJSON()),
      selector,
    );
  const times = [];
  while (times.length < STEPS) {
    const choice = random(5);
    const [zoom] = await boxes('[aria-label=Filter] [aria-label="Remove Time"]');
    const [chart] = await boxes('[role=application]');
    if (choice === 4 && !zoom && chart) {
      await page.mouse.move(chart.x + (chart.width * (10 + random(30))) / 100, chart.y + 100);
      await page.mouse.down();
      await page.mouse.move(chart.x + (chart.width * (60 + random(35))) / 100, chart.y + 100);
      await page.mouse.up();
    } else {
      const values = `.pins > section:nth-child(${1 + (choice % 4)}) [aria-pressed`;
      const [chosen, all] = [await boxes(`${values}=true]`), await boxes(`${values}]`)];
      const box = (choice === 4 && zoom) || (chosen[0] ?? all[random(all.length || 1)]);
      if (!box) continue;
      await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
    }
    times.push(await page.evaluate(() => window.timed));
  }
  return times.sort((a, b) => a - b);
}

async function measure(siteUrl, rows) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 1000 } });
    page.setDefaultTimeout(300_000);

    /** In the editor, since settings belong to the page's own engine. */
    async function run(sql) {
      await page.goto(`${siteUrl}#/query`);
      await page.press('.cm-content', 'ControlOrMeta+a');
      const mark = `ran ${Date.now()}`;
      await page.keyboard.insertText(`${sql}; SELECT '${mark}'`);
      await page.keyboard.press('ControlOrMeta+Enter');
      await page.waitForSelector(`[role=gridcell]:has-text("${mark}")`);
    }

    async function explore(pins, seed) {
      const view = new URLSearchParams({ splits: '[{"dimension":"__time"}]', pins: JSON.stringify(pins) });
      await page.goto(`${siteUrl}#/explore/edits?${view}`);
      await page.waitForFunction(
        () => document.querySelector('[role=application] svg') && !document.querySelector('[aria-busy=true]'),
      );
      const times = await walk(page, seed);
      const [median, slow] = [0.5, 0.95].map((share) => times[Math.ceil(share * times.length) - 1].toFixed(0));
      return `median ${median} ms, 95% within ${slow} ms`;
    }

    await page.addInitScript(observe);
    await run(
      `SET auto_reflections = false; CREATE TABLE edits AS FROM edit_events(${rows}, since := TIMESTAMP '2026-03-02', until := TIMESTAMP '2026-03-09')`,
    );
    const lines = [];
    for (const [name, pins] of Object.entries(BOARDS)) lines.push(`no reflections, ${name}: ${await explore(pins, 1)}`);
    await run('OPTIMIZE REFLECTIONS');
    // Another walk than the one that the reflections were made from.
    for (const [name, pins] of Object.entries(BOARDS))
      lines.push(`automatic reflections, ${name}: ${await explore(pins, 2)}`);
    return lines.join(`\n${' '.repeat(30)}`);
  } finally {
    await browser.close();
  }
}

export const explorer = { name: 'explorer', alone: measure };
