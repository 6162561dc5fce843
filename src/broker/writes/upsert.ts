/** The clauses of an INSERT that say what becomes of a row whose key is taken. */
import type { StoredColumn, StoredTable, UniqueKey } from '../../catalog/dataset';
import { LochanError } from '../../core/errors';
import { BIGINT } from '../../core/types';
import { ROW_NUMBER_NAME } from '../../plan/bind';
import { columnRef } from '../../plan/expression';
import type { Plan } from '../../plan/logical';
import type { ConflictUpdate, Expression, Select, StatementOf } from '../../sql/ast';
import { rewrite } from '../../sql/traversal';
import type { StatementContext } from '../context';
import { targetOf } from './columns';
import { keyColumns } from './constraints';
import { bindOver, GivenRows } from './over';
import { project, scan, type Numbered } from './plans';
import { aliasOf, findColumn, refuseAggregates, requireColumns } from './target';

/** The keys whose conflicts a statement settles. A conflict in any other is an error. */
export function settledKeys(
  { conflictKey, onConflict, table: { span } }: StatementOf<'insert'>,
  { keys, table }: StoredTable,
): readonly UniqueKey[] {
  if (conflictKey) {
    const named = requireColumns(table.columns, conflictKey);
    const key = keys.find(
      ({ fields }) => fields.length === named.length && named.every(({ field }) => fields.includes(field)),
    );
    if (key) return [key];
    const message = 'ON CONFLICT must name the columns of a PRIMARY KEY or UNIQUE constraint.';
    throw new LochanError('invalid_query', message, conflictKey[0].span);
  }
  if (onConflict === 'ignore' ? keys.length > 0 : keys.length === 1) return keys;
  const needs =
    onConflict === 'ignore'
      ? 'OR IGNORE needs a table with a'
      : `${onConflict === 'replace' ? 'OR REPLACE' : 'with ON CONFLICT and no columns'} needs a table with exactly one`;
  throw new LochanError('invalid_query', `INSERT ${needs} PRIMARY KEY or UNIQUE constraint.`, span);
}

/** For each row of the table that DO UPDATE changes: its number, and its new values for `columns`. */
export function updatedRows(
  statement: StatementOf<'insert'>,
  { set, where }: ConflictUpdate,
  { table, key, columns }: { table: StoredTable; key: UniqueKey; columns: readonly StoredColumn[] },
  rows: Numbered,
  context: StatementContext,
): Plan {
  const { span } = statement;
  const alias = aliasOf(statement, table);
  const names = table.table.columns.map(({ name }) => name);
  const all = scan(table.table.columns, table.table.segments, context);
  const stored = new GivenRows(alias, all.plan, [...names, ROW_NUMBER_NAME]);
  const excluded = new GivenRows(
    { text: 'excluded', span },
    project(rows.plan, rows.columns.map(columnRef), context),
    names,
  );
  const column = (...path: string[]): Expression => ({ kind: 'column', path, span });
  const terms = keyColumns(table, key).map(({ name }): Expression => ({
    kind: 'binary',
    op: '=',
    left: column(alias.text, name),
    right: column('excluded', name),
    span,
  }));
  refuseAggregates('SET', set);
  // A bare name is the table's column, though `excluded` has one too.
  const clauses = rewrite({ items: set.map(({ value }) => ({ expr: value })), where }, (node) =>
    node.kind === 'column' && node.path.length === 1 && findColumn(table.table.columns, node.path[0])
      ? { ...node, path: [alias.text, ...node.path] }
      : undefined,
  );
  const body: Select = {
    kind: 'select',
    items: [{ expr: column(alias.text, ROW_NUMBER_NAME) }, ...clauses.items],
    from: {
      kind: 'join',
      type: 'inner',
      left: stored.table,
      right: excluded.table,
      on: { kind: 'junction', op: 'and', terms, span },
      span,
    },
    where: clauses.where,
    span,
  };
  const targets = [{ type: BIGINT }, ...columns.map(targetOf)];
  return bindOver({ kind: 'query', with: statement.with, body, span }, [stored, excluded], context, targets).plan;
}
