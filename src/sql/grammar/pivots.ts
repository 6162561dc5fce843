/** PIVOT and UNPIVOT, each as a clause after a table and as a statement. */
import type { Name, Pivot, PivotKey, SelectItem, TableExpression, Unpivot } from '../ast';
import type { Cursor } from '../cursor';
import { operand } from './expressions';
import { atParenthesizedQuery, query, selectItem } from './queries';
import { joinedTable } from './tables';

const item = (cursor: Cursor): SelectItem => selectItem(cursor);

function pivotKey(cursor: Cursor): PivotKey {
  const expr = operand(cursor);
  if (!cursor.accept('in')) return { expr };
  if (atParenthesizedQuery(cursor)) return { expr, query: cursor.parenthesized(query) };
  return { expr, values: cursor.parenthesizedList(item) };
}

const groupBy = (cursor: Cursor): Name[] | undefined =>
  cursor.accept('group', 'by') ? cursor.list(() => cursor.name('a column name')) : undefined;

export function pivotClause(cursor: Cursor, source: TableExpression): Pivot {
  cursor.expect('pivot', '(');
  const aggregates = cursor.list(item);
  cursor.expect('for');
  const keys = [pivotKey(cursor)];
  while (!cursor.atListEnd()) keys.push(pivotKey(cursor));
  const groups = groupBy(cursor);
  cursor.expect(')');
  return { kind: 'pivot', source, keys, aggregates, groupBy: groups, span: cursor.since(source.span) };
}

export function pivotStatement(cursor: Cursor): Pivot {
  const first = cursor.next();
  return {
    kind: 'pivot',
    source: joinedTable(cursor),
    keys: cursor.accept('on') ? cursor.list(pivotKey) : [],
    aggregates: cursor.accept('using') ? cursor.list(item) : [],
    groupBy: groupBy(cursor),
    span: cursor.since(first),
  };
}

const oneOrMoreNames = (cursor: Cursor): Name[] => (cursor.at('(') ? cursor.names() : [cursor.name()]);

export function unpivotClause(cursor: Cursor, source: TableExpression): Unpivot {
  cursor.expect('unpivot');
  const includeNulls = cursor.acceptOne(['include nulls', 'exclude nulls']) === 'include nulls';
  cursor.expect('(');
  const valueColumns = oneOrMoreNames(cursor);
  cursor.expect('for');
  const nameColumn = cursor.name();
  cursor.expect('in');
  const items = cursor.parenthesizedList(item);
  cursor.expect(')');
  return { kind: 'unpivot', source, items, nameColumn, valueColumns, includeNulls, span: cursor.since(source.span) };
}

export function unpivotStatement(cursor: Cursor): Unpivot {
  const first = cursor.next();
  const source = joinedTable(cursor);
  cursor.expect('on');
  const items = cursor.list(item);
  const span = cursor.since(first);
  let nameColumn: Name = { text: 'name', span };
  let valueColumns: Name[] = [{ text: 'value', span }];
  if (cursor.accept('into')) {
    cursor.expect('name');
    nameColumn = cursor.label();
    cursor.expectOne(['value', 'values']);
    valueColumns = cursor.list(oneOrMoreNames).flat();
  }
  return { kind: 'unpivot', source, items, nameColumn, valueColumns, includeNulls: false, span: cursor.since(first) };
}
