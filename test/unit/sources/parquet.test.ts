import { afterAll, describe, expect, test } from 'vitest';
import { blobSource } from '../../../src/sources/bytes';
import { columnsOf } from '../../../src/sources/parquet/schema';
import { readFooter } from '../../../src/sources/parquet/footer';
import { toLogical } from '../../../src/sources/parquet/logical';
import { portionsOf } from '../../../src/sources/parquet/pieces';
import { statisticsOf } from '../../../src/sources/parquet/statistics';
import { BLOB } from '../../../src/core/types';
import { valueAt, vectorOf } from '../../../src/core/vector';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { openWriter } from './files';

const db = await openEngine({ workers: 3, segmentRows: 1000 });
const duckdb = await openWriter();
afterAll(() => db.close());

const EVERY_TYPE = `
  SELECT CASE WHEN i % 7 <> 3 THEN COLUMNS(*) END FROM (
    SELECT i, i % 2 = 0 AS flag, (i - 30)::TINYINT AS i8, (i * -500)::SMALLINT AS i16, (i * -35000000)::INTEGER AS i32,
      9223372036854775807 - i AS i64, (255 - i)::UTINYINT AS u8, (65535 - i)::USMALLINT AS u16,
      (4294967295 - i * 70000000)::UINTEGER AS u32, (18446744073709551615 - i * 300000000000000000::HUGEINT)::UBIGINT AS u64,
      (i / 3)::FLOAT AS f32, [i / 7, 'nan', '-inf'][i % 3 + 1] AS f64,
      (i * -1.25)::DECIMAL(4,2) AS d4, (i * -1234567.125)::DECIMAL(18,3) AS d18,
      ((i - 30) * 123456789012345.0000000001)::DECIMAL(30,10) AS d30,
      ['', 'é', 'a.b'][i % 3 + 1] AS few, md5(i::VARCHAR) AS many, NULL::VARCHAR AS nothing, unhex(md5(i::VARCHAR)) AS bytes,
      md5(i::VARCHAR)::UUID AS id, DATE '0001-01-01' + 60000 * i::INTEGER AS day, TIME '00:00' + to_microseconds(i * 1234567891) AS clock,
      TIMESTAMP '1969-12-31' + to_microseconds(i * 12345678901) AS moment, to_timestamp(i * -1e8) AS instant,
      to_months(i::INTEGER) + to_days(2) + to_milliseconds(i) AS span
    FROM range(60) r(i))`;

describe.each([
  ['imported', {}],
  ['in place', { inPlace: true }],
])('%s', (_, how) => {
  const add = (file: Blob) => db.addFile('t', file, { ...how, replace: true });

  test.each([
    'COMPRESSION snappy',
    'COMPRESSION zstd, PARQUET_VERSION v2',
    'COMPRESSION gzip, DICTIONARY_SIZE_LIMIT 0',
    'COMPRESSION brotli',
    'COMPRESSION lz4',
    'COMPRESSION uncompressed',
  ])("gives DuckDB's types and values with %s", async (options) => {
    const { path, file } = await duckdb.write('types.parquet', EVERY_TYPE, options);
    await add(file);
    expect(await answerOf(db, 'FROM t')).toEqual(await duckdb.answer(`FROM '${path}'`));
  });

  test('brings timestamps of other units to microseconds', async () => {
    const query = `SELECT TIMESTAMP_MS '1969-12-31 23:59:59.999' AS ms, TIMESTAMP_NS '2024-01-01 00:00:00.123456789' AS ns`;
    await add((await duckdb.write('units.parquet', query)).file);
    expect((await answerOf(db, 'FROM t')).rows).toEqual([['1969-12-31 23:59:59.999', '2024-01-01 00:00:00.123456']]);
  });

  test.each([2048, 100_000])('keeps the order of rows in groups of %i', async (size) => {
    const query = `SELECT i, 'v' || i % 9 AS few, 'w' || i AS many FROM range(20000) r(i)`;
    await add((await duckdb.write('ordered.parquet', query, `ROW_GROUP_SIZE ${size}`)).file);
    expect(await db.rows('FROM t')).toEqual(
      Array.from({ length: 20_000 }, (_, i) => ({ i, few: `v${i % 9}`, many: `w${i}` })),
    );
  });

  test('tells apart names that parquet-wasm confuses', async () => {
    await add((await duckdb.write('names.parquet', 'SELECT 1 AS a, 2 AS "a.b", 3 AS é, 4 AS éa')).file);
    expect(await db.rows('SELECT é, a FROM t')).toEqual([{ é: 3, a: 1 }]);
  });

  test('reads a file without rows', async () => {
    await add((await duckdb.write('empty.parquet', `SELECT 1 AS n, 'x' AS s LIMIT 0`)).file);
    expect(await answerOf(db, 'FROM t')).toEqual({ names: ['n', 's'], types: ['INTEGER', 'VARCHAR'], rows: [] });
  });

  test.each(['f64 > 1e9', 'u32 > 4000000000', 'u64 < 2000000000000000000', 'd30 < -1', `few > 'z'`, 'i8 IS NULL'])(
    'prunes no row where %s',
    async (filter) => {
      const { path, file } = await duckdb.write('types.parquet', EVERY_TYPE);
      await add(file);
      const expected = await duckdb.answer(`SELECT count(*) FILTER (${filter}) AS n FROM '${path}'`);
      expect(await answerOf(db, `SELECT count(*) AS n FROM t WHERE ${filter}`)).toEqual(expected);
    },
  );

  test('names the damage in a file, and goes on working', async () => {
    const { bytes, file } = await duckdb.write('good.parquet', 'SELECT i FROM range(5000) r(i)');
    await expect(add(new Blob([bytes.subarray(0, 4000)]))).rejects.toThrow(/truncated/);
    await expect(add(new Blob([bytes.subarray(0, 100), bytes.subarray(4000)]))).rejects.toThrow(/incomplete/);
    const damaged = new File([Buffer.from(bytes).fill(0xff, 8, 200)], 'damaged.parquet');
    await expect(add(damaged).then(() => db.sql('FROM t'))).rejects.toThrow(/"i" of .* cannot be decoded/);
    await add(file);
    expect(await db.rows('SELECT sum(i) AS n FROM t')).toEqual([{ n: 12_497_500 }]);
  });
});

test('takes exact bounds from the footer, and allows for NaN above those of floats', async () => {
  const query = `FROM (VALUES (4000000000::UINTEGER, -0.0000000001::DECIMAL(30,10), 1.5::DOUBLE), (1, 2024, NULL)) v(u, d, f)`;
  const { file } = await duckdb.write('bounds.parquet', query);
  const { columns, rowGroups } = await readFooter(blobSource(file, file.name), new AbortController().signal);
  expect(columns.map((column) => statisticsOf(rowGroups[0].chunks, column))).toMatchObject([
    { min: 1n, max: 4_000_000_000n, nullCount: 0 },
    { min: -1n, max: 20_240_000_000_000n },
    { min: 1.5, max: NaN, nullCount: 1 },
  ]);
});

test('drops a bound that was cut inside a character', () => {
  const [column] = columnsOf(
    [
      { name: 'root', num_children: 1 },
      { name: 's', type: 'BYTE_ARRAY', converted_type: 'UTF8' },
    ],
    'f',
  );
  const chunk = { start: 4, end: 9, codec: 'SNAPPY', decodedBytes: 5, isDictionary: false } as const;
  const bounds = [Buffer.from('é').subarray(0, 1), Buffer.from('😀')] as const;
  expect(statisticsOf([{ ...chunk, bounds }], column).min).toBeUndefined();
});

test('reads INT96 beyond the years that nanoseconds reach', () => {
  const [column] = columnsOf(
    [
      { name: 'root', num_children: 1 },
      { name: 'at', type: 'INT96' },
    ],
    'f',
  );
  const stored = Buffer.alloc(12);
  stored.writeBigInt64LE(1000n);
  stored.writeInt32LE(5_373_484, 8);
  expect(valueAt(toLogical(vectorOf(BLOB, [stored]), column.leaves[0]), 0)).toBe(
    BigInt(Date.UTC(9999, 11, 31)) * 1000n + 1n,
  );
});

test('joins tiny row groups and splits huge ones', () => {
  const groups = [30, 0, 40, 50, 110, 1600].map((rowCount) => ({ rowCount, chunks: [] }));
  const portions = portionsOf(groups, 100, 2);
  expect(portions.map(({ pieces, segmentCount }) => [pieces.map(({ count }) => count), segmentCount])).toEqual([
    [[30, 40], 1],
    [[50], 1],
    [[110], 1],
    [[800], 8],
    [[800], 8],
  ]);
});
