import { alterTable } from '../../catalog/changes';
import type { StoredTable } from '../../catalog/dataset';
import { LochanError } from '../../core/errors';
import { BIGINT } from '../../core/types';
import { ROW_NUMBER_NAME } from '../../plan/bind';
import { countRows } from '../../segments/statistics';
import type { Expression, Query, StatementOf, TableExpression } from '../../sql/ast';
import type { Rows, StatementContext } from '../context';
import { targetOf } from './columns';
import { Returned } from './returning';
import { commitRewrite, rewriteRows } from './rewrite';
import { aliasOf, commit, modify, refuseAggregates, requireColumns } from './target';

function refuseSameName(name: string, other: TableExpression): void {
  if (other.kind === 'join') return [other.left, other.right].forEach((side) => refuseSameName(name, side));
  const otherName = other.alias?.name.text ?? (other.kind === 'table' ? other.name.path.at(-1) : undefined);
  if (otherName?.toLowerCase() !== name.toLowerCase()) return;
  throw new LochanError('ambiguous', `"${name}" names the table that is changed. Give this one an alias.`, other.span);
}

/** The query for the rows that a statement picks: each one's number, once, and then `values`. */
function changesQuery(
  statement: StatementOf<'update' | 'delete'>,
  table: StoredTable,
  values: readonly Expression[],
): Query {
  const { span } = statement.table;
  const alias = aliasOf(statement, table);
  // By its whole path, since a CTE may have its name.
  const left: TableExpression = {
    kind: 'table',
    name: { path: table.path, span },
    span,
    alias: statement.alias && { name: alias, columns: [] },
  };
  const right = statement.kind === 'update' ? statement.from : statement.using;
  if (right) refuseSameName(alias.text, right);
  refuseAggregates('SET', values);
  const rowNumber: Expression = { kind: 'column', path: [alias.text, ROW_NUMBER_NAME], span };
  return {
    kind: 'query',
    span: statement.span,
    with: statement.with,
    body: {
      kind: 'select',
      span: statement.span,
      distinct: right && [rowNumber],
      items: [rowNumber, ...values].map((expr) => ({ expr })),
      from: right ? { kind: 'join', type: 'cross', left, right, span } : left,
      where: statement.where,
    },
  };
}

export const update = (statement: StatementOf<'update'>, context: StatementContext): Promise<number | Rows> =>
  modify(statement.table, context, async (table) => {
    const columns = requireColumns(
      table.table.columns,
      statement.set.map(({ column }) => column),
    );
    const query = changesQuery(
      statement,
      table,
      statement.set.map(({ value }) => value),
    );
    const plan = await context.bind(query, [{ type: BIGINT }, ...columns.map(targetOf)]);
    const returned = Returned.of(statement, table, context);
    const rewrite = await rewriteRows(table, plan, columns, context, returned);
    await commitRewrite(table, rewrite, columns, context);
    return returned ?? rewrite.rowCount;
  });

export const deleteRows = (statement: StatementOf<'delete'>, context: StatementContext): Promise<number | Rows> =>
  modify(statement.table, context, async (table) => {
    const returned = Returned.of(statement, table, context);
    if (!statement.where && !statement.using && !returned) {
      await commit(context, (draft) => alterTable(draft, table, { segments: [] }));
      return countRows(table.table.segments);
    }
    const plan = await context.bind(changesQuery(statement, table, []));
    const rewrite = await rewriteRows(table, plan, 'delete', context, returned);
    await commitRewrite(table, rewrite, [], context);
    return returned ?? rewrite.rowCount;
  });
