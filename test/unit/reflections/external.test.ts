import { expect, onTestFinished, test } from 'vitest';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { startHost } from '../sources/host';
import { comparable, openWorkspace, outcomesOf, usedBy } from './workspace';

const SUMMARY =
  'CREATE VIEW summary AS SELECT region, shop, count(*) AS n, sum(amount) AS total FROM sales GROUP BY ALL';
const BY_REGION = 'SELECT region, count(*), sum(amount) FROM sales GROUP BY 1';
const register = (target: string) => `ALTER VIEW summary CREATE EXTERNAL REFLECTION x USING ${target}`;

async function fileOf(db, sql: string) {
  let bytes;
  await db.sql(sql, { onFile: ({ stream }) => (bytes = new Response(stream).arrayBuffer()) });
  return new Uint8Array(await bytes);
}

async function openEmpty() {
  const db = await openEngine();
  onTestFinished(() => db.close());
  return db;
}

test("a table serves on the user's word, until only the base changes", async () => {
  const { db, both, answers } = await openWorkspace();
  const rebuild =
    'CREATE OR REPLACE TABLE digest AS SELECT total, 1 AS extra, CAST(n AS INTEGER) AS N, shop, region FROM summary';
  await both(SUMMARY);
  await db.sql(`${rebuild}; ${register('digest')}`);
  await answers(BY_REGION, 'x');
  expect((await outcomesOf(db, BY_REGION))[0].reason).toContain('on the word of the user');
  await both("INSERT INTO sales (region, amount) VALUES ('west', 1)");
  await answers(BY_REGION);
  await db.sql(rebuild);
  await answers(BY_REGION, 'x');
  await db.sql('ALTER VIEW summary DISABLE REFLECTION x');
  await answers(BY_REGION);
  await db.sql('ALTER VIEW summary ENABLE REFLECTION x; ALTER VIEW summary REFRESH REFLECTIONS');
  await answers(BY_REGION, 'x');
  await db.sql('ALTER TABLE digest DROP COLUMN total');
  expect(await outcomesOf(db, BY_REGION)).toMatchObject([
    { outcome: 'unavailable', reason: expect.stringContaining('"total"') },
  ]);
  await db.sql('DROP TABLE digest CASCADE');
  await answers(BY_REGION);
});

test('a target is checked by name, and may be a view', async () => {
  const { db, both, answers } = await openWorkspace();
  await both(SUMMARY);
  await db.sql(`CREATE TABLE rough AS SELECT region, shop, n, CAST(total AS DOUBLE) AS total FROM summary;
    CREATE VIEW exact AS SELECT * REPLACE (CAST(total AS BIGINT) AS total) FROM rough`);
  await expect(db.sql(register('shops'))).rejects.toThrow('lacks column "region"');
  await expect(db.sql(register('rough'))).rejects.toThrow('"total" is DOUBLE and not HUGEINT');
  await expect(db.sql(register('ruogh'))).rejects.toThrow('rough');
  await expect(db.sql(register('summary'))).rejects.toThrow('another dataset');
  await db.sql(register('exact'));
  await answers(BY_REGION, 'x');
});

test('an export serves visitors for as long as the base has the same content, on any host', async () => {
  const [{ db: source }, publisher, host, mirror] = [
    await openWorkspace(),
    await openEmpty(),
    await startHost(),
    await startHost(),
  ];
  onTestFinished(() => [host, mirror].forEach((server) => server.close()));
  const base = await fileOf(source, "COPY sales TO 'sales.parquet'");
  await publisher.addFile('sales', base);
  await publisher.sql(`ALTER TABLE sales CREATE AGGREGATE REFLECTION r USING DIMENSIONS (region, sold BY MONTH)
    MEASURES (amount (SUM, COUNT, VARIANCE), id (APPROXIMATE COUNT DISTINCT)) PARTITION BY (region)`);
  const digest = host.publish(
    '/r.parquet',
    await fileOf(publisher, "ALTER TABLE sales EXPORT REFLECTION r TO 'r.parquet'"),
  );
  const query = 'year(sold), avg(amount), stddev(amount), approx_count_distinct(id) FROM sales GROUP BY 1';

  async function visit(url: string, prepare = async (_) => `'${digest}'`) {
    const db = await openEmpty();
    await db.addUrl('sales', url);
    await db.sql(`ALTER TABLE sales CREATE EXTERNAL REFLECTION x USING ${await prepare(db)}`);
    const plain = await answerOf(db, `SELECT /*+ NO_REFLECTIONS */ ${query}`);
    expect(comparable(await answerOf(db, `SELECT ${query}`))).toEqual(comparable(plain));
    return (await outcomesOf(db, `SELECT ${query}`))[0];
  }

  expect(await visit(host.publish('/sales.parquet', base))).toMatchObject({ outcome: 'used' });
  expect(await visit(mirror.publish('/moved.parquet', base))).toMatchObject({ outcome: 'used' });
  const replaced = host.publish(
    '/sales.parquet',
    await fileOf(source, "COPY (FROM sales WHERE id > 0) TO 's.parquet'"),
  );
  const refusal = { outcome: 'unavailable', reason: expect.stringContaining('not what it was exported from') };
  expect(await visit(replaced)).toMatchObject(refusal);
  const imported = async (db) => (await db.addFile('copy', await (await fetch(digest)).blob()), 'copy');
  expect(await visit(replaced, imported)).toMatchObject(refusal);
});

test('an export holds for one definition and for the same rows of a stored table', async () => {
  const { db, both, answers, materialize } = await openWorkspace();
  const host = await startHost();
  onTestFinished(() => host.close());
  await materialize('v', 'SELECT id, amount FROM sales WHERE amount > 70');
  const bytes = await fileOf(db, "ALTER VIEW v EXPORT REFLECTION v TO 'v.parquet'");
  await db.addFile('digest', bytes);
  await db.sql(`ALTER VIEW v DROP REFLECTION v; ALTER VIEW v CREATE EXTERNAL REFLECTION x USING digest;
    CREATE VIEW other AS SELECT id, amount FROM sales WHERE amount > 60;
    ALTER VIEW other CREATE EXTERNAL REFLECTION y USING '${host.publish('/v.parquet', bytes)}'`);
  await answers('SELECT id FROM sales WHERE amount > 75', 'x');
  expect((await outcomesOf(db, 'FROM other')).at(-1).reason).toContain('another definition');
  await both('UPDATE sales SET price = 0 WHERE id = 3');
  expect(await usedBy(db, 'FROM v')).toEqual(['x']);
  await both('UPDATE sales SET amount = 99 WHERE id = 3');
  await answers('SELECT id FROM sales WHERE amount > 75');
});
