import { expect, inject } from 'vitest';
import { test } from './fixture';
import { openLibrary, serveSite } from './site.js';

const ENDLESS = 'SELECT sum(i % 7) FROM range(1000000000000) r(i)';

const rows = (page, sql) => page.evaluate((sql) => db.rows(sql), sql);
const workersOf = (page, role) => page.workers().filter((worker) => worker.url().includes(`/${role}-`));

/** Resolves once the job is running on the leaves. The page's `ended` then resolves to its error. */
const startEndless = (page) =>
  page.evaluate((sql) => {
    globalThis.job = db.submit(sql);
    globalThis.ended = job.result.catch(({ code, message }) => ({ code, message }));
    return new Promise((resolve) => job.subscribe(resolve));
  }, ENDLESS);

const refusalOf = (page, options) =>
  page.evaluate((options) => lochan.open(options).catch(({ code, message }) => ({ code, message })), options);

test('one broker and the leaves asked for answer together, and end on closing', async ({ page, site }) => {
  await openLibrary(page, site.url, { workers: 3, storage: 'memory' });
  await rows(page, 'CREATE TABLE t AS SELECT i, i % 100000 AS k FROM range(1000000) r(i)');
  expect(await rows(page, 'SELECT count(*) AS n, sum(s) AS s FROM (SELECT sum(i) AS s FROM t GROUP BY k)')).toEqual([
    { n: 100000, s: 499999500000 },
  ]);
  expect([workersOf(page, 'broker').length, workersOf(page, 'leaf').length]).toEqual([1, 3]);

  await startEndless(page);
  await page.evaluate(() => db.close());
  expect(await page.evaluate(() => ended)).toMatchObject({ code: 'closed' });
  await expect.poll(() => page.workers().length, { timeout: 10_000 }).toBe(0);
});

test('errors keep their class, code and span', async ({ page, site }) => {
  await openLibrary(page, site.url);
  const errorOf = (sql) =>
    page.evaluate(
      (sql) => db.sql(sql).catch((error) => [error instanceof lochan.LochanError, error.code, error.span]),
      sql,
    );
  expect(await errorOf('SELECT nothing')).toEqual([true, 'not_found', { start: 7, end: 14 }]);
  expect((await errorOf('SELECT 9223372036854775807 + i FROM range(3) r(i)')).slice(0, 2)).toEqual([true, 'overflow']);
});

test('cancelling frees the leaves', async ({ page, site }) => {
  await openLibrary(page, site.url, { workers: 2 });
  await startEndless(page);
  await page.evaluate(() => job.cancel());
  expect(await page.evaluate(() => ended)).toMatchObject({ code: 'cancelled' });
  expect(await rows(page, 'SELECT count(*) AS n FROM range(3000000)')).toEqual([{ n: 3000000 }]);
});

test('a workspace outlasts a reload, and memory does not', async ({ page, site }) => {
  for (const [storage, tables] of [
    ['auto', [{ name: 't' }]],
    ['memory', []],
  ]) {
    await openLibrary(page, site.url, { storage });
    await page.evaluate(() => db.addFile('t', new TextEncoder().encode('k,s\n1,a\n2,b\n')));
    await openLibrary(page, site.url, { storage });
    expect(await rows(page, 'SHOW TABLES')).toEqual(tables);
  }
  await openLibrary(page, site.url);
  expect(await page.evaluate(() => db.storage)).toBe('indexeddb');
  expect(await rows(page, 'SELECT s FROM t WHERE k = 2')).toEqual([{ s: 'b' }]);
});

const deaths = {
  crashes: () =>
    void setTimeout(() => {
      throw new Error('a test of crashing');
    }),
  vanishes: () => void setTimeout(() => self.close()),
};

for (const [dies, die] of Object.entries(deaths)) {
  test(`a leaf that ${dies} is replaced, and its job runs again until that has happened three times`, async ({
    page,
    site,
  }) => {
    await openLibrary(page, site.url, { workers: 2, storage: 'memory' });
    await rows(page, 'CREATE TABLE t AS FROM range(5) r(i)');
    await startEndless(page);
    for (let attempts = 1; attempts <= 3; attempts++) {
      const plansRun = () =>
        page.evaluate(
          async () => (await db.profile(job.id)).queries.filter(({ leaves }) => leaves.length === 2).length,
        );
      await expect.poll(plansRun, { timeout: 30_000 }).toBe(attempts);
      await workersOf(page, 'leaf').at(-1).evaluate(die);
    }
    expect((await page.evaluate(() => ended)).message).toMatch(/try again/);
    expect(await rows(page, 'SELECT sum(i) AS s FROM t')).toEqual([{ s: 10 }]);
  });

  test(`a broker that ${dies} with its tables in memory fails every call`, async ({ page, site }) => {
    await openLibrary(page, site.url, { workers: 1, storage: 'memory' });
    await startEndless(page);
    await workersOf(page, 'broker')[0].evaluate(die);
    expect(await page.evaluate(() => ended)).toMatchObject({ code: 'closed' });
    await expect(rows(page, 'SELECT 1')).rejects.toThrow(/has stopped.*were in memory/);
    await page.evaluate(() => db.close());
  });
}

test('a collected job gives up its result', async ({ page, site }) => {
  await openLibrary(page, site.url, { workers: 1, memoryLimit: 2 ** 28 });
  const submit = () =>
    page.evaluate(() =>
      db
        .submit('FROM range(5000000)')
        .profile()
        .then(
          () => 'held',
          ({ code }) => code,
        ),
    );
  await page.evaluate(() => (globalThis.kept = db.submit('FROM range(5000000)')).profile());
  expect(await submit()).toBe('out_of_memory');
  await page.evaluate(() => delete globalThis.kept);
  await expect.poll(() => page.requestGC().then(submit), { timeout: 20_000 }).toBe('held');
});

test('assetsUrl names where the workers are', async ({ page }) => {
  const site = await serveSite(inject('dist'), { '/copy/': inject('dist') });
  await openLibrary(page, site.url, { assetsUrl: '/copy' });
  expect(await rows(page, 'SELECT 42 AS x')).toEqual([{ x: 42 }]);
  expect(workersOf(page, 'broker')[0].url()).toContain('/copy/assets/');
  expect((await refusalOf(page, { assetsUrl: '/nowhere/' })).message).toMatch(/nowhere.*could not be loaded/);
  await site.close();
});

test('code that cannot be downloaded fails the job by name', async ({ page }) => {
  const site = await serveSite(inject('dist'));
  await openLibrary(page, site.url, { workers: 1 });
  await site.close();
  const error = await page.evaluate(() => db.addFile('t', new Blob(['k\n1'])).catch(({ code }) => code));
  expect([error, await rows(page, 'SELECT 42 AS x')]).toEqual(['network', [{ x: 42 }]]);
});

test('bad options are refused by name', async ({ page, site }) => {
  await openLibrary(page, site.url, { workers: 1 });
  for (const [name, value] of Object.entries({ workers: 0, storage: 'disk', memoryLimit: '1GB', workspace: '' })) {
    expect(await refusalOf(page, { [name]: value })).toEqual({
      code: 'invalid_argument',
      message: expect.stringContaining(name),
    });
  }
});
