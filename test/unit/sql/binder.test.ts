import { expect, test } from 'vitest';
import { nearest } from '../../../src/core/suggest';
import { DATE, INTEGER, TINYINT, typeName, VARCHAR } from '../../../src/core/types';
import { bindQuery, datasetsIn } from '../../../src/plan/bind';
import { PlanContext } from '../../../src/plan/context';
import { nodesOf, outputOf } from '../../../src/plan/traversal';
import { parse, parseExpression } from '../../../src/sql/parser';

const columns = [
  { field: 0, name: 'k', type: INTEGER },
  { field: 1, name: 'day', type: DATE },
];
const view = (name, sql) => ({ kind: 'view', name, sql });
const datasets = {
  t: { kind: 'table', table: { id: 't', name: 't', version: '1', columns, segments: [], stored: true } },
  hinted: view('hinted', 'SELECT /*+ NO_REFLECTIONS */ k FROM t'),
  broken: view('broken', 'SELECT gone FROM t'),
  circle: view('circle', 'FROM circle'),
};

/** Nothing here may need the executor. */
function bind(sql, { parameters, targets } = {}) {
  const context = new PlanContext(() => expect.unreachable('a constant was evaluated'));
  const lookup = ({ path }) => datasets[path[0]];
  return bindQuery(parse(sql)[0], { context, parameters, lookup, datasetNames: () => Object.keys(datasets) }, targets);
}

const typesOf = ({ plan }) => outputOf(plan).map(({ type }) => typeName(type));
const series = (length, item, separator = ', ') => Array.from({ length }, (_, i) => item(i)).join(separator);

function failureOf(sql) {
  try {
    bind(sql);
  } catch ({ code, message, span }) {
    return { code, message, at: span && sql.slice(span.start, span.end) };
  }
}

test.each([
  ['SELECT k, dya FROM t', 'not_found', 'dya'],
  ['SELECT 1 FROM t, hintd h', 'not_found', 'hintd'],
  ['SELECT 1 + abss(k) FROM t', 'not_found', 'abss'],
  ['SELECT k FROM t a, t b', 'ambiguous', 'k'],
  ['SELECT 1, (day * 2) + 1 FROM t', 'type_mismatch', 'day * 2'],
  ['SELECT 1 + t.k FROM t GROUP BY day', 'invalid_query', 't.k'],
  ['SELECT 1 FROM t WHERE k < max(k)', 'invalid_query', 'max(k)'],
  ['SELECT 1 FROM t, broken', 'not_found', 'broken'],
  ['SELECT 1 FROM circle', 'invalid_query', 'circle'],
])('%s is %s at %s', (sql, code, at) => {
  expect(failureOf(sql)).toMatchObject({ code, at });
});

test('a view cannot see the common tables or the columns of the query that reads it', () => {
  expect(typesOf(bind("WITH t AS (SELECT 'x' AS k) FROM hinted"))).toEqual(['INTEGER']);
  expect(failureOf('SELECT (FROM broken) FROM (SELECT 1 AS gone)').message).toMatch(/In the view "broken".*"gone"/);
});

test("a view's hints count", () => {
  expect(bind('FROM hinted').hints).toEqual([{ name: 'NO_REFLECTIONS', args: [] }]);
});

test('only a correlated subquery is a dependent join', () => {
  const isDependent = (sql) => nodesOf(bind(sql).plan).find(({ kind }) => kind === 'join').dependent;
  expect(isDependent('FROM t WHERE k IN (SELECT k FROM t)')).toBe(false);
  expect(isDependent('FROM t o WHERE k IN (SELECT k FROM t WHERE day = o.day)')).toBe(true);
  expect(isDependent('FROM t, LATERAL (SELECT 1)')).toBe(false);
  expect(isDependent('FROM t, (SELECT k + 1)')).toBe(true);
});

test('a parameter takes the type of its place', () => {
  const parameters = [{ value: '2024-01-01', type: VARCHAR }];
  expect(typesOf(bind('SELECT coalesce(day, ?), $1 FROM t', { parameters }))).toEqual(['DATE', 'VARCHAR']);
  expect(typesOf(bind('SELECT $When', { parameters: { when: parameters[0] } }))).toEqual(['VARCHAR']);
});

test('the values of an INSERT are cast to their columns one by one', () => {
  const targets = [{ type: VARCHAR }, { type: TINYINT, default: parseExpression('7') }];
  const bound = bind("VALUES ('a', DEFAULT), (NULL, 1)", { targets });
  expect(bound.plan.rows).toEqual([
    ['a', 7],
    [null, 1],
  ]);
  expect(typesOf(bind("VALUES ('a', '2'), (1.5, 1)", { targets }))).toEqual(['VARCHAR', 'TINYINT']);
});

test.each([
  `VALUES ${series(1000, (i) => `(${i}, -${i}.5, DATE '2024-01-01', INTERVAL ${i} DAY)`)}`,
  `FROM t WHERE day IN (${series(1000, (i) => `'${1000 + i}-01-01'`)})`,
  `FROM t WHERE (k, day) IN (${series(1000, (i) => `(${i}, NULL)`)})`,
])('a long list becomes one table (%#)', (sql) => {
  const tables = nodesOf(bind(sql).plan).filter(({ kind }) => kind === 'values');
  expect(tables.map(({ rows }) => rows.length)).toEqual([1000]);
});

test.each([
  ['aliases that double', `SELECT k AS a0, ${series(60, (i) => `a${i} + a${i} AS a${i + 1}`)} FROM t`],
  ['macros that double', `SELECT ${'nullif('.repeat(60)}k${', 1)'.repeat(60)} FROM t`],
  ['a chain of common tables', `WITH c0 AS (FROM t), ${series(2000, (i) => `c${i + 1} AS (FROM c${i})`)} FROM c2000`],
  ['subqueries side by side', `SELECT ${series(2000, () => '(SELECT 1)')}`],
  ['grouping sets', `SELECT 1 FROM t GROUP BY CUBE (${series(40, (i) => `k + ${i}`)})`],
])('%s are refused before they grow too large', (_, sql) => {
  expect(failureOf(sql).code).toBe('limit_exceeded');
});

test('the datasets of a statement leave out its common tables', () => {
  const [statement] = parse(`
    WITH a AS (FROM a), b AS (FROM a, read_parquet('u')) INSERT INTO target
    SELECT (WITH RECURSIVE r AS (FROM r) FROM r) FROM b, s.b, 'v', r`);
  expect(datasetsIn(statement).map(({ path, url }) => url ?? path.join('.'))).toEqual(['a', 'u', 's.b', 'v', 'r']);
});

test.each([
  ['dleay', 'delay'],
  ['ORDERKEY', 'l_orderkey'],
  ['zebra', undefined],
  ['x', undefined],
])('the nearest name to %s is %s', (name, meant) => {
  expect(nearest(name, ['day', 'delay', 'l_orderkey', 'k'])).toBe(meant);
});
