import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { Leaf } from '../../../src/broker/leaf';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { openWriter } from './files';
import { startHost } from './host';

const whole = await openEngine();
/** Chunks of two records, so that nearly every decision has to be made across them. */
const chopped = await openEngine({ workers: 3, segmentRows: 2 });
const duckdb = await openWriter();
afterAll(() => Promise.all([whole.close(), chopped.close()]));

const add = (db, content, options = {}) =>
  db.addFile('t', new Blob([content]), 'append' in options ? options : { ...options, replace: true, fresh: true });

async function read(db, content, options = {}) {
  const { notes } = await add(db, content, options);
  const { names, types, rows } = await answerOf(db, 'SELECT * FROM t');
  return { columns: names.map((name, i) => `${name} ${types[i]}`).join(', '), rows, notes: notes.join('\n') };
}

const lines = (records) => records.map((record) => JSON.stringify(record)).join('\n');
const keyed = (count, value, first = 0) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`k${first + i}`, value(i)]));

const RECORDS = [1, 2, 3, 4, 5].map((a) => ({ a, b: { c: [`é"\n${a}`, '},{"a":'] }, d: [{ a }, { a }] }));
const DOCUMENT = `message Document {
  required int64 DocId;
  optional group Links { repeated int64 Backward; repeated int64 Forward; }
  repeated group Name {
    repeated group Language { required string Code; optional string Country; }
    optional string Url; }}`;

describe.each([
  ['in one chunk', whole],
  ['in many chunks', chopped],
])('%s', (_, db) => {
  test.each([
    ['JSON Lines', `${lines(RECORDS)}\n`],
    ['a byte order mark, CRLF and blank lines', `\ufeff\r\n${lines(RECORDS).replaceAll('\n', '\r\n \r\n')}`],
    ['an array on one line', JSON.stringify(RECORDS)],
    ['an indented array', `\n${JSON.stringify(RECORDS, null, '\t')}\n\n`],
    ['an array with a comma at its end', JSON.stringify(RECORDS).replace(/\]$/, ',]')],
    ['indented documents', RECORDS.map((record) => JSON.stringify(record, null, 2)).join('\n')],
    ['documents with nothing between them', lines(RECORDS).replaceAll('\n', '')],
    ['files that were joined', `\ufeff${lines(RECORDS).replaceAll('\n', '\n\ufeff')}`],
    ['record separators', `\x1e${lines(RECORDS).replaceAll('\n', '\n\x1e')}`],
    ['an array in a fence', `\`\`\`json\n${JSON.stringify(RECORDS)}\n\`\`\`\n`],
    ['comments between documents', `// first\r\n${lines(RECORDS).replaceAll('\n', ' // {"a": 0}\n')}`],
    ['escapes for ASCII', lines(RECORDS).replaceAll('é', '\\u00E9').replace('"a"', '"\\u0061"')],
    ['gzip', gzipSync(lines(RECORDS))],
  ])('reads %s', async (_, content) => {
    await add(db, content);
    expect(JSON.parse(JSON.stringify(await db.rows('FROM t')))).toEqual(RECORDS);
  });

  test.each([
    ['true, false, null', 'BOOLEAN', ['true', 'false', null]],
    ['1, -9007199254740993, 0', 'BIGINT', ['1', '-9007199254740993', '0']],
    ['1, 2, 18446744073709551616', 'HUGEINT', ['1', '2', '18446744073709551616']],
    ['1, 2, 0.1, -1E3, NaN, -Infinity', 'DOUBLE', ['1.0', '2.0', '0.1', '-1000.0', 'nan', '-inf']],
    ['9007199254740993, 1, 0.5', 'VARCHAR', ['9007199254740993', '1', '0.5']],
    ['1, 1e999', 'VARCHAR', ['1', '1e999']],
    ['1, 2.50, "n/a", true, [1, "x"], {"k": 1.0}', 'VARCHAR', ['1', '2.50', 'n/a', 'true', '[1,"x"]', '{"k":1.0}']],
    ['"1", "06075", ""', 'VARCHAR', ['1', '06075', '']],
    ['"\\ud83d\\ude00\\u20ac\\u0000\\/"', 'VARCHAR', ['😀€\0/']],
    ['null, null, null', 'VARCHAR', [null, null, null]],
    ['"2024-02-29", null, "1969-12-31"', 'DATE', ['2024-02-29', null, '1969-12-31']],
    ['"2024-02-29", "2024-02-29", "2023-02-29"', 'VARCHAR', ['2024-02-29', '2024-02-29', '2023-02-29']],
    ['"01/02/2024", "01-02-2024"', 'VARCHAR', ['01/02/2024', '01-02-2024']],
    [
      '"2024-01-02", "2024-01-02T03:04:05.25Z", "2024-01-02 03:04:05+02:00"',
      'TIMESTAMP',
      ['2024-01-02 00:00:00', '2024-01-02 03:04:05.25', '2024-01-02 01:04:05'],
    ],
    ['"2024-01-02T03:04:05.123456789Z"', 'VARCHAR', ['2024-01-02T03:04:05.123456789Z']],
    ['"12:30", "01:02:03.5"', 'TIME', ['12:30:00', '01:02:03.5']],
    ['"f50e8400-e29b-41d4-a716-446655440001"', 'UUID', ['f50e8400-e29b-41d4-a716-446655440001']],
    ['[], null, [null], [1], [0.5]', 'DOUBLE[]', ['[]', null, '[NULL]', '[1.0]', '[0.5]']],
    [
      'null, {}, {"x": 1}, {"y": [[]]}',
      'STRUCT(x BIGINT, y VARCHAR[][])',
      [null, "{'x': NULL, 'y': NULL}", "{'x': 1, 'y': NULL}", "{'x': NULL, 'y': [[]]}"],
    ],
    [
      '{"x": 1}, {"x": 2}, {"X": 3}',
      'STRUCT(x BIGINT, X_1 BIGINT)',
      ["{'x': 1, 'X_1': NULL}", "{'x': 2, 'X_1': NULL}", "{'x': NULL, 'X_1': 3}"],
    ],
    ['{}, {}', 'MAP(VARCHAR, VARCHAR)', ['{}', '{}']],
  ])('reads %s as %s', async (values, type, expected) => {
    const records = values.split(/, (?![^[{]*[\]}])/).map((value) => `{"v": ${value}}`);
    expect(await read(db, records.join('\n'))).toMatchObject({
      columns: `v ${type}`,
      rows: expected.map((cell) => [cell]),
    });
  });

  test('keeps late keys, and keys that differ only in case, in their order', async () => {
    const records = [{ a: 1 }, { a: 2 }, { a: 3 }, { A: 'x' }, null, { '': true, z: null }];
    expect(await read(db, lines(records))).toMatchObject({
      columns: 'a BIGINT, A_1 VARCHAR, column2 BOOLEAN, z VARCHAR',
      rows: ['1,,,', '2,,,', '3,,,', ',x,,', ',,,', ',,true,'].map((row) => row.split(',').map((cell) => cell || null)),
    });
  });

  test.each([
    ['1\n2\n3', 'json BIGINT', ['1', '2', '3']],
    ['"only"', 'json VARCHAR', ['only']],
    ['[[1], [2, 3]]', 'json BIGINT[]', ['[1]', '[2, 3]']],
    ['[1, 2]\n[3]\n[]', 'json BIGINT[]', ['[1, 2]', '[3]', '[]']],
    ['[{"a": 1}, {"a": 2}, 3]', 'json VARCHAR', ['{"a":1}', '{"a":2}', '3']],
    [' [ ] ', 'json VARCHAR', []],
  ])('gives %j one column', async (content, columns, cells) => {
    expect(await read(db, content, { format: 'json' })).toMatchObject({ columns, rows: cells.map((cell) => [cell]) });
  });

  test('says which fields became text', async () => {
    const { notes } = await read(db, lines([{ a: [{ b: 1 }], c: 'x' }, { a: [{ b: 'x' }] }]));
    expect(notes).toMatch(/^The field "a.b" is text[^\n]*$/);
  });

  test.each([[30], [700]])('makes a map of objects whose %i keys each are data', async (count) => {
    const records = [...Array(10).keys()].map((row) => ({ users: keyed(count, (n) => ({ n }), row * count) }));
    await add(db, lines(records));
    const { types, rows } = await answerOf(db, 'FROM t');
    expect(types).toEqual(['MAP(VARCHAR, STRUCT(n BIGINT))']);
    expect(rows[9][0]).toBe(
      `{${Object.entries(records[9].users)
        .map(([key, { n }]) => `${key}={'n': ${n}}`)
        .join(', ')}}`,
    );
  });

  test('keeps a wide record as columns, unless its keys are data', async () => {
    expect((await read(db, lines([0, 1].map(() => keyed(300, (i) => i))))).rows[1]).toHaveLength(300);
    expect((await read(db, lines([keyed(12_000, (i) => i)]))).columns).toBe('json MAP(VARCHAR, BIGINT)');
  });

  test.each([
    ['{"a": 1}\n{"a": 2}\n{"é": tru}\n{"a": 4}', /line 3, position 7: expected a value, but found "tru"/],
    ['{"a": 1}\r\n{"a": 2\r\n{"a": 3}', /line 3, position 1: expected a comma or "}"/],
    ['{"a": 1}\n{"a": 2}\n{"a": "x', /line 3, position 9: it ends.*truncated/],
    ['[{"a": 1},\n{"a": 2}\n\n', /line 2, position 9: it ends.*truncated/],
    ['[{"a": 1},{"a": 2},', /it ends where "]" should be/],
    ['[', /it ends where "]" should be/],
    ['[{"a": 1} {"a": 2}]', /line 1, position 11: expected a comma/],
    ['{"a": 1},\n{"a": 2}', /line 1, position 9: expected a value, but found ","/],
    ["{'a': 1}", /expected a key in double quotes/],
    ['{"a": "x\ny"}', /line 1, position 9: expected a closing quote/],
    ['{"a": "C:\\dir"}', /position 11: expected an escape/],
    ['{"a": "\\ud83d"}', /half of a character/],
    ['{"a": 007}', /must not start with a zero/],
    ['2024-01-31', /expected a line break/],
    ['{"a": 1}\n{"a": 2}\n{"a": 3, "a": 4}', /line 3, position 10, an object has the key "a" twice/],
    [`{"m": {"k1": 0, ${lines([keyed(2500, () => 1)]).slice(1)}}`, /the key "k1" twice/],
    [Buffer.from('{"a": 1}\n{"a": "caf\xe9"}', 'latin1'), /not valid UTF-8 at line 2.*encoding/],
    ['['.repeat(100_000), /line 1.*nested more than 64 levels/],
    [lines([keyed(150, (i) => keyed(100, () => 1, 100 * i))]), /more than 10,000 fields/],
    [' \n', /empty or blank/],
  ])('refuses malformed JSON, and keeps the table (%#)', async (content, message) => {
    await add(db, '{"kept": 1}');
    await expect(add(db, content, { format: 'json' })).rejects.toThrow(message);
    expect(await db.rows('FROM t')).toEqual([{ kept: 1 }]);
  });

  test('takes types and an encoding', async () => {
    const content = Buffer.from(lines([{ a: 'é' }, { a: 'b' }, { a: 'c' }, { n: '1.5', d: '2024-01-02' }]), 'utf16le');
    const options = { types: { N: 'DECIMAL(4,2)', d: 'VARCHAR' }, encoding: 'utf-16le' };
    const { columns, rows } = await read(db, content, options);
    expect([columns, rows[0], rows[3]]).toEqual([
      'a VARCHAR, n DECIMAL(4,2), d VARCHAR',
      ['é', null, null],
      [null, '1.50', '2024-01-02'],
    ]);
    await expect(add(db, '{"n": 1}\n{"n": 2.5}', { types: { n: 'INTEGER' } })).rejects.toThrow(
      /line 2.*"n" is 2.5.*INTEGER/,
    );
  });

  test('appends by key, with NULL for what is missing', async () => {
    await add(db, lines([{ a: 0.5, s: { x: 1, y: 'p' }, z: 1 }]));
    const { rows } = await read(db, lines([{ s: { Y: 'q' }, A: 2 }, {}]), { append: true });
    expect(rows.slice(1)).toEqual([
      ['2.0', "{'x': NULL, 'y': q}", null],
      [null, null, null],
    ]);
    await expect(add(db, '{"s": {"x": "no"}}', { append: true })).rejects.toThrow(/"s.x" is "no".*BIGINT/);
  });

  test('reads records by a schema', async () => {
    const records = [
      { DocId: 10, Links: { Forward: [20] }, Name: [{ Language: [{ Code: '2024-01-02' }] }, {}] },
      { DocId: 20 },
    ];
    expect(await read(db, lines(records), { schema: DOCUMENT })).toMatchObject({
      rows: [
        [
          '10',
          "{'Backward': [], 'Forward': [20]}",
          "[{'Language': [{'Code': 2024-01-02, 'Country': NULL}], 'Url': NULL}, {'Language': [], 'Url': NULL}]",
        ],
        ['20', null, '[]'],
      ],
    });
  });

  test.each([
    [{ Name: [] }, /required field "DocId" is missing/],
    [
      { DocId: 1, Name: [{ Language: [{ Code: 'a' }, { Code: null }] }] },
      /position 46, the required field "Name.Language.Code"/,
    ],
    [{ DocId: 1.5 }, /"DocId" is 1.5, which does not fit BIGINT/],
    [{ DocId: 1, Name: [{ Url: 5 }] }, /"Name.Url" is 5/],
    [{ DocId: 1, Links: { Forward: 20 } }, /"Links.Forward" is 20, which is not an array/],
    [{ DocId: 1, Links: { Forward: [1, null] } }, /"Links.Forward" has null among/],
    [{ DocId: 1, Link: {} }, /"Link" is not in the schema. Did you mean "Links"/],
    [null, /the record is null/],
    [[1], /the record is an array/],
  ])('refuses %j by its line', async (record, message) => {
    const adding = add(db, lines([{ DocId: 1 }, { DocId: 2 }, { DocId: 3 }, record, { DocId: 5 }]), {
      schema: DOCUMENT,
    });
    await expect(adding).rejects.toThrow(message);
    await expect(adding).rejects.toThrow('line 4,');
  });

  test('reads what DuckDB writes as DuckDB does', async () => {
    const { path, file } = await duckdb.write(
      'typed.jsonl',
      `SELECT i AS n, i / 7 AS x, DATE '2024-01-01' + i::INT AS d, TIMESTAMP '2024-01-01' + to_milliseconds(i * 7770 + 1) AS t,
         md5(i::TEXT)::UUID AS u, CASE WHEN i % 3 > 0 THEN {l: range(i % 4), s: [{k: chr(i::INT + 1)}]} END AS o FROM range(40) r(i)`,
    );
    await db.addFile('t', file, { replace: true, fresh: true });
    const [ours, theirs] = [await answerOf(db, 'FROM t'), await duckdb.answer(`FROM '${path}'`)];
    expect(ours.rows).toEqual(theirs.rows);
    expect(ours.types).toEqual(theirs.types.map((type) => type.replaceAll('"', '')));
  });
});

test.each(["{'a': 1}", '{a: 1}', '[', '{\n // note\n}'])('does not take %j for CSV', async (content) => {
  await expect(add(whole, content)).rejects.toThrow(/malformed JSON/);
});

test.each([
  ['message M { required int64 a }\n x', /line 2, has "x" where nothing more/],
  ['message M {\n int64 a; }', /line 2.*required, optional or repeated/],
  ['message M { optional strng a; }', /Did you mean "string"/],
  ['message M { optional bool a; optional bool A; }', /second field named "A"/],
  [`message M ${'{ optional group g '.repeat(5000)}`, /nested more than 64/],
])('refuses a faulty schema (%#)', async (schema, message) => {
  await expect(add(whole, '{"a": 1}', { schema })).rejects.toThrow(message);
});

test("a URL read by the paper's schema has the paper's levels", async () => {
  const host = await startHost();
  onTestFinished(() => host.close());
  const Name = [
    { Language: [{ Code: 'en-us', Country: 'us' }, { Code: 'en' }] },
    {},
    { Language: [{ Code: 'en-gb', Country: 'gb' }] },
  ];
  host.publish(
    '/t.jsonl.gz',
    gzipSync(
      lines([
        { DocId: 10, Name },
        { DocId: 20, Name: [{}] },
      ]),
    ),
  );
  const url = `${host.origin}/t.jsonl.gz`;
  await whole.addUrl('paper', url, { schema: DOCUMENT });
  const sql = 'SELECT value, repetition_level, definition_level FROM stripes(paper, Name.Language.Country)';
  expect((await answerOf(whole, sql)).rows.map(String)).toEqual(['us,0,3', ',2,2', ',1,1', 'gb,1,3', ',0,1']);
  expect(await whole.rows(`SELECT sum(DocId) AS n FROM '${url}' JOIN read_json('${url}') USING (DocId)`)).toEqual([
    { n: 30 },
  ]);
});

test('reads records that are longer than chunks, and arrays that turn out to be documents', async () => {
  const records = [1, 700_000, 2, 3, 300_000, 4].map((length) => ({ text: 'é'.repeat(length) }));
  for (const content of [lines(records), JSON.stringify(records), JSON.stringify(records.slice(1))]) {
    await add(chopped, content);
    expect(await chopped.rows('FROM t')).toEqual(records.slice(-content.split('"text"').length + 1));
  }
  await add(chopped, lines([records, records]));
  expect(await chopped.rows('SELECT count(*) AS n FROM t')).toEqual([{ n: 2 }]);
});

test('reads each record once, and scans each chunk once, while the first leaf is busy', async () => {
  const { perform } = Leaf.prototype;
  let free;
  const freed = new Promise((resolve) => (free = resolve));
  const chores = vi.spyOn(Leaf.prototype, 'perform').mockImplementationOnce(async function (...args) {
    await freed;
    return perform.apply(this, args);
  });
  onTestFinished(() => (free(), chores.mockRestore()));
  const other = chopped.addFile('other', new File(['a\n1\n'], 'other.csv'));
  await vi.waitUntil(() => chores.mock.calls.length, 10_000);
  const records = Array.from({ length: 24 }, (_, i) => ({ a: 100 + i }));
  const { rows } = await read(chopped, `${lines(records)}\n`);
  expect(rows).toEqual(records.map(({ a }) => [String(a)]));
  expect(chores.mock.calls.filter(([, name]) => name === 'storeJsonChunk')).toHaveLength(12);
  free();
  await other;
});

test('neither the chunks nor the framing change what is read', async () => {
  const key = fc.constantFrom('a', 'A', 'b', 'é');
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, null, 1, 0.5, '2024-01-02', '\n{', true),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(key, tie('value'), { maxKeys: 2 }),
    ),
  }));
  const files = fc.array(fc.dictionary(key, value, { maxKeys: 2 }), { minLength: 1, maxLength: 9 });
  await fc.assert(
    fc.asyncProperty(files, fc.constantFrom(0, 1), async (records, indent) => {
      expect(await read(chopped, JSON.stringify(records, null, indent))).toEqual(await read(whole, lines(records)));
    }),
    { seed: 4, numRuns: 60 },
  );
}, 30_000);
