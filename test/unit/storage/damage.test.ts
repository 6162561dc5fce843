import 'fake-indexeddb/auto';
import { openDB } from 'idb';
import { expect, onTestFinished, test } from 'vitest';
import { openEngine } from '../../harness/engine';
import { startHost } from '../sources/host';

/** `loseData` deletes every segment, from the store and from the leaves' memory. */
async function openStored(workspace: string) {
  const kills: (() => void)[] = [];
  const db = await openEngine({ storage: 'indexeddb', workspace, onLeaf: (kill) => kills.push(kill) });
  const raw = await openDB(`lochan/${workspace}`);
  onTestFinished(() => (raw.close(), db.close()));
  async function loseData() {
    await Promise.all([raw.clear('small'), raw.clear('chunks')]);
    kills.at(-1)();
  }
  return { db, raw, loseData };
}

test('a lost copy of a file that only a query names is fetched again', async () => {
  const host = await startHost();
  onTestFinished(() => host.close());
  const { db, loseData } = await openStored('url');
  const query = `SELECT word FROM '${host.publish('/a.csv', 'word\nb\na\n')}'`;
  await db.sql(query);
  await loseData();
  expect(await db.rows(query)).toEqual([{ word: 'b' }, { word: 'a' }]);
});

test('an append makes its table in the commit that has its rows', async () => {
  const { db, raw } = await openStored('append');
  await db.append(['logs', 'today'], [{ n: 1 }], { producer: 'p', offset: 1 });
  expect(await raw.count('log')).toBe(1);
  expect(await db.rows('SELECT n::INTEGER AS n FROM logs.today')).toEqual([{ n: 1 }]);
});
