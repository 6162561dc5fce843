import 'fake-indexeddb/auto';
import { expect, onTestFinished, test, vi } from 'vitest';
import { AddedFunctions } from '../../../src/broker/added-functions';
import { Leaves } from '../../../src/broker/leaves';
import { openEngine, spawnHere } from '../../harness/engine';

async function openWithTable() {
  const kills: (() => void)[] = [];
  const db = await openEngine({ onLeaf: (kill) => kills.push(kill) });
  onTestFinished(() => db.close());
  await db.sql('CREATE TABLE t AS SELECT 1 AS n');
  return { db, killLeaf: () => kills.at(-1)() };
}

test('tables in memory outlast leaves that die as they start', async () => {
  const { db, killLeaf } = await openWithTable();
  for (let round = 0; round < 2; round++) {
    for (let deaths = 0; deaths < 3; deaths++) killLeaf();
    expect(await db.rows('FROM t')).toEqual([{ n: 1 }]);
    await db.sql('FROM t');
  }
});

test('leaves that never start end the workspace, and no call hangs', async () => {
  const { db, killLeaf } = await openWithTable();
  const waiting = db.sql('FROM t');
  for (let deaths = 0; deaths < 4; deaths++) killLeaf();
  await expect(waiting).rejects.toMatchObject({ code: 'closed' });
});

test('a new broker takes over although a module of functions is gone', async () => {
  let killBroker;
  const spawn = (role, onDeath) => (role === 'broker' && (killBroker = onDeath), spawnHere(role, onDeath));
  const db = await openEngine({ storage: 'indexeddb', spawn });
  onTestFinished(() => (vi.restoreAllMocks(), db.close()));
  const warn = vi.spyOn(console, 'warn').mockReturnValue();
  vi.spyOn(AddedFunctions.prototype, 'add').mockResolvedValueOnce([]).mockRejectedValue(new Error('It is gone.'));
  await db.addFunctions('data:text/javascript,');
  await db.sql('CREATE TABLE t AS SELECT 1 AS n');
  killBroker('a worker was ended.');
  expect(await db.rows('FROM t')).toEqual([{ n: 1 }]);
  expect(warn).toHaveBeenCalledOnce();
});

/** Runs `step` again and again, with the leaves killed as it first uses them, then at the second use, and so on. */
async function dyingAtEachUse(step: (db, arm: () => void) => Promise<void>) {
  const { db, killLeaf } = await openWithTable();
  const { forJob } = Leaves.prototype;
  const runners = Object.getOwnPropertyDescriptor(Leaves.prototype, 'runners').get;
  let usesLeft = -1;
  const use = () => usesLeft-- === 0 && killLeaf();
  vi.spyOn(Leaves.prototype, 'runners', 'get').mockImplementation(function () {
    return (use(), runners.call(this));
  });
  vi.spyOn(Leaves.prototype, 'forJob').mockImplementation(function (signal) {
    return forJob.call(this, signal).map((leaf) => ({
      ...leaf,
      perform: (name, input) => (use(), leaf.perform(name, input)),
    }));
  });
  onTestFinished(() => void vi.restoreAllMocks());
  let deaths = 0;
  do await step(db, () => (usesLeft = deaths++));
  while (usesLeft < 0);
  expect(deaths).toBeGreaterThan(1);
}

test('a refresh is done again when a leaf dies', () =>
  dyingAtEachUse(async (db, arm) => {
    await db.sql(`CREATE OR REPLACE TABLE t AS SELECT 1 AS n;
      ALTER TABLE t CREATE OR REPLACE RAW REFLECTION r USING DISPLAY (n); UPDATE t SET n = 2`);
    arm();
    await db.sql('ALTER TABLE t REFRESH REFLECTIONS');
  }));

test('a compaction is done again when a leaf dies, and the write before it is not', () =>
  dyingAtEachUse(async (db, arm) => {
    const warn = vi.spyOn(console, 'warn');
    await db.sql(`CREATE OR REPLACE TABLE t AS SELECT 1 AS n; ${'INSERT INTO t VALUES (1);'.repeat(6)}`);
    arm();
    await db.sql('INSERT INTO t SELECT 1 FROM range(3)');
    expect(warn.mock.calls).toEqual([]);
    expect(await db.rows('SELECT count(*)::INTEGER AS n FROM t')).toEqual([{ n: 10 }]);
  }));

test('a write is not made twice when a leaf dies as it exports what the write returned', () =>
  dyingAtEachUse(async (db, arm) => {
    await db.sql('DELETE FROM t');
    arm();
    const { stream } = await db.export('INSERT INTO t VALUES (7) RETURNING n', { format: 'parquet' });
    await db.addFile('returned', await new Response(stream).blob(), { format: 'parquet', replace: true });
    expect(await db.rows('FROM t UNION ALL FROM returned')).toEqual([{ n: 7 }, { n: 7 }]);
  }));
