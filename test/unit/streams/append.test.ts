import 'fake-indexeddb/auto';
import { tableFromArrays } from 'apache-arrow';
import { expect, test } from 'vitest';
import { workspace } from './workspace';

const at = (text: string) => new Date(`${text}Z`);

test('the first events make the table, and later ones add and widen columns', async () => {
  const { db, lists, types } = await workspace();
  const first = { __time: '2026-03-01T12:00:00+02:00', n: 1, ok: true, note: null, tags: ['a'], at: { x: 1 } };
  expect(await db.append('e', [first])).toEqual({ appended: 1, skipped: 0 });
  await db.append('e', [
    { __time: at('2026-03-02T00:00').getTime(), N: 2.5, note: 7, at: { y: 'up' }, big: 2n ** 60n },
  ]);
  expect(await types('e')).toEqual([
    '__time TIMESTAMP',
    'n DOUBLE',
    'ok BOOLEAN',
    'note BIGINT',
    'tags VARCHAR[]',
    'at STRUCT(x BIGINT, y VARCHAR)',
    'big BIGINT',
  ]);
  expect(await lists('FROM e ORDER BY 1')).toEqual([
    [at('2026-03-01T10:00'), 1, true, null, ['a'], { x: 1, y: null }, null],
    [at('2026-03-02T00:00'), 2.5, null, 7, null, { x: null, y: 'up' }, '1152921504606846976'],
  ]);
  // As a DOUBLE, the stored value would lose digits.
  await expect(db.append('e', [{ __time: 0, big: 0.5 }])).rejects.toThrow('"big" is 0.5, which does not fit BIGINT');
  await db.append(['lake', 'plain'], [{ a: 1 }]);
  await db.append(['lake', 'plain'], [{ b: 'é😀' }]);
  expect(await lists('FROM lake.plain')).toEqual([
    [1, null],
    [null, 'é😀'],
  ]);
});

test('whatever a query gives can be appended, as objects and as Arrow', async () => {
  const { db, lists } = await workspace();
  await db.sql(`CREATE TABLE a AS SELECT true AS b, -5::TINYINT AS t, 4000000000::UINTEGER AS u, -9007199254740993 AS l,
    170141183460469231731687303715884105727 AS h, 1234567890123456789.25::DECIMAL(30,2) AS d, 0.1::FLOAT AS f,
    'nan'::DOUBLE AS x, 'a\\xFF'::BLOB AS bytes, uuid() AS id, DATE '1969-07-20' AS day, TIME '01:02:03.5' AS clock,
    TIMESTAMP '2020-01-01 00:00:00.000001' AS ts, TIMESTAMPTZ '1900-01-01 05:00+02' AS tz, INTERVAL '1 month -2 days 3 seconds' AS i,
    [[1, NULL], []] AS list, {k: 'v', n: [1.5]} AS s, MAP {1: 'one'} AS m, '{"a": [1]}'::JSON AS j;
    INSERT INTO a (b) VALUES (NULL); CREATE TABLE b AS FROM a LIMIT 0`);
  await db.append('b', await db.rows('FROM a'));
  await db.append('b', await db.sql('FROM a'));
  await db.append('c', await db.sql('FROM a'));
  const rows = await lists('FROM a');
  expect(await lists('FROM b')).toEqual([...rows, ...rows]);
  expect(await lists('FROM c')).toEqual(rows);
  expect(await lists('DESCRIBE c')).toEqual(await lists('DESCRIBE a'));
});

test('an Arrow Table of other types is converted, slices too', async () => {
  const { db, lists } = await workspace();
  await db.sql('CREATE TABLE t (n SMALLINT, s VARCHAR)');
  const table = tableFromArrays({ s: ['a', 'b', null, 'a'], n: Float64Array.of(1, 2, 3, 4.5) });
  await db.append('t', table.slice(1, 3));
  expect(await lists('FROM t')).toEqual([
    [2, 'b'],
    [3, null],
  ]);
  await expect(db.append('t', table.slice(0, 2).concat(table))).rejects.toThrow('Event 6 of 6 is rejected: "n" is 4.5');
});

test('a bad event is named by its position and reason, and nothing is stored', async () => {
  const { db, lists } = await workspace();
  await db.sql(`CREATE TABLE t (__time TIMESTAMP, n INTEGER, day DATE) PARTITIONED BY DAY;
    CREATE TABLE k (id INTEGER PRIMARY KEY, n INTEGER CHECK (n > 0)); CREATE VIEW v AS FROM k`);
  const good = { __time: '2026-01-01 00:00:00' };
  for (const [bad, reason] of [
    [{ __time: 'yesterday' }, '"__time" is "yesterday", which is not a timestamp'],
    [{ __time: '2026-02-30T00:00:00Z' }, '"__time" is "2026-02-30T00:00:00Z", which is not a timestamp'],
    [{ __time: new Date(NaN) }, '"__time" is an invalid Date'],
    [{ __time: 1.7e15 }, '"__time" is 1700000000000000, which is not a timestamp'],
    [{ __time: 'infinity' }, '"__time" is infinity, which is not in the years 1 to 9999'],
    [{ n: 1 }, '"__time" has no value'],
    [{ ...good, n: 1.5 }, '"n" is 1.5, which does not fit INTEGER'],
    [{ ...good, n: '1.5' }, '"n" is "1.5"'],
    [{ ...good, n: 2 ** 31 }, '"n" is 2147483648'],
    [{ ...good, n: [1] }, '"n" is a list'],
    [{ ...good, n: 1, N: 2 }, '"N" is given twice'],
    [{ ...good, day: at('2026-01-01T08:00') }, '"day" is 2026-01-01T08:00:00.000Z, which does not fit DATE'],
    [{ ...good, dya: '2026-01-01' }, 'the table has no column "dya". Did you mean "day"?'],
  ])
    await expect(db.append('t', [good, bad, good])).rejects.toThrow(`Event 2 of 3 is rejected: ${reason}`);
  const keys = (...ids) => ids.map((id) => ({ id, n: id }));
  await expect(db.append('k', keys(1, 2, 3, 1, 5))).rejects.toThrow('Event 4 of 5 is rejected: Duplicate key');
  await expect(db.append('k', keys(1, 2, -3))).rejects.toMatchObject({
    code: 'constraint',
    message: expect.stringMatching(/Event 3 of 3.*CHECK/),
  });
  await expect(db.append('t', [good, 7])).rejects.toThrow('Event 2 of 2 is not an object');
  await expect(db.append('t', good)).rejects.toThrow('a list of objects or an Arrow Table');
  await expect(db.append('t', [good], { ofset: 1 })).rejects.toThrow('Did you mean "offset"');
  await expect(db.append('t', [good], { offset: 1.5 })).rejects.toThrow('a whole number');
  await expect(db.append('t', [{ ...good, n() {} }])).rejects.toMatchObject({ code: 'invalid_argument' });
  await expect(db.append('v', keys(1))).rejects.toThrow('is a view');
  await expect(db.append('fresh', [{ n: 1 }, { n: 'one' }])).rejects.toThrow('Event 2 of 2');
  await expect(db.append('fresh', [{}])).rejects.toThrow('no fields');
  expect(await db.append('fresh', [])).toEqual({ appended: 0, skipped: 0 });
  expect(await lists('SELECT count(*) FROM t UNION ALL SELECT count(*) FROM k')).toEqual([[0], [0]]);
  expect((await lists('SHOW TABLES')).flat()).not.toContain('fresh');
});

test('a missing field takes its DEFAULT, and null does not', async () => {
  const { db, lists } = await workspace();
  await db.sql(`CREATE TABLE t (n INTEGER, s VARCHAR DEFAULT 'none', id UUID NOT NULL DEFAULT uuid())`);
  await db.append('t', [{ n: 1 }, { n: 2, s: null }, { n: 3, s: 'given' }]);
  expect(await lists('SELECT n, s, count(DISTINCT id) OVER () FROM t ORDER BY n')).toEqual([
    [1, 'none', 3],
    [2, null, 3],
    [3, 'given', 3],
  ]);
});

test('offsets are kept for each table and producer, across tabs and restarts', async () => {
  const options = { storage: 'indexeddb', workspace: 'offsets' } as const;
  const [a, b] = [await workspace(options), await workspace(options)];
  const send = ({ db }, offset, producer?, table = 't') => db.append(table, [{ n: 1 }, { n: 2 }], { producer, offset });
  const results = await Promise.all([0, 1, 1, 2, 3].flatMap((offset) => [send(a, offset), send(b, offset)]));
  expect(results.filter(({ appended }) => appended)).toHaveLength(4);
  await a.db.close();
  const c = await workspace(options);
  await c.db.sql('ALTER TABLE t RENAME TO u; DELETE FROM u WHERE n = 2');
  expect(await send(c, 3n, undefined, 'u')).toEqual({ appended: 0, skipped: 2 });
  expect(await send(c, 3, 'other', 'u')).toEqual({ appended: 2, skipped: 0 });
  expect(await send(c, undefined, 'other', 'u')).toEqual({ appended: 2, skipped: 0 });
  expect(await c.lists('FROM sys.offsets')).toEqual([
    ['u', '', 3],
    ['u', 'other', 3],
  ]);
  expect(await b.lists('SELECT count(*) FROM u')).toEqual([[8]]);
});

test('appends that nobody waits for keep their order, and fail one by one', async () => {
  const { db, lists } = await workspace();
  const buffer = [];
  const calls = Array.from({ length: 200 }, (_, n) => {
    buffer[0] = { n: n === 77 ? 'bad' : n };
    return db.append('t', buffer);
  });
  const failed = (await Promise.allSettled(calls)).flatMap(({ status }, n) => (status === 'rejected' ? n : []));
  expect(failed).toEqual([77]);
  expect((await lists('FROM t')).flat()).toEqual([...calls.keys()].filter((n) => n !== 77));
  expect(await lists(`SELECT count(*) FROM sys.jobs WHERE query_type = 'IMPORT'`)).toEqual([[0]]);
});

test('through hand-offs, late events and refreshes, each row counts once and segments stay few', async () => {
  const { db, lists, eventually } = await workspace({ workers: 2 });
  await db.sql(`CREATE TABLE e AS SELECT __time, language, added FROM edit_events(20000, until := TIMESTAMP '2026-01-08') PARTITIONED BY DAY;
    ALTER TABLE e CREATE AGGREGATE REFLECTION r USING DIMENSIONS (language) MEASURES (added (SUM))`);
  const sql = `SELECT count(*), sum(added) FROM e WHERE language = 'xx'`;
  let [sent, stored, uses, asks] = [0, 0, 0, 0];
  const writing = (async () => {
    for (; sent++ < 400; stored++)
      await db.append('e', [
        { __time: Date.UTC(2026, 0, sent % 10 ? 8 : 1 + (sent % 7)), language: 'xx', added: sent },
      ]);
  })();
  while (stored < 400) {
    const least = stored;
    const job = db.submit(sql);
    const [count, sum] = (await job.result).get(0).toArray().map(Number);
    expect([count >= least, count <= sent, sum]).toEqual([true, true, (count * (count + 1)) / 2]);
    uses += Number((await job.profile()).reflections[0].outcome === 'used');
    asks++;
  }
  await writing;
  expect(uses).toBeGreaterThan(asks / 2);
  await db.sql('ALTER TABLE e DROP REFLECTION r');
  await db.append('e', [{ __time: '2026-01-08 00:00:00' }]);
  await eventually(`SELECT count(*) < 100 FROM sys.segments`).toEqual([[true]]);
  expect(
    await lists(`SELECT sum(num_rows), bool_and(min_time >= start_time AND max_time < end_time) FROM sys.segments`),
  ).toEqual([[20_401, true]]);
});

test('a reflection that answers with the new rows is not refreshed for each of them', async () => {
  const { db, lists, eventually } = await workspace();
  await db.sql(`CREATE TABLE e AS SELECT range % 3 AS k FROM range(50000);
    ALTER TABLE e CREATE AGGREGATE REFLECTION r USING DIMENSIONS (k)`);
  const refreshes = `SELECT count(*) FROM sys.jobs WHERE query_type = 'ACCELERATOR_CREATE' AND status = 'COMPLETED'`;
  const [[built]] = await lists(refreshes);
  for (let round = 1; round <= 5; round++) {
    await db.append('e', [{ k: 7 }]);
    await eventually(refreshes).toEqual([[built + round]]);
  }
  for (let round = 0; round < 200; round++) await db.append('e', [{ k: 7 }]);
  const job = db.submit('SELECT count(*) FROM e WHERE k = 7');
  expect([(await job.result).get(0).toArray(), (await job.profile()).reflections[0].outcome]).toEqual([[205n], 'used']);
  expect(await lists(refreshes)).toEqual([[built + 5]]);
  await db.sql('INSERT INTO e SELECT 8 FROM range(130000)');
  await eventually(refreshes).toEqual([[built + 6]]);
});

test('events are transformed and rolled up as their datasource says', async () => {
  const { db, lists } = await workspace();
  await db.sql(`CREATE TABLE r FROM EVENTS (ts TIMESTAMP, ip VARCHAR, bytes VARCHAR) AS
    SELECT FLOOR(ts TO MINUTE) AS __time, lower(ip) AS ip, count(*) AS n, sum(bytes::INTEGER) AS bytes FROM events GROUP BY 1, 2 PARTITIONED BY DAY`);
  await db.append('r', [
    { ts: 1000, ip: 'A', bytes: '5' },
    { ts: 2000, ip: 'a', bytes: '6' },
  ]);
  await expect(
    db.append('r', [
      { ts: 1, bytes: '1' },
      { ts: 1, bytes: 'many' },
    ]),
  ).rejects.toThrow('Event 2 of 2');
  await expect(db.append('r', [{ ts: 1 }, { ip: 'b' }])).rejects.toThrow('Event 2 of 2');
  expect(await lists('FROM r')).toEqual([[new Date(0), 'a', 2, 11]]);
});

test('a single value for a multi-value dimension is a list of one', async () => {
  const { db, lists } = await workspace();
  await db.append('t', [
    { __time: 0, tags: ['a', 'b'] },
    { __time: 0, tags: 'c' },
  ]);
  await db.append('t', [{ __time: 0, tags: 'd' }, { __time: 0 }]);
  expect((await lists('SELECT tags FROM t')).flat()).toEqual([['a', 'b'], ['c'], ['d'], null]);
});

test('a fraction does not round the long integers that come with it', async () => {
  const { db } = await workspace();
  await expect(db.append('t', [{ n: 2n ** 53n + 1n }, { n: 1.5 }])).rejects.toThrow('Event 2 of 2');
});
