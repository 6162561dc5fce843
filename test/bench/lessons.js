// The lessons: a repeat visit until its data is loaded and the figures in view are drawn, and an edit until the figure beside it is.
import { launchChromium } from '../browser/site.js';

const ROUNDS = 5;

/** A table of each lesson, and a number in its text that is changed. */
const EDITS = {
  nested: ['documents', /(?<="Forward": \[)\d+/],
  segments: ['edits', /(?<=Canada,)\d+/],
  query: ['languages', /(?<=Celtic)\d*/],
  tree: ['edits', /(?<= {2})\d+(?= \/\/)/],
  reflections: ['stores', /(?<=Hanoi)\d*/],
  sketches: ['clicks', /(?<=% )\d+/],
};

/** Runs in the page. Resolves at the end of the first frame since a change in which nothing in view is waited for. */
function whenDrawn() {
  window.drawn = () =>
    new Promise((resolve) => {
      const painted = new MessageChannel();
      painted.port1.onmessage = () => resolve(performance.now());
      const isInView = ({ top, bottom }) => bottom > 0 && top < innerHeight;
      const isDrawn = () =>
        document.querySelector('article') &&
        ![...document.querySelectorAll('[aria-busy=true]')].some((busy) => isInView(busy.getBoundingClientRect()));
      const observer = new MutationObserver(() =>
        requestAnimationFrame(() => {
          if (!isDrawn()) return;
          observer.disconnect();
          painted.port2.postMessage(null);
        }),
      );
      observer.observe(document, { subtree: true, childList: true, attributeFilter: ['aria-busy'] });
    });
  window.loaded = window.drawn();
  addEventListener(
    'beforeinput',
    ({ timeStamp }) => (window.edited = window.drawn().then((at) => at - timeStamp)),
    true,
  );
}

const whenIdle = (page) => page.waitForFunction(() => !document.querySelector('[aria-busy=true]'));

const median = (times) => times.sort((a, b) => a - b)[times.length >> 1].toFixed(0);

/** Adds to a number in a box, in one input event. Filling a text area would send one for each line. */
async function replace(page, box, number, amount) {
  const [value, shown] = await box.evaluate(({ value, innerText }) => [value, innerText]);
  const { 0: digits, index } = number.exec(value ?? shown);
  const next = String(Number(digits) + amount);
  if (value === undefined) return box.fill(shown.replace(number, next));
  await box.focus();
  await box.evaluate((area, range) => area.setSelectionRange(...range), [index, index + digits.length]);
  await page.keyboard.insertText(next);
}

async function timeLesson(page, id) {
  const [visits, edits] = [[], []];
  for (let round = 0; round < 3; round++) {
    await page.reload();
    visits.push(await page.evaluate(() => window.loaded));
  }
  if (!EDITS[id]) return `${id} ${median(visits)}`;
  const [table, number] = EDITS[id];
  const box = page
    .getByRole('region', { name: `Table ${table}` })
    .getByRole('textbox')
    .first();
  await whenIdle(page);
  for (let round = 1; round <= ROUNDS; round++) {
    await replace(page, box, number, round);
    edits.push(await page.evaluate(() => window.edited));
    await whenIdle(page);
  }
  return `${id} ${median(visits)}, edit ${median(edits)}`;
}

export const lessons = {
  name: 'lessons',
  onlyByName: true,
  async alone(siteUrl) {
    const browser = await launchChromium();
    try {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      await page.addInitScript(whenDrawn);
      await page.goto(`${siteUrl}#/learn`);
      const links = page.getByRole('list', { name: 'Lessons' }).getByRole('link');
      await links.first().waitFor();
      await page.evaluate(() => navigator.serviceWorker.ready);
      const notes = [];
      for (const href of await links.evaluateAll((all) => all.map((link) => link.href))) {
        await page.goto(href);
        notes.push(await timeLesson(page, href.split('/').pop()));
      }
      return `median ms of a repeat visit: ${notes.join('; ')}`;
    } finally {
      await browser.close();
    }
  },
};
