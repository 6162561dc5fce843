import { describe, expect, test } from 'vitest';
import { MAX_DEPTH } from '../../../src/sql/limits';
import { quoteName } from '../../../src/sql/names';
import { parse, parseExpression } from '../../../src/sql/parser';
import { print, printExpression } from '../../../src/sql/printer';

const withoutPlaces = (tree) =>
  JSON.parse(JSON.stringify(tree, (key, value) => (key === 'span' || key === 'sql' ? undefined : value)));

function failureOf(sql) {
  try {
    parse(sql);
  } catch ({ code, message, span }) {
    return { code, message, at: span && sql.slice(span.start, span.end) };
  }
}

test.each([
  ['a + b * c - d', '((a + (b * c)) - d)'],
  ['NOT a = b OR c AND d AND e', '((NOT (a = b)) OR (c AND d AND e))'],
  ['a || b + c LIKE d', '((a || (b + c)) ~~ d)'],
  ['a BETWEEN b AND c AND d', '((a BETWEEN b AND c) AND d)'],
  ['-a::INT ^ 2', '(-(CAST(a AS INTEGER)) ^ 2)'],
  ['a = b IS NOT NULL', '((a = b) IS NOT NULL)'],
  ['(~a) + 1', '((~(a)) + 1)'],
  ['a - -1', '(a - -1)'],
  ['f(?, $5, ?, $x)', 'f($1, $5, $6, $x)'],
])('%s groups as %s', (sql, grouped) => {
  expect(printExpression(parseExpression(sql))).toBe(grouped);
});

test.each([
  'CREATE OR REPLACE TABLE a.b (k INTEGER PRIMARY KEY, s VARCHAR(9) NOT NULL DEFAULT 1 + 2, UNIQUE (s), CHECK (k > 0),)',
  'CREATE TABLE IF NOT EXISTS t (x, y) AS FROM u',
  'CREATE VDS "@ann"."my view" (x) AS SELECT /*+ no_reflections */ 1',
  'CREATE SCHEMA IF NOT EXISTS s',
  'DROP VIEW IF EXISTS v CASCADE',
  'WITH w AS (FROM u) INSERT OR REPLACE INTO t (a, b) VALUES (1, DEFAULT)',
  'INSERT INTO t BY NAME (FROM u) ON CONFLICT (k) DO NOTHING',
  'INSERT INTO t DEFAULT VALUES',
  'UPDATE t x SET a = 1, (b, c) = (2, DEFAULT) FROM u, v WHERE x.k = u.k',
  'DELETE FROM t USING u WHERE t.k = u.k',
  'TRUNCATE t',
  'ALTER TABLE IF EXISTS t ADD COLUMN IF NOT EXISTS c TIMESTAMP(3) WITH TIME ZONE',
  'ALTER TABLE t DROP reflection',
  'ALTER TABLE t RENAME a TO b',
  'ALTER VIEW v RENAME TO w',
  'ALTER SCHEMA a.b MOVE TO c',
  "ALTER TABLE t SET TAGS ('a', 'b')",
  "COMMENT ON COLUMN t.c IS 'it''s'",
  'ALTER TABLE t ALTER a SET DATA TYPE DECIMAL(9, 2) USING a * 2',
  'ALTER TABLE t ALTER a DROP DEFAULT',
  'ALTER TABLE t ALTER a SET NOT NULL',
  'ALTER DATASET d CREATE RAW REFLECTION r USING DISPLAY (a, b) LOCALSORT BY (b) PARTITION BY (a) DISTRIBUTE BY (a)',
  'ALTER TABLE d CREATE AGGREGATE REFLECTION r USING DIMENSIONS (a, t BY DAY) MEASURES (x (SUM, APPROXIMATE COUNT DISTINCT), y)',
  'ALTER VIEW d CREATE EXTERNAL REFLECTION r USING s.other',
  'ALTER TABLE d DROP REFLECTION r',
  'ALTER TABLE d DISABLE REFLECTION r',
  'ALTER PDS d REFRESH METADATA',
  'OPTIMIZE REFLECTIONS',
  'EXPLAIN PLAN FOR SELECT 1',
  'EXPLAIN ANALYZE (SELECT 1 LIMIT 1) UNION ALL BY NAME SELECT 2 ORDER BY ALL',
  'DESCRIBE s.t',
  "SUMMARIZE 'https://example.org/a.csv'",
  'SHOW TABLES FROM s',
  "SET TIME ZONE 'Asia/Tokyo'",
  'RESET use_reflections',
])('%s is the same once printed', (sql) => {
  const [statement] = parse(sql);
  expect(withoutPlaces(parse(print(statement)))).toEqual([withoutPlaces(statement)]);
});

test('a statement knows its own text, and a view that of its query', () => {
  const sql = "; SELECT ';' ; -- done\nCREATE VIEW v AS (SELECT ? /* why */ + 1);";
  const statements = parse(sql);
  expect(statements.map(({ span }) => sql.slice(span.start, span.end))).toEqual([
    "SELECT ';'",
    'CREATE VIEW v AS (SELECT ? /* why */ + 1)',
  ]);
  expect(statements[1].sql).toBe('(SELECT ? /* why */ + 1)');
});

test.each(['plain', 'Mixed', 'select', 'left', 'lambda', 'interval', 'a b', 'a"b', '1st', 'é', '"; DROP TABLE t; --'])(
  'the name %s survives quoting',
  (name) => {
    const [{ body }] = parse(`SELECT ${quoteName(name)} FROM ${quoteName(name)}`);
    expect([body.items[0].expr.path, body.from.name.path]).toEqual([[name], [name]]);
  },
);

test.each([
  ['SELECT * FORM t', 'FORM', /Did you mean FROM/],
  ['SELECT a FROM t GRUOP BY a', 'GRUOP', /Did you mean GROUP/],
  ['SELECT a FROM t ORDER a', 'a', /expected BY/],
  ['SELECT (1', '1', /at the end: expected "\)"/],
  ['SELECT a, FROM WHERE', 'WHERE', /expected a dataset/],
  ['SELECT ‘a’', '‘', /straight single quotes/],
  ['SELECT 1 /* open', '/* open', /comment is never closed/],
  ['SELECT 0xFF', '0xF', /Hexadecimal/],
  ['SELECT {a 1}', '1', /expected ":"/],
  ['CREATE INDEX i ON t (a)', 'INDEX', /CREATE INDEX/],
])('%s is refused at %s', (sql, at, message) => {
  expect(failureOf(sql)).toMatchObject({ at, message: expect.stringMatching(message) });
});

describe('size', () => {
  const many = (item, separator) => Array(50_000).fill(item).join(separator);

  test.each([
    ['IN', `SELECT a IN (${many('1', ',')})`, (body) => body.items[0].expr.items],
    ['OR', `SELECT ${many('a = 1', ' OR ')}`, (body) => body.items[0].expr.terms],
    ['UNION', many('SELECT 1', ' UNION '), (body) => body.inputs],
    ['VALUES', `VALUES ${many('(1)', ',')}`, (body) => body.rows],
  ])('a long %s is flat', (_, sql, partsOf) => {
    expect(partsOf(parse(sql)[0].body)).toHaveLength(50_000);
  });

  const chain = ' + 1'.repeat(MAX_DEPTH / 2);
  test.each([
    ['parentheses', `SELECT ${many('(', '')}1`],
    ['signs', `SELECT ${many('- ', '')}1`],
    ['sums', `SELECT ${many('1', '+')}`],
    ['sums of sums', `SELECT ((1${chain})${chain})${chain}`],
    ['casts', `SELECT 1${many('::INT', '')}`],
    ['subqueries', many('FROM (', '')],
    ['parenthesized queries', `${many('(', '')}SELECT 1${many(')', '')}`],
    ['joins', `FROM ${many('t', ',')}`],
    ['set operations', many('SELECT 1 UNION SELECT 1', ' EXCEPT ')],
    ['EXPLAINs', many('EXPLAIN', ' ')],
  ])('too many %s are refused', (_, sql) => {
    expect(failureOf(sql)).toMatchObject({ code: 'limit_exceeded', message: expect.stringContaining(`${MAX_DEPTH}`) });
  });
});
