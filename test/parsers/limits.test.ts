/** Each limit of docs/limits.md holds at its figure, and refuses one more. `LIMITS_LARGE=1` adds those that take long. */
import { readFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { fromParams } from '../../src/ui/explore/state/link';
import { manifestText } from '../../src/ui/manifest/packing';
import { clientOf } from '../unit/protocols/client';
import { closedWorkspace } from './trials';

const list = (count, item, joint = ',') => Array.from({ length: count }, (_, i) => item(i)).join(joint);
const wrapped = (before, core, after, count) => before.repeat(count) + core + after.repeat(count);
const TABLE = `CREATE TABLE t AS SELECT TIMESTAMP '2024-01-01' AS __time, 1 AS k, 'a' AS s, ['a'] AS l`;
const MiB = 2 ** 20;

const sql = (textOf) => (db, count) => db.submit(textOf(count)).profile();
const checked = (textOf) => (db, count) => db.check(textOf(count));
const file = (format, textOf) => (db, count) =>
  db.addFile('f', new Blob([textOf(count)]), { format, replace: true, fresh: true });
const druid = (fieldsOf) => (db, count) =>
  clientOf(db).post('/druid/v2', { queryType: 'scan', dataSource: 't', intervals: '2024/2025', ...fieldsOf(count) });
const virtual = (name, expression) => ({ type: 'expression', name, expression });
const linked = (part, listOf) => async (_, count) => {
  const [notice] = fromParams('t', { [part]: JSON.stringify(listOf(count)) }).notices;
  if (notice) throw new Error(notice);
};

/** The start of a row of the manual, its figure, what reaches it, and the refusal. */
const QUICK = [
  ['Items of any other list', 25_000, checked((n) => `SELECT [${list(n, () => 1)}]`), /at most 25,000 items/],
  ['Keys of', 2000, checked((n) => `FROM t ORDER BY ${list(n, () => 'k')}`), /at most 2,000 items/],
  ['Keys of', 2000, checked((n) => `SELECT 1 FROM t GROUP BY ${list(n, () => 'k')}`), /at most 2,000 items/],
  [
    'Items of a ROLLUP',
    100,
    checked((n) => `SELECT 1 FROM t GROUP BY ROLLUP (${list(n, () => 'k')})`),
    /at most 100 items/,
  ],
  [
    'Grouping sets',
    4096,
    checked((n) => `SELECT 1 FROM t GROUP BY GROUPING SETS (${list(n, () => 'k')})`),
    /4096 grouping sets/,
  ],
  ['Arguments of `greatest`', 2000, sql((n) => `SELECT greatest(${list(n, () => 'k')}) FROM t`), /2000 values/],
  ['Uses of aliases', 10_000, checked((n) => `SELECT k + 1 AS a, [${list(n, () => 'a')}] FROM t`), /10000 times/],
  ['Levels of folders', 100, sql((n) => `CREATE SCHEMA ${list(n, () => 'a', '.')}`), /100 levels/],
  ['Levels of JSON', 500, sql((n) => `SELECT '${wrapped('[', 1, ']', n)}'::JSON`), /500 levels/],
  [
    'Levels of JSON',
    500,
    (db, n) => db.documents.put({ kind: 'a', name: 'b', value: JSON.parse(wrapped('[', 1, ']', n)) }),
    /500 levels/,
  ],
  ['Levels of lists', 64, sql((n) => `SELECT NULL::INTEGER${'[]'.repeat(n)}`), /64 levels/],
  ['Levels of lists', 64, file('json', (n) => wrapped('{"a":', 1, '}', n)), /64 levels/],
  ['Leaf fields', 10_000, checked((n) => `SELECT (${list(n, () => 1)})`), /10,000 fields/],
  ['Width of a field', 10_000, sql((n) => `SELECT printf('%${n}d', 1)`), /10000 characters/],
  [
    'Columns that events',
    1000,
    (db, n) => db.append(`e${n}`, [JSON.parse(`{${list(n, (i) => `"k${i}": 1`)}}`)]),
    /no column "k1000"/,
  ],
  [
    'Characters of a document',
    4_000_000,
    (db, n) => db.documents.put({ kind: 'a', name: 'b', value: 'x'.repeat(n - 2) }),
    /4 million/,
  ],
  [
    "Characters of a document's name",
    200,
    (db, n) => db.documents.put({ kind: 'a', name: 'x'.repeat(n), value: 1 }),
    /200 characters/,
  ],
  ['Bytes of a manifest', 5_000_000, (_, n) => manifestText(new Blob([' '.repeat(n)]).stream()), /5 MB/],
  [
    'Values that a filter',
    1000,
    linked('filters', (n) => [{ kind: 'values', dimension: 's', values: Array(n).fill(1) }]),
    /a filter/,
  ],
  ['Splits', 4, linked('splits', (n) => Array(n).fill({ dimension: 's' })), /a split/],
  [
    'Levels of a request',
    200,
    druid((n) => ({ context: { debug: JSON.parse(wrapped('[', 1, ']', n - 2)) } })),
    /200 levels/,
  ],
  [
    'Levels of an expression',
    100,
    druid((n) => ({ virtualColumns: [virtual('v', wrapped('(', 'k', ')', n - 1))] })),
    /100 levels/,
  ],
  [
    'Virtual columns',
    100,
    druid((n) => ({
      columns: ['v0'],
      virtualColumns: Array.from({ length: n }, (_, i) => virtual(`v${i}`, `v${i + 1}`)),
    })),
    /100 deep/,
  ],
  [
    'Keys of a `lookup`',
    500,
    druid((n) => ({
      queryType: 'groupBy',
      dimensions: [
        {
          type: 'lookup',
          dimension: 'l',
          outputName: 'o',
          lookup: { type: 'map', map: JSON.parse(`{${list(n, (i) => `"k${i}": "v"`)}}`) },
        },
      ],
    })),
    /over 500 keys/,
  ],
];

const TINY_FILE = new Blob(['a\n1']);
const localFiles = (count) => Array.from({ length: count }, (_, i) => ({ path: `d/${i}.csv`, file: TINY_FILE }));

const LARGE = [
  ['Columns that a PIVOT', 2000, sql((n) => `PIVOT (FROM range(${n})) ON range USING count(*)`), /2000 columns/],
  [
    'Parts of one expression',
    500_000,
    checked((n) => `SELECT [${list(20, (i) => `[${list(i ? 24_999 : n - 475_002, () => 'k')}]`)}] FROM t`),
    /500000 parts/,
  ],
  ['Elements of a list', 2 ** 24, sql((n) => `SELECT len(range(${n}))`), /16,777,216 elements/],
  ['Bytes of a text', 256 * MiB, sql((n) => `SELECT strlen(repeat(s, ${n})) FROM t`), /256 MiB/],
  [
    'Pairs of bytes',
    2 ** 26,
    sql((n) => `SELECT hamming(repeat('a', 8192), repeat('a', ${Math.ceil(n / 8192)}))`),
    /too long to compare/,
  ],
  ['Columns of a CSV', 10_000, file('csv', (n) => `${list(n, (i) => `c${i}`)}\n${list(n, () => 1)}`), /10000 columns/],
  [
    'Intervals of a datasource',
    10_000,
    sql(
      (n) =>
        `CREATE OR REPLACE TABLE d AS SELECT TIMESTAMP '2000-01-01' + to_days(range::INTEGER) AS __time FROM range(${n}) PARTITIONED BY DAY`,
    ),
    /10,000 intervals/,
  ],
  [
    'Partitions of a reflection',
    10_000,
    sql(
      (n) =>
        `CREATE TABLE p${n} AS FROM range(${n}); ALTER TABLE p${n} CREATE RAW REFLECTION r USING DISPLAY (range) PARTITION BY (range)`,
    ),
    /10,000 partitions/,
  ],
  ['Files of a dataset', 100_000, (db, n) => db.addFiles(`f${n}`, localFiles(n), { inPlace: true }), /100,000 files/],
  [
    'Buckets that a timeseries',
    1_000_000,
    druid((n) => ({
      queryType: 'timeseries',
      granularity: 'second',
      dataSource: {
        type: 'inline',
        columnNames: ['__time'],
        rows: [[Date.UTC(2024, 0)], [Date.UTC(2024, 0) + 1000 * (n - 1)]],
      },
    })),
    /1,000,000 buckets/,
  ],
];

/** Files are cut into chunks before they are measured, so these are refused within a chunk of their limit. */
const ROUGH = [
  ['Bytes of a CSV row', 64 * MiB, file('csv', (n) => `a\n"${'x\n'.repeat(n / 2 - 2)}"\n1\n`), /quote/],
  ['Bytes of a JSON record', 256 * MiB, file('json', (n) => `{"a": "${'x'.repeat(n - 16)}"}\n{"a": ""}\n`), /256 MB/],
];

const manual = readFileSync('docs/limits.md', 'utf8');
const figuresOf = (most) => [most.toLocaleString('en'), `${most / MiB} MiB`, `${most / 1e6} million`];

const holds = (beyond) => async (name, most, reach, refusal) => {
  const row = manual.split('\n').find((line) => line.startsWith(`| ${name}`));
  expect(figuresOf(most)).toContain(row.split('|')[2].trim());
  const db = await closedWorkspace(TABLE, {
    memoryLimit: 8e9,
    segmentRows: undefined,
  });
  await reach(db, most);
  await expect(reach(db, beyond(most))).rejects.toThrow(refusal);
};

test.each(QUICK)(
  '%s: %i',
  holds((most) => most + 1),
);

describe.runIf(process.env.LIMITS_LARGE)('large', () => {
  test.each(LARGE)(
    '%s: %i',
    holds((most) => most + 1),
  );
  test.each(ROUGH)(
    '%s: %i',
    holds((most) => most + 34 * MiB),
  );

  test('a workbook that unpacks to over 400 MiB is refused before it is unpacked', async () => {
    const parts = { 'xl/workbook.xml': new Uint8Array(400 * MiB + 1) };
    const db = await closedWorkspace();
    await expect(db.addFile('f', zipSync(parts, { level: 1 }), { format: 'xlsx' })).rejects.toThrow(/400 MiB/);
  });
});

test.each([
  ['a name of too many parts', (db) => db.sql(`SELECT ${list(201, () => 'a', '.')}`), /200 parts/],
  ['a name of 200 parts', (db) => db.sql(`SELECT ${list(200, () => 'a', '.')}`), /no table named/],
  ['a very long word', (db) => db.sql(`SELECT ${'a'.repeat(1e7)}`), /no column named/],
  ['summaries of summaries', (db) => db.sql(`${'SUMMARIZE '.repeat(30)} SELECT 1`), /nested too deeply/],
  [
    'deep expressions that name each other',
    (db) =>
      druid((n) => ({
        columns: ['v0'],
        virtualColumns: Array.from({ length: n }, (_, i) => virtual(`v${i}`, wrapped('abs(', `v${i + 1}`, ')', 98))),
      }))(db, 100),
    /nested too deeply/,
  ],
  ['an option that is a function', (db) => db.addFile('f', new Blob(['a']), { header() {} }), /plain values/],
  ['an event without end', (db) => db.append('e', [JSON.parse(wrapped('{"a":', 1, '}', 1e5))]), /deeply nested/],
])('%s gets a clear error', async (_, attempt, message) => {
  await expect(attempt(await closedWorkspace(TABLE))).rejects.toThrow(message);
});
