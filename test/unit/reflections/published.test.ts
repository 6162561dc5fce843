import { expect, onTestFinished, test } from 'vitest';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { startBucket } from '../sources/stores';
import { usedBy } from './workspace';

const SALES = `SELECT i AS id, 'k' || i % 3 AS kind, hash(i) % 1000003 AS amount, if(i > 15000, i, NULL) AS late
  FROM range(20000) t(i)`;
const BY_KIND = 'SELECT kind, count(*), sum(amount) FROM sales GROUP BY 1 ORDER BY 1';

async function open() {
  const db = await openEngine();
  onTestFinished(() => db.close());
  return db;
}

async function filesOf(db, sql) {
  const files = [];
  const onFile = async ({ name, stream }) =>
    files.push([name, new Uint8Array(await new Response(stream).arrayBuffer())]);
  await db.sql(sql, { onFile });
  return files;
}

const partsOf = (db, query, size) => filesOf(db, `COPY (${query}) TO 'sales.parquet' (FILE_SIZE_BYTES ${size})`);

async function exported(db, layout = 'AGGREGATE REFLECTION r USING DIMENSIONS (kind) MEASURES (amount)') {
  const [[, bytes]] = await filesOf(
    db,
    `ALTER TABLE sales CREATE ${layout}; ALTER TABLE sales EXPORT REFLECTION r TO 'r.parquet'`,
  );
  return bytes;
}

test('parts stay under their size, and hold the rows in order', async () => {
  const db = await open();
  const parts = await partsOf(db, `${SALES} ORDER BY id`, 30_000);
  expect(parts.length).toBeGreaterThan(5);
  expect(Math.max(...parts.map(([, bytes]) => bytes.length))).toBeLessThanOrEqual(30_000);
  await db.addFiles(
    'sales',
    parts.map(([name, bytes]) => new File([bytes], name)),
    { inPlace: true },
  );
  expect(await answerOf(db, 'FROM sales')).toEqual(await answerOf(db, SALES));

  expect(await partsOf(db, `${SALES} LIMIT 0`, 30_000)).toHaveLength(1);
  const long = `SELECT string_agg(hash(range)::VARCHAR) FROM range(3000)`;
  await expect(partsOf(db, long, 10_000)).rejects.toThrow('One row is larger');
  await expect(partsOf(db, SALES, "'big'")).rejects.toThrow('takes a number');
});

test.for([
  ['their names', { rename: false, listed: false, opened: 1 }],
  ['their listing', { rename: true, listed: true, opened: 1 }],
  ['their footers', { rename: true, listed: false }],
])('an export of many files serves by %s, until one changes', async ([, { rename, listed, opened }]) => {
  const [publisher, bucket] = [await open(), await startBucket()];
  onTestFinished(bucket.host.close);
  const parts = await partsOf(publisher, SALES, 12_000);
  expect(parts.length).toBeGreaterThan(16);
  const urls = parts.map(([name, bytes], i) => bucket.put(`sales/${rename ? `${i}.parquet` : name}`, bytes));
  const add = (db) => db.addUrl('sales', listed ? 's3://lake/sales/' : urls, listed ? bucket.options : {});
  await add(publisher);
  const url = bucket.put('r.parquet', await exported(publisher));
  async function visit() {
    const db = await open();
    await add(db);
    await db.sql(`ALTER TABLE sales CREATE EXTERNAL REFLECTION r USING '${url}'`);
    return db;
  }

  bucket.opened();
  const visitor = await visit();
  expect(await usedBy(visitor, BY_KIND)).toEqual(['r']);
  expect(await answerOf(visitor, BY_KIND)).toEqual(await answerOf(publisher, BY_KIND));
  expect(bucket.opened().filter((key) => key.startsWith('sales'))).toHaveLength(opened ?? parts.length);

  const [[name, bytes]] = await partsOf(publisher, `${SALES} LIMIT 5`, 12_000);
  urls[9] = bucket.put(`sales/${rename ? '9.parquet' : name}`, bytes);
  expect(await usedBy(await visit(), BY_KIND)).toEqual([]);
});

test('a small export serves even where it has as many rows as its files', async () => {
  const [db, bucket] = [await open(), await startBucket()];
  onTestFinished(bucket.host.close);
  const [[name, bytes]] = await partsOf(db, SALES, 1e6);
  await db.addUrl('sales', bucket.put(name, bytes));
  const url = bucket.put(
    'r.parquet',
    await exported(db, 'AGGREGATE REFLECTION r USING DIMENSIONS (id, kind) MEASURES (amount)'),
  );
  await db.sql(`ALTER TABLE sales DROP REFLECTION r; ALTER TABLE sales CREATE EXTERNAL REFLECTION x USING '${url}'`);
  expect(await usedBy(db, BY_KIND)).toEqual(['x']);
});

test('a small export gives every flat type exactly', async () => {
  const [db, bucket] = [await open(), await startBucket()];
  onTestFinished(bucket.host.close);
  const values = [
    ...['i % 2 = 0', '(i % 200 - 100)::TINYINT', '(4294967295 - i)::UINTEGER', '-9007199254740993 - i'],
    ...['(18446744073709551615 - i)::UBIGINT', '(i / 7)::FLOAT', `if(i = 1, 'NaN'::DOUBLE, i / 7)`],
    ...['(-i / 100)::DECIMAL(7, 2)', '(-i / 100)::DECIMAL(18, 4)', '-12345678901234567890.0123456789 * i'],
    ...[
      `DATE '1969-12-01' + i::INTEGER`,
      `TIMESTAMP '1969-12-31 23:59:59.999999' + to_hours(i)`,
      `TIME '01:02:03.000004'`,
    ],
    ...[`chr(65279) || repeat('é', i % 3)`, `repeat('long', 20) || i`, `''`, `'\\xFF'::BLOB`, 'to_days(i::INTEGER)'],
    ...[`'f0000000-0000-4000-8000-000000000001'::UUID`, 'NULL::INTEGER'],
  ];
  const columns = values.map((value, n) => `if(i % 5 = 0, NULL, ${value}) AS c${n}`);
  await db.sql(`CREATE TABLE sales AS SELECT i, ${columns} FROM range(3000) t(i)`);
  const url = bucket.put(
    'r.parquet',
    await exported(db, `RAW REFLECTION r USING DISPLAY (i, ${values.map((_, n) => `c${n}`)})`),
  );
  expect(await answerOf(db, `FROM '${url}' ORDER BY i`)).toEqual(await answerOf(db, 'FROM sales ORDER BY i'));
});
