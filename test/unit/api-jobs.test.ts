import 'fake-indexeddb/auto';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { LochanError } from '../../src/client';
import { openEngine } from '../harness/engine';

const ENDLESS = 'SELECT sum(i % 7) FROM range(1000000000000) r(i)';
const numbers = (count) => `SELECT i, 'row ' || i % 3 AS s, nullif(i % 2, 0) AS odd FROM range(${count}) r(i)`;
const column = (table, name = 'i') => [...table.getChild(name)];
const running = (job) => new Promise((resolve) => job.subscribe(resolve));

describe.each([1, 3])('with %i leaves', (workers) => {
  let db;
  beforeEach(async () => (db = await openEngine({ workers, memoryLimit: 2 ** 28 })));
  afterEach(() => db.close());

  test('an error keeps its class, code and span', async () => {
    const text = 'SELECT 1; SELECT nmae FROM (SELECT 1 AS name)';
    const error = await db.sql(text).catch((error) => error);
    expect(error).toBeInstanceOf(LochanError);
    expect([error.code, text.slice(error.span.start, error.span.end)]).toEqual(['not_found', 'nmae']);
    await expect(db.sql("SELECT CAST('x' || i AS INTEGER) FROM range(9) r(i)")).rejects.toMatchObject({
      code: 'conversion',
    });
  });

  test('a text without statements gives an empty table', async () => {
    expect((await db.sql('-- nothing\n;')).numCols).toBe(0);
  });

  test.each([10, 200_000])('windows of %i rows are the same before and after the result is read', async (count) => {
    const job = db.submit(numbers(count));
    const expectWindows = async () => {
      const last = await job.window(count - 2, 5);
      expect(column(last)).toEqual([BigInt(count - 2), BigInt(count - 1)]);
      expect(column(last, 's')).toEqual([`row ${(count - 2) % 3}`, `row ${(count - 1) % 3}`]);
      expect(column(last, 'odd')).toEqual([null, 1n]);
      expect(column(await job.window(1, Infinity)).every((i, row) => i === BigInt(row + 1))).toBe(true);
      expect(column(await job.window(count, 5))).toEqual([]);
    };
    await expectWindows();
    expect((await job.result).numRows).toBe(count);
    expect(await job.result).toBe(await job.result);
    await expectWindows();
    await expect(job.window(-1, 5)).rejects.toMatchObject({ code: 'invalid_argument' });
    job.release();
    await expect(job.window(0, 1)).rejects.toMatchObject({ code: 'closed' });
  });

  test('the profile counts what was scanned and what came out', async () => {
    await db.sql(`CREATE TABLE t AS ${numbers(1000)}`);
    const profile = await db.submit('SELECT s, sum(i) AS s FROM t GROUP BY 1').profile();
    expect(profile).toMatchObject({ rowCount: 3, rowsScanned: 1000, bytesFetched: 0, reflections: [] });
    expect(profile.fields.map(({ name, type }) => [name, type.kind])).toEqual([
      ['s', 'varchar'],
      ['s_1', 'integer'],
    ]);
  });

  test('EXPLAIN runs the query only with ANALYZE', async () => {
    expect(await db.rows(`EXPLAIN PLAN FOR ${ENDLESS}`)).toEqual([
      { explain_key: 'plan', explain_value: expect.stringMatching(/sum/) },
    ]);
    expect((await db.rows(`EXPLAIN ANALYZE ${numbers(7)}`)).at(-1).explain_value).toContain('Rows: 7\n');
  });

  test('cancelling stops a running job and tells its listeners', async () => {
    const job = db.submit(ENDLESS);
    const states = new Set();
    job.subscribe(({ state }) => states.add(state));
    await running(job);
    job.cancel();
    await expect(job.result).rejects.toMatchObject({ code: 'cancelled' });
    expect([...states]).toEqual(['running', 'cancelled']);
    expect(await running(job)).toMatchObject({ state: 'cancelled' });
    expect(await db.rows('SELECT count(*) AS n FROM range(5)')).toEqual([{ n: 5 }]);
  });

  test('a cancelled write leaves nothing', async () => {
    const signal = AbortSignal.timeout(50);
    await expect(db.sql(`CREATE TABLE t AS ${ENDLESS}`, { signal })).rejects.toMatchObject({ code: 'cancelled' });
    await expect(db.sql('CREATE TABLE t (k INTEGER)', { signal })).rejects.toMatchObject({ code: 'cancelled' });
    expect(await db.rows('SHOW TABLES')).toEqual([]);
  });

  test('a stream gives its rows in order, and can be left', async () => {
    let next = 0n;
    for await (const batch of db.stream(numbers(1e12))) {
      const values = batch.getChild('i').toArray();
      expect([values[0], values.at(-1)]).toEqual([next, next + BigInt(batch.numRows - 1)]);
      next += BigInt(batch.numRows);
      if (next > 500_000n) break;
    }
    let rowCount = 0;
    for await (const batch of db.stream(`SELECT 1; ${numbers(70_000)}`)) rowCount += batch.numRows;
    expect(rowCount).toBe(70_000);
    await expect(db.stream('SELECT nothing').next()).rejects.toMatchObject({ code: 'not_found' });
  });

  test('results over the memory limit are refused, until others are released', async () => {
    const large = 'FROM range(5000000)';
    const first = db.submit(large);
    await first.profile();
    await expect(db.sql(large)).rejects.toMatchObject({
      code: 'out_of_memory',
      message: expect.stringContaining('stream()'),
    });
    first.release();
    expect((await db.sql(large)).numRows).toBe(5_000_000);
  });

  test('jobs run side by side', async () => {
    const slow = db.submit(ENDLESS);
    const counts = await Promise.all(
      [3, 40_000, 5].map((count) => db.rows(`SELECT count(*) AS n FROM (${numbers(count)})`)),
    );
    expect(counts.flat()).toEqual([{ n: 3 }, { n: 40_000 }, { n: 5 }]);
    slow.cancel();
  });

  test('closing ends running jobs and refuses new ones', async () => {
    const job = db.submit(ENDLESS);
    const stream = db.stream(numbers(1e12));
    await stream.next();
    await db.close();
    for (const call of [() => job.result, () => stream.next(), () => db.sql('SELECT 1')]) {
      await expect(call()).rejects.toMatchObject({ code: 'closed' });
    }
  });
});

test('a workspace keeps its tables and not its settings, apart from other workspaces', async () => {
  const visit = async (workspace, text) => {
    const db = await openEngine({ workspace, storage: 'auto' });
    expect(db.storage).toBe('indexeddb');
    return db.sql(text).finally(() => db.close());
  };
  await visit('a', "SET TimeZone = 'Asia/Tokyo'; CREATE TABLE t AS SELECT 7 AS i");
  const table = await visit('a', 'FROM t');
  expect([column(table), table.schema.metadata.get('lochan.timeZone')]).toEqual([[7], 'UTC']);
  await expect(visit('b', 'FROM t')).rejects.toMatchObject({ code: 'not_found' });
});
