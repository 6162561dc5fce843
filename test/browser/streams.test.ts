import { expect, onTestFinished } from 'vitest';
import { serveFeed } from '../harness/feed';
import { test } from './fixture';
import { openLibrary } from './site.js';

const lists = (page, sql) => page.evaluate(async (text) => (await db.rows(text)).map(Object.values), sql);
const soon = (look) => expect.poll(look, { timeout: 30_000 });
const eventually = (page, sql) => soon(() => lists(page, sql).catch(String));
const open = (page, site) => openLibrary(page, site.url, { workers: 1 });

async function feedFor(options) {
  const feed = await serveFeed(options);
  onTestFinished(() => feed.close());
  return feed;
}

/** Every tenth event is days late, and every hundredth has no valid time. */
const eventAt = (seq) => ({
  __time: seq % 100 === 0 ? 'never' : Date.UTC(2026, 0, seq % 10 === 5 ? 1 + (seq % 3) : 9, 0, 0, seq),
});

test.for([
  ['a WebSocket', (host) => `WEBSOCKET 'ws://${host}/ws?after={offset}' (offset 'seq')`],
  ['Server-Sent Events', (host) => `SSE 'http://${host}/sse'`],
])(
  '%s gives exact counts through a dropped connection, a reload and a closed tab',
  async ([, source], { site, context }) => {
    const feed = await feedFor({ overlap: 25 });
    const [first, second] = [await context.newPage(), await context.newPage()];
    const send = (count) => feed.send(...Array.from({ length: count }, (_, i) => eventAt(feed.count() + i + 1)));
    // Events keep coming, so that every break falls among messages and commits.
    const trickle = setInterval(() => send(5), 10);
    onTestFinished(() => clearInterval(trickle));
    const moveOn = async (page, connections) => {
      await soon(() => feed.requests.length).toBeGreaterThanOrEqual(connections);
      await eventually(page, `SELECT max(seq) > ${feed.count()} FROM e`).toEqual([[true]]);
    };

    await open(first, site);
    await lists(first, `CREATE STREAM s INTO e FROM ${source(feed.host)}`);
    await moveOn(first, 1);
    feed.cut();
    await moveOn(first, 2);
    await open(first, site);
    await moveOn(first, 3);
    await open(second, site);
    await second.evaluate(
      () => db.subscribe(({ datasets }) => (globalThis.heard ||= datasets.some(({ path }) => path[1] === 'e'))) && 0,
    );
    await moveOn(second, 3);
    await second.waitForFunction(() => globalThis.heard);
    expect([feed.requests.length, feed.clients.size]).toEqual([3, 1]);
    await first.close();
    await moveOn(second, 4);
    clearInterval(trickle);

    const bad = Math.floor(feed.count() / 100);
    const good = feed.count() - bad;
    await eventually(second, 'SELECT status, appended, rejected, skipped FROM sys.streams').toEqual([
      ['RUNNING', good, bad, 75],
    ]);
    expect(await lists(second, 'SELECT count(*), count(DISTINCT seq) FROM e')).toEqual([[good, good]]);
    if (bad)
      expect(await lists(second, 'SELECT count(*), count(DISTINCT event) FROM e_rejected')).toEqual([[bad, bad]]);
    const intervals = `SELECT count(DISTINCT start_time), bool_and(min_time >= start_time AND max_time < end_time) FROM sys.segments WHERE datasource = 'e'`;
    expect(await lists(second, intervals)).toEqual([[4, true]]);
  },
);

test('a flood from a socket that cannot resume is taken whole', async ({ site, page }) => {
  const feed = await feedFor({});
  const batch = (n) => JSON.stringify(Array.from({ length: 50 }, (_, i) => ({ n: 50 * n + i })));
  feed.send(...Array.from({ length: 4000 }, (_, n) => batch(n)));
  await open(page, site);
  await lists(page, `CREATE STREAM s INTO e FROM WEBSOCKET 'ws://${feed.host}/ws/once'`);
  await eventually(page, 'SELECT count(*), count(DISTINCT n) FROM e').toEqual([[200_000, 200_000]]);
});

test('an acknowledged append and its offset outlast the tab, and keys do only if they are stored', async ({
  site,
  page,
}) => {
  const feed = await feedFor({});
  await open(page, site);
  await lists(
    page,
    `CREATE STREAM kept INTO k FROM SSE 'http://me:pw@${feed.host}/sse' (store_keys);
    CREATE STREAM lost INTO l FROM SSE 'http://me:pw@${feed.host}/sse';
    CREATE STREAM plain INTO p FROM SSE 'http://${feed.host}/sse/plain'`,
  );
  feed.send({});
  await eventually(page, 'SELECT sum(appended) FROM sys.streams').toEqual([[3]]);
  const append = () => page.evaluate(() => db.append('t', [{ n: 1 }], { producer: 'p', offset: 7 }));
  expect(await append()).toEqual({ appended: 1, skipped: 0 });
  await open(page, site);
  expect(await append()).toEqual({ appended: 0, skipped: 1 });
  expect(await lists(page, 'FROM t')).toEqual([[1]]);
  await eventually(page, 'SELECT status, error FROM sys.streams ORDER BY name').toEqual([
    ['RUNNING', null],
    ['FAILED', expect.stringContaining('were not stored')],
    ['RETRYING', expect.stringContaining('Last-Event-ID')],
  ]);
});
