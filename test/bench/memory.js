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

/** The most that is held during `action`, beyond what was held before it. */
async function peakGrowth(browser, action) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const held = () => processInfo.reduce((sum, { id }) => sum + bytesHeld(id), 0);
  const before = held();
  let peak = before;
  const timer = setInterval(() => (peak = Math.max(peak, held())), SAMPLE_MS);
  await action().finally(() => clearInterval(timer));
  return peak - before;
}

/** In a new profile on disk, since a private one keeps its Blobs and IndexedDB in memory. */
async function measureImport(libraryUrl, file, folder) {
  const profile = mkdtempSync(join(folder, 'profile-'));
  const context = await chromium.launchPersistentContext(profile, { executablePath: chromiumPath() });
  try {
    const page = await context.newPage();
    await openLibrary(page, libraryUrl);
    await page.evaluate(`document.body.innerHTML = '<input type="file">'`);
    await page.setInputFiles('input', file);
    const add = () => page.evaluate(`db.addFile('t', document.querySelector('input').files[0]).then(() => {})`);
    return await peakGrowth(context.browser(), add);
  } finally {
    await context.close();
  }
}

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
        const peak = await measureImport(libraryUrl, copy, folder);
        figures.push(`${megabytes(peak)} for ${megabytes(copies * statSync(file).size)}`);
      }
      lines.push(`peak memory${isPacked ? ' from gzip' : ''}: ${figures.join(', ')}`);
    }
    return lines;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
