import { cpSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, inject, onTestFinished } from 'vitest';
import { offerFolder } from '../../src/cli/folder';
import { startServer } from '../../src/cli/server';
import { test } from './fixture';
import { openLibrary, serveSite } from './site.js';
import { eventually, visit } from './workbench';

function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'lochan-hosting-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Turns a build into another version, in which every script has a new name that ends in `.next.js`. */
function release(dist) {
  const scripts = new Set(readdirSync(join(dist, 'assets')).filter((name) => name.endsWith('.js')));
  const renamed = (name) => (scripts.has(name) ? name.replace(/js$/, 'next.js') : name);
  for (const path of ['index.html', 'sw.js', ...[...scripts].map((name) => `assets/${name}`)]) {
    const file = join(dist, path);
    writeFileSync(file, readFileSync(file, 'utf8').replace(/(?<=\/|["'`])[\w.-]+\.js\b/g, renamed));
  }
  for (const name of scripts) renameSync(join(dist, 'assets', name), join(dist, 'assets', renamed(name)));
}

const versionsOfWorkers = (page) => [...new Set(page.workers().map((one) => (one.url().endsWith('.next.js') ? 2 : 1)))];
const storedVersions = (page) => page.evaluate(async () => (await caches.keys()).length);

/** Has the browser look for an update, and gives the state that it ends in. */
const update = (page) =>
  page.evaluate(async () => {
    const { installing, waiting } = await (await navigator.serviceWorker.ready).update();
    if (installing) await new Promise((resolve) => installing.addEventListener('statechange', resolve));
    return (installing ?? waiting).state;
  });

test(
  'the app works offline, and an update leaves each page on one version',
  { timeout: 180_000 },
  async ({ browser }) => {
    const dist = scratchFolder();
    cpSync(inject('dist'), dist, { recursive: true });
    const site = await serveSite(dist);
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
    onTestFinished(() => context.close());

    const old = await context.newPage();
    const oldUi = await visit(old, site);
    const lines = Array.from({ length: 5000 }, (_, i) => `${'ab'[i % 2]},${i}`);
    await oldUi.drop('sales.csv', ['kind,amount', ...lines].join('\n'));
    await oldUi.switchOn('sales_aggregation');
    await eventually(() => old.evaluate(() => navigator.serviceWorker.controller?.state)).toBe('activated');
    const { errors, url } = await (await context.newCDPSession(old)).send('Page.getAppManifest');
    expect([url, errors]).toEqual([`${site.url}app.webmanifest`, []]);

    // An upload that has not finished is not stored.
    release(dist);
    const last = join(
      dist,
      'assets',
      readdirSync(join(dist, 'assets')).find((name) => name.endsWith('.next.js')),
    );
    renameSync(last, `${last}.part`);
    expect(await update(old)).toBe('redundant');
    expect(await storedVersions(old)).toBe(1);
    renameSync(`${last}.part`, last);
    expect(await update(old)).toBe('installed');

    // The old page has not yet loaded the reader of JSON, and the host no longer has it.
    await oldUi.drop('notes.jsonl', '{"note":"kept"}\n');
    await eventually(oldUi.rows).toEqual([['kept']]);
    expect(versionsOfWorkers(old)).toEqual([1]);

    await site.close();
    const page = await context.newPage();
    const ui = await visit(page, site);
    await ui.run('SELECT kind, sum(amount) FROM sales GROUP BY kind ORDER BY kind');
    expect(await ui.rows()).toEqual([
      ['a', '6247500'],
      ['b', '6250000'],
    ]);
    expect(await ui.result.innerText()).toContain('Accelerated by sales_aggregation');
    expect(versionsOfWorkers(page)).toEqual([2]);
    expect(await storedVersions(page)).toBe(2);

    await Promise.all([old.close(), page.close()]);
    const later = await context.newPage();
    await eventually(async () => {
      await later.goto('about:blank');
      await later.goto(`${site.url}supported.js`);
      return storedVersions(later);
    }).toBe(1);
    await eventually((await visit(later, site)).datasetNames).toContain('notes');
  },
);

test.for(['AbortSignal.any', 'window.WebAssembly'])(
  'a browser without %s is told which ones work',
  async (feature, { browser, site }) => {
    const page = await browser.newPage({ serviceWorkers: 'block' });
    onTestFinished(() => page.close());
    await page.addInitScript(`delete ${feature}`);
    await page.goto(site.url);
    expect(await page.locator('body').innerText()).toMatch(
      /^Lochan cannot run.*Firefox 125, Safari 17.4.*switched on\.$/s,
    );
  },
);

test("the command's folder is a source, whose files are read as they are now", async ({ page }) => {
  const folder = join(scratchFolder(), 'My Data');
  cpSync('public/samples/flights-3m.parquet', join(folder, 'trips.parquet'));
  writeFileSync(join(folder, 'a+b #1.csv'), 'n\n1\n');
  const server = await startServer({ site: inject('dist'), port: 0, offers: [await offerFolder(folder)] });
  onTestFinished(() => server.close().closeAllConnections());
  const ui = await visit(page, { url: `http://localhost:${server.address().port}/` });
  await ui.catalog.getByText('trips.parquet').waitFor();
  await ui.run('SELECT count(*), (FROM my_data."a+b #1") FROM my_data.trips');
  expect(await ui.rows()).toEqual([['3000000', '1']]);

  writeFileSync(join(folder, 'a+b #1.csv'), 'n\n2\n');
  await ui.run('FROM my_data."a+b #1"');
  expect(await ui.rows()).toEqual([['2']]);

  writeFileSync(join(folder, 'later.csv'), 'n\n3\n');
  await page.reload();
  await ui.catalog.getByText('later.csv').waitFor();
  await ui.run("SELECT name FROM sys.sources WHERE name LIKE 'my_data%'");
  expect(await ui.rows()).toEqual([['my_data']]);
});

test('closing leaves no worker, lock, connection or object behind', async ({ page, site }) => {
  await openLibrary(page, site.url, { workers: 2 });
  const kept = await page.evaluateHandle(async () => {
    const references = [];
    for (let round = 0; round < 3; round++) {
      await db.addFile('t', new Blob(['k\n1\n2']), { replace: true });
      db.subscribe(() => {});
      await db.submit('FROM t').profile();
      await db.close();
      references.push(new WeakRef(db));
      globalThis.db = round < 2 ? await lochan.open({ workers: 2 }) : undefined;
    }
    return references;
  });
  await eventually(() => page.workers()).toEqual([]);
  await eventually(() => page.evaluate(() => navigator.locks.query())).toEqual({ held: [], pending: [] });
  await eventually(async () => {
    await page.requestGC();
    return kept.evaluate((references) => references.filter((one) => one.deref()).length);
  }).toBe(0);
  // An open connection would block this.
  const deleted = await page.evaluate(async () => {
    const request = indexedDB.deleteDatabase((await indexedDB.databases())[0].name);
    return new Promise((resolve) => (request.onsuccess = request.onblocked = ({ type }) => resolve(type)));
  });
  expect(deleted).toBe('success');
});
