import { expect, onTestFinished, test } from 'vitest';
import { openEngine } from '../../harness/engine';

test('a plan is used again only while nothing that it depends on has changed', async () => {
  const db = await openEngine();
  onTestFinished(() => db.close());
  const first = async (sql: string, params?: unknown[]) => Object.values((await db.rows(sql, { params }))[0])[0];
  await db.sql('CREATE TABLE t AS SELECT i::INT AS i FROM range(5) r(i)');

  const count = 'SELECT count(i)::INT FROM t WHERE i >= ? + 1';
  expect([await first(count, [0]), await first(count, [0]), await first(count, [2])]).toEqual([4, 4, 2]);
  await db.sql('INSERT INTO t VALUES (NULL), (1000000)');
  expect(await first(count, [2])).toBe(3);

  await db.sql('CREATE VIEW v AS SELECT 1 AS n');
  const [viewed, tables] = ['FROM v', 'SELECT count(*)::INT FROM (SHOW TABLES)'];
  expect([await first(viewed), await first(tables)]).toEqual([1, 2]);
  await db.sql('CREATE OR REPLACE VIEW v AS SELECT 2 AS n; CREATE VIEW w AS FROM v');
  expect([await first(viewed), await first(tables)]).toEqual([2, 3]);

  const hour = "SELECT hour(TIMESTAMPTZ '2024-01-01 00:00:00Z')::INT";
  expect(await first(hour)).toBe(0);
  await db.sql("SET TimeZone = 'Asia/Tokyo'");
  expect(await first(hour)).toBe(9);

  const clock = 'SELECT epoch_ms(now()) FROM range(epoch_ms(now()), epoch_ms(now()) + 1)';
  const before = await first(clock);
  await new Promise((resolve) => setTimeout(resolve, 5));
  expect(await first(clock)).not.toEqual(before);
});
