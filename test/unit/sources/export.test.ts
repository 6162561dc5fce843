import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { openOracle } from '../../harness/oracle';

const db = await openEngine({ workers: 2 });
const oracle = await openOracle();
const folder = mkdtempSync(join(tmpdir(), 'lochan-exports-'));
afterAll(async () => {
  await db.close();
  oracle.close();
  rmSync(folder, { recursive: true });
});

const bytesOf = async ({ stream }) => Buffer.from(await new Response(stream).arrayBuffer());
const exported = async (sql, options?) => bytesOf(await db.export(sql, options));

async function copied(sql) {
  let file, bytes;
  const rows = await db.rows(sql, { onFile: async (given) => (bytes = await bytesOf((file = given))) });
  return { ...file, bytes, rows };
}

function saved(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return `'${join(folder, name)}'`;
}

const VALUES = {
  BOOLEAN: ['true', 'false'],
  TINYINT: ['-128', '127'],
  UTINYINT: ['0', '255'],
  SMALLINT: ['-32768', '7'],
  INTEGER: ['-2147483648', '7'],
  UINTEGER: ['4294967295', '0'],
  BIGINT: ['9007199254740993', '-9223372036854775808'],
  UBIGINT: ['18446744073709551615', '1'],
  'DECIMAL(4,2)': ['-0.05', '12.30'],
  'DECIMAL(18,18)': ['0.000000000000000001', '-0.5'],
  'DECIMAL(38,10)': ['1234567890123456789012345678.0123456789', '-0.0000000001'],
  FLOAT: ['0.1', '-3e38'],
  DOUBLE: ['0.30000000000000004', '1e300'],
  VARCHAR: ['a,"b"\r\n é😀', ''],
  BLOB: ['\\x00\\xFF,', 'a'],
  UUID: ['ffffffff-0000-4000-8000-000000000001', '00000000-0000-0000-0000-0000000000ff'],
  DATE: ['0001-01-01', '9999-12-31'],
  TIME: ['23:59:59.999999', '00:00:00'],
  TIMESTAMP: ['1969-12-31 23:59:59.999999', '9999-12-31 00:00:00'],
  TIMESTAMPTZ: ['2024-03-01 12:00:00+05:30', '1900-01-01 00:00:00+00'],
  INTERVAL: ['1 year 2 days 00:00:03.004', '0 days'],
};
const NESTED = {
  'INTEGER[][]': ['[[1, NULL], [], NULL]', '[]'],
  'STRUCT(u UUID, d DATE[])': [`{u: '00000000-0000-0000-0000-000000000001', d: ['2024-01-31']}`, '{u: NULL, d: NULL}'],
  'MAP(VARCHAR, DOUBLE)': [`MAP {'a b': 1.5, 'c': NULL}`, `MAP {'k': 2}`],
};

/** A table with a column for each type, and a row of NULLs between its two values. */
function everyType(values, quote) {
  const columns = Object.entries<string[]>(values).map(([type, [a, b]]) =>
    [quote + a + quote, 'NULL', quote + b + quote].map((cell, row) => `WHEN ${row} THEN CAST(${cell} AS ${type})`),
  );
  const sql = `SELECT range AS n, ${columns.map((cases, i) => `CASE range ${cases.join(' ')} END AS c${i}`)} FROM range(3)`;
  return { sql, types: { n: 'BIGINT', ...Object.fromEntries(Object.keys(values).map((type, i) => [`c${i}`, type])) } };
}

describe.each([
  ['flat', everyType(VALUES, "'")],
  ['nested', everyType(NESTED, '')],
])('every %s type', (kind, { sql, types }) => {
  const columns = `columns = {${Object.entries(types).map(([name, type]) => `${name}: '${type}'`)}}`;

  test.each([
    ['parquet', (path) => `read_parquet(${path})`],
    ['csv', (path) => `read_csv(${path}, ${columns}, header = true, allow_quoted_nulls = false)`],
    ['json', (path) => `read_json(${path}, ${columns})`],
  ])('DuckDB reads %s to the same values', async (format, reader) => {
    const path = saved(`${kind}.${format}`, await exported(sql, { format }));
    // DuckDB reads a number in JSON as a double first, and a BLOB there without its escapes.
    const items = `SELECT * ${format === 'json' && kind === 'flat' ? 'EXCLUDE (c10, c14)' : ''}`;
    expect(await oracle.answer(`${items} FROM ${reader(path)}`)).toEqual(await oracle.answer(`${items} FROM (${sql})`));
  });

  test.each(['parquet', 'arrow', 'csv', 'json'])('%s round-trips', async (format) => {
    const isTyped = format === 'parquet' || format === 'arrow';
    await db.addFile(kind + format, await exported(sql, { format }), isTyped ? {} : { types });
    expect(await answerOf(db, `FROM ${kind + format}`)).toEqual(await answerOf(db, sql));
  });
});

test.each(['parquet', 'arrow', 'csv', 'json'])('%s keeps many rows whole and in order', async (format) => {
  const sql = `SELECT range AS n, 'v' || range % 7 AS t FROM range(130000)`;
  await db.addFile(`many_${format}`, await exported(sql, { format }));
  const check = `SELECT count(*) AS n FROM many_${format} WHERE n = rowid AND t = 'v' || n % 7`;
  expect(await db.rows(check)).toEqual([{ n: 130000 }]);
});

test.each(['parquet', 'arrow', 'csv'])('%s keeps the columns of a result without rows', async (format) => {
  await db.addFile(`none_${format}`, await exported('SELECT 1 AS k, 2 AS k WHERE false', { format }));
  expect(await answerOf(db, `FROM none_${format}`)).toMatchObject({ names: ['k', 'k_1'], rows: [] });
});

test('a Parquet row group that is written a few columns at a time reads whole', async () => {
  const sql = `SELECT i, {name: 'n' || i % 7, half: i // 2} AS s, [i, NULL] AS l, to_days(i % 9) AS span, i % 3 = 0 AS flag
    FROM range(90000) r(i)`;
  const file = saved('wide.parquet', await exported(sql, { format: 'parquet', rowGroupSize: 60_000 }));
  const ask = async (text) => (await oracle.answer(text)).rows;
  expect(await ask(`SELECT count(*), count(DISTINCT row_group_id) FROM parquet_metadata(${file})`)).toEqual([
    ['12', '2'],
  ]);
  expect(await ask(`SELECT count(*) FROM (FROM ${file} INTERSECT ALL ${sql})`)).toEqual([['90000']]);
});

test('Parquet has sound statistics, row groups and metadata', async () => {
  const { bytes } = await copied(
    `COPY (SELECT range AS n, if(range = 15, 'nan'::DOUBLE, 1) AS x FROM range(25)) TO 'a.parquet'
     (ROW_GROUP_SIZE 10, COMPRESSION zstd, KV_METADATA {owner: 'é'})`,
  );
  const path = saved('groups.parquet', bytes);
  const rowsOf = async (sql) => (await oracle.answer(sql)).rows;
  expect(
    await rowsOf(`SELECT stats_max_value, compression FROM parquet_metadata(${path}) WHERE column_id = 0`),
  ).toEqual(['9', '19', '24'].map((max) => [max, 'ZSTD']));
  expect(await rowsOf(`SELECT decode(key), decode(value) FROM parquet_kv_metadata(${path})`)).toEqual([['owner', 'é']]);
  expect(await rowsOf(`SELECT n FROM ${path} WHERE x > 2`)).toEqual([['15']]);
});

test.each([`INTERVAL '-1 day'`, `INTERVAL '1 microsecond'`, `170141183460469231731687303715884105727::HUGEINT`])(
  'Parquet refuses %s, which Arrow keeps',
  async (value) => {
    const sql = `SELECT ${value} AS v`;
    await expect(exported(sql, { format: 'parquet' })).rejects.toThrow(/"v" has .*Cast it to VARCHAR/);
    await db.addFile('kept', await exported(sql, { format: 'arrow' }), { replace: true });
    expect(await answerOf(db, 'FROM kept')).toEqual(await answerOf(db, sql));
  },
);

test('in CSV for spreadsheets, formulas stay text and numbers stay numbers', async () => {
  const sql = `SELECT * FROM (VALUES ('=1+1', -1), (' @x', -2), ('a;=b', 3), ('-', NULL)) t("+name", n)`;
  expect(String(await exported(sql, { spreadsheet: true }))).toBe(
    `\ufeff"'+name",n\n"'=1+1",-1\n"' @x",-2\n"a;=b",3\n"'-",\n`,
  );
  expect(String(await exported(sql))).toBe(`+name,n\n=1+1,-1\n" @x",-2\n"a;=b",3\n-,\n`);
});

describe('COPY', async () => {
  await db.sql(`CREATE TABLE t AS SELECT * FROM (VALUES (1, 'a|b'), (2, NULL)) v(k, s)`);

  test.each([
    [`t TO 'out/t.csv'`, 't.csv', 'k,s\n1,a|b\n2,\n'],
    [`t (s) TO 't.txt' (HEADER false, DELIMITER '|', NULL 'NA')`, 't.txt', '"a|b"\nNA\n'],
    [`t TO 't.tsv'`, 't.tsv', 'k\ts\n1\ta|b\n2\t\n'],
    [`(FROM t) TO 't.json'`, 't.json', '{"k":1,"s":"a|b"}\n{"k":2,"s":null}\n'],
    [`t (k) TO 't' WITH (FORMAT JSON, ARRAY)`, 't', '[\n{"k":1},\n{"k":2}\n]\n'],
  ])('%s', async (text, name, contents) => {
    const file = await copied(`COPY ${text}`);
    expect([file.name, String(file.bytes), file.rows]).toEqual([name, contents, [{ Count: 2 }]]);
  });

  test('a name that ends in .gz is compressed', async () => {
    expect(String(gunzipSync((await copied(`COPY t (k) TO 't.csv.gz'`)).bytes))).toBe('k\n1\n2\n');
  });

  test.each([
    [`t TO 'a.csv' (FORMAT xml)`, /format must be/],
    [`t TO 'a.csv' (DELIMTER ';')`, /no option "DELIMTER".*delimiter/],
    [`t TO 'a.parquet' (HEADER)`, /header does not apply/],
    [`t TO 's3://bucket/a.csv'`, /cannot write to a host/],
    [`t FROM 'a.csv'`, /does not support COPY … FROM/],
  ])('refuses %s', (text, message) => expect(copied(`COPY ${text}`)).rejects.toThrow(message));

  test('needs someone to take the file', () => expect(db.sql(`COPY t TO 'a.csv'`)).rejects.toThrow(/onFile/));
});

test('a query that fails midway fails the stream', async () => {
  const sql = `SELECT if(range < 2000000, '1', 'x' || range)::INTEGER FROM range(2000001)`;
  await expect(exported(sql, { format: 'arrow' })).rejects.toMatchObject({ code: 'conversion' });
});

test('an export waits for its reader, and ends when that or a signal cancels', async () => {
  const endless = 'FROM range(1000000000000)';
  const outcome = db.sql(`COPY (${endless}) TO 'a.arrow'`, { onFile: ({ stream }) => stream.cancel() });
  await expect(outcome).rejects.toMatchObject({ code: 'cancelled' });

  const controller = new AbortController();
  const reader = (await db.export(endless, { format: 'arrow', signal: controller.signal })).stream.getReader();
  await reader.read();
  controller.abort();
  await expect(reader.closed).rejects.toMatchObject({ code: 'cancelled' });
});
