// Events stored durably: in IndexedDB and in a profile on disk, since a private one keeps it in memory.
/* global db */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { chromiumPath } from '../../scripts/chromium.js';
import { openLibrary } from '../browser/site.js';

/** Runs in the page. Each batch is of objects. The producer waits while `most` of them are not yet on disk. */
async function throughput(most) {
  const [BATCH, BATCHES] = [10_000, 200];
  const events = await db.rows(`FROM edit_events(${10 * BATCH})`);
  for (const event of events) event.__time = 0;
  const times = [];
  const ask = async () => {
    const begun = performance.now();
    await db.sql('SELECT language, count(*), sum(added) FROM edits GROUP BY language');
    times.push(performance.now() - begun);
  };
  const [asked, appends] = [[], []];
  let timer;
  const begun = performance.now();
  for (let offset = 0; offset < BATCHES; offset++) {
    const batch = events.slice((offset % 10) * BATCH, ((offset % 10) + 1) * BATCH);
    const now = Date.now();
    for (const event of batch) event.__time = now;
    appends.push(db.append('edits', batch, { offset }));
    await (appends.at(-most) ?? appends[0]);
    timer ??= setInterval(() => asked.push(ask()), 100);
  }
  await Promise.all(appends);
  const seconds = (performance.now() - begun) / 1000;
  clearInterval(timer);
  await Promise.all(asked);
  const [{ n }] = await db.rows('SELECT count(*) AS n FROM edits');
  if (n !== BATCH * BATCHES) throw new Error(`${n} events were stored.`);
  const median = times.sort((a, b) => a - b)[times.length >> 1];
  return `${Math.round(n / seconds).toLocaleString('en')} events a second, beside ${times.length} queries of ${median.toFixed(1)} ms`;
}

/** Runs in the page. From the call of `append` to the answer of a query that has the event. */
async function latency() {
  await db.sql('CREATE TABLE recent AS FROM edit_events(1000000) PARTITIONED BY DAY');
  const times = [];
  for (let n = 1; n <= 300; n++) {
    const begun = performance.now();
    await db.append('recent', [{ __time: new Date(), page: 'New', added: n }]);
    const [{ seen }] = await db.rows(`SELECT count(*) AS seen FROM recent WHERE page = 'New'`);
    times.push(performance.now() - begun);
    if (seen !== n) throw new Error(`${seen} of ${n} events were seen.`);
  }
  const first = times[0];
  const at = (share) => times.sort((a, b) => a - b)[Math.floor(share * times.length)].toFixed(1);
  return `an event is in an answer after ${at(0.5)} ms; 99% after ${at(0.99)}, the first after ${first.toFixed(1)}`;
}

/** Gives a line of figures. */
async function onDisk(libraryUrl, measure, argument) {
  const profile = mkdtempSync(join(tmpdir(), 'lochan-streams-'));
  const context = await chromium.launchPersistentContext(profile, { executablePath: chromiumPath() });
  try {
    const page = await context.newPage();
    await openLibrary(page, libraryUrl, { storage: 'indexeddb' });
    return await page.evaluate(measure, argument);
  } finally {
    await context.close();
    rmSync(profile, { recursive: true, force: true });
  }
}

/** They have no peer, and each has a browser of its own. */
export const streamCases = [
  { name: 'stream-throughput', alone: (libraryUrl) => onDisk(libraryUrl, throughput, 1) },
  { name: 'stream-throughput-overlapped', alone: (libraryUrl) => onDisk(libraryUrl, throughput, 4) },
  { name: 'stream-latency', alone: (libraryUrl) => onDisk(libraryUrl, latency) },
];
