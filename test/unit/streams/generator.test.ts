import { expect, test } from 'vitest';
import { workspace } from './workspace';

const edits = (seed: number) => `edit_events(20000, seed := ${seed}, since := '2026-01-01', until := '2026-01-08')`;

test('past events are seeded, in order, within their time, and skewed', async () => {
  const { db, lists } = await workspace({ workers: 2 });
  await db.sql(`CREATE TABLE e AS FROM ${edits(1)}`);
  const differing = async (seed) => (await lists(`SELECT count(*) FROM (FROM e EXCEPT ALL FROM ${edits(seed)})`))[0][0];
  expect([await differing(1), await differing(2)]).toEqual([0, 20_000]);
  const [facts] = await db.rows(`SELECT
      min(__time) >= '2026-01-01' AND max(__time) < '2026-01-08' AND bool_and(__time >= before) AS timely,
      round(avg((namespace = 'article')::INTEGER), 1) AS articles, round(count(country) / count(*), 1) AS located,
      bool_and(is_robot = starts_with(user, 'bot_')) AND count(page || language) = 20000 AS whole,
      sum(added) > 5 * sum(deleted) AS grows, count(*) FILTER (page = 'History of Iceland') > 100 * count(*) / count(DISTINCT page) AS skewed
    FROM (SELECT *, lag(__time) OVER (ORDER BY rowid) AS before FROM e)`);
  expect(facts).toEqual({ timely: true, articles: 0.8, located: 0.3, whole: true, grows: true, skewed: true });
  await expect(db.sql('FROM edit_events(-1)')).rejects.toThrow('negative');
  await expect(db.sql('FROM edit_events(1, sed := 1)')).rejects.toThrow('Did you mean "seed"');
  await expect(db.sql(`FROM edit_events(1, since := '2026-01-02', until := '2026-01-01')`)).rejects.toThrow('before');
  await db.sql('CREATE VIEW v AS FROM edit_events(5)');
  await expect(db.sql('ALTER VIEW v CREATE RAW REFLECTION r USING DISPLAY (__time)')).rejects.toThrow(/now|clock/);
});

test('live events join past ones, and subscribers hear of them', async () => {
  const { db, lists, eventually } = await workspace();
  await db.sql('CREATE TABLE e AS FROM edit_events(10); CREATE VIEW v AS FROM e; CREATE TABLE other (n INTEGER)');
  const changes = [];
  const stop = db.subscribe((change) => changes.push(change));
  await db.sql('CREATE STREAM live INTO e FROM GENERATOR (rate 20000)');
  await eventually('SELECT count(*) > 5000 FROM e').toEqual([[true]]);
  await db.sql('ALTER STREAM live PAUSE');
  expect(
    await lists(
      `SELECT (SELECT count(*) FROM e) - appended, last_offset::BIGINT - appended, rejected FROM sys.streams`,
    ),
  ).toEqual([[10, 0, 0]]);
  expect(new Set(changes.flatMap(({ datasets }) => datasets.map(({ path }) => path.join('.'))))).toEqual(
    new Set(['@home.e', '@home.v']),
  );
  expect(changes.some(({ catalog }) => catalog)).toBe(false);
  await db.sql('DROP TABLE other');
  await expect
    .poll(() => changes.at(-1))
    .toMatchObject({
      catalog: true,
      datasets: expect.arrayContaining([expect.objectContaining({ path: ['@home', 'other'] })]),
    });
  stop();
});
