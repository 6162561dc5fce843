import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { compileGlob } from '../../../src/sources/listing/glob';
import { locate } from '../../../src/sources/listing/location';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { openWriter } from './files';
import { startBucket, startHub } from './stores';

const writer = await openWriter();
let written = 0;
const parquet = async (query: string, options = '') =>
  (await writer.write(`${written++}.parquet`, query, options)).bytes;
const ten = await parquet('SELECT i::INTEGER AS n FROM range(10) t(i)');

let db: Awaited<ReturnType<typeof openEngine>>;
let bucket: Awaited<ReturnType<typeof startBucket>>;
beforeEach(async () => {
  [db, bucket] = await Promise.all([openEngine({ workers: 2 }), startBucket()]);
});
afterEach(async () => {
  await db.close();
  bucket.host.close();
});

const rows = async (sql: string) => (await db.rows(sql)).map(Object.values);
const addLake = (path: string, options = {}) => db.addUrl('t', `s3://lake/${path}`, { ...bucket.options, ...options });
const fill = (count: number, content: Uint8Array | string = ten, extension = 'parquet') => {
  for (let i = 0; i < count; i++) bucket.put(`t/day=${i}/part.${extension}`, content);
};

test.each([
  ['*.csv', ['a.csv', '(1)+.csv'], ['a/b.csv', 'acsv']],
  ['**/*.csv', ['a.csv', 'a/b/c.csv'], ['a.csv.gz']],
  ['a/**', ['a/b', 'a/b/c'], ['ab']],
  ['p-[0-2]?.{csv,tsv}', ['p-1x.tsv'], ['p-3x.csv', 'p-1/.csv']],
  ['[!a]b', ['bb'], ['ab', '/b']],
])('the glob %s', (glob, matches, others) => {
  expect([...matches, ...others].filter((path) => compileGlob(glob).test(path))).toEqual(matches);
});

test.each([
  ['s3://b/a b#1.csv', 'https://b.s3.amazonaws.com/a%20b%231.csv'],
  ['s3://b.c/a.csv', 'https://s3.amazonaws.com/b.c/a.csv'],
  [
    'hf://datasets/o/n@~parquet/a.parquet',
    'https://huggingface.co/datasets/o/n/resolve/refs%2Fconvert%2Fparquet/a.parquet',
  ],
  ['https://huggingface.co/datasets/o/n/blob/v1/d/a.csv', 'https://huggingface.co/datasets/o/n/resolve/v1/d/a.csv'],
  ['https://huggingface.co/datasets/o/n', 'https://huggingface.co/datasets/o/n/resolve/main/'],
  ['https://example.org/a=b/c.csv?sig=%2f', 'https://example.org/a=b/c.csv?sig=%2f'],
])('%s is fetched from %s', (text, url) => expect(locate(text).url).toBe(url));

describe('a folder in a bucket', () => {
  test('of 5,000 files is listed unopened, and a query opens those that it needs', async () => {
    fill(5000);
    expect((await addLake('t/')).notes[0]).toMatch(/5,000 files/);
    expect(bucket.host.requests).toHaveLength(5);
    expect(bucket.opened()).toEqual([]);
    expect(await rows('SELECT sum(n), max(day) FROM t WHERE day IN (17, 4999)')).toEqual([[90, 4999]]);
    expect(bucket.opened()).toEqual(['t/day=0/part.parquet', 't/day=17/part.parquet', 't/day=4999/part.parquet']);
    expect(await rows('SELECT count(*) FROM t WHERE day % 2500 = 3')).toEqual([[20]]);
    expect(bucket.opened()).toEqual(['t/day=2503/part.parquet', 't/day=3/part.parquet']);
    expect(await rows('SELECT * FROM t LIMIT 25')).toHaveLength(25);
    expect(bucket.opened()).toHaveLength(3);
    expect(await rows('SELECT count(*) FILTER (opened), count(*) FROM sys.files')).toEqual([[7, 5000]]);
  });

  test('is paged by the true counts of its files, and not by their guesses', async () => {
    fill(40);
    bucket.put('t/day=1/part.parquet', await parquet('SELECT 7::INTEGER AS n FROM range(5000)'));
    await addLake('t/');
    const sql = 'SELECT day, n FROM t LIMIT 3 OFFSET 5029';
    const page = await rows(sql);
    expect(await db.submit(sql).profile()).toMatchObject({ segmentsScanned: 2 });
    expect(page).toEqual((await rows('SELECT day, n FROM t')).slice(5029, 5032));
  });

  test('numbers its rows through the files that a later condition rules out', async () => {
    fill(40);
    bucket.put('t/day=1/part.parquet', await parquet('SELECT 7::INTEGER AS n FROM range(5000)'));
    await addLake('t/');
    const first = await rows('SELECT min(r) FROM (SELECT row_number() OVER () AS r, day FROM t) WHERE day = 12');
    expect(first).toEqual([[(await rows('SELECT day FROM t')).findIndex(([day]) => day === 12) + 1]]);
  });

  test('has typed columns for its paths, and leaves out what is no data', async () => {
    bucket.put('t/city=S%C3%A3o Paulo/on=2024-01-31/zip=007/a&b.parquet', ten);
    bucket.put('t/city=__HIVE_DEFAULT_PARTITION__/on=2024-02-01/zip=12/a.parquet', ten);
    for (const key of ['t/_SUCCESS', 't/README.md', 't/_temporary/a.parquet', 't/.a.parquet.crc', 'tt/a.csv'])
      bucket.put(key, 'x');
    expect(await addLake('t')).toMatchObject({ rowCount: 20 });
    expect(await answerOf(db, 'FROM t WHERE n = 1')).toEqual({
      names: ['n', 'city', 'on', 'zip'],
      types: ['INTEGER', 'VARCHAR', 'DATE', 'VARCHAR'],
      rows: [
        ['1', 'São Paulo', '2024-01-31', '007'],
        ['1', null, '2024-02-01', '12'],
      ],
    });
  });

  test('says why it cannot be one dataset', async () => {
    await expect(addLake('t/')).rejects.toThrow(/no data files at .*lake\/t\//);
    bucket.put('t/a.parquet', ten);
    bucket.put('t/b.csv', 'n\n1\n');
    await expect(addLake('t/')).rejects.toThrow(/Parquet and CSV files.*format/);
    expect(await addLake('t/', { format: 'csv' })).toMatchObject({ rowCount: 1 });
    await expect(db.addUrl('u', `${bucket.host.publish('/', '<html>')}*.csv`)).rejects.toThrow(
      /does not list.*as a list/,
    );
  });

  test('follows files that come, change and go, also under a query', async () => {
    fill(20);
    await addLake('t/');
    bucket.remove('t/day=5/part.parquet');
    expect(await rows('SELECT count(*) FROM t')).toEqual([[190]]);
    bucket.put('t/day=6/part.parquet', await parquet('SELECT 1000 AS n'));
    bucket.put('t/day=20/part.parquet', ten);
    expect(await rows('SELECT sum(n) FROM t')).toEqual([[19 * 45 + 1000]]);
  });

  test('is answered by a reflection until its files change', async () => {
    fill(20);
    await addLake('t/', { checkSeconds: 0 });
    await db.sql('ALTER TABLE t CREATE AGGREGATE REFLECTION r USING DIMENSIONS (day) MEASURES (n (SUM))');
    const job = db.submit('SELECT sum(n) FROM t');
    expect((await job.profile()).reflections).toMatchObject([{ name: 'r', outcome: 'used' }]);
    bucket.put('t/day=20/part.parquet', ten);
    expect(await rows('SELECT sum(n) FROM t')).toEqual([[21 * 45]]);
    await db.sql('ALTER TABLE t REFRESH REFLECTIONS');
    expect(await rows('SELECT sum(n) FROM t')).toEqual([[21 * 45]]);
  });
});

describe('schema learning', () => {
  const changes = () => rows('SELECT change, column_name, old_type, new_type FROM sys.schema_changes');

  test('takes in new, missing and widened columns in the middle of a query', async () => {
    fill(20, await parquet(`SELECT 1 AS n, 'x' AS old, {'a': 1} AS s, 0.5::FLOAT AS f`));
    bucket.put(
      't/day=7/part.parquet',
      await parquet(`SELECT {'b': 'z', 'a': 2.5} AS s, 5000000000 AS "N", true AS new, 3 AS f`),
    );
    await addLake('t/');
    expect(await answerOf(db, 'FROM t WHERE day IN (6, 7)')).toEqual({
      names: ['n', 'old', 's', 'f', 'new', 'day'],
      types: ['BIGINT', 'VARCHAR', 'STRUCT(a DECIMAL(11,1), b VARCHAR)', 'DOUBLE', 'BOOLEAN', 'BIGINT'],
      rows: [
        ['1', 'x', "{'a': 1.0, 'b': NULL}", '0.5', null, '6'],
        ['5000000000', null, "{'a': 2.5, 'b': z}", '3.0', 'true', '7'],
      ],
    });
    expect(await changes()).toEqual(
      expect.arrayContaining([
        ['missing', 'old', 'VARCHAR', null],
        ['widened', 'n', 'INTEGER', 'BIGINT'],
        ['added', 'new', null, 'BOOLEAN'],
      ]),
    );
    expect(await rows('SELECT count(s.b), sum(s.a) FROM t')).toEqual([[1, 21.5]]);
  });

  test.each(['n = 5000000000', 'n > 4000000000', 'n = 2.5', 'n IN (2.5, 5000000000)'])(
    'finds %s beyond the type that is known',
    async (condition) => {
      fill(20);
      bucket.put('t/day=7/part.parquet', await parquet('SELECT unnest([5000000000, 2.5])::DOUBLE AS n'));
      await addLake('t/');
      expect(await rows(`SELECT DISTINCT day FROM t WHERE ${condition}`)).toEqual([[7]]);
    },
  );

  test('looks for a column that it does not know, and starts again from nothing when told to forget', async () => {
    fill(20);
    bucket.put('t/day=9/part.parquet', await parquet('SELECT 1 AS n, 2 AS extra'));
    await addLake('t/');
    expect(await rows('SELECT sum(extra) FROM t')).toEqual([[2]]);
    await expect(db.sql('SELECT extar FROM t')).rejects.toThrow(/extra/);
    bucket.remove('t/day=9/part.parquet');
    await db.sql('ALTER TABLE t FORGET METADATA');
    expect((await answerOf(db, 'FROM t')).names).toEqual(['n', 'day']);
  });

  test.each([
    'CREATE TABLE u AS FROM t; SELECT sum(n) FROM u',
    'CREATE TABLE u (n DOUBLE); INSERT INTO u SELECT n FROM t; SELECT sum(n) FROM u',
    'ALTER TABLE t CREATE RAW REFLECTION r USING DISPLAY (n); SELECT sum(n) FROM t',
    `CREATE VIEW v AS FROM '~/lake/t/'; ALTER VIEW v CREATE AGGREGATE REFLECTION r USING MEASURES (n (SUM)); SELECT sum(n) FROM v`,
    'SUMMARIZE t; SELECT sum(a.n) FROM t a JOIN (SELECT DISTINCT day FROM t) b USING (day)',
  ])('goes on under %s', async (sql) => {
    fill(20);
    bucket.put('t/day=7/part.parquet', await parquet('SELECT 0.5::DOUBLE AS n'));
    await addLake('t/');
    expect(await rows(sql.replace('~', bucket.host.origin))).toEqual([[19 * 45 + 0.5]]);
    expect(await rows(`FROM sys.reflections WHERE status <> 'CAN_ACCELERATE'`)).toEqual([]);
  });

  test('serves a stream and other queries at once', async () => {
    fill(20);
    bucket.put('t/day=7/part.parquet', await parquet('SELECT 0.5::DOUBLE AS n, 1 AS m'));
    await addLake('t/');
    const streamed = async () => {
      const widths = new Set();
      for await (const batch of db.stream('FROM t')) widths.add(batch.numCols);
      return [...widths];
    };
    const sums = ['day < 8', 'day > 6'].map((condition) => rows(`SELECT sum(n) FROM t WHERE ${condition}`));
    expect(await Promise.all([streamed(), ...sums])).toEqual([[3], [[315.5]], [[540.5]]]);
  });

  test('looks for a wider type where a query does not fit the one that it knows', async () => {
    fill(20);
    bucket.put('t/day=7/part.parquet', await parquet(`SELECT 'A1' AS n`));
    await addLake('t/');
    expect(await rows(`SELECT day FROM t WHERE n = 'A1'`)).toEqual([[7]]);
  });

  test('reads text again in a wider type, and is not misled by an empty column', async () => {
    fill(20, 'code,n,note\n1.50,1,\n', 'csv');
    bucket.put('t/day=7/part.csv', 'code,n,note\nA1,,5\n');
    await addLake('t/');
    expect(await rows('SELECT code FROM t WHERE day = 1')).toEqual([[1.5]]);
    expect(bucket.opened()).toHaveLength(2);
    expect(await rows('FROM t WHERE day IN (1, 7)')).toEqual([
      ['1.50', 1, null, 1],
      ['A1', null, 5, 7],
    ]);
    expect(await rows('SELECT sum(n) FROM t')).toEqual([[19]]);
  });

  test('lists the changes of a single file', async () => {
    await db.addUrl('t', bucket.put('a.parquet', ten));
    bucket.put('a.parquet', await parquet('SELECT 1::BIGINT AS n, 2 AS m'));
    await db.sql('ALTER TABLE t REFRESH METADATA');
    expect(await changes()).toEqual([
      ['widened', 'n', 'INTEGER', 'BIGINT'],
      ['added', 'm', null, 'INTEGER'],
    ]);
  });
});

test('lists and globs stand for tables in queries', async () => {
  const [a, b] = [bucket.put('d/a.parquet', ten), bucket.put('d/b.parquet', ten)];
  bucket.put('d/k=1/a.csv', 'n;m\n1;2\n');
  bucket.put('d/a.json', '{"n": 1}');
  bucket.put('d/b.json', '{"n": 2.5, "o": {"p": 1}}');
  const folder = `${bucket.host.origin}/lake/d`;
  expect(await rows(`SELECT count(*) FROM read_parquet(['${a}', '${b}', '${a}'])`)).toEqual([[30]]);
  expect(
    await rows(`SELECT DISTINCT filename FROM read_parquet('${folder}/*.parquet', filename = true) ORDER BY 1`),
  ).toEqual([[a], [b]]);
  expect(await rows(`FROM '${folder}/**/*.csv'`)).toEqual([[1, 2, 1]]);
  expect(await rows(`FROM read_json('${folder}/*.json')`)).toEqual([
    [1, null],
    [2.5, { p: 1 }],
  ]);
});

test('a list of URLs notices that one of its files has changed', async () => {
  await db.addUrl('t', [bucket.put('a.csv', 'n\n1\n'), bucket.put('b.parquet', ten)], { checkSeconds: 0 });
  bucket.put('a.csv', 'n\n100\n');
  expect(await rows('SELECT sum(n) FROM t')).toEqual([[145]]);
});

test.each([false, true])('local files are one dataset, in place: %s', async (inPlace) => {
  const local = (path: string, content: Uint8Array | string) => ({ path, file: new Blob([content]) });
  const texts = [local('d/y=10/a.csv', 'n,m\n1.5,x\n'), local('d/y=9/a.csv', 'n\n1\n'), local('d/.DS_Store', 'x')];
  expect(await db.addFiles('t', texts, { inPlace })).toMatchObject({ rowCount: 2 });
  expect(await rows('FROM t')).toEqual([
    [1, null, 9],
    [1.5, 'x', 10],
  ]);
  await db.addFiles(
    'u',
    Array.from({ length: 20 }, (_, i) => local(`d/k=${i}/a.parquet`, ten)),
    { inPlace },
  );
  expect(await rows('SELECT sum(n) FROM u WHERE k < 3')).toEqual([[135]]);
  if (!inPlace) await db.sql('DELETE FROM u WHERE k = 1');
});

test('Hugging Face paths and page links are read through links that expire', async () => {
  const wide = await parquet(
    'SELECT hash(i) % 1000000007 AS a, hash(-i) % 1000000007 AS b, 1 AS n FROM range(20000) t(i)',
  );
  const mock = await startHub({
    'README.md': '#',
    'data/a.parquet': wide,
    'data/b.parquet': ten,
    'data/c.parquet': ten,
  });
  const page = `${mock.hub.origin}/datasets/acme/trips`;
  await db.addUrl('t', 'hf://datasets/acme/trips', {
    endpoint: mock.hub.origin,
    headers: { Authorization: 'Bearer hf_x' },
  });
  expect(await rows('SELECT count(a) FROM t')).toEqual([[20000]]);
  mock.expireLinks();
  expect(await rows('SELECT count(b), sum(n) FROM t')).toEqual([[20000, 20090]]);
  expect(mock.hub.requests.every(({ headers }) => headers.authorization === 'Bearer hf_x')).toBe(true);
  expect(mock.cdn.requests.some(({ headers }) => headers.authorization)).toBe(false);
  expect(await rows(`SELECT count(*) FROM '${page}/blob/main/data/b.parquet'`)).toEqual([[10]]);
  expect(await rows(`SELECT count(*) FROM '${page}/tree/main/data'`)).toEqual([[20020]]);
  const custom = db.addUrl('u', `${page}/blob/main/data/b.parquet`, { headers: { 'X-Api-Key': 'k' } });
  await expect(custom).rejects.toThrow(/redirects/);
  expect(mock.cdn.requests.some(({ headers }) => headers['x-api-key'])).toBe(false);
  mock.close();
});

test('datasets that share a file each read its columns in their own places and types', async () => {
  bucket.put('t/k=1/a.parquet', await parquet('SELECT 1::INTEGER AS x, 2::INTEGER AS y'));
  bucket.put('t/k=0/b.parquet', await parquet('SELECT 30.5::DOUBLE AS y, 40::INTEGER AS x'));
  await db.addUrl('alone', 's3://lake/t/k=1/a.parquet', bucket.options);
  await addLake('t/');
  expect(await rows('SELECT x, y FROM alone')).toEqual([[1, 2]]);
  expect(await rows('SELECT k, x, y FROM t ORDER BY k')).toEqual([
    [0, 40, 30.5],
    [1, 1, 2],
  ]);
  expect(await rows('SELECT x, y FROM alone')).toEqual([[1, 2]]);
});
