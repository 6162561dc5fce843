/** Stores rows that have all of a table's columns, in the way that the table keeps them. */
import type { StoredTable } from '../../catalog/dataset';
import { columnRef } from '../../plan/expression';
import type { Plan } from '../../plan/logical';
import { outputOf } from '../../plan/traversal';
import type { Segment } from '../../segments/segment';
import type { Rows, StatementContext } from '../context';
import { writeSegments, type Enclosed } from './writer';

/** Every row stays a row. */
export async function writeTableRows(
  { table: { columns }, datasource }: StoredTable,
  batches: Rows['batches'],
  context: StatementContext,
  enclosed?: Enclosed,
): Promise<Segment[]> {
  if (!datasource) return writeSegments(columns, batches, context, enclosed);
  const { writePartitioned } = await import('../datasources/partition');
  return writePartitioned({ columns, datasource }, batches, context, enclosed);
}

/** A datasource may roll these rows up, and sort them. */
export async function writeNewRows(
  { table: { columns }, datasource }: StoredTable,
  plan: Plan,
  context: StatementContext,
  enclosed?: Enclosed,
): Promise<Segment[]> {
  if (!datasource) return writeSegments(columns, context.run(plan), context, enclosed);
  const { storeRows } = await import('../datasources/store');
  return storeRows({ columns, datasource }, { plan, values: outputOf(plan).map(columnRef) }, context, enclosed);
}
