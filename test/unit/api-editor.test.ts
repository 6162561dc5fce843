import { afterAll, expect, test } from 'vitest';
import { openEngine } from '../harness/engine';

const db = await openEngine({ workers: 2, segmentRows: 10 });
await db.sql('CREATE TABLE t AS SELECT i::INTEGER AS k FROM range(100) AS r(i); CREATE VIEW v AS FROM t');
afterAll(() => db.close());

async function submit(text, options) {
  const job = db.submit(text, options);
  const [{ partial, reflections }, table] = [await job.profile(), await job.result];
  expect(table.schema.metadata.get('lochan.partial') ?? '').toBe(partial.join());
  return { partial, reflections, values: [...table.getChildAt(0)].map(Number) };
}

const underlined = (text) => db.check(text).catch(({ span }) => text.slice(span.start, span.end));

test.each([
  ['SELECT kk FROM v', 'kk'],
  ['SELECT 1; FROM nowhere', 'nowhere'],
  ['EXPLAIN SELECT nothing(k) FROM t', 'nothing'],
  ['CREATE VIEW w AS SELECT j FROM t', 'j'],
  ['INSERT INTO u VALUES (1)', 'u'],
  ['INSERT INTO t SELECT j FROM v', 'j'],
  ['UPDATE t AS a SET k = a.k + j', 'j'],
  ['DELETE FROM t USING v WHERE v.k = j', 'j'],
  ['DROP TABLE t; SELECT 1 FORM t', 'FORM'],
  ['INSERT INTO t VALUES (DEFAULT); UPDATE t SET k = DEFAULT; DELETE FROM t', undefined],
  ['CREATE TABLE u (j INTEGER); SELECT j FROM u', undefined],
  ['PIVOT t ON k', undefined],
  ['FROM (DESCRIBE t)', undefined],
  ["SELECT a FROM 'not-fetched.parquet'", undefined],
  ['', undefined],
])('checking %j underlines %j', async (text, expected) => {
  expect(await underlined(text)).toBe(expected);
});

test('a check changes nothing and is no job', async () => {
  const state = 'SELECT (SELECT count(*) FROM sys.jobs) AS jobs, (SELECT list(row_count) FROM sys.datasets) AS sizes';
  const before = await db.rows(state);
  await db.check('DELETE FROM t; CREATE TABLE u AS FROM t');
  expect(await db.rows(state)).toEqual(before);
});

test('a row limit keeps the first rows, and is marked only where it cut some off', async () => {
  const text = 'FROM v WHERE k < 4 ORDER BY k DESC';
  expect(await submit(text, { rowLimit: 3 })).toMatchObject({ values: [3, 2, 1], partial: ['truncated'] });
  expect(await submit(text, { rowLimit: 4 })).toMatchObject({ values: [3, 2, 1, 0], partial: [] });
  expect(await submit(text)).toMatchObject({ values: [3, 2, 1, 0], partial: [] });
  expect((await submit('FROM t', { rowLimit: 20 })).values).toHaveLength(20);
  expect((await submit('CREATE TABLE copy AS FROM t; SELECT count(*) FROM copy', { rowLimit: 2 })).values).toEqual([
    100,
  ]);
  await expect(submit(text, { rowLimit: 0 })).rejects.toThrow('rowLimit must be a whole number');
});

test('a preview reads a spread of segments and no reflection, and changes nothing', async () => {
  await db.sql('ALTER TABLE t CREATE AGGREGATE REFLECTION r USING DIMENSIONS (k) MEASURES (k (SUM))');
  const text = 'SELECT count(*) FROM v GROUP BY k < 50';
  expect((await submit(text)).values).toEqual([50, 50]);
  const preview = await submit(text, { sampleRows: 20 });
  expect(preview).toMatchObject({ values: [10, 10], partial: ['sampled'] });
  expect(preview.reflections.filter(({ outcome }) => outcome === 'used')).toEqual([]);
  expect(await submit(text, { sampleRows: 100 })).toMatchObject({ values: [50, 50], partial: [] });
  expect((await submit(text)).values).toEqual([50, 50]);
  await expect(submit('DELETE FROM t', { sampleRows: 20 })).rejects.toThrow('Only queries can be previewed');
});
