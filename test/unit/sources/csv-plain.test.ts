import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchpads } from '../../../src/codegen/scratchpad';
import { BIGINT, DATE, DOUBLE, TIMESTAMP } from '../../../src/core/types';
import { valueAt } from '../../../src/core/vector';
import { Cells } from '../../../src/sources/csv/cells';
import { readingsOf } from '../../../src/sources/csv/readings';
import { RowReader } from '../../../src/sources/csv/rows';
import { splitRows } from '../../../src/sources/csv/split';

const pad = scratchpads();

const dialect = { delimiter: 44, quote: 34, spaced: false };
const encode = (text: string) => new TextEncoder().encode(text);

function gridOf(text: string, width: number) {
  const split = splitRows(pad(), encode(text), dialect, width, true);
  return 'kind' in split ? undefined : split.grid;
}

test('plain rows are split as any row is', () => {
  const cell = fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom('x', '12', 'é'.repeat(40), '"a,b"', '"two\r\nlines"', '""', '') },
    { weight: 1, arbitrary: fc.constantFrom('"say ""hi"""', '5" nail', '"a" ', ' ') },
  );
  const row = fc.tuple(cell, cell, fc.constantFrom('\n', '\r\n', '\r')).map(([a, b, end]) => `${a},k,${b}${end}`);
  const holds = (rows: string[]) => {
    const text = rows.join('');
    const { pad, cells, rowCount } = gridOf(text, 3);
    const [reader, expected] = [new RowReader(encode(text), dialect), new Int32Array(6 * rows.length)];
    rows.forEach((_, i) => reader.read(expected, 6 * i, 3));
    expect(pad.view(Int32Array, cells, 6 * rowCount)).toEqual(expected);
  };
  fc.assert(fc.property(fc.array(row, { minLength: 1, maxLength: 90, size: 'max' }), holds), { seed: 2, numRuns: 150 });
});

const digits = (maxLength: number) => fc.string({ unit: fc.constantFrom(...'0123456789'), maxLength, size: 'max' });
const upTo = (most: number, length = 2) => fc.nat(most).map((n) => String(n).padStart(length, '0'));
const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((list) => list.join(''));
const one = (...choices: string[]) => fc.constantFrom(...choices);
const day = joined(
  fc.oneof(upTo(9999, 4), one('1900', '2000', '2024')),
  one('-'),
  upTo(13),
  one('-'),
  fc.oneof(upTo(32), one('29', '31')),
);

test.each([
  ['BIGINT', BIGINT, joined(one('', '', '-', '+'), digits(18), one('', '', '', ':', '/'))],
  ['DOUBLE', DOUBLE, joined(one('', '-'), digits(10), one('.', '.', '', '..'), digits(10), one('', '', '', 'e2'))],
  ['DATE', DATE, day],
  [
    'TIMESTAMP',
    TIMESTAMP,
    joined(day, one(' ', 'T'), upTo(24), one(':'), upTo(60), one(':'), upTo(60), one('', '.'), digits(7)),
  ],
])('a plain %s has the value that any spelling of it has', (_, type, spelling) => {
  const { parse } = readingsOf(undefined, { delimiter: 44, timeZone: 'UTC' }).find(
    (reading) => reading.type === type && reading.parse?.plain,
  );
  const read = (text: string, parser: typeof parse) => {
    const cells = new Cells(gridOf(`${text},k\n`, 2), 0);
    return cells.parse(parser) === 1 ? valueAt(cells.toVector(type), 0) : 'refused';
  };
  const holds = (text: string) => void expect(read(text, parse)).toBe(read(text, (...args) => parse(...args)));
  fc.assert(fc.property(spelling, holds), { seed: 4, numRuns: 1500 });
});
