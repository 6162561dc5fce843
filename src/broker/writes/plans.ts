/** The pieces that writes make their logical plans from. */
import type { Table, TableColumn } from '../../catalog/table';
import { newId } from '../../core/ids';
import { BIGINT } from '../../core/types';
import type { Value } from '../../core/values';
import { valueAt, type Batch } from '../../core/vector';
import { columnRef, compare, type Column, type Expr } from '../../plan/expression';
import { ROW_NUMBER_FIELD, type JoinType, type Plan } from '../../plan/logical';
import type { Segment } from '../../segments/segment';
import type { StatementContext } from '../context';

/** A plan, with the columns that stand for a table's and the one that numbers its rows from 0. */
export interface Numbered {
  readonly plan: Plan;
  readonly columns: readonly Column[];
  readonly rowNumber: Column;
}

/** Reads any stored segments, whether or not a table lists them. */
export function scan(
  columns: readonly TableColumn[],
  segments: readonly Segment[],
  { planContext }: StatementContext,
): Numbered {
  const id = newId();
  const table: Table = { id, name: 'segments', version: id, columns, segments, stored: true };
  const read = columns.map(({ name, type, field }) => ({ ...planContext.newColumn(name, type), field }));
  const rowNumber = { ...planContext.newColumn('rowid', BIGINT), field: ROW_NUMBER_FIELD };
  return { plan: { kind: 'scan', table, columns: [...read, rowNumber] }, columns: read, rowNumber };
}

export const project = (input: Plan, exprs: readonly Expr[], { planContext }: StatementContext): Plan => ({
  kind: 'project',
  input,
  assignments: exprs.map((expr, i) => ({ column: planContext.newColumn(`column${i}`, expr.type), expr })),
});

export const filter = (input: Plan, ...conditions: Expr[]): Plan => ({ kind: 'filter', input, conditions });

export const join = (type: JoinType, left: Plan, right: Plan, conditions: readonly Expr[]): Plan => ({
  kind: 'join',
  type,
  left,
  right,
  conditions,
});

export const allEqual = (left: readonly Column[], right: readonly Column[]): Expr[] =>
  left.map((column, i) => compare('=', columnRef(column), columnRef(right[i])));

export const sortBy = (input: Plan, column: Column): Plan => ({
  kind: 'sort',
  input,
  keys: [{ expr: columnRef(column), descending: false, nullsFirst: false }],
});

/** No reflection has these rows, and none knows row numbers. */
export const runDirectly = (plan: Plan, context: StatementContext): AsyncGenerator<Batch> =>
  context.run(plan, { reflections: false });

export const valuesOf = ({ rowCount, vectors }: Batch): Value[][] =>
  Array.from({ length: rowCount }, (_, row) => vectors.map((vector) => valueAt(vector, row)));

export async function firstRow(plan: Plan, context: StatementContext): Promise<Value[] | undefined> {
  const rows: Value[][] = [];
  for await (const batch of runDirectly({ kind: 'limit', input: plan, count: 1, offset: 0 }, context)) {
    rows.push(...valuesOf(batch));
  }
  return rows[0];
}
