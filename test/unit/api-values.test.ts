import { tableFromIPC, tableToIPC } from 'apache-arrow';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openEngine } from '../harness/engine';

let db;
beforeAll(async () => (db = await openEngine()));
afterAll(() => db.close());

const UUID = 'f77a6c2a-3460-45bf-a568-cb0d482401d2';

/** An SQL type, a value's text, the Arrow type, and what `rows` gives. */
const VALUES = [
  ['BOOLEAN', 'true', 'Bool', true],
  ['TINYINT', '-128', 'Int8', -128],
  ['SMALLINT', '-300', 'Int16', -300],
  ['INTEGER', '-70000', 'Int32', -70000],
  ['BIGINT', '-9007199254740991', 'Int64', -9007199254740991],
  ['BIGINT', '9007199254740993', 'Int64', '9007199254740993'],
  ['UTINYINT', '255', 'Uint8', 255],
  ['USMALLINT', '65535', 'Uint16', 65535],
  ['UINTEGER', '4294967295', 'Uint32', 4294967295],
  ['UBIGINT', '18446744073709551615', 'Uint64', '18446744073709551615'],
  ['HUGEINT', '-18446744073709551617', 'Decimal[38e0]', '-18446744073709551617'],
  ['DECIMAL(5,2)', '-12.34', 'Decimal[5e+2]', -12.34],
  ['DECIMAL(38,20)', '0.1', 'Decimal[38e+20]', 0.1],
  ['DECIMAL(30,10)', '1234567890.1234567891', 'Decimal[30e+10]', '1234567890.1234567891'],
  ['FLOAT', '0.1', 'Float32', Math.fround(0.1)],
  ['DOUBLE', '0.1', 'Float64', 0.1],
  ['DOUBLE', 'NaN', 'Float64', NaN],
  ['VARCHAR', 'é😀', 'Utf8', 'é😀'],
  ['BLOB', 'a\\x00\\xFF', 'Binary', Uint8Array.of(97, 0, 255)],
  ['UUID', UUID, 'Utf8', UUID],
  ['DATE', '1900-03-01', 'Date32<DAY>', new Date('1900-03-01')],
  ['TIME', '23:59:59.5', 'Time64<MICROSECOND>', '23:59:59.5'],
  ['TIMESTAMP', '1969-12-31 23:59:59.999', 'Timestamp<MICROSECOND>', new Date(-1)],
  ['TIMESTAMP', '2024-01-01 00:00:00.000001', 'Timestamp<MICROSECOND>', '2024-01-01 00:00:00.000001'],
  ['TIMESTAMPTZ', '2024-01-01 00:00:00+02', 'Timestamp<MICROSECOND, UTC>', new Date('2023-12-31T22:00Z')],
  ['INTERVAL', '-14 months 3 days 5 seconds', 'Interval<MONTH_DAY_NANO>', { months: -14, days: 3, micros: 5e6 }],
];

describe.each(VALUES)('%s %s', (type, text, arrowType, plain) => {
  const source = `(SELECT CAST(s AS ${type}) AS x FROM (VALUES (NULL), ('${text}')) v(s))`;
  const matches = async (value) =>
    (await db.rows(`SELECT count(*) AS n FROM ${source} WHERE x = ?`, { params: [value] }))[0].n;

  test('has its Arrow type, also through IPC and without rows', async () => {
    const table = await db.sql(`FROM ${source}`);
    const copy = tableFromIPC(tableToIPC(table));
    expect(String(copy.schema.fields[0].type)).toBe(arrowType);
    expect([...copy.getChild('x')]).toEqual([null, table.getChild('x').get(1)]);
    expect(copy.getChild('x').nullCount).toBe(1);
    expect(String((await db.sql(`FROM ${source} LIMIT 0`)).getChild('x').type)).toBe(arrowType);
  });

  test('is a plain value', async () => {
    expect(await db.rows(`FROM ${source}`)).toEqual([{ x: null }, { x: plain }]);
  });

  test.each(['UTC', 'Asia/Kolkata'])('finds itself as a parameter in %s', async (zone) => {
    await db.sql(`SET TimeZone = '${zone}'`);
    expect(await matches((await db.rows(`FROM ${source}`))[1].x)).toBe(1);
    if (!/^(DATE|TIME)/.test(type))
      expect(await matches((await db.sql(`FROM ${source}`)).getChild('x').get(1))).toBe(1);
    await db.sql('RESET TimeZone');
  });
});

test('an interval too long for nanoseconds keeps its length', async () => {
  const table = await db.sql('SELECT INTERVAL 2400001 HOUR * 2 AS x');
  const params = [table.getChild('x').get(0)];
  expect(await db.rows('SELECT INTERVAL 4800002 HOUR = ? AS same', { params })).toEqual([{ same: true }]);
});

test('any column name is a property of the row', async () => {
  const [row] = await db.rows('SELECT 1 AS __proto__, 2 AS k, 3 AS k');
  expect(Object.entries(row)).toEqual([
    ['__proto__', 1],
    ['k', 2],
    ['k_1', 3],
  ]);
});

test('parameters are named or numbered, and text stays text', async () => {
  expect(await db.rows('SELECT $b - $a AS x', { params: { a: 1, b: 5n } })).toEqual([{ x: 4 }]);
  expect(await db.rows('SELECT $2 AS x, $1 AS y', { params: ["'; --", null] })).toEqual([{ x: null, y: "'; --" }]);
});

test.each([[undefined], [new Date(NaN)], [2n ** 127n], [{}], [[1, true]], [() => 1]])(
  '%s is no parameter',
  async (value) => {
    await expect(db.sql('SELECT ?, ?', { params: [1, value] })).rejects.toMatchObject({
      code: 'invalid_argument',
      message: expect.stringContaining('$2'),
    });
  },
);

test.each(['0.1::DECIMAL(38, 30)', '-0.123456789012345::DECIMAL(38, 20)', '1.1::FLOAT', "'24:00:00'::TIME"])(
  'the value of %s finds itself as a parameter',
  async (value) => {
    const [{ v }] = await db.rows(`SELECT ${value} AS v`);
    expect(await db.rows(`SELECT v = ? AS same FROM (SELECT ${value} AS v)`, { params: [v] })).toEqual([
      { same: true },
    ]);
  },
);
