import type { TimedSegment } from '../../catalog/datasource';
import { BIGINT } from '../../core/types';
import { literal } from '../../plan/expression';
import type { Rows, StatementContext } from '../context';
import { project } from '../writes/plans';
import type { Enclosed } from '../writes/writer';
import { writePartitioned } from './partition';
import { inOneRun, merged } from './rewrite';
import { rolledUp, sorted, type Relation, type Shape } from './shape';

/** Runs a bound plan and stores its rows as a datasource keeps them: rolled up, partitioned and clustered. */
export async function storeRows(
  shape: Shape,
  rows: Relation,
  context: StatementContext,
  enclosed?: Enclosed,
): Promise<TimedSegment[]> {
  const { rollup, clusteredBy } = shape.datasource;
  const run = ({ plan, values }: Relation): Rows['batches'] => context.run(project(plan, values, context));
  const width = shape.columns.length;
  const values = rows.values.slice(0, width);
  if (rollup) {
    const weighted = { ...rows, values: [...values, rows.values.at(width) ?? literal(1n, BIGINT)] };
    const batches = run(sorted(shape, rolledUp(shape, weighted, context)));
    return inOneRun(await writePartitioned(shape, batches, context, enclosed));
  }
  const batches = run({ ...rows, values });
  if (clusteredBy.length === 0) return writePartitioned(shape, batches, context, enclosed);
  const unsorted = await writePartitioned(shape, batches, context);
  try {
    return await merged(shape, unsorted, context, enclosed);
  } finally {
    context.catalog.discard(unsorted);
  }
}
