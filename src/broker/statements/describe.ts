import { typeName, VARCHAR } from '../../core/types';
import { outputOf } from '../../plan/traversal';
import type { StatementOf } from '../../sql/ast';
import type { Rows, StatementContext } from '../context';
import { fieldsOf, rowsOf } from '../rows';
import { tableColumns, type ColumnDescription } from '../system/listings';

const fields = fieldsOf({
  column_name: VARCHAR,
  column_type: VARCHAR,
  null: VARCHAR,
  key: VARCHAR,
  default: VARCHAR,
  extra: VARCHAR,
});

export async function describe(
  { query, table }: StatementOf<'describe' | 'summarize'>,
  context: StatementContext,
): Promise<Rows> {
  const plan = await context.bind(query);
  const dataset = table && context.snapshot.find(table.path);
  const columns: readonly ColumnDescription[] = dataset?.kind === 'table' ? tableColumns(dataset) : outputOf(plan);
  return rowsOf(
    fields,
    columns.map((column) => [
      column.name,
      typeName(column.type),
      column.notNull ? 'NO' : 'YES',
      column.key ?? null,
      column.default ?? null,
      null,
    ]),
  );
}
