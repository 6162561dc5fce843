/** CHECK constraints. */
import type { Check, StoredColumn, StoredTable } from '../../catalog/dataset';
import { pathName } from '../../catalog/path';
import { LochanError } from '../../core/errors';
import { showValue } from '../../core/format';
import { columnRef } from '../../plan/expression';
import type { Plan } from '../../plan/logical';
import { outputOf } from '../../plan/traversal';
import type { Segment } from '../../segments/segment';
import type { Expression, Name, Query, StoredExpression } from '../../sql/ast';
import { selectAll } from '../../sql/grammar/queries';
import { parseExpression } from '../../sql/parser';
import { rewrite, walk } from '../../sql/traversal';
import type { StatementContext } from '../context';
import { bindOver, GivenRows } from './over';
import { firstRow, project, scan } from './plans';
import { findColumn } from './target';

/** Without the name of the table, which may since have changed. */
const unqualified = (path: readonly string[], columns: Check['columns']): readonly string[] =>
  path.length > 1 && !findColumn(columns, path[0]) ? path.slice(1) : path;

/** The check's columns, in the rows that break it. */
function breaches(
  check: Check,
  condition: Expression,
  { columns, segments }: { readonly columns: readonly StoredColumn[]; readonly segments: readonly Segment[] },
  context: StatementContext,
): Plan {
  const { span } = condition;
  const read = check.columns.flatMap(({ field }) => columns.filter((column) => column.field === field));
  const { plan, columns: values, rowNumber } = scan(read, segments, context);
  const names = [...check.columns.map(({ name }) => name), '\0row'];
  const rows = new GivenRows(
    { text: 'row', span },
    project(plan, [...values, rowNumber].map(columnRef), context),
    names,
  );
  const operand = rewrite(condition, (node) =>
    node.kind === 'column' ? { ...node, path: unqualified(node.path, check.columns) } : undefined,
  );
  const where: Expression = { kind: 'unary', op: 'not', operand, span };
  const query: Query = { kind: 'query', body: { ...selectAll(rows.table), where }, span };
  return bindOver(query, [rows], context).plan;
}

export function defineCheck(
  { expr, sql }: StoredExpression,
  columns: readonly StoredColumn[],
  context: StatementContext,
): Check {
  const read = new Set<StoredColumn | undefined>();
  walk(expr, (node) => {
    if (node.kind === 'query' || node.kind === 'parameter')
      throw new LochanError('invalid_query', 'A CHECK cannot hold a subquery or a parameter.', node.span);
    if (node.kind === 'column') read.add(findColumn(columns, unqualified(node.path, columns)[0]));
  });
  const check = {
    sql,
    columns: columns.filter((column) => read.has(column)).map(({ name, field }) => ({ name, field })),
  };
  breaches(check, expr, { columns, segments: [] }, context);
  return check;
}

export async function runChecks(
  { checks = [], table: { columns }, path }: StoredTable,
  segments: readonly Segment[],
  context: StatementContext,
): Promise<void> {
  for (const check of checks) {
    const plan = breaches(check, parseExpression(check.sql), { columns, segments }, context);
    const row = await firstRow(plan, context);
    if (!row) continue;
    const shown = check.columns.map(({ name }, i) => `${name} is ${showValue(row[i], outputOf(plan)[i].type)}`);
    const cause = shown.length ? `: ${shown.join(', ')}` : '';
    throw new LochanError('constraint', `CHECK constraint failed on "${pathName(path)}" (${check.sql})${cause}.`);
  }
}

/** The checks that remain when a column goes. One that reads other columns too, or any with `keep`, forbids that. */
export function checksWithout(
  { checks = [] }: StoredTable,
  column: StoredColumn,
  { span }: Name,
  keep = false,
): Check[] {
  const reads = ({ columns }: Check): boolean => columns.some(({ field }) => field === column.field);
  const obstacle = checks.find((check) => reads(check) && (keep || check.columns.length > 1));
  if (!obstacle) return checks.filter((check) => !reads(check));
  const message = `CHECK (${obstacle.sql}) needs "${column.name}" as it is. Copy the rows into a new table instead.`;
  throw new LochanError('constraint', message, span);
}
