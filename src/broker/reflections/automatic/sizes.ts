import type { Dataset } from '../../../catalog/dataset';
import type { ReflectionLayout } from '../../../catalog/reflection';
import { aggregateCall } from '../../../plan/compose';
import type { Plan } from '../../../plan/logical';
import { nodesOf } from '../../../plan/traversal';
import type { Fields } from '../../../reflections/advice/pattern';
import { definingPlan } from '../../../reflections/definition';
import type { Segment } from '../../../segments/segment';
import { LOCAL_SCHEME } from '../../../sources/leaf';
import type { StatementContext } from '../../context';
import { collectValues } from '../../rows';
import { bindAnchor } from '../binding';

const SAMPLE_ROWS = 200_000;
const BYTES_A_VALUE = 8;

/** In the order of its times, which most queries take a range of. */
export const layoutFor = ({ dimensions, measures, computed, joins }: Fields): ReflectionLayout => ({
  type: 'aggregate',
  display: [],
  dimensions,
  measures,
  computed,
  joins,
  distributeBy: [],
  partitionBy: [],
  sortBy: dimensions.flatMap(({ column, grain }) => (grain ? [column] : [])).slice(0, 1),
});

export const estimateBytes = ({ dimensions, measures }: Fields, rowCount: number): number =>
  rowCount * BYTES_A_VALUE * (dimensions.length + measures.flatMap(({ kinds }) => kinds).length + 1);

function planOf(dataset: Dataset, fields: Fields, statement: StatementContext, rowLimit?: number): Plan {
  const anchor = bindAnchor(dataset, statement, statement.planContext, fields);
  const plan: Plan = rowLimit ? { kind: 'limit', input: anchor.plan, count: rowLimit, offset: 0 } : anchor.plan;
  return definingPlan(layoutFor(fields), { ...anchor, plan }, statement.planContext);
}

/**
 * Counts the groups of some dimensions, or gives Infinity where there are clearly more than `most`. A sample comes
 * first, so that millions of groups never push the user's data out of memory.
 */
export async function countGroups(
  dataset: Dataset,
  fields: Fields,
  most: number,
  statement: StatementContext,
): Promise<number> {
  async function count(rowLimit?: number): Promise<number> {
    const input = planOf(dataset, { ...fields, measures: [] }, statement, rowLimit);
    const aggregates = [aggregateCall(statement.planContext, 'count', [])];
    const [[groups]] = await collectValues(statement.run({ kind: 'aggregate', input, groups: [], aggregates }));
    return Number(groups);
  }
  const sampled = Math.ceil(Math.min(SAMPLE_ROWS, 2 * most));
  // As many groups of equal size are the most that a random sample would show.
  const expected = most * (1 - Math.exp(-sampled / most));
  return (await count(sampled)) > 1.05 * expected ? Infinity : count();
}

/** Throws where an expression fails on some row. The queries that had it may have filtered those out. */
export async function requireComputable(dataset: Dataset, fields: Fields, statement: StatementContext): Promise<void> {
  const measures = (fields.computed ?? []).map((column) => ({ column, kinds: ['count', 'max'] as const }));
  await collectValues(statement.run(planOf(dataset, { ...fields, dimensions: [], measures }, statement)));
}

/** At most how many bytes a build would download. */
export async function downloadFor(dataset: Dataset, fields: Fields, statement: StatementContext): Promise<number> {
  const isRemote = ({ rowGroup }: Segment): boolean => !!rowGroup && !rowGroup.file.url.startsWith(LOCAL_SCHEME);
  let bytes = 0;
  for (const node of nodesOf(await statement.normalize(planOf(dataset, fields, statement)))) {
    if (node.kind !== 'scan') continue;
    // The size of a file that has not been opened is no guide to that of its columns.
    if (node.table.segments.some(({ unopened }) => unopened)) return Infinity;
    for (const { statistics } of node.table.segments.filter(isRemote))
      for (const { field } of node.columns) bytes += statistics[field]?.byteCount ?? 0;
  }
  return bytes;
}
