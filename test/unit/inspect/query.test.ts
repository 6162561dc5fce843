import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import type { Lochan, SyntaxOutline } from '../../../src/client';
import { openEngine } from '../../harness/engine';

const JOINED = `SELECT name, count(*) AS n FROM sales JOIN shops ON shop = id WHERE NOT amount <= 2 * 5 GROUP BY name ORDER BY n DESC`;

let db: Lochan;
beforeAll(async () => {
  db = await openEngine({ workers: 3, segmentRows: 10_000 });
  await db.sql(`
    CREATE TABLE sales AS SELECT range AS k, range % 3 AS shop, range % 100 AS amount FROM range(60000);
    CREATE TABLE shops AS FROM (VALUES (0, 'Oban'), (1, 'Mull'), (2, 'Skye')) t(id, name)`);
});
afterAll(() => db.close());

const flatten = (node: SyntaxOutline): SyntaxOutline[] => [node, ...node.children.flatMap(flatten)];

test('the syntax tree has the nodes of the text, in its order', async () => {
  const { syntax } = await db.inspect.query(JOINED);
  const where = flatten(syntax).find(({ role }) => role === 'where');
  expect(flatten(where).map(({ kind, detail, span }) => [kind, detail, JOINED.slice(span.start, span.end)])).toEqual([
    ['unary', 'not', 'NOT amount <= 2 * 5'],
    ['binary', '<=', 'amount <= 2 * 5'],
    ['column', 'amount', 'amount'],
    ['binary', '*', '2 * 5'],
    ['number', '2', '2'],
    ['number', '5', '5'],
  ]);
  expect(syntax.children[0].children.map(({ role }) => role)).toEqual(['items', 'items', 'from', 'where', 'groupBy']);
});

test('only rewrites that changed the plan are listed, also for a query whose plan is remembered', async () => {
  await db.sql(JOINED);
  const { bound, rewrites } = await db.inspect.query(JOINED);
  const plans = [bound, ...rewrites.map(({ plan }) => plan)];
  expect(bound).toContain('NOT (amount <= ');
  expect(rewrites.find(({ rule }) => rule === 'simplify-expressions')?.plan).toContain('Filter amount > 10');
  expect(rewrites.find(({ rule }) => rule === 'push-down-filters')?.plan).toMatch(/Join[^]*Filter/);
  expect(plans.filter((plan, i) => plan === plans[i - 1])).toEqual([]);
  const [{ explain_value }] = await db.rows<{ explain_value: string }>(`EXPLAIN ${JOINED}`);
  expect(plans.at(-1)).toBe(explain_value.replace(/ {2}~.*/g, ''));
});

test('a reflection is one of the rewrites', async () => {
  await db.sql(`CREATE TABLE copied AS FROM sales;
    ALTER TABLE copied CREATE AGGREGATE REFLECTION totals USING DIMENSIONS (shop) MEASURES (amount (SUM))`);
  const { rewrites } = await db.inspect.query('SELECT shop, sum(amount) FROM copied GROUP BY shop');
  expect(rewrites.find(({ rule }) => rule === 'use-reflections')?.plan).toMatch(/Scan .*totals/);
});

test('fragments end at exchanges, and a small query has one', async () => {
  const { fragments } = await db.inspect.query('SELECT shop, sum(amount) FROM sales WHERE k > 5 GROUP BY shop');
  expect(fragments).toMatchObject([
    {
      leafCount: 3,
      sends: { exchange: 'gather', to: 1 },
      plan: expect.stringMatching(/^Aggregate.*\n {2}Filter k > 5\n {4}Scan sales/),
    },
    { leafCount: 1, plan: expect.stringMatching(/Merge partial groups\n +Receive from fragment 1$/) },
  ]);
  expect((await db.inspect.query('SELECT count(name) FROM shops')).fragments).toMatchObject([{ leafCount: 1 }]);
});

test.each([
  ['broadcast', [{ exchange: 'broadcast', to: 1 }, undefined]],
  ['partition', [{ exchange: 'hash', to: 2 }, { exchange: 'hash', to: 2 }, undefined]],
] as const)('a join is cut where its rows are sent by %s', async (spread, sends) => {
  const own = await openEngine({ workers: 2, segmentRows: 2, tuning: { spread } });
  await own.sql('CREATE TABLE t AS FROM range(6)');
  const { fragments } = await own.inspect.query('FROM t a JOIN t b USING (range)');
  expect(fragments.map(({ sends }) => sends)).toEqual(sends);
  await own.close();
});

test('the modules are the very ones that were compiled, even once they are cached', async () => {
  const compile = vi.spyOn(WebAssembly, 'Module');
  const sql = 'SELECT sum(sqrt(amount)) FROM sales';
  await db.sql(sql);
  const compiled = compile.mock.calls.map(([bytes]) => String(bytes));
  compile.mockRestore();
  const { modules, profile } = await db.inspect.query(sql);
  const scans = modules.filter(({ text }) => text.includes('(f64.sqrt'));
  expect(scans.length).toBeGreaterThan(0);
  for (const { bytes, operator } of scans) {
    expect(compiled).toContain(String(bytes));
    expect(profile.operators[operator].kind).toBe('scan');
  }
});

test.each([
  JOINED,
  `SELECT upper(name), rank() OVER (ORDER BY amount) FROM sales, shops WHERE k < 9 AND name LIKE '%a%'`,
  'SELECT DISTINCT unnest([k, shop]) FROM sales WHERE k < 9 UNION ALL SELECT * FROM range(3)',
  'WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 4) FROM r ORDER BY n LIMIT 2 OFFSET 1',
])('every stage is whole for %s', async (sql) => {
  const { modules, fragments } = await db.inspect.query(sql);
  expect(fragments.map(({ plan }) => plan).join()).not.toMatch(/undefined|^$/);
  expect(modules.length).toBeGreaterThan(0);
  for (const { text, bytes, functions } of modules) {
    const exported = WebAssembly.Module.exports(new WebAssembly.Module(bytes as BufferSource));
    expect(functions).toEqual(exported.map(({ name }) => name));
    expect(text.split('(').length).toBe(text.split(')').length);
    expect(text).not.toMatch(/\(local\.set \S+\)/);
  }
});

test('parameters are taken, and anything but one query is refused', async () => {
  const { bound } = await db.inspect.query('SELECT k FROM sales WHERE amount = ?', { params: [77] });
  expect(bound).toContain('77');
  for (const text of ['DROP TABLE sales', 'SELECT 1; SELECT 2', ''])
    await expect(db.inspect.query(text)).rejects.toMatchObject({ code: 'invalid_query' });
  await expect(db.inspect.query('SELECT amonut FROM sales')).rejects.toMatchObject({ span: { start: 7, end: 13 } });
  await expect(db.inspect.query('SELECT 1', { signal: AbortSignal.abort() })).rejects.toMatchObject({
    code: 'cancelled',
  });
  expect(await db.rows(`FROM sys.jobs WHERE query LIKE '%amonut FROM sales'`)).toEqual([]);
});

test('a part is the answer from some segments', async () => {
  const sql = 'SELECT min(k) AS k, max(k) AS k, count(*) AS n FROM Sales JOIN shops ON shop = id';
  expect(await db.inspect.part(sql, 'sales', [4, 2, 2])).toEqual([{ k: 10_000, k_1: 39_999, n: 20_000 }]);
  expect(await db.inspect.part(sql, 'sales', [])).toEqual([{ k: null, k_1: null, n: 0 }]);
  expect(await db.rows(sql)).toEqual([{ k: 0, k_1: 59_999, n: 60_000 }]);
  await expect(db.inspect.part(sql, 'sales', [7])).rejects.toThrow('from 1 to 6');
  await expect(db.inspect.part('FROM shops', 'sales', [1])).rejects.toThrow('does not read');
});

test('a whole tree does every merge, also past a slow leaf', async () => {
  const job = db.submit('SELECT count(*) AS n FROM sales WHERE amount > 0', {
    wholeTree: true,
    slowLeaf: { leaf: 0, delayMillis: 60_000 },
  });
  expect(await db.rows('FROM sys.result', { over: job })).toEqual([{ n: 59_400 }]);
  const { tasks } = (await db.profile(job.id)).queries[0];
  // Six scans, two merges and the root.
  expect(tasks.flatMap(({ id, outcome }) => (outcome === 'used' ? id : [])).sort()).toEqual([
    0, 1, 2, 3, 4, 5, 6, 7, 8,
  ]);
});

test('minScanFraction holds for one job, whose used tasks tell which part it is of', async () => {
  const sql = 'SELECT sum(k) AS total FROM sales';
  const job = db.submit(sql, { minScanFraction: 0.5, slowLeaf: { leaf: 1, delayMillis: 60_000 } });
  expect((await job.profile()).partial).toEqual(['early']);
  const { tasks } = (await db.profile(job.id)).queries[0];
  const scanned = tasks.flatMap(({ outcome, segments }) => (outcome === 'used' ? segments : []));
  expect(await db.rows('FROM sys.result', { over: job })).toEqual(await db.inspect.part(sql, 'sales', scanned));
  expect((await db.submit(sql).profile()).partial).toEqual([]);
  await expect(db.submit(sql, { minScanFraction: 0 }).profile()).rejects.toMatchObject({ code: 'invalid_argument' });
});
