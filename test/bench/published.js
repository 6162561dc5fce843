// A chart of the sample's 3 million flights is published, and opened by a fresh visitor on a slow phone.
import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { launchChromium } from '../browser/site.js';
import { serveSlowly } from './slow-host.js';

const CHART = { splits: '[{"dimension":"date"}]', measures: '[{"name":"avg(delay)"}]' };
const DRAWN = '[role=application] svg path';

async function publishChart(browser, siteUrl) {
  const page = await browser.newPage({ serviceWorkers: 'block' });
  page.setDefaultTimeout(120_000);
  await page.goto(siteUrl);
  await page.getByRole('list', { name: 'Datasets' }).getByText('flights').first().waitFor();
  await page.goto(`${siteUrl}#/explore/flights?${new URLSearchParams(CHART)}`);
  await page.getByRole('button', { name: 'Share the view…' }).click();
  await page.getByRole('checkbox', { name: 'Include the data' }).check();
  await page.getByRole('spinbutton').fill('5');
  const downloading = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Publish as a folder' }).click();
  const files = unzipSync(readFileSync(await (await downloading).path()));
  await page.close();
  return files;
}

async function visitChart(browser, files) {
  const host = await serveSlowly(files);
  const page = await browser.newPage({ viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true });
  try {
    // Chromium throttles only the page's thread, and not the workers.
    await (await page.context().newCDPSession(page)).send('Emulation.setCPUThrottlingRate', { rate: 4 });
    await page.addInitScript((drawn) => {
      const look = () => (document.querySelector(drawn) ? console.log('drawn') : requestAnimationFrame(look));
      if (window !== top) look();
    }, DRAWN);
    const drawn = page.waitForEvent('console', { predicate: (message) => message.text() === 'drawn' });
    await page.goto(host.url, { waitUntil: 'commit' });
    await drawn;
    return { millis: performance.now() - host.replies[0].askedAt, replies: host.replies };
  } finally {
    await page.close();
    host.close();
  }
}

async function measure(siteUrl) {
  const browser = await launchChromium();
  try {
    const { millis, replies } = await visitChart(browser, await publishChart(browser, siteUrl));
    const kB = (pattern) =>
      Math.round(replies.reduce((sum, { path, bytes }) => sum + (pattern.test(path) ? bytes : 0), 0) / 1000);
    const shares = `${kB(/^reflections/)} of reflections, ${kB(/^data/)} of data`;
    return `${(millis / 1000).toFixed(2)} s and ${kB(/./)} kB (${shares}), in ${replies.length} requests`;
  } finally {
    await browser.close();
  }
}

export const published = { name: 'published-chart', alone: measure };
