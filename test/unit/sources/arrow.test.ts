import * as arrow from 'apache-arrow';
import { compress } from 'lz4js';
import { afterAll, expect, test } from 'vitest';
import { decodeLz4 } from '../../../src/sources/arrow/lz4';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';

const db = await openEngine({ workers: 2, segmentRows: 4 });
afterAll(() => db.close());

async function read(bytes, options = {}) {
  await db.addFile('t', bytes, { ...options, replace: true, fresh: true });
  return answerOf(db, 'FROM t');
}

const tableOf = (data) => new arrow.Table({ v: new arrow.Vector([data].flat()) });
const raw = (type, data, more = {}) =>
  arrow.makeData({ type, data, length: 2, nullCount: 1, nullBitmap: [1], ...more });
const built = (type, value) => arrow.vectorFromArray([value, null], type).data;
const LONG = 'a text of more than twelve bytes';

test.each([
  ['UBIGINT', '18446744073709551615', raw(new arrow.Uint64(), [2n ** 64n - 1n, 0n])],
  ['UINTEGER', '4294967295', raw(new arrow.Uint32(), [2 ** 32 - 1, 0])],
  ['FLOAT', '-1.5', built(new arrow.Float16(), -1.5)],
  ['DECIMAL(5,2)', '-12.34', raw(new arrow.Decimal(2, 5, 32), [-1234 >>> 0, 0])],
  ['DECIMAL(20,2)', '1.50', raw(new arrow.Decimal(2, 20, 256), [150, ...Array(15).fill(0)])],
  ['DOUBLE', '1.5', raw(new arrow.Decimal(2, 60, 256), [150, ...Array(15).fill(0)])],
  ['DATE', '1969-12-31', raw(new arrow.DateMillisecond(), [-1n, 0n])],
  ['TIME', '00:01:01', raw(new arrow.TimeSecond(), [61, 0])],
  ['TIMESTAMP', '9999-12-31 00:00:00', raw(new arrow.TimestampSecond(), [253402214400n, 2n ** 62n])],
  ['TIMESTAMP WITH TIME ZONE', '1970-01-01 00:00:00.000001+00', raw(new arrow.TimestampNanosecond('CET'), [1999n, 0n])],
  ['INTERVAL', '-00:00:01.5', raw(new arrow.DurationMillisecond(), [-1500n, 0n])],
  ['INTERVAL', '1 year 2 months', raw(new arrow.IntervalYearMonth(), [14, 0])],
  ['INTERVAL', '3 days 00:00:00.004', raw(new arrow.IntervalDayTime(), [3, 4, 0, 0])],
  ['VARCHAR', 'é', built(new arrow.LargeUtf8(), 'é')],
  ['VARCHAR', LONG, built(new arrow.Utf8View(), LONG)],
  ['BLOB', 'ab', built(new arrow.FixedSizeBinary(2), Uint8Array.of(97, 98))],
  ['VARCHAR', 'x', built(new arrow.Dictionary(new arrow.Utf8(), new arrow.Uint8()), 'x')],
  ['DOUBLE', '0.5', built(new arrow.Dictionary(new arrow.Float64(), new arrow.Int16()), 0.5)],
  ['TINYINT[]', '[1, 2]', built(new arrow.FixedSizeList(2, new arrow.Field('e', new arrow.Int8(), true)), [1, 2])],
])('reads a column as %s: %s', async (type, text, data) => {
  for (const kind of ['file', 'stream'] as const) {
    const answer = await read(arrow.tableToIPC(tableOf(data), kind));
    expect(answer).toEqual({ names: ['v'], types: [type], rows: [[text], [null]] });
  }
});

test('reads a union as a struct', async () => {
  const fields = [new arrow.Field('n', new arrow.Int32()), new arrow.Field('s', new arrow.Utf8())];
  const children = [built(fields[0].type, 7)[0], built(fields[1].type, 'a')[0]];
  const type = new arrow.DenseUnion([4, 9], fields);
  const data = arrow.makeData({ type, length: 2, typeIds: [9, 4], valueOffsets: [0, 0], children });
  const { rows } = await read(arrow.tableToIPC(tableOf(data)));
  expect(rows).toEqual([[`{'n': NULL, 's': a}`], [`{'n': 7, 's': NULL}`]]);
});

const numbers = new arrow.Table({ n: arrow.makeVector(Int32Array.from({ length: 30 }, (_, i) => i % 3)) });

test('reads compressed batches, and cuts them into segments', async () => {
  await read(arrow.tableToIPC(numbers));
  const codec = arrow.compressionRegistry.get(arrow.CompressionType.LZ4_FRAME);
  arrow.compressionRegistry.set(arrow.CompressionType.LZ4_FRAME, { ...codec, encode: compress });
  const bytes = arrow.tableToIPC(numbers, 'file', arrow.CompressionType.LZ4_FRAME);
  expect(Buffer.from(bytes).includes(Buffer.from([4, 34, 77, 24]))).toBe(true);
  expect((await read(bytes)).rows.flat().join('')).toBe('012'.repeat(10));
});

test('reads ZSTD frames that hold their bytes as they are', async () => {
  await read(arrow.tableToIPC(numbers));
  const { ZSTD } = arrow.CompressionType;
  const frame = (bytes) => Uint8Array.of(40, 181, 47, 253, 32, bytes.length, (bytes.length << 3) | 1, 0, 0, ...bytes);
  const { decode } = arrow.compressionRegistry.get(ZSTD);
  const decoded = decode(frame(new Uint8Array(BigInt64Array.of(-7n, 8n).buffer)));
  expect([...new BigInt64Array(decoded.buffer, decoded.byteOffset, 2)]).toEqual([-7n, 8n]);
});

test('keeps apart columns of one name', async () => {
  const table = new arrow.Table({
    twin1: arrow.makeVector(Int32Array.of(1)),
    twin2: arrow.makeVector(Float64Array.of(2)),
  });
  const bytes = Buffer.from(
    Buffer.from(arrow.tableToIPC(table)).toString('latin1').replace('twin2', 'twin1'),
    'latin1',
  );
  expect(await read(bytes)).toEqual({
    names: ['twin1', 'twin1_1'],
    types: ['INTEGER', 'DOUBLE'],
    rows: [['1', '2.0']],
  });
});

test.each(['file', 'stream'] as const)('refuses a truncated %s', async (kind) => {
  const bytes = arrow.tableToIPC(numbers, kind);
  for (const length of [20, bytes.length - 40, bytes.length - 140])
    await expect(read(bytes.slice(0, length))).rejects.toThrow(/damaged or truncated/);
});

test.each([
  [{ valueOffsets: [0, 3, 2], data: [97, 98, 99] }, /offsets/],
  [{ valueOffsets: [0, 1, 2], data: [97, 255] }, /UTF-8/],
])('refuses damaged text', async (buffers, message) => {
  const data = arrow.makeData({ type: new arrow.Utf8(), length: 2, ...buffers });
  await expect(read(arrow.tableToIPC(tableOf(data)))).rejects.toThrow(message);
});

test('reads an LZ4 frame whose blocks have checksums', () => {
  const [header, sum] = [
    [4, 34, 77, 24, 0x70, 0x40, 0],
    [9, 9, 9, 9],
  ];
  const frame = [...header, 2, 0, 0, 128, 1, 2, ...sum, 5, 0, 0, 0, 0, 2, 0, 0x10, 3, ...sum, 0, 0, 0, 0];
  expect([...decodeLz4(Uint8Array.from(frame))]).toEqual([1, 2, 1, 2, 1, 2, 3]);
});
