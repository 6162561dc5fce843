import { expect } from 'vitest';
import { test } from './fixture';
import { openLibrary } from './site.js';

const rows = (page, sql) => page.evaluate((text) => db.rows(text), sql);

async function twoTabs(context, site) {
  const tabs = [await context.newPage(), await context.newPage()];
  for (const tab of tabs) await openLibrary(tab, site.url, { workers: 1 });
  await rows(tabs[0], 'CREATE TABLE t AS SELECT i, i % 5 AS k FROM range(1000000) AS r(i)');
  return tabs;
}

test('two tabs refresh a reflection once, and the one that is left goes on', async ({ site, context }) => {
  const [first, second] = await twoTabs(context, site);
  await rows(first, 'ALTER TABLE t CREATE AGGREGATE REFLECTION r USING DIMENSIONS (k) MEASURES (i)');
  const groups = () => rows(second, "SELECT record_count AS n FROM sys.reflections WHERE status = 'CAN_ACCELERATE'");
  const builds = () => rows(second, "SELECT status FROM sys.jobs WHERE query_type = 'ACCELERATOR_CREATE'");
  await rows(first, 'DELETE FROM t WHERE k = 0');
  await expect.poll(groups, { timeout: 20_000 }).toEqual([{ n: 4 }]);
  await first.evaluate(() => db.close());
  expect(await builds()).toEqual([{ status: 'COMPLETED' }]);
  await rows(second, 'DELETE FROM t WHERE k = 1');
  await expect.poll(groups, { timeout: 20_000 }).toEqual([{ n: 3 }]);
});

test("two tabs' queries make one automatic reflection", async ({ site, context }) => {
  const tabs = await twoTabs(context, site);
  for (const tab of tabs) {
    await rows(tab, 'SELECT k, sum(i) FROM t GROUP BY k');
    await rows(tab, 'FROM sys.jobs');
  }
  const actions = await Promise.all(tabs.map((tab) => rows(tab, 'OPTIMIZE REFLECTIONS')));
  expect(actions.flat()).toMatchObject([{ action: 'CREATED', reflection_name: 'auto_k' }]);
});
