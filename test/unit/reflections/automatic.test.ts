import { describe, expect, test, vi } from 'vitest';
import * as proofs from '../../../src/broker/reflections/proofs';
import { consolidate } from '../../../src/reflections/advice/consolidate';
import { column, MINUTE, openOnClock, pass, serveFiles } from './clock';
import { parquetOf } from './parquet';
import { usedBy } from './workspace';

const EVENTS = `SELECT i AS event_id, TIMESTAMP '2024-01-01' + to_minutes(i) AS ts, 'c' || i % 5 AS city, i % 2 = 0 AS robot,
  CAST(i % 7 AS INTEGER) AS stars, CAST(i * 31 % 1009 AS INTEGER) AS amount, 'note ' || i AS note FROM range(120000) r(i)`;
const BY_CITY = 'SELECT city, sum(amount) AS total FROM events GROUP BY 1 ORDER BY 1';

async function open(...queries: string[]) {
  const db = await openOnClock();
  await db.sql(`CREATE TABLE events AS ${EVENTS}`);
  for (const sql of queries) await db.sql(sql);
  return db;
}

const automatic = (db) => column(db, "SELECT dimensions || '; ' || measures FROM sys.reflections WHERE automatic");
const optimize = (db) => column(db, 'OPTIMIZE REFLECTIONS');

/** Runs a query until it has taken long enough for idle time to look into it. */
async function labour(db, sql: string) {
  for (let spent = 0; spent < 300;) spent += (await db.submit(sql).profile()).timings.total;
}

describe('from the job history', () => {
  test('patterns are merged, and serve other queries of their kind', async () => {
    const db = await open(
      "SELECT date_trunc('month', ts), count(*) FROM events WHERE city = 'c1' GROUP BY 1",
      "SELECT robot, avg(amount) FROM events WHERE ts >= '2024-01-02' GROUP BY 1",
    );
    expect(await optimize(db)).toEqual(['CREATED']);
    expect(await automatic(db)).toEqual(['city, robot, ts BY DAY; amount (COUNT, SUM)']);
    const sql =
      "SELECT dayname(ts) AS d, sum(amount) AS s FROM events WHERE city < 'c3' AND robot GROUP BY 1 ORDER BY 1";
    expect(await usedBy(db, sql)).toEqual(['auto_city_robot_ts']);
    expect(await db.rows(sql)).toEqual(await db.rows(sql.replace('SELECT', 'SELECT /*+ NO_REFLECTIONS */')));
    expect(await optimize(db)).toEqual([]);

    await db.sql('SELECT city, max(stars) FROM events GROUP BY 1; SELECT robot, max(stars) FROM events GROUP BY 1');
    expect(await optimize(db)).toEqual(['CREATED', 'DROPPED']);
    expect(await automatic(db)).toEqual(['city, robot, ts BY DAY; amount (COUNT, SUM), stars (MAX)']);
  });

  test("a view's joins and calculated columns are served", async () => {
    const sql = 'SELECT country, sum(worth) FROM v GROUP BY 1';
    const db = await open(
      `CREATE TABLE cities AS SELECT 'c' || i AS city, i % 2 AS country FROM range(5) r(i);
       CREATE VIEW v AS SELECT country, amount * stars AS worth FROM events JOIN cities USING (city)`,
      sql,
      sql,
    );
    await optimize(db);
    expect(await usedBy(db, sql)).toEqual(['auto_country']);
  });

  test.for([
    [
      'a join on many keys',
      'SELECT tier, sum(amount) FROM events JOIN buyers ON id = event_id // 4 WHERE stars = ? GROUP BY 1',
    ],
    [
      'a left join',
      'SELECT tier, count(*) FROM events LEFT JOIN buyers ON id = event_id AND tier > 0 WHERE stars > ? GROUP BY 1',
    ],
    ['a calculated measure', 'SELECT city, sum(event_id * (1 - stars * 0.01)) FROM events WHERE stars <> ? GROUP BY 1'],
    ['a histogram', 'SELECT event_id // 10000, count(*) FROM events WHERE stars = ? GROUP BY 1'],
    ['a spread', 'SELECT city, round(stddev(amount), 6), bool_or(robot) FROM events WHERE stars = ? GROUP BY 1'],
  ])('%s is served, and follows changes', async ([, text]) => {
    const [first, second, third] = ['1', '2', '3'].map((stars) => `${text.replace('?', stars)} ORDER BY 1`);
    const db = await open('CREATE TABLE buyers AS SELECT i AS id, i % 3 AS tier FROM range(30000) r(i)', first, second);
    const [{ statement }] = await db.rows('SUGGEST REFLECTIONS');
    expect(await optimize(db)).toEqual(['CREATED']);
    expect(await usedBy(db, third)).toHaveLength(1);
    for (const change of [
      'SELECT 1',
      'INSERT INTO events FROM events LIMIT 50',
      'UPDATE buyers SET tier = 1',
      statement,
    ]) {
      await db.sql(change);
      expect(await db.rows(third)).toEqual(await db.rows(third.replace('SELECT', 'SELECT /*+ NO_REFLECTIONS */')));
    }
  });

  test('a build that is interrupted leaves nothing, and is done at the next try', async () => {
    const db = await open(BY_CITY, BY_CITY);
    const job = db.submit('OPTIMIZE REFLECTIONS');
    vi.spyOn(proofs, 'proveJoins').mockImplementationOnce(async (_, { signal }) => {
      const aborted = new Promise((resume) => signal.addEventListener('abort', resume));
      job.cancel();
      await aborted;
      return [];
    });
    await expect(job.result).rejects.toMatchObject({ code: 'cancelled' });
    expect(await automatic(db)).toEqual([]);
    expect(await optimize(db)).toEqual(['CREATED']);
  });

  test.for([
    [
      'an expression that fails on other rows',
      Array(2).fill(
        "SELECT sum(CAST(event_id AS SMALLINT) + 1) FROM events WHERE city = 'c1' AND ts < '2024-01-02' OR stars = 9",
      ),
    ],
    ['one query', [BY_CITY]],
    ['many groups', Array(2).fill('SELECT note, count(*) FROM events GROUP BY 1 ORDER BY 2 LIMIT 1')],
    ['a median', Array(2).fill('SELECT city, median(amount) FROM events GROUP BY 1')],
    [
      'small tables',
      ['CREATE TABLE few AS FROM events LIMIT 9000', ...Array(9).fill(BY_CITY.replace('events', 'few'))],
    ],
    ['queries that want none', ['SET use_reflections = false', BY_CITY, BY_CITY]],
    ['no room', ['SET auto_reflections_bytes = 10', BY_CITY, BY_CITY]],
    ['a dropped column', [BY_CITY, BY_CITY, 'ALTER TABLE events DROP COLUMN amount']],
  ] as const)('nothing is made for %s', async ([, queries]) => {
    expect(await optimize(await open(...queries))).toEqual([]);
  });

  test("idle time builds and drops, and leaves the user's alone", async () => {
    const db = await open(
      'ALTER TABLE events CREATE AGGREGATE REFLECTION mine USING DIMENSIONS (stars)',
      'SET auto_reflections = false',
    );
    await labour(db, BY_CITY);
    await pass(db, MINUTE);
    expect(await automatic(db)).toEqual([]);
    await db.sql('RESET auto_reflections');
    for (let second = 0; second < 8; second++) {
      await db.sql(BY_CITY);
      await vi.advanceTimersByTimeAsync(1000);
    }
    expect(await column(db, "SELECT count(*) FROM sys.jobs WHERE query_type <> 'QUERY'")).toEqual([0]);
    await pass(db, 3000);
    await vi.waitFor(async () => expect(await automatic(db)).toHaveLength(1), 10_000);

    const names = [];
    for (const sql of [BY_CITY, 'SELECT 1', 'SELECT 1']) {
      await pass(db, 4 * 24 * 60 * MINUTE);
      await db.sql(sql);
      await pass(db, MINUTE);
      names.push(await column(db, 'SELECT reflection_name FROM sys.reflections'));
    }
    expect(names).toEqual([['mine', 'auto_city'], ['mine', 'auto_city'], ['mine']]);
  });

  test('one that the user drops stays away, and a lower budget drops one', async () => {
    const db = await open(BY_CITY, BY_CITY, 'OPTIMIZE REFLECTIONS', 'ALTER TABLE events DROP REFLECTION auto_city');
    expect(await optimize(db)).toEqual([]);
    await db.sql(`${BY_CITY}; ${BY_CITY}`);
    expect(await optimize(db)).toEqual(['CREATED']);
    await db.sql('SET auto_reflections_bytes = 0');
    expect(await optimize(db)).toEqual(['DROPPED']);
  });

  test('what would download much more than the queries did is only suggested', async () => {
    const rows = 'SELECT i // 100000 AS part, i % 5 AS k, hash(i) % 100000 AS x FROM range(1500000) r(i)';
    const [db, host] = [await openOnClock(), await serveFiles({ 't.parquet': await parquetOf(rows) })];
    await db.addUrl('t', `${host.url}t.parquet`);
    for (const part of [1, 2]) await db.sql(`SELECT k, sum(x) FROM t WHERE part = ${part} GROUP BY k`);
    const sent = host.bytes;
    expect(await optimize(db)).toEqual([]);
    const [suggestion] = await db.rows('SUGGEST REFLECTIONS');
    expect(host.bytes).toBe(sent);
    expect(suggestion).toMatchObject({ dimensions: 'k, part', reason: expect.stringContaining('download') });
    expect(suggestion.download_bytes).toBeGreaterThan(2 * sent);
    await db.sql('SELECT k, sum(x) FROM t WHERE part >= 0 GROUP BY k');
    expect(await optimize(db)).toEqual(['CREATED']);
  });
});

test.for(['events', 'v'])('a profile of %s suggests few groups, and measures no keys', async (name) => {
  const db = await open('CREATE VIEW v AS FROM events');
  const [raw, totals] = await db.rows(`SUGGEST REFLECTIONS FOR ${name}`);
  expect(raw).toMatchObject({ type: 'RAW', sort_columns: 'ts' });
  expect(totals).toMatchObject({
    dimensions: 'robot, city, ts BY DAY, stars',
    measures: 'stars (SUM, COUNT, MIN, MAX), amount (SUM, COUNT, MIN, MAX)',
  });
  expect(await column(db, "SELECT query FROM sys.jobs WHERE query LIKE 'SUGGEST%'")).toEqual([]);
  await db.sql(totals.statement);
  expect(await usedBy(db, BY_CITY)).toHaveLength(1);
});

test('small patterns keep a small reflection, and rare ones share a large one', async () => {
  const values = { city: 100, kind: 4, day: 200, shop: 3, note: 1e6 };
  const countGroups = async ({ dimensions }) => dimensions.reduce((groups, { column }) => groups * values[column], 1);
  const demand = (runs, ...columns) => ({
    dimensions: columns.map((column) => ({ column })),
    measures: [],
    runs,
    millis: 9,
    rowsScanned: 5e6,
    replaces: [],
  });
  const demands = [
    demand(1, 'city', 'day', 'shop'),
    demand(1, 'city', 'day'),
    demand(1, 'kind', 'shop'),
    demand(3, 'city'),
    demand(9, 'note'),
  ];
  expect(await consolidate(demands, [], countGroups)).toMatchObject([
    { rowCount: 60_000, runs: 2 },
    { rowCount: 1200, runs: 4 },
  ]);
});
