/** Functions that have Wasm for their usual arguments, on those and on their neighbours. Answers are compared with DuckDB's. */
import { afterAll, beforeAll, expect, test } from 'vitest';
import { formatValue } from '../../../src/core/format';
import { parserOf } from '../../../src/core/parse';
import {
  DATE,
  decimalType,
  DOUBLE,
  FLOAT,
  integerType,
  TIMESTAMP,
  TIMESTAMPTZ,
  typeName,
} from '../../../src/core/types';
import { readerOf } from '../../../src/functions/time/strptime';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { openOracle } from '../../harness/oracle';

const TABLE = `CREATE TABLE t AS SELECT i, r, s,
  CASE WHEN i % 50 > 0 THEN make_timestamp((r * 170 - 65000000000) * 1000000 + s % 1000000 // [1, 1000, 100000, 1000000][i % 4 + 1] * [1, 1000, 100000, 1][i % 4 + 1])
    WHEN i % 100 = 0 THEN 'infinity' END AS ts,
  ['', 'a', 'névé', 'peat and moss on a long, long way', '日本', 'x' || s][i % 6 + 1] AS word
FROM (SELECT i, i * i * 791903 % 2147483647 AS r, (i * 48271 % 65521) * (i * 16807 % 32749) AS s FROM range(2000) r(i))`;

let db, oracle;
beforeAll(async () => {
  [db, oracle] = await Promise.all([openEngine(), openOracle()]);
  await Promise.all([db.sql(TABLE), oracle.answer(TABLE)]);
});
afterAll(() => db.close());

const rowsOf = async (sql) => (await answerOf(db, sql)).rows;

test.each([
  `ts::VARCHAR, ts::DATE::VARCHAR, ts::TIMESTAMPTZ::VARCHAR, CASE WHEN isfinite(ts) THEN ts::TIME::VARCHAR END`,
  `strftime(ts, '%Y-%m-%d é %H:%M:%S.%f %g%%'), strftime('%y %-m %-d %-j %j %w %u %-I %I%p', ts)`,
  `strftime(ts::DATE, '%a %A %b %B %H'), dayname(ts), monthname(ts::DATE)`,
  `(r % 2 = 0)::VARCHAR, ((r - s)::HUGEINT * r * [1, s][i % 2 + 1])::VARCHAR`,
  `((r - s) * 0.001)::VARCHAR, ((i - 1000) * 0.00001)::VARCHAR, ((i - 1000) * 0.0001)::DECIMAL(4, 4)::VARCHAR`,
  `(i * 0.000000000000000000000000000000001)::VARCHAR, ((r - s) * 1.5::DECIMAL(38, 1) * r * s)::VARCHAR`,
  `lpad(word, (i % 45 - 2)::INT, '*'), rpad(word, (i % 45 - 2)::INT, ['-', 'é', 'ab'][i % 7 % 3 + 1])`,
  `repeat(word, i % 7 - 1), reverse(word), ascii(word), unicode(word), strip_accents(word), length_grapheme(word)`,
  `levenshtein(word, 'x' || r), damerau_levenshtein(s::VARCHAR, r::VARCHAR), jaccard(word || 'x', 'x' || r)`,
  `round(jaro_similarity(s::VARCHAR, r::VARCHAR), 9), round(jaro_winkler_similarity(word, 'x' || r, 0.6), 9)`,
  `md5(repeat('é', i % 70) || word), sha1(repeat('a', i % 140)), sha256(encode(repeat('a', i % 140) || word)), hex(word)`,
  `printf('%.2f %5.0f|%-8s|%05d', (r - s) / 8, i / 2, word, i - 9), format('{:.3f} {} {:>9}', r / 1e5, word, i)`,
  `printf('é%s-%05d:%d %.2f %f %.0f', word, i - 9, s - r, (r - s) / 1000, (i - 900) / 1e9, i / 4)`,
  `format('{} {:04d}{:.1f} {:s}.', i - 900, i, (i - 900) / 20, word), format('{{{}}}', i)`,
  `chr((i * i % 55000)::INT), chr((57344 + i * 528)::INT), translate(word, 'aeoxx ', 'A3'), hex(s - r), bin(r::HUGEINT * s * s), base64(encode(word || i))`,
  `url_encode(word || chr((i % 126 + 1)::INT)), url_decode(url_encode(word || '?/ ') || ['', '%4', '%', '%2f', '%g1'][i % 5 + 1])`,
  `make_date(i * 9 - 100, i % 12 + 1, i % 28 + 1), make_timestamp(i, 2, 28, i % 24, i % 60, r % 600000000 / 1e7)`,
  `age(ts, TIMESTAMP '2000-03-31 12:00'), age(TIMESTAMP '1900-01-31', ts), INTERVAL '1 month -2 days 3 seconds' * (i - 900)`,
  `list_sort([word, 'b', 'x' || r, nullif('a', word)]), list_sort([r / 3, s, 'nan', i]), list_sort(range(i % 40, 0, -1))`,
  `list_reverse([word, NULL, 'b']), list_concat(range(i % 3), CASE WHEN i % 5 > 0 THEN [r, NULL] END), [[word]] || [[], NULL]`,
  `array_to_string([nullif(word, 'a'), CASE WHEN i % 4 > 0 THEN 'é' END], ', '), array_to_string(range(i % 3), ''), array_to_string([word, 'b'], NULL)`,
  `regexp_extract_all(word || r, '\\d?[1-4]|é'), regexp_extract_all(word || r, '(a)|(\\d)\\d', 2), regexp_extract_all(word, 'o*')`,
  `regexp_split_to_array(word, '[ ,é]+'), regexp_split_to_array(r::VARCHAR, '3$|7'), regexp_split_to_array(word, 'a?')`,
  `levenshtein(repeat(word, i % 5 * 10), word), hamming(lpad(s::VARCHAR, 10, '0'), lpad(r::VARCHAR, 10, '0'))`,
])('%s', async (items) => {
  const sql = `SELECT ${items} FROM t WHERE ts IS NULL OR ts >= '0001-01-01' ORDER BY i`;
  expect(await rowsOf(sql)).toEqual((await oracle.answer(sql)).rows);
});

test('a thousand doubles are written in one row', async () => {
  const items = Array.from({ length: 1000 }, (_, k) => `((i + ${k}) / 8)::VARCHAR`);
  const sql = `SELECT ${items.join()} FROM t WHERE i < 3 ORDER BY i`;
  expect(await rowsOf(sql)).toEqual((await oracle.answer(sql)).rows);
});

test.each(['Asia/Kolkata', 'America/St_Johns'])('instants are written in %s', async (zone) => {
  const zoned = await openEngine();
  await zoned.sql(`SET TimeZone = '${zone}'`);
  const sql = 'SELECT t, t::VARCHAR FROM (SELECT to_timestamp((i - 1500) * 2000003.5) AS t FROM range(3000) r(i))';
  const { rows } = await answerOf(zoned, sql);
  expect(rows.filter(([value, text]) => value !== text)).toEqual([]);
  await zoned.close();
});

test.each([
  '(r - s) / 7 / pow(10, i % 16)',
  'r * (s / 3) / pow(2, i % 70)',
  '(r % 100000) / pow(10, i % 11)',
  'pow(2, i % 80 - 20)',
  'nextafter(pow(10, i % 23 - 6), (i % 2 * 1e99)::DOUBLE)',
  'pow(2, 50 - i % 5) + i / 32',
  "['0', '-0', 'nan', 'inf', '1e-4'][i % 5 + 1]::DOUBLE",
])('the doubles %s are written in the fewest digits', async (value) => {
  const rows = await rowsOf(`SELECT x, x::VARCHAR FROM (SELECT ${value} AS x FROM t)`);
  expect(rows.filter(([shown, text]) => shown !== text)).toEqual([]);
});

/** Each text, and all that differ from it in one character. */
function neighbours(...texts) {
  const marks = ['', ...'01369-.: TeM'];
  const changed = (text, at) =>
    marks.flatMap((mark) => [0, 1].map((gone) => text.slice(0, at) + mark + text.slice(at + gone)));
  return [...new Set(texts.flatMap((text) => [...text, ''].flatMap((_, at) => changed(text, at))))];
}

async function expectRead(texts, expression, type, read) {
  const list = texts.map((text) => `'${text}'`).join();
  const shown = (value) => (value === undefined ? null : formatValue(value, type));
  expect(await rowsOf(`SELECT text, ${expression} FROM unnest([${list}]) u(text)`)).toEqual(
    texts.map((text) => [text, shown(read(text))]),
  );
}

const NUMBERS = neighbours('0', '127', '-32768', '12.75', '-0.00000001', '2147483647', '99999999.9999', '9'.repeat(16));
const TIMES = neighbours('2024-02-29', '0001-01-01', '1969-12-31 23:59:59', '2023-04-30T00:00:00.12345');

test.each([
  ...[integerType(8), integerType(16), integerType(32), integerType(64, false), integerType(128), DOUBLE, FLOAT],
  ...[decimalType(4, 2), decimalType(18, 8), decimalType(38, 10), decimalType(38, 30), DATE, TIMESTAMP, TIMESTAMPTZ],
])('text is cast to %o as its parser says', (type) =>
  expectRead(
    /date|time/.test(type.kind) ? TIMES : NUMBERS,
    `TRY_CAST(text AS ${typeName(type)})`,
    type,
    parserOf(type),
  ),
);

test.each([
  ['%d/%m/%Y %H:%M', '29/02/2024 23:59', '1/1/0 0:0'],
  ['%Y%m%d%H%M%S', '20230430000000'],
  [' %F  %T.%f ', '1969-12-31  23:59:59.12345'],
  ['%H.%g', '9.12'],
  ['%d %b %y %I%p', '29 Feb 68 12am', '31 DEC 69 01PM'],
  ['%H %p.', '12 PM.'],
])('text is read in the format %s as its reader says', (format, ...texts) =>
  expectRead(neighbours(...texts), `try_strptime(text, '${format}')`, TIMESTAMP, readerOf(format)),
);
