import { afterAll, expect, test } from 'vitest';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { openWriter } from './files';
import { startHost } from './host';
import { workbook } from './workbook';

const db = await openEngine({ workers: 1 });
const duckdb = await openWriter();
const host = await startHost();
afterAll(async () => {
  await db.close();
  host.close();
});

const ROWS = `FROM (VALUES (1, 'a', '01/02/2024', '1,5'), (2, 'NA', '03/04/2024', '2,25')) t(n, s, d, x)`;
const files = {
  'a.txt': await duckdb.write('a.txt', ROWS, `FORMAT csv, DELIMITER '|'`),
  'a.log': await duckdb.write('a.log', ROWS, 'FORMAT json'),
  'a.bin': await duckdb.write('a.bin', ROWS, 'FORMAT parquet'),
};
const urlOf = (name) => host.publish(`/${name}`, files[name].bytes);
const urls = Object.fromEntries(Object.keys(files).map((name) => [name, urlOf(name)]));
const fill = (call, place) => `FROM ${call.replace(/@(a\.\w+)/g, (_, name) => `'${place(name)}'`)}`;
const ours = (call) =>
  answerOf(
    db,
    fill(call, (name) => urls[name]),
  );

test.each([
  `read_parquet(@a.bin)`,
  `read_parquet([@a.bin], union_by_name = true)`,
  `read_csv(@a.txt, delim = '|', nullstr = 'NA', dateformat = '%m/%d/%Y', decimal_separator = ',')`,
  `read_csv_auto(@a.txt, all_varchar = true, sample_size = -1)`,
  `read_csv(@a.txt, header = false, skip = 1, names = ['k'], types = {'k': 'TINYINT', 'column2': 'VARCHAR', 'column3': 'VARCHAR'})`,
  `read_csv(@a.txt, header = true, columns = {'p': 'INTEGER', 'q': 'VARCHAR', 'r': 'VARCHAR', 's': 'VARCHAR'})`,
  `read_json(@a.log, columns = {s: 'VARCHAR', n: 'SMALLINT', absent: 'DATE'})`,
  `read_ndjson_auto(@a.log, format = 'newline_delimited')`,
])('%s reads as in DuckDB', async (call) => {
  expect(await ours(call)).toEqual(await duckdb.answer(fill(call, (name) => files[name].path)));
});

test('read_xlsx takes a sheet', async () => {
  const url = host.publish('/book', new Uint8Array(await workbook({ A: [['a'], [1]], B: [['b'], [2]] }).arrayBuffer()));
  const sql = `FROM read_xlsx('${url}'), read_xlsx('${url}', sheet = 'B') second`;
  expect(await db.rows(sql)).toEqual([{ a: 1, b: 2 }]);
});

test.each([
  [`read_parquet(@a.txt)`, /not a Parquet file/],
  [`read_csv(@a.bin)`, /is a Parquet file/],
  [`read_csv(@a.txt, deliim = ';')`, /no option "deliim".*delim/],
  [`read_csv(@a.txt, ignore_errors = true)`, /this value of ignore_errors/],
  [`read_csv(@a.txt, skip = 'x')`, /whole number/],
  [`read_csv(@a.txt, skip = 1 + 1)`, /constant/],
  [`read_csv(1)`, /takes a URL/],
])('refuses %s', (call, message) => expect(ours(call)).rejects.toThrow(message));

test('a remote text keeps its date order when it changes', async () => {
  await db.addUrl('days', host.publish('/days.csv', 'd\n31/01/2024\n'));
  host.publish('/days.csv', 'd\n01/02/2024\n');
  await db.sql('ALTER TABLE days REFRESH METADATA');
  expect((await answerOf(db, 'FROM days')).rows).toEqual([['2024-02-01']]);
});

test('a preview of a URL fetches only the start', async () => {
  const { bytes } = await duckdb.write(
    'big.parquet',
    'SELECT hash(range) AS h FROM range(200000)',
    'ROW_GROUP_SIZE 10000',
  );
  host.bytes = 0;
  const parquet = await db.preview(host.publish('/big.parquet', bytes), { types: { h: 'VARCHAR' } });
  expect([parquet.rows.numRows, parquet.sampled, parquet.columns[0].type.kind]).toEqual([100, true, 'varchar']);
  expect(host.bytes).toBeLessThan(bytes.length / 5);

  const text = await db.preview(host.publish('/big.csv', `n;s\n${`1;${'x'.repeat(999)}\n`.repeat(9000)}`), {
    limit: 3,
  });
  expect([text.rows.numRows, text.sampled, text.options.delimiter]).toEqual([3, true, ';']);
});
