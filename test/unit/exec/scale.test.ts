import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { Memory } from '../../../src/codegen/memory';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { openOracle } from '../../harness/oracle';

// Large enough for several zones, segments and pages, and for each width of codes.
const tables = `
  CREATE TABLE facts AS SELECT i AS id, (i * 7919 % 251)::INT AS tiny, (i * 104729 % 60013)::INT AS small,
    CASE WHEN i % 11 > 0 THEN i * 2654435761 % 1000003 - 500000 END AS wide, (i * 2654435761 % 1000003) * 9007199254 + i AS huge,
    CASE WHEN i % 13 > 0 THEN (i * 31 % 1009) / 8 END AS ratio, CASE WHEN i % 17 > 0 THEN 'kind ' || (i * 5 % 12) END AS kind,
    'a shared beginning ' || (i * 7 % 3001) AS name, 'é' || (i * 48271 % 70001) || '/' || i || repeat('😀', (i % 9 = 0)::INT) AS note, DATE '2020-01-01' + (i // 100)::INT AS day
  FROM range(70000) r(i);
  CREATE TABLE dims AS SELECT i * 3 AS key, i * 1000000007 AS sparse, 'a shared beginning ' || (i % 2000) AS name, i % 5 AS class FROM range(9000) r(i)`;

const digest = (query: string, row: string) =>
  `SELECT count(*), sum(n * ((${row}) % 1009)) FROM (SELECT row_number() OVER () AS n, * FROM (${query}))`;

const longCase = (count: number, branch: (i: number) => string) =>
  `CASE ${Array.from({ length: count }, (_, i) => branch(i)).join(' ')} END`;

const queries = [
  `SELECT c, count(*) FROM (SELECT ${longCase(60, (i) => `WHEN kind = 'kind ${i}' AND tiny % 7 < 5 OR small = ${i} THEN upper(kind) || ${i} || tiny % 2`)} AS c FROM facts) GROUP BY c ORDER BY c`,
  'SELECT count(*), sum(id) FROM facts WHERE tiny BETWEEN 17 AND 130 AND small > 30000 AND wide <= 1234',
  "SELECT count(*), sum(id) FROM facts WHERE kind IN ('kind 1', 'kind 10') AND name LIKE '%17%' AND day >= '2021-03-04'",
  "SELECT count(*), sum(id) FROM facts WHERE name > 'a shared beginning 2999x' OR kind IS NULL",
  'SELECT count(*), sum(huge), max(note) FROM facts WHERE huge > 4000000000000000 AND ratio < 60.5 AND tiny < small',
  'SELECT kind, tiny % 3, count(wide), min(note), sum(ratio) FROM facts GROUP BY ALL ORDER BY ALL',
  'SELECT count(*), sum(n * n), max(m) FROM (SELECT count(*) AS n, min(note) AS m FROM facts GROUP BY name, small % 50)',
  'SELECT count(*), sum(s % 1000) FROM (SELECT wide, sum(id) AS s FROM facts GROUP BY wide)',
  'SELECT kind, count(DISTINCT name), count(DISTINCT small), median(wide) FROM facts GROUP BY kind ORDER BY kind',
  'SELECT class, count(*), sum(id) FROM facts JOIN dims ON small = key GROUP BY class ORDER BY class',
  'SELECT count(*), sum(id + key) FROM facts JOIN dims USING (name) WHERE class = 2',
  'SELECT count(*), count(id), count(key) FROM facts FULL JOIN dims ON wide * 1000000007 = sparse',
  'SELECT count(*), sum(key) FROM dims WHERE NOT EXISTS (FROM facts WHERE small = key AND tiny > class * 50)',
  "SELECT sum(ascii(reverse(note))), max(translate(note, 'é1', '😀')), count(*) FILTER (regexp_matches(note, '^é1.*/2')) FROM facts WHERE tiny < 200",
  'SELECT id FROM facts ORDER BY day DESC, note LIMIT 5 OFFSET 150',
  'SELECT id FROM facts ORDER BY wide NULLS FIRST, id DESC LIMIT 3',
  'SELECT id FROM facts WHERE tiny = 3 LIMIT 4 OFFSET 200',
  digest('SELECT id FROM facts ORDER BY ratio DESC, huge', 'id'),
  digest('SELECT id FROM facts ORDER BY name, note DESC', 'id'),
  'SELECT sum(w * (id % 7)) FROM (SELECT id, sum(wide) OVER (PARTITION BY kind ORDER BY id ROWS BETWEEN 700 PRECEDING AND 90 FOLLOWING) AS w FROM facts)',
];

let oracle: Awaited<ReturnType<typeof openOracle>>;
beforeAll(async () => {
  oracle = await openOracle();
  await oracle.run(tables);
});
afterAll(() => oracle.close());

/** Takes the first 2 GiB of every memory, so that all else lies where a signed address is negative. */
function fillLowMemory() {
  const { allocate } = Memory.prototype;
  const filled = new WeakSet();
  return vi.spyOn(Memory.prototype, 'allocate').mockImplementation(function (this: Memory, size) {
    if (!filled.has(this) && size > 0) {
      filled.add(this);
      if (this.limit > 2 ** 31) allocate.call(this, 2 ** 31);
    }
    return allocate.call(this, size);
  });
}

describe.each([
  { name: 'one leaf', options: { workers: 1 } },
  { name: 'three leaves', options: { workers: 3, segmentRows: 20_000 } },
  { name: 'partitioned joins', options: { workers: 2, segmentRows: 20_000, tuning: { spread: 'partition' as const } } },
  { name: 'addresses above 2 GiB', options: { workers: 2, segmentRows: 20_000, memoryLimit: 2 ** 35 }, high: true },
])('with $name', ({ options, high }) => {
  let db: Awaited<ReturnType<typeof openEngine>>;
  beforeAll(async () => {
    const spy = high ? fillLowMemory() : undefined;
    db = await openEngine(options);
    await db.sql(tables);
    return async () => {
      await db.close();
      spy?.mockRestore();
    };
  });

  test.each(queries)('%s', async (sql) => {
    expect((await answerOf(db, sql)).rows).toEqual((await oracle.answer(sql)).rows);
  });

  test('rows come back in the order in which they were stored', async () => {
    const ids = (await db.sql('SELECT id::INT, note FROM facts')).getChildAt(0)?.toArray();
    expect(ids).toEqual(Int32Array.from({ length: 70_000 }, (_, i) => i));
  });
});
