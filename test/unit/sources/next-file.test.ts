import { gzipSync } from 'node:zlib';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { typeName } from '../../../src/core/types';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { openWriter } from './files';

const db = await openEngine({ workers: 2 });
const duckdb = await openWriter();
afterAll(() => db.close());
beforeEach(() => db.sql('DROP VIEW IF EXISTS v; DROP TABLE IF EXISTS t'));

const csv = (text: string) => new File([text], 'week.csv');
const all = () => answerOf(db, 'FROM t');
const LAST_WEEK = 'day;zip;amount;n\n31/01/2024;06075;1,5;1\n01/02/2024;10001;N/A;2\n';
const start = () => db.addFile('t', csv(LAST_WEEK), { nullWords: ['N/A'] });

describe.each(['replace', 'append'])('%s', (how) => {
  const add = (text, options = {}) => db.addFile('t', csv(text), { [how]: true, ...options });

  test('reuses the options, the types, the date order and the decimal mark', async () => {
    await start();
    const { notes } = await add('zip;day;amount;n\n10001;02/03/2024;1.234;N/A\n');
    expect(notes[0]).toMatch(/Reused.*dateOrder "dmy".*nullWords/);
    const { types, rows } = await answerOf(db, 'SELECT day, zip, amount, n FROM t');
    expect([types, rows.at(-1)]).toEqual([
      ['DATE', 'VARCHAR', 'DOUBLE', 'BIGINT'],
      ['2024-03-02', '10001', '1234.0', null],
    ]);
  });

  test.each([
    ['12/31/2024;1;1;1', /line 3 has "12\/31\/2024".*DATE/],
    ['01/01/2024;1;many;1', /line 3 has "many".*DOUBLE/],
    ['01/01/2024;1;1;007', /line 3 has "007".*BIGINT/],
  ])('refuses %s by its line', async (row, message) => {
    await start();
    const before = await all();
    await expect(add(`day;zip;amount;n\n01/01/2024;1;1;1\n${row}\n`)).rejects.toThrow(message);
    expect(await all()).toEqual(before);
  });
});

test('a replacement may widen a type, fill an empty column, or be told another type', async () => {
  await db.addFile('t', csv('n,e,p\n1,,1.5\n'), { types: { p: 'DECIMAL(4,1)' } });
  await db.sql('CREATE VIEW v AS SELECT sum(n) AS s FROM t; ALTER TABLE t CREATE RAW REFLECTION r USING DISPLAY (n)');
  const { notes } = await db.addFile('t', csv('n,e,p\n1.5,2,2.5\n'), { replace: true });
  expect(notes).toContain('The column "n" was BIGINT, and is now DOUBLE.');
  expect((await all()).types).toEqual(['DOUBLE', 'BIGINT', 'DECIMAL(4,1)']);
  expect(await db.rows('SELECT s, (SELECT count(*) FROM sys.reflections) AS r FROM v')).toEqual([{ s: 1.5, r: 1 }]);
  await db.addFile('t', csv('n,e,p\n1,x,1\n'), { replace: true, types: { e: 'VARCHAR' } });
  expect((await all()).types).toEqual(['DOUBLE', 'VARCHAR', 'DECIMAL(4,1)']);
});

test('an unrelated replacement does not lose rows to the options of the last', async () => {
  await db.addFile('t', csv('a,b\n1,2\nTotal,2\n'), { footerRows: 1 });
  expect((await db.addFile('t', csv('x,y\n1,2\n3,4\n'), { replace: true })).rowCount).toBe(2);
});

test('the same file is not appended twice unasked, unless the rows were changed', async () => {
  await start();
  await expect(db.addFile('t', new Blob([LAST_WEEK]), { append: true })).rejects.toThrow(
    /same file was added on.*again/,
  );
  await db.addFile('t', csv(LAST_WEEK), { append: true, again: true });
  expect((await all()).rows).toHaveLength(4);
  await db.sql('DELETE FROM t');
  expect((await db.addFile('t', csv(LAST_WEEK), { append: true })).notes[0]).toMatch(/same file/);
});

test('new and missing columns are appended only when asked for', async () => {
  await db.addFile('t', csv('a,b\n1,x\n'));
  await expect(db.addFile('t', csv('c,a\ntrue,2\n'), { append: true })).rejects.toThrow(
    /has "c" and lacks "b".*mergeColumns/,
  );
  await db.addFile('t', csv('c,a\ntrue,2\n'), { append: true, mergeColumns: true });
  expect(await db.rows('FROM t')).toEqual([
    { a: 1, b: 'x', c: null },
    { a: 2, b: null, c: true },
  ]);
});

test.each([
  ['INTEGER', '7.0::DOUBLE', '7', '7.5::DOUBLE'],
  ['TINYINT', `'-128'`, '-128', `'1.5'`],
  ['DOUBLE', '3::BIGINT', '3.0', '9007199254740993'],
  ['DECIMAL(4,2)', '0.1::DOUBLE + 0.2', '0.30', '100::DOUBLE'],
  ['DATE', `'2024-01-31'`, '2024-01-31', `'2024-01-31 01:00'`],
  ['DATE', 'NULL::INTEGER', null, '7'],
  ['INTEGER[]', '[1.0::DOUBLE, NULL]', '[1, NULL]', '[1.5::DOUBLE]'],
  ['STRUCT(a INTEGER, b DATE)', '{a: 1::BIGINT}', `{'a': 1, 'b': NULL}`, '{a: 3000000000}'],
  ['DATE', `TIMESTAMP '2024-01-31'`, '2024-01-31', `TIMESTAMP '2024-01-31 01:00'`],
])('Parquet is appended as %s where nothing is lost', async (type, fits, text, misfit) => {
  await db.sql(`CREATE TABLE t (v ${type})`);
  const append = async (query) => db.addFile('t', (await duckdb.write('a.parquet', query)).file, { append: true });
  await append(`SELECT ${fits} AS v`);
  await expect(append(`SELECT ${fits} AS v UNION ALL SELECT ${misfit}`)).rejects.toThrow(/row 2 has .* does not fit/);
  expect((await all()).rows).toEqual([[text]]);
});

test('CSV is appended in narrow and exact types', async () => {
  await db.sql('CREATE TABLE t (a TINYINT, b UBIGINT, c DECIMAL(4,2), d DECIMAL(30,2), e DATE)');
  await db.addFile('t', csv('a,b,c,d,e\n-128,5,-0.5,-3,\n07,0,99.99,12345678901234567.1,\n'), { append: true });
  expect((await all()).rows).toEqual([
    ['-128', '5', '-0.50', '-3.00', null],
    ['7', '0', '99.99', '12345678901234567.10', null],
  ]);
  for (const row of ['128,0,0,0,', '0,-1,0,0,', '0,0,100,0,', '1.5,0,0,0,', '0,0,0,0,2024-01-31 10:00'])
    await expect(db.addFile('t', csv(`a,b,c,d,e\n${row}\n`), { append: true })).rejects.toThrow(/line 2/);
});

describe('a preview', () => {
  test('tells what would be read, and adds nothing', async () => {
    const preview = await db.preview(csv(`Sales\n\n${LAST_WEEK}`), { limit: 1, nullWords: ['N/A'] });
    expect(preview).toMatchObject({
      options: { format: 'csv', delimiter: ';', header: true, skipRows: 2, decimal: ',', dateOrder: 'dmy' },
      notes: [expect.stringContaining('line 3')],
      sampled: false,
    });
    expect(preview.columns.map(({ type }) => typeName(type))).toEqual(['DATE', 'VARCHAR', 'DOUBLE', 'BIGINT']);
    expect([...preview.rows.getChild('zip')]).toEqual(['06075']);
    expect(await db.rows('SHOW TABLES')).toEqual([]);
  });

  const PADDING = 'x'.repeat(200);
  const many = (row) => row.repeat(25_000);
  test.each([
    ['CSV', () => `n,s\n${many(`1,"a\n${PADDING}"\n`)}"broken`],
    ['gzip', () => gzipSync(`n,s\n${many(`1,${PADDING}\n`)}"broken`)],
    ['JSON Lines', () => `${many(`{"n":1,"s":"}${PADDING}"}\n`)}broken`],
    ['a JSON array', () => `[${many(`{"n":1,"s":"\\",${PADDING}"},`)}broken`],
    ['Parquet', async () => (await duckdb.write('p.parquet', `SELECT 1::BIGINT AS n, 'a' AS s FROM range(500)`)).bytes],
    [
      'Arrow',
      async () =>
        new Response(
          (await db.export(`SELECT 1::BIGINT AS n, 'a' AS s FROM range(500)`, { format: 'arrow' })).stream,
        ).blob(),
    ],
  ])('reads only the start of %s', async (_, content) => {
    const { sampled, rows } = await db.preview(new Blob([await content()]));
    expect([sampled, rows.numRows, rows.numCols, rows.get(99).n]).toEqual([true, 100, 2, 1n]);
  });

  test('shows how the next file differs, and what that would break', async () => {
    await db.addFile('t', csv('a,b,c\n1,2,3\n'));
    await db.sql('CREATE VIEW v AS SELECT b FROM t');
    const next = csv('a,c,d\n1.5,x,4\n');
    expect((await db.preview(next, { dataset: 't' })).changes).toMatchObject({
      added: [{ name: 'd' }],
      missing: [{ name: 'b' }],
      retyped: [
        { name: 'a', to: { kind: 'double' } },
        { name: 'c', to: { kind: 'varchar' } },
      ],
      broken: [{ kind: 'view', name: 'v' }],
      refusal: expect.stringMatching(/line 2 has "x"/),
    });
    const { changes } = await db.preview(csv('a,b,c\n1,2,3\n'), { dataset: 't', append: true });
    expect(changes).toMatchObject({ added: [], broken: [], repeats: { addedAt: expect.any(Number) } });
    expect((await all()).rows).toEqual([['1', '2', '3']]);
  });
});
