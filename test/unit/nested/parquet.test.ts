import { afterAll, describe, expect, test } from 'vitest';
import { typeName } from '../../../src/core/types';
import { columnsOf } from '../../../src/sources/parquet/schema';
import { encodeThrift } from '../../../src/sources/parquet/thrift';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { openWriter } from '../sources/files';
import { startHost } from '../sources/host';

const db = await openEngine({ workers: 2, segmentRows: 50 });
const duckdb = await openWriter();
const host = await startHost();
afterAll(async () => {
  host.close();
  await db.close();
});

const RECORDS = `
  SELECT i, CASE WHEN i % 5 > 0 THEN range(i % 4) END AS numbers,
    CASE WHEN i % 7 > 0 THEN {
      word: ['a', NULL, 'é'][i % 3 + 1], price: (i / 4)::DECIMAL(20, 2), day: DATE '2020-01-01' + i::INTEGER,
      parts: [CASE WHEN j <> 1 THEN {id: md5(j::VARCHAR)::UUID, tags: [[], NULL, ['x', NULL]][(i + j) % 3 + 1]} END FOR j IN range(i % 5)]
    } END AS doc,
    CASE WHEN i % 3 > 0 THEN MAP {'k' || i % 9: {flag: i % 2 = 0}, 'none': NULL} END AS lookup,
    [[[[[[[[i]]]]]]]] AS deep, NULL::VARCHAR[] AS nothing
  FROM range(400) r(i)`;

const [REQUIRED, OPTIONAL, REPEATED] = [0, 1, 2];
const [MAP, MAP_KEY_VALUE, LIST] = [1, 2, 3];
const group = (name, repetition, children, annotation?) => [
  { 3: repetition, 4: Buffer.from(name), 5: children.length, 6: annotation },
  ...children.flat(),
];
const int = (name, repetition) => [{ 1: 1, 3: repetition, 4: Buffer.from(name) }];
const words = (numbers) => [...new Uint8Array(Int32Array.from(numbers).buffer)];

/** A file of one column, from its leaves' levels and values. Each level is a run of its own. */
function fileOf(column, leaves) {
  const levels = (list) => [...words([2 * list.length]), ...list.flatMap((level) => [2, level])];
  const bytes = [...Buffer.from('PAR1')];
  const chunks = leaves.map(({ r, d, values }) => {
    const body = [...levels(r), ...levels(d), ...words(values)];
    const page = [
      ...encodeThrift({ 1: 0, 2: body.length, 3: body.length, 5: { 1: r.length, 2: 0, 3: 3, 4: 3 } }),
      ...body,
    ];
    const [start, size] = [BigInt(bytes.length), BigInt(page.length)];
    bytes.push(...page);
    return {
      2: start,
      3: { 1: 1, 2: [0], 3: [Buffer.from('c')], 4: 0, 5: BigInt(r.length), 6: size, 7: size, 9: start },
    };
  });
  const rows = BigInt(leaves[0].r.filter((level) => level === 0).length);
  const footer = encodeThrift({
    1: 1,
    2: group('root', undefined, [column]),
    3: rows,
    4: [{ 1: chunks, 2: 0n, 3: rows }],
  });
  return new Blob([Uint8Array.from([...bytes, ...footer, ...words([footer.length]), ...Buffer.from('PAR1')])]);
}

const twoLevels = { r: [0, 1, 0, 0], d: [2, 2, 1, 0], values: [1, 2] };
const layouts = [
  ['a bare repeated field', int('c', REPEATED), [{ r: [0, 1, 0], d: [1, 1, 0], values: [1, 2] }], ['[1, 2]', '[]']],
  ['a list of two levels', group('c', OPTIONAL, [int('n', REPEATED)], LIST), [twoLevels], ['[1, 2]', '[]', null]],
  ...['array', 'c_tuple'].map((name) => [
    `a list of a group named ${name}`,
    group('c', OPTIONAL, [group(name, REPEATED, [int('n', REQUIRED)])], LIST),
    [twoLevels],
    ["[{'n': 1}, {'n': 2}]", '[]', null],
  ]),
  [
    'a list of three levels with other names',
    group('c', OPTIONAL, [group('bag', REPEATED, [int('n', REQUIRED)])], LIST),
    [twoLevels],
    ['[1, 2]', '[]', null],
  ],
  [
    'a list of lists of two levels',
    group('c', REQUIRED, [group('array', REPEATED, [int('array', REPEATED)], LIST)], LIST),
    [{ r: [0, 2, 1, 0], d: [2, 2, 1, 0], values: [1, 2] }],
    ['[[1, 2], []]', '[]'],
  ],
  ...[MAP, MAP_KEY_VALUE].map((annotation) => [
    `a map with the annotation ${annotation}`,
    group('c', OPTIONAL, [group('map', REPEATED, [int('k', REQUIRED), int('v', REQUIRED)])], annotation),
    [twoLevels, { ...twoLevels, values: [8, 9] }],
    ['{1=8, 2=9}', '{}', null],
  ]),
];

describe.each([
  ['imported', {}],
  ['in place', { inPlace: true }],
])('%s', (_, how) => {
  const add = (file) => db.addFile('t', file, { ...how, replace: true });

  test.each(['COMPRESSION snappy', 'PARQUET_VERSION v2, COMPRESSION zstd'])(
    'reads what DuckDB writes with %s',
    async (options) => {
      const { file, path } = await duckdb.write('nested.parquet', RECORDS, options);
      await add(file);
      for (const items of ['*', 'doc.day, len(doc.parts), doc IS NULL, doc.parts[3].tags, map_keys(lookup)']) {
        expect((await answerOf(db, `SELECT ${items} FROM t`)).rows).toEqual(
          (await duckdb.answer(`SELECT ${items} FROM '${path}'`)).rows,
        );
      }
    },
  );

  test.each(layouts)('reads %s', async (_, column, leaves, texts) => {
    await add(fileOf(column, leaves));
    expect(await db.rows('SELECT c::VARCHAR AS c FROM t')).toEqual(texts.map((c) => ({ c })));
  });

  test('refuses fields that do not line up', async () => {
    const column = group('c', REPEATED, [int('a', REQUIRED), int('b', REQUIRED)]);
    const [long, short] = [
      { r: [0, 1, 0], d: [1, 1, 1], values: [1, 2, 3] },
      { r: [0, 0], d: [1, 1], values: [1, 2] },
    ];
    for (const other of [short, { ...long, r: [0, 0, 1] }])
      await expect(add(fileOf(column, [long, other])).then(() => db.sql('FROM t'))).rejects.toThrow(
        /"c" .* do not line up/,
      );
  });
});

test('fetches only the leaves that a query names', async () => {
  const query = `SELECT [{n: i % 10, a: md5(i::VARCHAR), b: md5((-i)::VARCHAR)}] AS items FROM range(60000) r(i)`;
  const { bytes } = await duckdb.write('wide.parquet', query);
  await db.addUrl('wide', host.publish('/wide.parquet', bytes));
  host.bytes = 0;
  expect(await db.rows('SELECT sum(items.n) AS n FROM wide')).toEqual([{ n: 270_000 }]);
  expect(host.bytes).toBeLessThan(bytes.length / 10);
});

test('appends nested columns by the names of their fields, and loses none', async () => {
  const add = async (value, options) =>
    db.addFile('log', (await duckdb.write('day.parquet', `SELECT ${value} AS c`)).file, options);
  await add(`[{a: 1::BIGINT, b: 'x'}]`, {});
  await add(`[{B: 'y', a: 2}, NULL]`, { append: true });
  await add('[{a: 3}]', { append: true });
  await expect(add('[{a: 4, late: 5}]', { append: true })).rejects.toThrow(/"c" .* has a field "late"/);
  expect(await db.rows('FROM log')).toEqual([
    { c: [{ a: 1, b: 'x' }] },
    { c: [{ a: 2, b: 'y' }, null] },
    { c: [{ a: 3, b: null }] },
  ]);
});

test('refuses a schema past the limits', () => {
  const leaf = { name: 'n', type: 'INT32' };
  const deep = (depth) => [...Array(depth + 1).fill({ name: 'g', num_children: 1 }), leaf];
  expect(typeName(columnsOf(deep(2), 'f')[0].type)).toBe('STRUCT(g STRUCT(n INTEGER))');
  for (const depth of [65, 100_000])
    expect(() => columnsOf(deep(depth), 'f')).toThrow('"g" of f is nested more than 64');
  const wide = [
    { name: 'root', num_children: 1 },
    { name: 'g', num_children: 10_001 },
    ...Array.from({ length: 10_001 }, (_, i) => ({ ...leaf, name: `n${i}` })),
  ];
  expect(() => columnsOf(wide, 'f')).toThrow('more than 10,000 fields');
});
