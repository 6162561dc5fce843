import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { openWriter } from './files';

const whole = await openEngine();
/** Chunks of two rows, so that nearly every decision has to be made across them. */
const chopped = await openEngine({ workers: 3, segmentRows: 2 });
const duckdb = await openWriter();
afterAll(() => Promise.all([whole.close(), chopped.close()]));

async function read(db, content, options = {}, name = 'f.csv') {
  const { notes } = await db.addFile('t', new File([content], name), { ...options, replace: true, fresh: true });
  const { names, types, rows } = await answerOf(db, 'SELECT * FROM t');
  return { columns: names.map((name, i) => `${name} ${types[i]}`).join(', '), rows, notes: notes.join('\n') };
}

describe.each([
  ['in one chunk', whole],
  ['in many chunks', chopped],
])('%s', (_, db) => {
  test.each([
    ['commas', 'a,b\n1,x y\n2,z\n'],
    ['semicolons', 'a;b\n1;x y\n2;z\n'],
    ['tabs', 'a\tb\n1\tx y\n2\tz\n'],
    ['bars', 'a|b\n1|x y\n2|z\n'],
    ['a byte order mark and CRLF', '\ufeffa,b\r\n1,x y\r\n2,z\r\n'],
    ['CR', 'a,b\r1,x y\r2,z\r'],
    ['mixed line ends, and none at the end', 'a,b\r\n1,x y\n2,z'],
    ['quotes everywhere', '"a","b"\n"1","x y"\n"2","z"\n'],
    ['a space after each comma', 'a, b\n1, "x y"\n2, z\n'],
    ['a space after each comma, but not before a quote', 'a, b\n1,"x y"\n2, z\n'],
    ['spaces around names and numbers', ' a ,b \n 1 ,x y\n2,z\n'],
    ['blank and empty rows', '\na,b\n\n1,x y\n  \n,\n2,z\n,\n\n'],
    ['a delimiter at each end of line', 'a,b,\n1,x y,\n2,z,\n'],
    ['a delimiter after the data only', 'a,b\n1,x y,\n2,z,\n'],
    ['a sep line', 'sep=;\na;b\n1;x y\n2;z\n'],
    ['titles', 'Report\nMarch\n\na,b\n1,x y\n2,z\n'],
    ['padded titles', 'Report,\n,\na,b\n1,x y\n2,z\n'],
    ['a title with a comma', 'Report, final\n\na;b\n1;x y\n2;z\n'],
    ['export details', 'Exported,2024-03-01\nBy,Ann\n\na,b\n1,x y\n2,z\n'],
    ['gzip', gzipSync('a,b\n1,x y\n2,z\n')],
  ])('reads a table with %s', async (_, content) => {
    expect(await read(db, content)).toMatchObject({
      columns: 'a BIGINT, b VARCHAR',
      rows: [
        ['1', 'x y'],
        ['2', 'z'],
      ],
    });
  });

  /** Puts cells in a column of their own. */
  async function column(cells, options = {}) {
    const delimiter = options.delimiter ?? ',';
    const lines = cells.map((cell, i) => `r${i}${delimiter}"${cell}"\n`);
    const { columns, rows, notes } = await read(db, `k${delimiter}v\n${lines.join('')}`, options);
    return { type: columns.split(', v ')[1], values: rows.map((row) => row[1]), notes };
  }

  test.each([
    [['TRUE', 'false', ''], 'BOOLEAN', ['true', 'false', null]],
    [
      ['9007199254740993', '-9223372036854775808', '+5', '0'],
      'BIGINT',
      ['9007199254740993', '-9223372036854775808', '5', '0'],
    ],
    [['1', '2', '3', '9223372036854775808'], 'HUGEINT', ['1', '2', '3', '9223372036854775808']],
    [['', '', '', '1', '2', '3', '.5'], 'DOUBLE', [null, null, null, '1.0', '2.0', '3.0', '0.5']],
    [['0.30000000000000004', '1e-7', 'NaN', '-inf'], 'DOUBLE', ['0.30000000000000004', '1e-07', 'nan', '-inf']],
    [['1.234', '12'], 'DOUBLE', ['1.234', '12.0']],
    [['1,234', '2', '3', '1,200,000'], 'BIGINT', ['1234', '2', '3', '1200000']],
    [['1,234', '2', '3', '1,234.5'], 'DOUBLE', ['1234.0', '2.0', '3.0', '1234.5']],
    [['1.234', '2', '3', '−0,25'], 'DOUBLE', ['1234.0', '2.0', '3.0', '-0.25']],
    [['1\u00a0234', "2'000"], 'BIGINT', ['1234', '2000']],
    [['1 234,5', '7'], 'DOUBLE', ['1234.5', '7.0']],
    [
      ['2024-02-29', '2024/3/1', '5 Mar 2024', 'Sept. 9, 2024', '01.02.2024'],
      'DATE',
      ['2024-02-29', '2024-03-01', '2024-03-05', '2024-09-09', '2024-02-01'],
    ],
    [
      ['01/02/2024', '1/3/2024', '1/4/2024', '12/31/2024'],
      'DATE',
      ['2024-01-02', '2024-01-03', '2024-01-04', '2024-12-31'],
    ],
    [['01/02/2024', '31/12/2024 11:05 pm'], 'TIMESTAMP', ['2024-02-01 00:00:00', '2024-12-31 23:05:00']],
    [
      ['1969-12-31T23:59:59.999999', '9999-12-31 23:59:59.5'],
      'TIMESTAMP',
      ['1969-12-31 23:59:59.999999', '9999-12-31 23:59:59.5'],
    ],
    [
      ['2024-01-01T00:20Z', '2024-01-01 00:20:00-08:00'],
      'TIMESTAMP WITH TIME ZONE',
      ['2024-01-01 00:20:00+00', '2024-01-01 08:20:00+00'],
    ],
    [['9:05', '12:00:01 AM'], 'TIME', ['09:05:00', '00:00:01']],
  ])('reads %j as %s', async (cells, type, values) => {
    expect(await column(cells)).toMatchObject({ type, values });
  });

  test.each([
    [['10001', '10002', '10003', '06075']],
    [['+4930123456', '+4930123457']],
    [['9007199254740993', '0.5']],
    [['1'.repeat(40)]],
    [['192.168.100.200']],
    [['555 123 456']],
    [['1.5', '1.5', '1.5', '1,5']],
    [['2023-02-29']],
    [['13/01/2024', '13/01/2024', '13/01/2024', '01/13/2024']],
    [['true', 'true', 'true', '1']],
    [['1e999']],
  ])('keeps %j as text', async (cells) => {
    expect(await column(cells)).toMatchObject({ type: 'VARCHAR', values: cells });
  });

  test.each([
    [
      ['01/02/2024', '03/04/2024'],
      {},
      /"01\/02\/2024" in line 2 .* dateOrder/,
      { dateOrder: 'dmy' },
      ['2024-02-01', '2024-04-03'],
    ],
    [
      ['12/31/24', '1/2/69'],
      {},
      /"12\/31\/24" in line 2 .* dateOrder/,
      { dateOrder: 'mdy' },
      ['2024-12-31', '1969-01-02'],
    ],
    [['5', '1,234'], {}, /"1,234" in line 3 .* decimal/, { decimal: '.' }, ['5', '1234']],
    [['1.234', '5'], { delimiter: ';' }, /"1.234" in line 2 .* decimal/, { decimal: ',' }, ['1234', '5']],
  ])('says why %j is ambiguous, and takes an option', async (cells, base, note, option, values) => {
    expect(await column(cells, base)).toEqual({ type: 'VARCHAR', values: cells, notes: expect.stringMatching(note) });
    expect(await column(cells, { ...base, ...option })).toMatchObject({ values, notes: '' });
  });

  test('lets one column settle the conventions of another', async () => {
    const { rows, notes } = await read(db, 'a\tb\tc\td\n1.234\t0,5\t01/02/2024\t31/01/2024\n');
    expect({ rows, notes }).toEqual({ rows: [['1234', '0.5', '2024-02-01', '2024-01-31']], notes: '' });
  });

  test('tells NULL from empty text, and keeps spaces and quotes in text', async () => {
    const { rows } = await read(db, 'a,b\n1,\n2,""\n3, x \n4,"say ""hi"",\r\nplease"\n5,5" nail\n6,"Big" Joe\n');
    expect(rows.map(([, b]) => b)).toEqual([null, '', ' x ', 'say "hi",\r\nplease', '5" nail', '"Big" Joe']);
  });

  test.each([
    ['a,A,,a\n1,2,3,4\n', 'a BIGINT, A_1 BIGINT, column2 BIGINT, a_2 BIGINT', 1],
    [',a\n0,1\n1,2\n', 'column0 BIGINT, a BIGINT', 2],
    ['y,x0,x1\n', 'y VARCHAR, x0 VARCHAR, x1 VARCHAR', 0],
    ['1,x\n2,y\n', 'column0 BIGINT, column1 VARCHAR', 2],
    ['land,2020,2021\nDE,1,2\n', 'land VARCHAR, 2020 BIGINT, 2021 BIGINT', 1],
    ['a,,\nx,y,z\nu,v,w\n', 'x VARCHAR, y VARCHAR, z VARCHAR', 1],
    ['n\n1\n\n3\n', 'n BIGINT', 3],
    ['note\nfine; thanks\nno\nyes\n', 'note VARCHAR', 3],
  ])('finds the columns of %j', async (content, columns, rowCount) => {
    const found = await read(db, content);
    expect([found.columns, found.rows.length]).toEqual([columns, rowCount]);
  });

  test.each([
    ['a,b\n1,2\n1,2\n1,2\n1,2\n3,4,5\n6,7,8\n', /line 6 has 3 cells/],
    ['a,b\r\n"x\r\ny",2\r\n1,2\r\n3\r\n', /line 5 has 1 cell,.*footerRows.*padRows/],
    ['a,b\n1,2,3\n4,5,6\n', /line 2 has 3 cells/],
    ['price\n1,5\n2,5\n', /line 2 has 2 cells/],
    ['a,b\n1,2\n3,"open\n4,5\n6,7\n', /line 3 opens a quote/],
    ['a,b\n1,2\n3,"x, "y" z"\n', /line 3 has a quoted cell/],
    ['"a,b\n1,2\n', /quote .* line 1/],
    [Buffer.from('a,b\n1,2\n1,2\nRené,1\n', 'latin1'), /line 4 is not valid UTF-8.*encoding/],
    ['\n \n', /empty or blank/],
  ])('refuses %j by line, and leaves no table', async (content, message) => {
    await expect(db.addFile('bad', new File([content], 'f.csv'))).rejects.toThrow(message);
    await expect(db.sql('SELECT * FROM bad')).rejects.toMatchObject({ code: 'not_found' });
  });

  test('gives back any text, wherever the chunks are cut', async () => {
    const cell = fc.string({
      unit: fc.constantFrom('a', 'é', '😀', ',', '"', '\n', '\r\n', ' ', ';', '\n1,x\n'),
      maxLength: 6,
    });
    const property = fc.asyncProperty(fc.array(cell, { minLength: 1, maxLength: 20 }), async (cells) => {
      const lines = cells.map((text, i) => `${i},"_${text.replaceAll('"', '""')}"\n`);
      const { rows } = await read(db, `n,text\n${lines.join('')}`);
      expect(rows).toEqual(cells.map((text, i) => [String(i), `_${text}`]));
    });
    await fc.assert(property, { seed: 5, numRuns: 60 });
  });
});

test('reads what DuckDB writes as DuckDB reads it', async () => {
  const { path, file } = await duckdb.write(
    'typed.csv',
    `SELECT i * 987654321987 - 5e13::BIGINT AS big, i / 7 AS ratio, i % 3 = 0 AS flag, nullif(repeat('é,"', i % 4), '') AS text,
       DATE '1900-01-01' + 321 * i::INTEGER AS day, TIMESTAMP '1960-01-01' + to_microseconds(i * 9876543210987) AS moment
     FROM range(300) r(i)`,
  );
  await chopped.addFile('typed', file);
  expect(await answerOf(chopped, 'SELECT * FROM typed')).toEqual(await duckdb.answer(`FROM '${path}'`));
});

test('says why amounts stay text', async () => {
  const { notes } = await read(whole, 'price,weight,street\n$5,2 kg,5 Oak Road\n$1.50,3.5 kg,9 Elm Way\n');
  expect(notes).toMatch(/^The column "price" .* "\$5" in line 2 has a currency or a unit.*\nThe column "weight" .*$/);
});

test('says which few cells keep a column from being numbers, and takes them as NULL or as a footer', async () => {
  const content = 'k,n\na,1\nb,N/A\nc,3\nd,4\nTotal,8\n';
  expect((await read(whole, content)).notes).toMatch(/total.*footerRows[^]*"n" .* "N\/A" in line 3 .*nullWords/);
  const { rows, notes } = await read(whole, content, { nullWords: ['N/A'], footerRows: 1 });
  expect([rows.map(([, n]) => n), notes]).toEqual([['1', null, '3', '4'], '']);
});

test.each([
  [{ header: false }, 'a,b\nc,d\n', 'column0 VARCHAR, column1 VARCHAR', ['a', 'b']],
  [{ header: true }, '1,2\n3,4\n', '1 BIGINT, 2 BIGINT', ['3', '4']],
  [{ delimiter: ':' }, 'a:b\n1,5:x\n', 'a DOUBLE, b VARCHAR', ['1.5', 'x']],
  [{ quote: '' }, 'a,b\n"x,y\n', 'a VARCHAR, b VARCHAR', ['"x', 'y']],
  [{ skipRows: 2 }, 'x,y\n"z\na,b\n1,2\n', 'a BIGINT, b BIGINT', ['1', '2']],
  [{ padRows: true }, 'a,b,c\n1,2\n1,2,3\n', 'a BIGINT, b BIGINT, c BIGINT', ['1', '2', null]],
  [{ encoding: 'latin1' }, Buffer.from('é;n\nRené;1,5\n', 'latin1'), 'é VARCHAR, n DOUBLE', ['René', '1.5']],
  [{ encoding: 'utf-16le' }, Buffer.from('\ufeffa\tb\r\n立\t1\r\n', 'utf16le'), 'a VARCHAR, b BIGINT', ['立', '1']],
  [
    { types: { A: 'varchar', b: 'DECIMAL(6,2)', c: 'INT' } },
    'a;b;c\n1;1.234,5;007\n',
    'a VARCHAR, b DECIMAL(6,2), c INTEGER',
    ['1', '1234.50', '7'],
  ],
])('follows %j', async (options, content, columns, firstRow) => {
  const found = await read(whole, content, options);
  expect([found.columns, found.rows[0]]).toEqual([columns, firstRow]);
});

test.each([
  [{ types: { n: 'INTEGER' } }, /line 3 has "2.5" in the column "n", which does not fit INTEGER/],
  [{ types: { day: 'DATE' } }, /"day" .* ambiguous.*dateOrder/],
  [{ types: { dya: 'DATE' } }, /Did you mean "day"/],
  [{ types: { n: 'NUMBR' } }, /NUMBR, which is not known/],
  [{ delimeter: ';' }, /Did you mean "delimiter"/],
  [{ delimiter: '||' }, /one ASCII character/],
  [{ header: 'no' }, /header must be true or false/],
  [{ encoding: 'klingon' }, /"klingon" is not known/],
  [{ format: 'avro' }, /format must be 'parquet' or 'csv'/],
])('refuses %j', async (options, message) => {
  await expect(read(whole, 'n,day\n1,01/02/2024\n2.5,03/04/2024\n', options)).rejects.toThrow(message);
});
