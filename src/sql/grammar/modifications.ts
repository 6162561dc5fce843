/** INSERT, UPDATE and DELETE. Each takes where its statement began, and the WITH clause before it. */
import { LochanError, type Span } from '../../core/errors';
import type { Expression, Name, Query, SetClause, Statement, StatementOf } from '../ast';
import type { Cursor } from '../cursor';
import { layout } from './datasources';
import { expression } from './expressions';
import { atParenthesizedQuery, query, selectItem } from './queries';
import { datasetName, fromClause } from './tables';

const finish = (cursor: Cursor, first: Span): Pick<StatementOf<'insert'>, 'returning' | 'span'> => ({
  returning: cursor.accept('returning') ? cursor.list(selectItem) : undefined,
  span: cursor.since(first),
});

const where = (cursor: Cursor): Expression | undefined => (cursor.accept('where') ? expression(cursor) : undefined);

export function insert(cursor: Cursor, first: Span, common: Query['with']): Statement {
  cursor.expect('insert');
  let onConflict: StatementOf<'insert'>['onConflict'];
  if (cursor.accept('or')) onConflict = cursor.expectOne(['ignore', 'replace']);
  cursor.expect('into');
  const table = datasetName(cursor);
  const isPlain = !common && !onConflict;
  if (isPlain && cursor.accept('events'))
    return { kind: 'insertEvents', table, query: query(cursor), span: cursor.since(first) };
  const alias = cursor.accept('as') ? cursor.name() : undefined;
  const byName = cursor.accept('by') && cursor.expectOne(['name', 'position']) === 'name';
  const columns = !byName && cursor.at('(') && !atParenthesizedQuery(cursor) ? cursor.names() : undefined;
  const source = cursor.accept('default', 'values') ? undefined : query(cursor);
  const partitioning = isPlain && source && layout(cursor);
  if (partitioning)
    return { kind: 'load', table, columns, query: source, layout: partitioning, span: cursor.since(first) };
  let conflictKey: Name[] | undefined;
  if (!onConflict && cursor.accept('on', 'conflict')) {
    conflictKey = cursor.at('(') ? cursor.names() : undefined;
    const ignores = cursor.expectOne(['do nothing', 'do update set']) === 'do nothing';
    onConflict = ignores ? 'ignore' : { set: cursor.list(setClauses).flat(), where: where(cursor) };
  }
  const rows = { columns, byName, query: source };
  return { kind: 'insert', with: common, table, alias, ...rows, onConflict, conflictKey, ...finish(cursor, first) };
}

function setClauses(cursor: Cursor): SetClause[] {
  const columns = cursor.at('(') ? cursor.names() : [cursor.name('a column name')];
  cursor.expect('=');
  const value = expression(cursor);
  const values = columns.length > 1 && value.kind === 'row' ? value.items : [value];
  if (values.length !== columns.length)
    throw new LochanError('syntax', `Expected a row of ${columns.length} values, one for each column.`, value.span);
  return columns.map((column, i) => ({ column, value: values[i] }));
}

export function update(cursor: Cursor, first: Span, common: Query['with']): Statement {
  cursor.expect('update');
  const table = datasetName(cursor);
  const alias = cursor.at('set') ? undefined : cursor.alias();
  cursor.expect('set');
  const set = cursor.list(setClauses).flat();
  const from = cursor.accept('from') ? fromClause(cursor) : undefined;
  return { kind: 'update', with: common, table, alias, set, from, where: where(cursor), ...finish(cursor, first) };
}

export function deletion(cursor: Cursor, first: Span, common: Query['with']): Statement {
  if (cursor.accept('truncate')) {
    cursor.accept('table');
    return { kind: 'delete', table: datasetName(cursor), span: cursor.since(first) };
  }
  cursor.expect('delete', 'from');
  const table = datasetName(cursor);
  const alias = cursor.alias();
  const using = cursor.accept('using') ? fromClause(cursor) : undefined;
  return { kind: 'delete', with: common, table, alias, using, where: where(cursor), ...finish(cursor, first) };
}
