import { afterAll, expect, test } from 'vitest';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { failure, serial, workbook } from './workbook';

const db = await openEngine({ workers: 1 });
afterAll(() => db.close());

async function read(file, options = {}) {
  const { notes } = await db.addFile('t', file, { ...options, replace: true, fresh: true });
  return { ...(await answerOf(db, 'FROM t')), notes: notes.join('\n') };
}

test.each([
  ['BIGINT', [1, 12345678901], ['1', '12345678901']],
  ['DOUBLE', [1.234, 1e-7], ['1.234', '1e-07']],
  ['BOOLEAN', [true, false], ['true', 'false']],
  ['VARCHAR', ['1,234', '75'], ['1,234', '75']],
  ['VARCHAR', [' a "b",\nc', 2], [' a "b",\nc', '2']],
  ['DATE', [serial(45322), serial(1)], ['2024-01-31', '1900-01-01']],
  ['DATE', [serial(45322), '2024-02-01'], ['2024-01-31', '2024-02-01']],
  ['TIMESTAMP', [serial(45322 + 9.5 / 24), serial(45323)], ['2024-01-31 09:30:00', '2024-02-01 00:00:00']],
  ['TIME', [serial(0.395833333333), serial(0)], ['09:30:00', '00:00:00']],
  ['INTERVAL', [serial(1.0625), serial(0.5)], ['25:30:00', '12:00:00']],
])('reads a column as %s: %j', async (type, cells, texts) => {
  const { types, rows } = await read(workbook({ S: [['k', 'v'], ...cells.map((cell, i) => [i, cell])] }));
  expect([types[1], rows.map((row) => row[1])]).toEqual([type, texts]);
});

test('counts days from 1904 where the workbook does', async () => {
  const { rows } = await read(
    workbook(
      {
        S: [
          ['d', 't'],
          [serial(43860), serial(0.5)],
        ],
      },
      'date1904="1"',
    ),
  );
  expect(rows).toEqual([['2024-01-31', '12:00:00']]);
});

test('finds the table under titles, and names rows in its notes', async () => {
  const file = workbook({
    S: [
      [null, 'Sales\n2024'],
      [],
      [null, 'city', 'n', 'n'],
      [null, 'a', 1, 1],
      [null, 'b', 2, 2],
      [null, 'c', 3, failure('#DIV/0!')],
    ],
  });
  const found = await read(file);
  expect(found).toMatchObject({ names: ['city', 'n', 'n_1'], types: ['VARCHAR', 'BIGINT', 'VARCHAR'] });
  expect(found.notes).toMatch(/starts in row 3[^]*"#DIV\/0!" in row 6.*nullWords/);
  expect((await read(file, { nullWords: ['#DIV/0!'], skipRows: 2 })).rows.at(-1)).toEqual(['c', '3', null]);
  expect((await db.preview(file)).options).toMatchObject({ format: 'xlsx', sheet: 'S', skipRows: 2, header: true });
});

test('takes the first sheet that shows anything, or the one that is asked for', async () => {
  const file = workbook({ _setup: [['x'], [0]], Empty: [], 'R&amp;D': [['a'], [1]], Costs: [['b'], [2]] });
  expect(await read(file)).toMatchObject({ names: ['a'], notes: expect.stringContaining('"R&D" was read') });
  expect(await read(file, { sheet: 'costs' })).toMatchObject({ names: ['b'], notes: '' });
  expect((await db.preview(file)).sheets).toEqual(['_setup', 'Empty', 'R&D', 'Costs']);
  await expect(read(file, { sheet: 'Cost' })).rejects.toThrow(/no sheet "Cost".*Costs/);
  await expect(read(file, { sheet: 'Empty' })).rejects.toThrow(/is empty/);
  await expect(read(file.slice(0, 300))).rejects.toThrow(/damaged/);
});
