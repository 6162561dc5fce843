import fc from 'fast-check';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { BitmapIndex } from '../../../src/exec/scan/bitmap-index';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { openOracle } from '../../harness/oracle';

// Each column has dense and sparse codes, and a segment spans two blocks of containers.
const TABLE = `CREATE TABLE t AS SELECT i,
  CASE WHEN i % 3 = 0 THEN 'v0' WHEN i % 11 = 0 THEN NULL ELSE 'v' || (i * 7919 % 200) END AS narrow,
  CASE WHEN i % 13 = 0 THEN NULL ELSE 'v' || (i * 104729 % 3001) END AS wide,
  CASE WHEN i % 17 = 0 THEN NULL ELSE (i * 31 % 1009)::INTEGER END AS n,
  i % 7 = 0 AS flag,
  CASE i % 5 WHEN 0 THEN NULL WHEN 1 THEN [] WHEN 2 THEN ['v0', NULL, 'v0'] ELSE ['v' || i % 97, 'v' || i % 89] END AS tags
FROM range(140000) r(i)`;

const text = fc.integer({ min: 0, max: 220 }).map((n) => `'v${n % 5 ? n : 0}'`);
const number = fc.integer({ min: -5, max: 1020 });
const ofText = (spell) => fc.tuple(fc.constantFrom('narrow', 'wide'), text, text).map((parts) => spell(...parts));
const atom = fc.oneof(
  ofText((column, a) => `${column} = ${a}`),
  ofText((column, a, b) => `${column} IN (${a}, ${b}, 'v150')`),
  ofText((column, a) => `${column} IN (${a}, NULL)`),
  ofText((column, a, b) => `${column} BETWEEN ${a} AND ${b}`),
  ofText((column, a) => `${column} LIKE '%' || substr(${a}, 2)`),
  ofText((column, a) => `${column} IS DISTINCT FROM ${a}`),
  ofText((column) => `${column} IS NULL`),
  ofText((_, a) => `list_contains(tags, ${a})`),
  ofText((_, a) => `${a} = ANY (tags)`),
  ofText((_, a, b) => `list_has_any(tags, [${a}, ${b}, NULL])`),
  number.map((n) => `n = ${n}`),
  number.map((n) => `n BETWEEN ${n} AND ${n + 20}`),
  fc.constantFrom('flag', 'n IS NULL', 'n < i % 100', 'i < 70000'),
);
const { condition } = fc.letrec((tie) => ({
  condition: fc.oneof(
    { maxDepth: 3 },
    atom,
    tie('condition').map((inner) => `NOT (${inner})`),
    fc.tuple(tie('condition'), fc.constantFrom('AND', 'OR'), tie('condition')).map((parts) => `(${parts.join(' ')})`),
  ),
}));

let indexed, usual, oracle;
beforeAll(async () => {
  [indexed, usual, oracle] = await Promise.all([
    openEngine({ tuning: { indexAlways: true } }),
    openEngine(),
    openOracle(),
  ]);
  await Promise.all([indexed.sql(TABLE), usual.sql(TABLE), oracle.answer(TABLE)]);
});
afterEach(() => vi.restoreAllMocks());
afterAll(() => Promise.all([indexed.close(), usual.close()]));

const totals = (where) => `SELECT count(*), sum(i) FROM t WHERE ${where}`;

test('any combination of filters keeps the right rows, with indexes and without', async () => {
  const mark = vi.spyOn(BitmapIndex.prototype, 'mark');
  await fc.assert(
    fc.asyncProperty(condition, async (where) => {
      const { rows } = await oracle.answer(totals(where));
      expect((await answerOf(indexed, totals(where))).rows).toEqual(rows);
      expect((await answerOf(usual, totals(where))).rows).toEqual(rows);
    }),
    { seed: 7, numRuns: 80 },
  );
  expect(mark).toHaveBeenCalled();
});

test.each([
  "wide = 'v17'",
  "wide LIKE '%999'",
  "narrow IN ('v1', 'v2') OR n = 5",
  'n BETWEEN 10 AND 15 AND NOT flag',
  "list_contains(tags, 'v42')",
])('an idle leaf indexes for %s, and the next query uses that', async (where) => {
  const mark = vi.spyOn(BitmapIndex.prototype, 'mark');
  const { rows } = await oracle.answer(totals(where));
  await vi.waitFor(
    async () => {
      expect((await answerOf(usual, totals(where))).rows).toEqual(rows);
      expect(mark).toHaveBeenCalled();
    },
    { timeout: 30_000 },
  );
});

test('a filter that keeps a third of the rows scans, though the column has an index', async () => {
  const mark = vi.spyOn(BitmapIndex.prototype, 'mark');
  await usual.sql(totals("narrow = 'v0'"));
  expect(mark).not.toHaveBeenCalled();
});

test("a filter on a time's day skips the segments of other days", async ({ onTestFinished }) => {
  const db = await openEngine({ segmentRows: 24 });
  onTestFinished(() => db.close());
  await db.sql("CREATE TABLE hours AS SELECT TIMESTAMP '1969-12-27' + to_hours(i) AS t FROM range(240) r(i)");
  const job = db.submit("SELECT count(*)::INTEGER AS n FROM hours WHERE t::DATE BETWEEN '1969-12-30' AND '1970-01-01'");
  expect((await job.result).get(0).n).toBe(72);
  expect((await job.profile()).segmentsScanned).toBe(3);
});
