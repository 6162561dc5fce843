import { afterAll, beforeAll, expect, test } from 'vitest';
import { openEngine } from '../../harness/engine';

let db;
beforeAll(async () => {
  db = await openEngine({ segmentRows: 4 });
  await db.sql(`
    CREATE TABLE t AS SELECT i AS k, {a: i, b: {c: i % 3, d: 'x' || i}, r: [{x: i, y: [i, 1], z: 'z'}], m: MAP {i: i}} AS s
    FROM range(20) t(i)`);
});
afterAll(() => db.close());

async function fieldsRead(sql: string) {
  const plan = (await db.rows(`EXPLAIN ${sql}`)).flatMap(Object.values).join('\n');
  return [...plan.matchAll(/Scan t \((.*)\)/g)].map(([, fields]) => fields.replace(/#\d+/g, '')).join(' and ');
}

test.each([
  ['SELECT s.a FROM t WHERE s.b.c = 1 ORDER BY s.b.d', 's.a, s.b.c, s.b.d'],
  ['SELECT len(s.r), s.b IS NULL FROM t', 's.b, s.r'],
  ['SELECT count(s.b) FROM t', 's.b'],
  ['SELECT map_keys(s.m) FROM t', 's.m.key'],
  ['SELECT e.x FROM t, unnest(s.r) AS u(e)', 's.r.x'],
  ['SELECT list_filter(s.r, e -> e.x > 1)[1].z FROM t', 's.r.x, s.r.z'],
  ['SELECT SUM(s.r.y) WITHIN RECORD FROM t WHERE s.r.x > 3', 's.r.x, s.r.y'],
  ['SELECT v.b.c FROM (SELECT s AS v FROM t ORDER BY k LIMIT 3)', 'k, s.b.c'],
  ['SELECT (s::STRUCT(a DOUBLE, b STRUCT(c TEXT))).a FROM t', 's.a'],
  ['SELECT s.b FROM t', 's.b.c, s.b.d'],
  ['SELECT v.c FROM (SELECT DISTINCT s.b AS v FROM t)', 's.b.c, s.b.d'],
])('%s reads only %s', async (sql, fields) => {
  expect(await fieldsRead(sql)).toBe(fields);
});

test('a condition on a field of a struct skips segments', async () => {
  const job = db.submit('SELECT k FROM t WHERE s.a = 9');
  expect(await job.profile()).toMatchObject({ rowCount: 1, segmentsScanned: 1 });
});

test('a reflection serves a query of nested values only where the rows and the lambda are the same', async () => {
  const queries = [
    'SELECT k, list_transform(s.r, e -> e.x + 1) AS v FROM t',
    'SELECT k, list_transform(s.r, e -> e.x + 2) AS v FROM t',
    'SELECT k, list_transform(s.r, (e, i) -> i + 1) AS v FROM t',
    'SELECT k, count(*) AS n FROM t GROUP BY k',
    'SELECT k, count(*) AS n FROM t, unnest(s.r[1].y[2:]) AS u(y) GROUP BY k',
  ].map((sql) => `${sql} ORDER BY k`);
  const answers = () => Promise.all(queries.map((sql) => db.rows(sql)));
  const before = await answers();
  await db.sql(`
    CREATE VIEW changed AS SELECT k, list_transform(s.r, other -> other.x + 1) AS v FROM t;
    ALTER VIEW changed CREATE RAW REFLECTION r1 USING DISPLAY (k, v);
    CREATE VIEW spread AS SELECT k, y FROM t, unnest(s.r[1].y) AS u(y);
    ALTER VIEW spread CREATE RAW REFLECTION r2 USING DISPLAY (k, y)`);
  expect(await answers()).toEqual(before);
});

test('a struct of a thousand fields can be read whole and sorted by', async () => {
  const fields = Array.from({ length: 1000 }, (_, i) => `f${i}: ${i % 2 ? 'k' : "'v' || k"}`);
  await db.sql(`CREATE TABLE wide AS SELECT {${fields}} AS w FROM t WHERE k < 3`);
  const [{ w }] = await db.rows('FROM wide ORDER BY w DESC');
  expect([Object.keys(w).length, w.f998, Number(w.f999)]).toEqual([1000, 'v2', 2]);
});

test.each([
  [
    'SELECT max(n + r) AS v FROM (SELECT data.page AS n, rank() OVER (ORDER BY e.id) AS r FROM doc, unnest(data.items) u(e))',
    5007,
  ],
  ['SELECT max(len(data.items) + i) AS v FROM doc, unnest(data.items) u(e) JOIN range(9000) r(i) ON i = e.id', 9999],
  ['SELECT count(i) AS v FROM doc, unnest(data.items) u(e) LEFT JOIN range(10) r(i) ON i = e.id', 10],
  ['SELECT count(x) AS v FROM doc, unnest(data.items) u(e) LEFT JOIN unnest([data.page]) w(x) ON x = e.id', 1],
])('one document is not kept for each of its elements: %s', async (sql, v) => {
  const small = await openEngine({ memoryLimit: 2 ** 27 });
  await small.sql(`CREATE TABLE doc AS SELECT {page: 7, items: list({id: i})} AS data FROM range(5000) t(i)`);
  expect(await small.rows(sql).finally(() => small.close())).toEqual([{ v }]);
});

test('a sum that a lambda uses is taken outside it', async () => {
  const plan = (await db.rows('EXPLAIN SELECT s.r.x / SUM(s.r.x) WITHIN RECORD FROM t')).flatMap(Object.values);
  expect(plan.join()).toContain('per record');
});
