import { expect, test } from 'vitest';
import { explore, linesOf } from './workspace';

const workspace = explore(`
  CREATE TABLE events AS SELECT __time, __time::TIMESTAMPTZ AS instant, namespace, is_robot, added
  FROM edit_events(200000, since := TIMESTAMP '2024-03-05', until := TIMESTAMP '2024-03-15')`);

/** A chart in a zone, compared with the days before, and a nested table. */
const viewsOf = (dimension, zone, namespace, count) =>
  [[{ dimension, grain: 'day' }], [{ dimension, grain: 'hour' }, 'is_robot'], ['namespace', 'is_robot']].map(
    (splits) => ({
      zone,
      splits,
      compare: 'period',
      measures: ['count', 'avg(added)'],
      filters: [
        { kind: 'relative', dimension, count, unit: 'day', anchor: 'newest' },
        { kind: 'values', dimension: 'namespace', values: [namespace], exclude: true },
      ],
    }),
  );

test.each(['__time', 'instant'])(
  'automatic reflections come to cover views by %s, with other values and zones',
  async (dimension) => {
    const { db, show } = workspace;
    for (const view of [...viewsOf(dimension, 'UTC', 'talk', 9), ...viewsOf(dimension, 'Europe/Paris', 'file', 8)])
      await show(view);
    await db.sql('OPTIMIZE REFLECTIONS');

    const scanned = [];
    const { rows } = db;
    db.rows = async (text, options) => {
      if (text.includes('FROM events')) scanned.push([text, (await db.submit(text, options).profile()).rowsScanned]);
      return rows(text, options);
    };
    const views = viewsOf(dimension, 'America/New_York', 'user', 4);
    const answers = () => Promise.all(views.map(async (view) => linesOf(await show(view))));
    const accelerated = await answers();
    db.rows = rows;
    expect(scanned.length).toBeGreaterThan(10);
    expect(scanned.filter(([, count]) => count > 5000)).toEqual([]);

    await db.sql('SET use_reflections = false');
    expect(accelerated).toEqual(await answers());
    await db.sql('RESET use_reflections');
  },
);

test('one round of advice covers every combination of the filters that were tried together', async () => {
  const { db } = workspace;
  await db.sql(
    `CREATE TABLE flags AS SELECT ${[2, 3, 5, 7, 11, 13].map((n) => `i % ${n} AS m${n}`)} FROM range(400000) t(i)`,
  );
  const columns = ['m3', 'm5', 'm7', 'm11', 'm13'];
  const queries = Array.from({ length: 32 }, (_, set) => {
    const tests = columns.filter((_, bit) => set & (1 << bit)).map((column) => `${column} <> 1`);
    return `SELECT m2, count(*) FROM flags WHERE ${tests.join(' AND ') || 'true'} GROUP BY 1`;
  });
  for (const query of queries) await db.sql(query);
  await db.sql('OPTIMIZE REFLECTIONS');
  const scanned = await Promise.all(queries.map(async (query) => (await db.submit(query).profile()).rowsScanned));
  expect(Math.max(...scanned)).toBeLessThanOrEqual(30030);
});
