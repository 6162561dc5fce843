// The memory that all of Chromium's processes hold while a file is imported. Only Linux tells it.
import { createReadStream, createWriteStream, existsSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { chromium } from 'playwright-core';
import { chromiumPath } from '../../scripts/chromium.js';
import { openLibrary } from '../browser/site.js';

const SAMPLE_MS = 25;

/** What a process holds apart from mapped files. One that has ended holds nothing. */
function bytesHeld(pid) {
  const status = existsSync(`/proc/${pid}`) ? readFileSync(`/proc/${pid}/status`, 'utf8') : '';
  return [...status.matchAll(/Rss(?:Anon|Shmem):\s+(\d+)/g)].reduce((sum, [, kB]) => sum + 1024 * Number(kB), 0);
}

async function meterOf(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  return () => processInfo.reduce((sum, { id }) => sum + bytesHeld(id), 0);
}

export const bytesHeldBy = async (browser) => (await meterOf(browser))();

/** The most that is held during `action`, beyond what was held before it. */
export async function peakGrowth(browser, action) {
  const held = await meterOf(browser);
  const before = held();
  let peak = before;
  const timer = setInterval(() => (peak = Math.max(peak, held())), SAMPLE_MS);
  await action().finally(() => clearInterval(timer));
  return peak - before;
}

/** Opens the library in a new profile on disk, since a private one keeps its Blobs and IndexedDB in memory. */
export async function inProfile(libraryUrl, options, work) {
  const profile = mkdtempSync(join(tmpdir(), 'lochan-profile-'));
  const context = await chromium.launchPersistentContext(profile, { executablePath: chromiumPath() });
  try {
    const page = await context.newPage();
    const open = () => openLibrary(page, libraryUrl, options);
    await open();
    return await work(page, context.browser(), open);
  } finally {
    await context.close();
    rmSync(profile, { recursive: true, force: true });
  }
}

const measureImport = (libraryUrl, file) =>
  inProfile(libraryUrl, {}, async (page, browser) => {
    await page.evaluate(`document.body.innerHTML = '<input type="file">'`);
    await page.setInputFiles('input', file);
    return peakGrowth(browser, () =>
      page.evaluate(`db.addFile('t', document.querySelector('input').files[0]).then(() => {})`),
    );
  });

async function* repeated(file, copies) {
  for (let i = 0; i < copies; i++) yield* createReadStream(file);
}

/** A line for the file as it is and one for it in gzip, each at two sizes. */
export async function importMemory(libraryUrl, file) {
  if (process.platform !== 'linux') return [];
  const folder = mkdtempSync(join(tmpdir(), 'lochan-memory-'));
  const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;
  const lines = [];
  try {
    for (const isPacked of [false, true]) {
      const figures = [];
      for (const copies of [1, 4]) {
        const copy = join(folder, basename(file) + (isPacked ? '.gz' : ''));
        const packing = isPacked ? [createGzip({ level: 1 })] : [];
        await pipeline(repeated(file, copies), ...packing, createWriteStream(copy));
        const peak = await measureImport(libraryUrl, copy);
        figures.push(`${megabytes(peak)} for ${megabytes(copies * statSync(file).size)}`);
      }
      lines.push(`peak memory${isPacked ? ' from gzip' : ''}: ${figures.join(', ')}`);
    }
    return lines;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
