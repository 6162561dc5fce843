import 'fake-indexeddb/auto';
import { openDB } from 'idb';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { Spill } from '../../../src/exec/spill';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { openOracle } from '../../harness/oracle';

const ROWS = `(SELECT i, i * 7919 % 700001 AS k, 'a rather long key ' || (i * 7919 % 700001) AS name FROM range(1500000) r(i))`;

let db, oracle;
beforeAll(async () => {
  db = await openEngine({ workers: 2, storage: 'indexeddb', workspace: 'spill', memoryLimit: 128e6 });
  oracle = await openOracle();
});
afterAll(() => db.close());

async function expectSpilledAndSwept(run: () => Promise<void>) {
  const put = vi.spyOn(Spill.prototype, 'put');
  await run();
  expect(put).toHaveBeenCalled();
  put.mockRestore();
  const stored = await openDB('lochan/spill');
  await vi.waitFor(async () => expect(await stored.count('chunks')).toBe(0), { timeout: 30_000 });
  stored.close();
}

test.each([
  `SELECT count(*), sum(n * total % 1009), max(last), min(name) FROM
     (SELECT name, count(*) AS n, sum(i) AS total, max(name || i) AS last FROM ${ROWS} GROUP BY name)`,
  `SELECT count(*), sum(m) FROM (SELECT k * 1000003 + i % 2, median(i) AS m FROM ${ROWS} GROUP BY 1)`,
  `SELECT count(*), sum(length(s) * (k % 13)), max(s), sum(l[1] * 3 - l[-1]) FROM
     (SELECT k % 50021 AS k, string_agg(name, '/' ORDER BY i DESC) AS s, list(i ORDER BY name, i) AS l FROM ${ROWS} GROUP BY 1)`,
])('groups that outgrow the memory are spilled: %s', (sql) =>
  expectSpilledAndSwept(async () => expect(await answerOf(db, sql)).toEqual(await oracle.answer(sql))),
);

test('spilled groups keep the order in which their rows came', () =>
  expectSpilledAndSwept(async () => {
    const groups = `SELECT list(i) AS l, count(DISTINCT name) AS n, min(name) AS m FROM ${ROWS} GROUP BY k % 5003`;
    const rows = await db.rows(
      `SELECT sum(len(l))::INTEGER AS rows, sum(n)::INTEGER AS names, min(m) AS least, bool_and(l = list_sort(l)) AS ordered FROM (${groups})`,
    );
    expect(rows).toEqual([{ rows: 1_500_000, names: 700_001, least: 'a rather long key 0', ordered: true }]);
  }));

test('a sort that outgrows the memory is spilled, and keeps ties in their order', () =>
  expectSpilledAndSwept(async () => {
    let [count, faults, last] = [0, 0, { name: '', i: -1n }];
    for await (const batch of db.stream(`SELECT name, i FROM ${ROWS} ORDER BY name`)) {
      const [names, numbers] = [batch.getChild('name').toArray(), batch.getChild('i').toArray()];
      names.forEach((name, row) => {
        const i = numbers[row];
        const isRight = name === `a rather long key ${(i * 7919n) % 700001n}`;
        if (!isRight || name < last.name || (name === last.name && i <= last.i)) faults++;
        last = { name, i };
      });
      count += batch.numRows;
    }
    expect({ count, faults }).toEqual({ count: 1_500_000, faults: 0 });
  }));

test('a deep OFFSET keeps neither the sorted rows nor those that it skips', () =>
  expectSpilledAndSwept(async () => {
    const sql = `SELECT name, i FROM ${ROWS} ORDER BY name DESC, i LIMIT 3 OFFSET 1400000`;
    expect(await answerOf(db, sql)).toEqual(await oracle.answer(sql));
  }));

test('a join that outgrows the memory fails by name, and the next query works', async () => {
  const sql = `SELECT max(a.name || b.name) FROM ${ROWS} a JOIN ${ROWS} b USING (i)`;
  await expect(db.sql(sql)).rejects.toMatchObject({
    code: 'out_of_memory',
    message: expect.stringContaining('memoryLimit'),
  });
  expect(await db.rows('SELECT 1 AS one')).toEqual([{ one: 1 }]);
});

test('groups that come from another leaf wait in storage, if merging them would outgrow the memory', async () => {
  const small = await openEngine({ workers: 2, storage: 'indexeddb', workspace: 'merge', memoryLimit: 64e6 });
  const groups = 'SELECT i * 104729 % 3000017 * 1000 AS k, count(*) AS n FROM range(6000000) r(i) GROUP BY k';
  expect(await small.rows(`SELECT count(*) AS groups, max(n) AS most FROM (${groups})`)).toEqual([
    { groups: 3_000_017, most: 2 },
  ]);
  await small.close();
});
