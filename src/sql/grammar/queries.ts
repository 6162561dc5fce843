import type { Span } from '../../core/errors';
import type { CommonTable, Expression, GroupingItem, Query, QueryBody, Select, SelectItem } from '../ast';
import type { SetOperation, TableExpression } from '../ast';
import { unsupported, type Cursor } from '../cursor';
import { parseHints } from './hints';
import { MAX_KEYS, MAX_ROLLUP_ITEMS, QUERY_DEPTH, SUMMARY_DEPTH } from '../limits';
import { orderBy, windowSpecification } from './calls';
import { expression } from './expressions';
import { pivotStatement, unpivotStatement } from './pivots';
import { inspection } from './statements';
import { fromClause, sample, tablePrimary } from './tables';

const pivotWords = ['pivot', 'pivot_wider', 'unpivot', 'pivot_longer'];
const queryStarts = new Set(['select', 'from', 'with', 'table', 'describe', 'summarize', 'show', ...pivotWords]);
const queryContinuations = new Set([')', 'union', 'intersect', 'except', 'order', 'limit', 'offset', 'fetch']);

export const atQuery = (cursor: Cursor, ahead = 0): boolean =>
  queryStarts.has(cursor.peek(ahead).key) ||
  (cursor.peek(ahead).key === 'values' && cursor.peek(ahead + 1).key === '(');

/** Tells `((SELECT 1) UNION SELECT 2)` from `((SELECT 1) + 2)` by what follows each inner parenthesis. */
export function atParenthesizedQuery(cursor: Cursor): boolean {
  if (!cursor.at('(')) return false;
  let ahead = 1;
  for (; cursor.peek(ahead).key === '('; ahead++) if (!queryContinuations.has(cursor.peekPast(ahead).key)) return false;
  return atQuery(cursor, ahead);
}

/** `SELECT * FROM table`. */
export function selectAll(from: TableExpression): Select {
  const { span } = from;
  return { kind: 'select', items: [{ expr: { kind: 'star', span } }], from, span };
}

export const query = (cursor: Cursor): Query =>
  cursor.nested(QUERY_DEPTH - 2, () => queryAfter(cursor, cursor.token, withClause(cursor)));

/** The rest of a query that began at `first`, after its WITH clause. */
export function queryAfter(cursor: Cursor, first: Span, common: Query['with']): Query {
  const body = setOperations(cursor, ['union', 'except'], () => setOperations(cursor, ['intersect'], term));
  const modifiers = { orderBy: orderBy(cursor), ...limits(cursor) };
  cursor.refuse('for update', 'FOR UPDATE');
  const span = cursor.since(first);
  const whole: Query = { kind: 'query', with: common, body, ...modifiers, span };
  return body.kind === 'query' && isBare(whole) ? { ...body, span } : whole;
}

const isBare = (node: Query): boolean => !(node.with ?? node.orderBy ?? node.limit ?? node.offset);

export function withClause(cursor: Cursor): Query['with'] {
  if (!cursor.accept('with')) return undefined;
  return { recursive: cursor.accept('recursive'), tables: cursor.list(commonTable, MAX_KEYS) };
}

function commonTable(cursor: Cursor): CommonTable {
  const name = cursor.name();
  const columns = cursor.at('(') ? cursor.names() : [];
  cursor.refuse('using key');
  cursor.expect('as');
  cursor.acceptOne(['materialized', 'not materialized']);
  return { name, columns, query: cursor.parenthesized(query) };
}

function limits(cursor: Cursor): Pick<Query, 'limit' | 'limitPercent' | 'offset'> {
  let limit: Expression | undefined;
  let offset: Expression | undefined;
  let limitPercent: true | undefined;
  for (;;) {
    const first = cursor.token;
    if (!limit && cursor.accept('limit')) {
      limit = cursor.accept('all') ? { kind: 'null', span: cursor.since(first) } : expression(cursor);
      limitPercent = cursor.acceptOne(['%', 'percent']) && true;
    } else if (!limit && cursor.acceptOne(['fetch first', 'fetch next'])) {
      const isOne = cursor.at('row') || cursor.at('rows');
      limit = isOne ? { kind: 'number', text: '1', span: cursor.since(first) } : expression(cursor);
      cursor.expectOne(['rows', 'row']);
      cursor.refuse('with ties', 'FETCH … WITH TIES');
      cursor.expect('only');
    } else if (!offset && cursor.accept('offset')) {
      offset = expression(cursor);
      cursor.acceptOne(['rows', 'row']);
    } else return { limit, limitPercent, offset };
  }
}

function setOperations(
  cursor: Cursor,
  operators: readonly SetOperation['op'][],
  input: (cursor: Cursor) => QueryBody,
): QueryBody {
  const first = cursor.token;
  let left = input(cursor);
  let inputs: QueryBody[] = [];
  let run: Pick<SetOperation, 'op' | 'all' | 'byName'> | undefined;
  for (let op; (op = cursor.acceptOne(operators));) {
    const all = cursor.acceptOne(['all', 'distinct']) === 'all';
    const byName = op === 'union' && cursor.accept('by', 'name');
    if (run?.op !== op || run.all !== all || run.byName !== byName) {
      cursor.deepen();
      [run, inputs] = [{ op, all, byName }, [left]];
    }
    inputs.push(input(cursor));
    left = { kind: 'setOperation', ...run, inputs, span: cursor.since(first) };
  }
  return left;
}

function term(cursor: Cursor): QueryBody {
  const first = cursor.token;
  switch (first.key) {
    case '(': {
      // Mere parentheses do not hide a query's tables from an ORDER BY outside them.
      const inner = cursor.parenthesized(query);
      return isBare(inner) ? inner.body : inner;
    }
    case 'select':
    case 'from':
      return select(cursor);
    case 'values':
      cursor.next();
      return {
        kind: 'values',
        rows: cursor.list(() => cursor.parenthesizedList(expression), Infinity),
        span: cursor.since(first),
      };
    case 'table':
      cursor.next();
      return selectAll(tablePrimary(cursor));
    case 'pivot':
    case 'pivot_wider':
      return selectAll(pivotStatement(cursor));
    case 'unpivot':
    case 'pivot_longer':
      return selectAll(unpivotStatement(cursor));
    case 'describe':
    case 'summarize':
    case 'show': {
      const statement = cursor.nested(first.key === 'summarize' ? SUMMARY_DEPTH : 0, () => inspection(cursor));
      return selectAll({ kind: 'report', statement, span: cursor.since(first) });
    }
    default:
      throw cursor.fail('a query');
  }
}

/** `expression [[AS] alias]` or `alias: expression`. */
export function selectItem(cursor: Cursor, content = expression): SelectItem {
  if (cursor.peek(1).key === ':') {
    const alias = cursor.label();
    cursor.next();
    return { expr: content(cursor), alias };
  }
  return { expr: content(cursor), alias: cursor.alias() };
}

function selectClause(cursor: Cursor): Pick<Select, 'hints' | 'distinct' | 'items'> {
  const hints = parseHints(cursor.token.hint);
  let distinct: Select['distinct'];
  if (cursor.acceptOne(['distinct', 'all']) === 'distinct')
    distinct = cursor.accept('on') ? cursor.parenthesizedList(expression, MAX_KEYS) : true;
  if (cursor.at('top') && cursor.peek(1).kind === 'number') throw unsupported('SELECT TOP; use LIMIT', cursor.token);
  const items = cursor.list(() => selectItem(cursor));
  cursor.refuse('into', 'SELECT INTO; use CREATE TABLE … AS');
  return { hints, distinct, items };
}

function select(cursor: Cursor): Select {
  const first = cursor.token;
  let from = cursor.accept('from') ? fromClause(cursor) : undefined;
  const head = from && !cursor.at('select') ? selectAll(from) : (cursor.expect('select'), selectClause(cursor));
  from ??= cursor.accept('from') ? fromClause(cursor) : undefined;
  const sampled = (): Select['sample'] => (cursor.accept('using', 'sample') ? sample(cursor) : undefined);
  const earlySample = sampled();
  return {
    kind: 'select',
    ...head,
    from,
    omit: cursor.accept('omit') ? (cursor.expect('record', 'if'), expression(cursor)) : undefined,
    where: cursor.accept('where') ? expression(cursor) : undefined,
    groupBy: cursor.accept('group') ? groupBy(cursor) : undefined,
    having: cursor.accept('having') ? expression(cursor) : undefined,
    windows: cursor.accept('window')
      ? cursor.list(() => ({ name: cursor.name(), window: (cursor.expect('as'), windowSpecification(cursor)) }))
      : undefined,
    qualify: cursor.accept('qualify') ? expression(cursor) : undefined,
    sample: earlySample ?? sampled(),
    span: cursor.since(first),
  };
}

function groupBy(cursor: Cursor): Select['groupBy'] {
  cursor.expect('by');
  return cursor.acceptOne(['all', '*']) ? 'all' : cursor.list(groupingItem, MAX_KEYS);
}

function groupingItem(cursor: Cursor): GroupingItem {
  const first = cursor.token;
  if (cursor.accept('(', ')')) return { kind: 'row', items: [], span: cursor.since(first) };
  const opening = cursor.acceptOne(['rollup (', 'cube (', 'grouping sets (']);
  if (!opening) return expression(cursor);
  const items = cursor.nested(1, () =>
    cursor.list(groupingItem, opening === 'rollup (' ? MAX_ROLLUP_ITEMS : undefined),
  );
  cursor.expect(')');
  const form = opening === 'rollup (' ? 'rollup' : opening === 'cube (' ? 'cube' : 'sets';
  return { kind: 'grouping', form, items, span: cursor.since(first) };
}
