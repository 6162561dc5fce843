import 'fake-indexeddb/auto';
import { expect, onTestFinished, test } from 'vitest';
import { openEngine } from '../../harness/engine';

const MODULE = new URL('../../browser/modules/functions.js', import.meta.url);
const moduleOf = (source) => `data:text/javascript,${encodeURIComponent(source)}`;

async function open(options = {}) {
  const db = await openEngine({ workers: 3, segmentRows: 2000, ...options });
  onTestFinished(() => db.close());
  return db;
}

test('scalars take and give values as rows() does', async () => {
  const db = await open();
  expect(await db.addFunctions(MODULE)).toEqual(expect.arrayContaining(['census', 'half', 'initials', 'next_day']));
  expect(
    await db.rows("SELECT INITIALS('émile zola') AS a, next_day('2024-02-28') AS b, half(4) AS c, half(NULL) AS d"),
  ).toEqual([{ a: ['é', 'z'], b: new Date('2024-02-29'), c: 2, d: null }]);
  await expect(db.sql('SELECT half(3)')).rejects.toThrow('half gave the number 1.5, which is no INTEGER');
  await expect(db.sql('SELECT half(-2)')).rejects.toThrow('half failed: It is negative.');
  expect(
    await db.rows("SELECT kind, usage, help FROM sys.functions WHERE module IS NOT NULL AND name < 'j' ORDER BY name"),
  ).toEqual([
    { kind: 'aggregate', usage: 'census(varchar, double)', help: 'Gives VARCHAR.' },
    { kind: 'scalar', usage: 'half(integer)', help: 'Gives INTEGER.' },
    { kind: 'scalar', usage: 'initials(varchar)', help: 'The first letter of each word.' },
  ]);
});

test.each(['broadcast', 'partition'])('aggregates merge across leaves, with %s', async (spread) => {
  const db = await open({ tuning: { spread } });
  await db.addFunctions(MODULE);
  await db.sql(`CREATE TABLE t AS SELECT i, 'n' || i % 701 AS name, nullif(i % 50, 0) AS w FROM range(12000) r(i)`);
  const same = "count(DISTINCT name) || ' ' || min(w) || ' ' || count(*)";
  for (const key of ['0 * i', 'i % 3', 'i % 999'])
    expect(await db.rows(`SELECT ${key} AS k, census(name, w) AS c FROM t GROUP BY k ORDER BY k`)).toEqual(
      await db.rows(`SELECT ${key} AS k, ${same} AS c FROM t WHERE w > 0 GROUP BY k ORDER BY k`),
    );
  expect(
    await db.rows('SELECT census(name, w) FILTER (i < 0) AS none, census(DISTINCT name, 1) AS once FROM t'),
  ).toEqual([{ none: '0 Infinity 0', once: '701 1 701' }]);
  expect(
    await db.rows('SELECT census(name, w) OVER (ORDER BY i ROWS 1 PRECEDING) AS c FROM t WHERE i < 3 ORDER BY i'),
  ).toEqual(['0 Infinity 0', '1 1 1', '2 1 2'].map((c) => ({ c })));
});

test('a bad module adds nothing', async () => {
  const db = await open();
  const sound = "export const a_one = { args: [], returns: 'INTEGER', call: () => 1 };";
  const faults = {
    'export {': 'Could not import',
    'export const x = 1': 'exports no function',
    [`${sound} export const upper = a_one`]: 'named "upper" already',
    [`${sound} export const top = a_one`]: 'named "top" already',
    [`${sound} export const f = { ...a_one, returns: 'TXT' }`]: 'names the type TXT',
    [`${sound} export const f = { args: ['INT'], returns: 'INT', start() {}, add() {}, finish() {} }`]: 'lacks merge()',
  };
  for (const [source, message] of Object.entries(faults))
    await expect(db.addFunctions(moduleOf(source))).rejects.toThrow(message);
  await expect(db.sql('SELECT a_one()')).rejects.toThrow('no function named');
});

test('a view waits for its function, and no reflection takes one', async () => {
  const options = { storage: 'indexeddb', workspace: 'added' } as const;
  const first = await openEngine(options);
  await first.addFunctions(MODULE);
  await first.sql(`CREATE TABLE t AS SELECT half(8) AS n; CREATE VIEW v AS SELECT half(n) AS h FROM t;
    CREATE VIEW w AS SELECT census('a', n) AS h FROM t`);
  for (const view of ['v', 'w'])
    await expect(first.sql(`ALTER VIEW ${view} CREATE RAW REFLECTION r USING DISPLAY (h)`)).rejects.toThrow(
      'is not stored',
    );
  await first.close();

  const db = await open(options);
  expect(await db.rows('FROM t')).toEqual([{ n: 4 }]);
  await expect(db.sql('FROM v')).rejects.toThrow('no function named "half"');
  await db.addFunctions(MODULE);
  expect(await db.rows('FROM v')).toEqual([{ h: 2 }]);
});
