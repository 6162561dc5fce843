import { expect, onTestFinished, test } from 'vitest';
import { openEngine, type HarnessOptions } from '../../harness/engine';

async function engine(options: HarnessOptions) {
  const db = await openEngine(options);
  onTestFinished(() => db.close());
  return db;
}

test('a row with a million matches is joined in bounded steps', async () => {
  const db = await engine({ workers: 1 });
  const rows = await db.rows(
    'SELECT a.i + b.i + c.i AS n FROM range(1000000) a(i), range(1000000) b(i), range(1000000) c(i) LIMIT 3',
  );
  expect(rows).toHaveLength(3);
});

test('a cross product of a trillion rows can be cancelled, and the next query works', async () => {
  const db = await engine({ workers: 2 });
  const job = db.submit('SELECT sum(a.i * b.i) FROM range(1000000) a(i), range(1000000) b(i) WHERE a.i + b.i <> 7');
  await new Promise((resolve) => job.subscribe(({ rowsScanned }) => rowsScanned > 1_000_000 && resolve(undefined)));
  job.cancel();
  await expect(job.result).rejects.toMatchObject({ code: 'cancelled' });
  expect(await db.rows('SELECT count(*)::INT AS n FROM range(200000)')).toEqual([{ n: 200_000 }]);
});

test('a query that outgrows the limit fails by name, and gives its memory back', async () => {
  const db = await engine({ workers: 2, memoryLimit: 64e6 });
  const groups = (count: number) =>
    db.rows(`SELECT count(*)::INT AS n FROM (SELECT DISTINCT 'key ' || i FROM range(${count}) r(i))`);
  for (let round = 0; round < 3; round++) {
    await expect(groups(5_000_000)).rejects.toMatchObject({
      code: 'out_of_memory',
      message: expect.stringContaining('memoryLimit'),
    });
    expect(await groups(60_000)).toEqual([{ n: 60_000 }]);
  }
});

test('an error on one leaf ends the query while another waits in an exchange', async () => {
  const db = await engine({ workers: 3 });
  const sql =
    "SELECT i % 100000, sum(CASE WHEN i = 200000 THEN 'x' || i ELSE '1' END::INT) FROM range(400000) r(i) GROUP BY 1";
  await expect(db.sql(sql)).rejects.toMatchObject({ code: 'conversion', message: expect.stringContaining('x200000') });
});

test('a LIMIT ends an endless recursion', async () => {
  const db = await engine({});
  const rows = await db.rows(
    'WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT n FROM r LIMIT 2 OFFSET 5000',
  );
  expect(rows).toEqual([{ n: 5001 }, { n: 5002 }]);
});
