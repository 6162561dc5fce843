/** Plans that sort the rows of an INSERT by whether their keys are taken. A key with a NULL in it never is. */
import type { StoredColumn, StoredTable, UniqueKey } from '../../catalog/dataset';
import { aggregateCall } from '../../plan/compose';
import { columnRef, compare, type Column } from '../../plan/expression';
import type { JoinType, Plan } from '../../plan/logical';
import type { StatementContext } from '../context';
import { keyColumns } from './constraints';
import { allEqual, join, project, scan, type Numbered } from './plans';

const pick = ({ table }: StoredTable, rows: Numbered, columns: readonly StoredColumn[]): Column[] =>
  columns.map((column) => rows.columns[table.columns.indexOf(column)]);

function joinStored(type: JoinType, table: StoredTable, key: UniqueKey, rows: Numbered, context: StatementContext) {
  const columns = keyColumns(table, key);
  const stored = scan(columns, table.table.segments, context);
  const plan = join(type, rows.plan, stored.plan, allEqual(pick(table, rows, columns), stored.columns));
  return { plan, storedRow: stored.rowNumber };
}

/** The rows that share no key with a row of the table. */
export const withNewKeys = (table: StoredTable, rows: Numbered, context: StatementContext): Numbered =>
  table.keys.reduce((left, key) => ({ ...left, plan: joinStored('anti', table, key, left, context).plan }), rows);

/** The rows that share no key with an earlier one of them. */
export function firstOfEachKey(table: StoredTable, read: () => Numbered, context: StatementContext): Numbered {
  return table.keys.reduce((rows, key) => {
    const [columns, others] = [keyColumns(table, key), read()];
    const groups = pick(table, others, columns).map((column) => ({
      column: context.planContext.newColumn(column.name, column.type),
      expr: columnRef(column),
    }));
    const first = aggregateCall(context.planContext, 'min', [columnRef(others.rowNumber)]);
    const conditions = [
      ...allEqual(
        pick(table, rows, columns),
        groups.map(({ column }) => column),
      ),
      compare('>', columnRef(rows.rowNumber), columnRef(first.column)),
    ];
    const firsts: Plan = { kind: 'aggregate', input: others.plan, groups, aggregates: [first] };
    return { ...rows, plan: join('anti', rows.plan, firsts, conditions) };
  }, read());
}

/** For each row of a table whose key `rows` has too: its number, and the values of `rows` for some columns. */
export function replacedRows(
  table: StoredTable,
  key: UniqueKey,
  rows: Numbered,
  columns: readonly StoredColumn[],
  context: StatementContext,
): Plan {
  const { plan, storedRow } = joinStored('inner', table, key, rows, context);
  return project(plan, [storedRow, ...pick(table, rows, columns)].map(columnRef), context);
}
