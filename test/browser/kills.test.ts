import { expect, inject, onTestFinished } from 'vitest';
import { test } from './fixture';
import { serveSite } from './site.js';
import { countOrphans, failureOf, openTab, rows, workerOf } from './stored';

const SOON = { timeout: 20_000 };
const TOTALS = 'SELECT count(*) AS count, sum(n) AS total FROM t';
const totalsOf = (count) => [{ count, total: (count * (count - 1)) / 2 }];

/** Crashes the tab within the transaction that would commit its work, whose segments are stored by then. */
async function killDuring(tab, site, work) {
  const asked = site.requests.length;
  await workerOf(tab, 'broker').evaluate(() => {
    const { add } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.add = function (...given) {
      const request = add.apply(this, given);
      while (this.name === 'log') {
        const call = new XMLHttpRequest();
        call.open('GET', '/committing', false);
        call.send();
      }
      return request;
    };
  });
  const devtools = await tab.context().newCDPSession(tab);
  const working = tab.evaluate(work).catch(() => undefined);
  await expect.poll(() => site.requests.slice(asked).some(({ path }) => path === '/committing'), SOON).toBe(true);
  await Promise.all([tab.waitForEvent('crash'), Promise.race([working, devtools.send('Page.crash').catch(() => {})])]);
  await tab.close();
}

const WORK = {
  'an import': () => db.addFile('u', new Blob(['k\n', Array.from({ length: 99_999 }, (_, i) => i).join('\n')])),
  'an append': () =>
    db.append(
      't',
      Array.from({ length: 30_000 }, (_, n) => ({ __time: new Date(0), n })),
    ),
  'a refresh': () => db.sql('ALTER TABLE t REFRESH REFLECTIONS'),
  'a compaction': () => db.sql('ALTER TABLE t COMPACT'),
  'a change of type': () => db.sql('ALTER TABLE t ALTER n TYPE DOUBLE'),
};

test('a tab that is killed as it writes loses nothing acknowledged, blocks nobody, and is swept up after', async ({
  site,
  context,
}) => {
  const survivor = await openTab(context, site);
  const events = (from) => `SELECT TIMESTAMP '2026-01-01' AS __time, i AS n FROM range(${from}, ${from + 20_000}) r(i)`;
  await rows(
    survivor,
    `INSERT INTO t ${events(0)} PARTITIONED BY DAY;
     ALTER TABLE t SET REFRESH NEVER;
     ALTER TABLE t CREATE RAW REFLECTION copy USING DISPLAY (__time, n) LOCALSORT BY (n)`,
  );
  let [tab, count] = [await openTab(context, site), 20_000];
  for (const [name, work] of Object.entries(WORK)) {
    await rows(tab, `INSERT INTO t ${events(count)}`);
    count += 20_000;
    await killDuring(tab, site, work);
    expect(await countOrphans(survivor), name).toBeGreaterThan(0);
    expect(await rows(survivor, TOTALS), name).toEqual(totalsOf(count));
    tab = await openTab(context, site);
    await expect.poll(() => countOrphans(tab), SOON).toBe(0);
    expect(await rows(tab, `SET use_reflections = false; ${TOTALS}`), name).toEqual(totalsOf(count));
    expect(await rows(tab, 'RESET use_reflections; SHOW TABLES'), name).toEqual([{ name: 't' }]);
  }
  await rows(survivor, 'ALTER TABLE t COMPACT; ALTER TABLE t REFRESH REFLECTIONS');
  expect(await rows(tab, TOTALS)).toEqual(totalsOf(count));
});

test('three tabs write and refresh at once, and two go on when one is closed', async ({ site, context }) => {
  const tabs = await Promise.all([1, 2, 3].map(() => openTab(context, site)));
  await rows(
    tabs[0],
    `CREATE TABLE counter AS SELECT 0 AS n; CREATE TABLE t (tab INTEGER, n INTEGER);
     ALTER TABLE t CREATE AGGREGATE REFLECTION by_tab USING DIMENSIONS (tab) MEASURES (n (SUM, COUNT))`,
  );
  const work = (tab, number) =>
    tab.evaluate(async (number) => {
      for (let n = 0; n < 8; n++) {
        await db.sql('UPDATE counter SET n = n + 1');
        await db.append('t', [{ tab: number, n }]);
        await db.sql('ALTER TABLE t REFRESH REFLECTIONS');
      }
    }, number);
  await Promise.all(tabs.map(work));
  await tabs.shift().close();
  await Promise.all(tabs.map(work));
  for (const tab of tabs) {
    expect(await rows(tab, 'FROM counter')).toEqual([{ n: 40 }]);
    expect(await rows(tab, TOTALS)).toEqual([{ count: 40, total: 5 * 28 }]);
  }
});

test('a stored workspace outlives its broker, with its settings, functions and listeners', async ({ context }) => {
  const site = await serveSite(inject('dist'), { '/modules/': `${import.meta.dirname}/modules` });
  onTestFinished(() => site.close());
  const tab = await openTab(context, site);
  await rows(tab, "CREATE TABLE t AS SELECT 8 AS n; SET TimeZone = 'Asia/Tokyo'");
  await tab.evaluate(() => db.addFunctions('/modules/functions.js'));
  await tab.evaluate(() => void db.subscribe(({ datasets }) => (globalThis.changed = datasets.at(0)?.path.at(-1))));

  for (const die of [() => self.close(), () => null.crash]) {
    await tab.evaluate(async () => {
      const batches = db.stream('FROM range(100000000)');
      await batches.next();
      const endless = db.submit('CREATE TABLE u AS SELECT sum(i % 7) FROM range(1000000000000) r(i)');
      await new Promise((running) => endless.subscribe(running));
      const codeOf = (promise) => promise.catch(({ code }) => code);
      globalThis.ended = codeOf(endless.result).then(async (code) => [code, await codeOf(batches.next())]);
    });
    await workerOf(tab, 'broker').evaluate(`void setTimeout(${die})`);
    expect(await tab.evaluate(() => ended)).toEqual(['closed', 'closed']);
    expect(await rows(tab, "SELECT half(n) AS half, hour(TIMESTAMPTZ '2026-01-01 00:00Z') AS hour FROM t")).toEqual([
      { half: 4, hour: 9 },
    ]);
  }
  await rows(tab, 'CREATE TABLE u AS FROM t');
  await expect.poll(() => tab.evaluate(() => changed), SOON).toBe('u');
  await expect.poll(() => tab.workers().length, SOON).toBe(2);
  await tab.evaluate(() => db.close());
  expect((await failureOf(tab, 'FROM t')).message).toContain('was closed');
});

test('a leaf that the browser refuses memory fails its query by name, and the next one works', async ({
  site,
  context,
}) => {
  const tab = await openTab(context, site);
  await workerOf(tab, 'leaf').evaluate(() => {
    const { grow } = WebAssembly.Memory.prototype;
    WebAssembly.Memory.prototype.grow = function (pages) {
      return grow.call(this, this.buffer.byteLength + pages * 65_536 > 40e6 ? 65_537 : pages);
    };
  });
  const join = (count) =>
    `SELECT count(*) AS n FROM range(${count}) a(i) JOIN range(${count}) b(j) ON hash(i) = hash(j)`;
  expect(await failureOf(tab, join(10_000_000))).toMatchObject({ code: 'out_of_memory' });
  expect(await rows(tab, join(1000))).toEqual([{ n: 1000 }]);
});
