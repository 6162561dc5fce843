import { afterAll, beforeAll, expect, test } from 'vitest';
import type { FilterInspection, Lochan } from '../../../src/client';
import { openEngine } from '../../harness/engine';

let db: Lochan;
beforeAll(async () => {
  db = await openEngine({ workers: 2 });
  await db.sql(`
    CREATE TABLE walks AS FROM (VALUES
      ('Skye', '7', 30, 1.5::DOUBLE, ['wet']), ('Mull', '', 10, 2.5, []), (NULL, '9', 20, NULL, NULL), ('Skye', '2', 10, 0.5, ['dry'])
    ) t(isle, grade, miles, hours, notes);
    CREATE TABLE many AS SELECT range AS k, 'v' || range % 300 AS v FROM range(200000);
    CREATE VIEW seen AS FROM walks`);
});
afterAll(() => db.close());

test('a dictionary is sorted, with NULL as one more code, and each code has its bitmap', async () => {
  const { columns, rowCount, segmentCount, filter } = await db.inspect.segment('walks');
  expect([rowCount, segmentCount, filter]).toEqual([4, 1, undefined]);
  expect(columns.map(({ encoding }) => encoding)).toEqual(['dictionary', 'dictionary', 'packed', 'plain', 'nested']);
  expect(columns[0].coding).toEqual({
    width: 1,
    codeCount: 2,
    codes: [1, 0, 2, 1],
    entries: [
      { code: 0, value: 'Mull', rowCount: 1, bitmap: '0100' },
      { code: 1, value: 'Skye', rowCount: 2, bitmap: '1001' },
      { code: 2, value: null, rowCount: 1, bitmap: '0010' },
    ],
  });
  expect(columns[3]).toMatchObject({ values: ['1.5', '2.5', null, '0.5'], coding: undefined });
});

test('any rows of any segment are shown, across the blocks of an index', async () => {
  const { columns, segmentCount } = await db.inspect.segment('many', { offset: 65_535, limit: 3 });
  const [k, v] = columns;
  expect([segmentCount, k.values, k.coding?.entries[0].bitmap]).toEqual([2, ['65535', '65536', '65537'], undefined]);
  expect(v.coding?.entries.map(({ value, bitmap, rowCount }) => [value, bitmap, rowCount])).toEqual([
    ['v135', '100', 410],
    ['v136', '010', 410],
    ['v137', '001', 410],
  ]);
  expect((await db.inspect.segment('many', { number: 2, limit: 1 })).columns[0].values).toEqual(['122880']);
  expect((await db.inspect.segment('walks', { offset: 9, filter: 'miles > 1' })).filter?.bitmap).toBe('');
});

const conditionsOf = (filter: FilterInspection): FilterInspection[] =>
  filter.terms.length ? filter.terms.flatMap(conditionsOf) : [filter];

test.each([
  `isle = 'Skye' AND miles = 10`,
  `NOT (isle = 'Skye' OR miles > 20)`,
  `(isle LIKE 'M%' OR isle IS NULL) OR hours > 1 AND walks.miles <> 10`,
  `grade <> '' AND grade::INT > 5`,
  `miles > hours * 10 OR list_contains(notes, 'dry')`,
  'true',
  'NULL',
])('the bitmap of %s has the rows that a query keeps', async (condition) => {
  const { filter, columns } = await db.inspect.segment('walks', { filter: condition });
  const kept = (await db.rows(`SELECT rowid FROM walks WHERE ${condition}`)).map(({ rowid }) => rowid);
  expect(filter?.bitmap).toBe([0, 1, 2, 3].map((row) => Number(kept.includes(row))).join(''));
  for (const { lookup, bitmap } of conditionsOf(filter)) {
    if (!lookup) continue;
    const { entries } = columns.find(({ name }) => name === lookup.column).coding;
    const united = entries.reduce(
      (bits, entry) => (lookup.codes.includes(entry.code) ? bits | parseInt(entry.bitmap, 2) : bits),
      0,
    );
    expect(united).toBe(parseInt(bitmap, 2));
  }
});

test('NOT goes down to the columns, where it leaves out the code of NULL', async () => {
  const { filter } = await db.inspect.segment('walks', { filter: 'NOT (isle = ? OR miles > 20)', params: ['Skye'] });
  expect(filter).toMatchObject({
    kind: 'and',
    terms: [{ text: `isle <> 'Skye'`, lookup: { column: 'isle', codes: [0] } }, { bitmap: '0111' }],
  });
});

test.each([
  ['wlaks', {}, 'Did you mean'],
  ['seen', {}, 'no segments of its own'],
  ['walks', { number: 2 }, 'no segment 2'],
  ['walks', { limit: 1001 }, 'at most 1,000'],
  ['walks', { offset: -1 }, 'whole numbers'],
  ['walks', { filter: 'ilse = 1' }, 'isle'],
  ['walks', { filter: 'true; DROP TABLE walks' }, 'the end of the statement'],
  ['walks', { filter: 'isle::INT > 0' }, 'Skye'],
  ['walks', { filter: 'miles IN (SELECT k FROM many)' }, 'subqueries'],
])('%s with %j is refused', async (table, options, message) => {
  await expect(db.inspect.segment(table, options)).rejects.toThrow(message);
});
