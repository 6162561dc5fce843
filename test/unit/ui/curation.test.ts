import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { BIGINT, DATE, DOUBLE, VARCHAR } from '../../../src/core/types';
import { calculate, derive, drop, filter, group, join, rename, sort } from '../../../src/ui/curation/edits';
import { valuesCondition } from '../../../src/ui/curation/expressions';
import { settle } from '../../../src/ui/curation/inputs';
import { suggestKeys } from '../../../src/ui/curation/join-keys';
import { readShape } from '../../../src/ui/curation/read';
import { printShape } from '../../../src/ui/curation/shape';
import { replaceStatement, Steps } from '../../../src/ui/curation/steps.svelte';
import { TRANSFORMS } from '../../../src/ui/curation/transforms';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';

const db = await openEngine();
afterAll(() => db.close());
await db.sql(`CREATE TABLE t AS SELECT i::INTEGER AS id, (i * 7 % 5)::INTEGER AS a, nullif(i % 3, 0)::INTEGER AS b FROM range(12) r(i);
  CREATE TABLE u AS FROM (VALUES (1, 10), (2, 20), (9, 90)) v(id, a)`);

const after = (sql, names, edit) => printShape(edit(readShape(sql, names)));

async function curate(sql, ...edits) {
  for (const edit of edits) sql = after(sql, (await answerOf(db, sql)).names, edit);
  return sql;
}

const double = (column, name) => derive(column, (x) => [{ name, sql: `${x} * 2` }]);
const above = (column, least) => filter(column, (x) => `${x} > ${least}`);
const COUNT = { name: 'n', column: 0, write: () => 'count(*)' };
const joinU = (type, left) => join({ type, path: 'u', columns: ['id', 'a'], keys: [{ left, right: 'id' }] });

describe('the SQL reads well', () => {
  test('steps go into one SELECT', async () => {
    expect(
      await curate(
        'FROM t',
        sort(1, true),
        rename(1, 'first one'),
        double(2, 'b'),
        above(2, 1),
        drop([0]),
        above(0, 0),
      ),
    ).toBe('SELECT a AS "first one", b * 2 AS b\nFROM t\nWHERE (b * 2) > 1\n  AND a > 0\nORDER BY "first one" DESC');
  });

  test('a star stays while it can', async () => {
    expect(await curate('select * from t', above(1, 2), calculate({ name: 'c', sql: 'a + b' }))).toBe(
      'SELECT *, a + b AS c\nFROM t\nWHERE a > 2',
    );
    await db.sql(`CREATE TABLE wide AS SELECT ${Array.from({ length: 30 }, (_, i) => `${i} AS c${i}`)}`);
    expect(await curate('FROM wide', drop([3]), rename(0, 'x'), double(1, 'c1'), drop([5]))).toBe(
      'SELECT * EXCLUDE (c6, c3) REPLACE (c1 * 2 AS c1) RENAME (c0 AS x)\nFROM wide',
    );
  });

  test('a filter of a measure is HAVING, and later steps follow in a common table', async () => {
    const grouped = await curate('FROM t WHERE id > 1', group([1], [COUNT]), above(1, 1));
    expect(grouped).toBe(
      'SELECT a, count(*) AS n\nFROM t\nWHERE id > 1\nGROUP BY a\nHAVING count(*) > 1\nORDER BY n DESC',
    );
    expect(await curate(grouped, calculate({ name: 'half', sql: 'n / 2' }))).toBe(
      `WITH grouped AS (\n  SELECT a, count(*) AS n\n  FROM t\n  WHERE id > 1\n  GROUP BY a\n  HAVING count(*) > 1\n)\nSELECT *, n / 2 AS half\nFROM grouped\nORDER BY n DESC`,
    );
  });

  test('a join names only what it adds', async () => {
    expect(await curate('FROM t', joinU('LEFT', 2))).toBe('SELECT t.*, u.a AS u_a\nFROM t\nLEFT JOIN u ON t.b = u.id');
  });

  test('comments and texts of several lines stay as they are', async () => {
    const sql = "SELECT 'x\ny' AS s, -- why\n  1 AS n";
    const curated = await curate(sql, drop([1]), rename(0, 'r'));
    expect(curated).toBe(
      "WITH original AS (\n  SELECT 'x\ny' AS s, -- why\n    1 AS n\n)\nSELECT s AS r\nFROM original",
    );
  });

  test.each(['name', 'year', 'time', 'filter', 'over', 'sample', 'rows', 'first', 'order', 'values', 'a "b"'])(
    'a column may be named %s',
    async (name) => {
      const sql = await curate(
        'FROM t',
        rename(1, name),
        sort(1, true),
        group([1], [COUNT]),
        calculate({ name: 'c', sql: 'n' }),
        above(0, 3),
        sort(0, false),
      );
      expect(await db.rows(sql)).toEqual([{ [name]: 4, n: 2, c: 2 }]);
    },
  );

  test('a name that is taken is refused', () => {
    expect(() => after('FROM t', ['id', 'a', 'b'], rename(0, 'B'))).toThrow('There is a column named "b" already.');
  });
});

test('a step gives the rows that it would give on a table of the result before it', async () => {
  const starts = [
    'FROM t',
    'SELECT id AS a, a AS id, b FROM t WHERE a > 0 OR b IS NULL ORDER BY a',
    'SELECT id, a + 1 AS c, c * 2 AS d FROM t WHERE c > 1',
    'SELECT * FROM t ORDER BY 2 DESC, 1 LIMIT 7 OFFSET 1',
    'SELECT a, b FROM t ORDER BY id % 4, id LIMIT 5',
    'SELECT DISTINCT a % 2 AS a, b FROM t',
    'SELECT a, sum(id) AS id, count(*) FROM t GROUP BY 1 HAVING count(*) > 1',
    'SELECT a % 2 AS k, b, max(id) m FROM t GROUP BY ALL',
    'SELECT a + 1 AS k, max(id) AS m FROM t GROUP BY k HAVING m > 8',
    'SELECT a, b, count(*) AS n FROM t GROUP BY ROLLUP (a, b)',
    'SELECT count(*) AS n, 1 AS one',
    'SELECT max(a) AS m, 1 AS one FROM t',
    'SELECT a, row_number() OVER (ORDER BY id) AS r FROM t',
    'SELECT id, unnest([a, b]) AS x FROM t',
    'SELECT * FROM t JOIN u ON t.b = u.id',
    'SELECT t.*, u.a FROM t JOIN u USING (id)',
    'SELECT a, a, id AS "A" FROM t',
    'SELECT * EXCLUDE (id) REPLACE ((a + 1) * 2 AS a) RENAME (b AS c) FROM t',
    'SELECT id, a FROM t UNION ALL FROM u',
    'WITH prepared AS (FROM t) SELECT b, (a IS DISTINCT FROM b)::INTEGER AS x FROM prepared AS u',
    'SELECT x: a, y: b FROM t QUALIFY row_number() OVER (ORDER BY id) < 9',
  ];
  const name = fc.constantFrom('a', 'b', 'id', 'c', 'n', 'new name');
  const kinds = {
    rename: (column, name) => rename(column, name),
    drop: (column) => drop([column]),
    change: (column, _, names) => double(column, names[column]),
    add: (column, name) => derive(column, (x) => [{ name, sql: `${x} % 3` }], true),
    unnest: (column, _, names) => derive(column, (x) => [{ name: names[column], sql: `unnest([${x}, 1])` }]),
    calculate: (column, name, names) => calculate({ name, sql: `"${names[column]}" + 1` }),
    total: (column, name, names) => calculate({ name, sql: `sum("${names[column]}") OVER ()` }),
    keep: (column) => above(column, 1),
    exclude: (column) => filter(column, (x) => valuesCondition(x, BIGINT, ['1', '2'], false)),
    sort: (column) => sort(column, true),
    group: (column) => group([column], [COUNT, { name: 'a', column: 0, write: (x) => `sum(${x})` }]),
    join: (column) => joinU('FULL', column),
  };
  const step = fc.tuple(fc.constantFrom(...Object.keys(kinds)), fc.nat(5), name);
  const check = async (start, steps) => {
    let sql = start;
    for (const [kind, place, newName] of steps) {
      const { names } = await answerOf(db, sql);
      await db.sql(`CREATE OR REPLACE TABLE before AS ${sql}`);
      const held = (await answerOf(db, 'FROM before')).names;
      const column = place % names.length;
      const isTaken =
        ['rename', 'add', 'calculate', 'total'].includes(kind) && held.some((other) => other.toLowerCase() === newName);
      if (isTaken || (kind === 'drop' && names.length === 1) || (String(held) !== String(names) && kind !== 'drop'))
        continue;
      const edit = kinds[kind](column, newName, names);
      sql = after(sql, names, edit);
      const [actual, expected] = [await answerOf(db, sql), await answerOf(db, after('FROM before', held, edit))];
      const sorted = actual.rows.map((row) => row[column]);
      expect(actual.rows.toSorted(), sql).toEqual(expected.rows.toSorted());
      if (kind === 'sort') expect(sorted, sql).toEqual(expected.rows.map((row) => row[column]));
    }
  };
  const numRuns = Number(process.env.CURATION_RUNS ?? 40);
  await fc.assert(fc.asyncProperty(fc.constantFrom(...starts), fc.array(step, { minLength: 3, maxLength: 6 }), check), {
    seed: 8,
    numRuns,
    endOnFailure: true,
  });
});

test.each([
  ['Change type', "'02/03/2016'", VARCHAR, { to: 'DATE', format: '%m/%d/%Y' }, ['2016-02-03']],
  ['Change type', "'soon'", VARCHAR, { to: 'DATE' }, [null]],
  ['Change type', "'1.239'", VARCHAR, { to: 'DECIMAL' }, ['1.24']],
  ['Change type', "'1:05 PM'", VARCHAR, { to: 'TIME', format: '%I:%M %p' }, ['13:05:00']],
  ['Change type', '-1.5::DOUBLE', DOUBLE, { to: 'BIGINT', rounding: 'floor' }, ['-2']],
  ['Change type', '1700000000', BIGINT, { to: 'TIMESTAMP' }, ['2023-11-14 22:13:20']],
  ['Change type', '45292.5::DOUBLE', DOUBLE, { to: 'TIMESTAMP', epoch: 'days' }, ['2024-01-01 12:00:00']],
  ['Change type', '20241231', BIGINT, { to: 'DATE', epoch: 'digits' }, ['2024-12-31']],
  ['Change type', "DATE '2024-01-02'", DATE, { to: 'VARCHAR', format: '%d.%m.' }, ['02.01.']],
  ['Split', "'a''b'", VARCHAR, { separator: "'", count: '3' }, ['a', 'b', null]],
  ['Split', "'a1b'", VARCHAR, { separator: '\\d', by: 'pattern', into: 'list' }, ['[a, b]']],
  ['Extract', "'abcde'", VARCHAR, { start: '2' }, ['bcd']],
  ['Extract', "'k=42'", VARCHAR, { by: 'pattern', pattern: '=(\\d+)', group: '1' }, ['42']],
  ['Extract', `'{"a":"x"}'`, VARCHAR, { by: 'path', path: '$.a' }, ['x']],
  ['Extract', "DATE '2024-05-06'", DATE, { part: 'dayname' }, ['Monday']],
  ['Replace', "'a.b.c'", VARCHAR, { find: '.', other: '-' }, ['a-b-c']],
  ['Replace', "'a1b22'", VARCHAR, { match: 'pattern', find: '\\d+' }, ['ab']],
  ['Replace', '-1', BIGINT, { find: '-1', by: 'null' }, [null]],
  ['Replace', 'NULL::DATE', DATE, { match: 'null', other: '2000-01-01' }, ['2000-01-01']],
  ['Trim', "' a '", VARCHAR, { side: 'ltrim' }, ['a ']],
  ['Change case', "'SAN jose'", VARCHAR, { to: 'initcap' }, ['San Jose']],
])('%s of %s', async (label, value, type, given, expected) => {
  const transform = TRANSFORMS.find((one) => one.label === label);
  const { values } = settle((before) => transform.inputs(type, before), given);
  const row = await db.rows(
    `SELECT [${[transform.write('x', values, type)].flat().map((sql) => `${sql}::VARCHAR`)}] AS v FROM (SELECT ${value} AS x)`,
  );
  expect(row).toEqual([{ v: expected }]);
});

test('keys are suggested by their values, and numbers also by their names', async () => {
  await db.sql(`CREATE TABLE customers AS SELECT i AS id, 'C' || i AS code, i % 3 AS tier FROM range(50) r(i)`);
  const columns = [
    ['id', 'BIGINT'],
    ['code', 'VARCHAR'],
    ['tier', 'BIGINT'],
  ].map(([name, type]) => ({ name, type }));
  const best = async (items) => {
    const over = db.submit(`SELECT ${items} FROM range(200) r(i)`);
    const { fields } = await over.profile();
    const [{ left, right, found }] = await suggestKeys(
      fields,
      { path: 'customers', short_name: 'customers', columns },
      (sql) => db.rows(sql, { over }),
    );
    return [fields[left].name, right, found];
  };
  expect(await best('i AS id, i % 5 AS quantity, i % 40 AS customer_id')).toEqual(['customer_id', 'id', 1]);
  expect(await best("i % 5 AS quantity, 'C' || i % 100 AS buyer")).toEqual(['buyer', 'code', 0.5]);
});

test('a step replaces only its own statement, and can be undone and taken again', () => {
  let text = 'INSERT INTO t FROM t;\nFROM t; -- all\nFROM t2';
  const rewrite = (from, to) => (text = replaceStatement(text, from, to));
  const steps = new Steps();
  steps.follow('FROM t');
  steps.take('FROM t', { label: 'Drop', sql: "SELECT '$&' FROM t" }, rewrite);
  expect(text).toBe("INSERT INTO t FROM t;\nSELECT '$&' FROM t; -- all\nFROM t2");
  steps.goTo(0, rewrite);
  expect(text).toBe('INSERT INTO t FROM t;\nFROM t; -- all\nFROM t2');
  text = 'SELECT a FROM t -- changed';
  steps.goTo(1, rewrite);
  expect(text).toBe("SELECT a FROM t -- changed\n;\n\nSELECT '$&' FROM t");
});
