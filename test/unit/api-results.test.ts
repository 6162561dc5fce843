import { afterAll, expect, test } from 'vitest';
import { openEngine } from '../harness/engine';

const db = await openEngine({ workers: 2 });
afterAll(() => db.close());

const sum = (values) => values.reduce((total, value) => total + value, 0);

test.each([10, 300_000])('a query over a result of %i rows sees its very rows, in their order', async (count) => {
  const over = db.submit(`SELECT i, (random() * 100)::INTEGER AS r, 'k' || i % 3 AS k FROM range(${count}) t(i)`);
  const drawn = [...(await over.window(0, count, [1])).getChild('r')];
  expect(await db.rows('SELECT count(*) AS n, sum(r) AS total FROM sys.result', { over })).toEqual([
    { n: count, total: sum(drawn) },
  ]);
  expect(await db.rows(`SELECT r FROM sys.result OFFSET ${count - 2}`, { over })).toEqual(
    drawn.slice(-2).map((r) => ({ r })),
  );
  const sorted = db.submit('SELECT * FROM sys.result ORDER BY 3, rowid', { over });
  expect([...(await sorted.window(0, 3, [0])).getChild('i')]).toEqual([0n, 3n, 6n]);
  await over.result;
  expect(await db.rows('SELECT max(i) AS i FROM sys.result', { over })).toEqual([{ i: count - 1 }]);
  over.release();
  await expect(db.rows('FROM sys.result', { over })).rejects.toMatchObject({ code: 'closed' });
});

test('every type comes back as it was, and parts of nested ones can be read', async () => {
  const sql = `SELECT * FROM (VALUES (1.50, 2::HUGEINT, 'nan'::DOUBLE, 0.1::FLOAT, 'é', 'a'::BLOB, true, DATE '2020-01-01',
    TIME '01:02:03', TIMESTAMPTZ '2020-01-01 00:00:00+00', INTERVAL 3 DAY, '00112233-4455-6677-8899-aabbccddeeff'::UUID,
    [1, NULL], {a: 1, b: ['x']}, MAP {'k': 2}, '{"a":1}'::JSON, NULL, [], row(1, 'a')), (${Array(19).fill('NULL')}))`;
  const over = db.submit(sql);
  expect(await db.rows('FROM sys.result', { over })).toEqual(await db.rows(sql));
  expect(await db.rows('SELECT col13.b[1] AS b FROM sys.result', { over })).toEqual([{ b: 'x' }, { b: null }]);
  const { stream } = await db.export('SELECT col0 FROM sys.result LIMIT 1', { over, format: 'csv' });
  expect(await new Response(stream).text()).toBe('col0\n1.50\n');
});

test('an empty result is an empty table, and looks at a result are not jobs', async () => {
  const over = db.submit('SELECT 1 AS a WHERE false');
  expect(await db.rows('SELECT count(a) AS n FROM sys.result', { over })).toEqual([{ n: 0 }]);
  expect(JSON.stringify(await db.rows('FROM sys.jobs'))).not.toContain('count(a)');
  await expect(over.window(0, 1, [1])).rejects.toMatchObject({ code: 'invalid_argument' });
  await expect(db.rows('FROM sys.result')).rejects.toMatchObject({ code: 'not_found' });
});
