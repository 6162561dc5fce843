import { gzipSync } from 'node:zlib';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { openEngine } from '../../harness/engine';
import { openWriter } from './files';

const duckdb = await openWriter();
let db;
beforeEach(async () => void (db = await openEngine({ workers: 2 })));
afterEach(() => db.close());

const csv = (text: string) => new File([text], 'f.csv');

test.each([
  ['photo.csv', Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1'), /no format that Lochan reads.*PNG image/],
  ['all.zip', 'PK\x03\x04\x14\0\0\0data.csv', /zip archive/],
  ['book.xlsx', 'PK\x03\x04\x14\0\0\0[Content_Types].xml', /Excel workbook/],
  ['data.parquet', '\n<!DOCTYPE html><title>Sign in</title>', /HTML page/],
  ['noise.bin', Uint8Array.from({ length: 999 }, (_, i) => (i * 167) % 256), /binary/],
  ['wide.csv', Buffer.from('\ufeffa,b\n', 'utf16le'), /encoding.*utf-16le/],
  ['cut.csv.gz', gzipSync('a,b\n'.repeat(999)).subarray(0, 30), /gzip/],
  ['none.csv', '', /is empty/],
])('says what %s seems to be', async (name, content, message) => {
  await expect(db.addFile('t', new File([content], name))).rejects.toMatchObject({
    code: 'bad_file',
    message: expect.stringMatching(message),
  });
});

test('goes by the content where the name is missing or misleads', async () => {
  const { bytes } = await duckdb.write('one.parquet', 'SELECT 1 AS n');
  await db.addFile('a', new File([bytes], 'one.csv'));
  await db.addFile('b', gzipSync(bytes));
  await db.addFile('c', new Blob(['PAR1,PARENT\n1,2\n']));
  await db.addFile('d', new Blob(['PARENT,PK\n3,4\n']));
  expect(await db.rows('SELECT a.n, b.n AS m, c.par1, pk FROM a, b, c, d')).toEqual([{ n: 1, m: 1, PAR1: 1, PK: 4 }]);
});

test('holds the content to the option format', async () => {
  const { bytes } = await duckdb.write('one.parquet', 'SELECT 1 AS n');
  await expect(db.addFile('t', bytes, { format: 'csv' })).rejects.toThrow(/is a Parquet file/);
  await expect(db.addFile('t', csv('a\n1\n'), { format: 'parquet' })).rejects.toThrow(/not a Parquet file/);
  await db.addFile('t', csv('<html>\n1\n'), { format: 'csv' });
  expect(await db.rows('FROM t')).toEqual([{ '<html>': 1 }]);
});

test('replaces a table only when told to, and only with a file that can be read', async () => {
  await db.addFile('t', csv('n\n1\n'));
  await expect(db.addFile('T', csv('n\n2\n'))).rejects.toMatchObject({ code: 'already_exists' });
  await expect(db.addFile('t', csv('n,m\n2\n'), { replace: true })).rejects.toThrow(/line 2/);
  expect(await db.rows('FROM t')).toEqual([{ n: 1 }]);
  expect(await db.addFile('t', csv('m\nx\ny\n'), { replace: true })).toMatchObject({ rowCount: 2 });
  expect(await db.rows('FROM t')).toEqual([{ m: 'x' }, { m: 'y' }]);
});

test("appends by column name, in the table's types", async () => {
  await db.addFile('t', csv('n,zip\n2147483648,06075\n'), { append: true });
  await db.addFile('t', csv('ZIP,n\n10001,2\n'), { append: true });
  await db.addFile('t', csv('3,10002\n'), { append: true });
  await db.addFile('t', (await duckdb.write('more.parquet', `SELECT '1' AS zip, 4::TINYINT AS n`)).file, {
    append: true,
  });
  expect((await db.rows('FROM t')).map(Object.values)).toEqual([
    [2147483648, '06075'],
    [2, '10001'],
    [3, '10002'],
    [4, '1'],
  ]);
});

test('appends nothing unless all of it fits', async () => {
  await db.sql('CREATE TABLE t (n INTEGER NOT NULL, s VARCHAR)');
  const append = (file: Blob) => db.addFile('t', file, { append: true });
  await expect(append(csv('n,s\n1,a\ntwo,b\n'))).rejects.toThrow(/line 3 has "two"/);
  await expect(append(csv('n,x\n1,a\n'))).rejects.toThrow(/has "x" and lacks "s"/);
  await expect(append(csv('n,s\n1,a\n,b\n'))).rejects.toMatchObject({ code: 'constraint' });
  await expect(append((await duckdb.write('half.parquet', `SELECT 0.5 AS n, 'a' AS s`)).file)).rejects.toThrow(/"0.5"/);
  expect(await db.rows('FROM t')).toEqual([]);
});

test('leaves no table when an import is cancelled', async () => {
  const controller = new AbortController();
  const adding = db.addFile('t', csv(`n,s\n${'1,abc\n'.repeat(1e6)}`), { signal: controller.signal });
  setTimeout(() => controller.abort());
  await expect(adding).rejects.toMatchObject({ code: 'cancelled' });
  await expect(db.sql('FROM t')).rejects.toMatchObject({ code: 'not_found' });
});
