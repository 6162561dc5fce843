import { expect, onTestFinished, test } from 'vitest';
import { openEngine } from '../../harness/engine';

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
