import { LochanError } from '../../../core/errors';
import type { Value } from '../../../core/values';
import { survivingSegments } from '../../../plan/cost/pruning';
import type { PlanContext } from '../../../plan/context';
import { columnsIn, conjuncts, literal, substitute, type Expr } from '../../../plan/expression';
import type { Plan, PlanOf } from '../../../plan/logical';
import { isVolatile } from '../../../plan/properties';
import type { Segment } from '../../../segments/segment';

/** Beyond this, running a condition for each folder takes longer than it is likely to save. */
const MOST_EVALUATIONS = 5000;

function constantIn({ statistics, rowCount, adapter, unopened }: Segment, field: number): Value | undefined {
  if (!unopened) return adapter?.constants[field];
  // Of a file that is not open, only what its path says is known.
  return statistics[field]?.nullCount === rowCount ? null : statistics[field]?.min;
}

function passing(
  segments: readonly Segment[],
  condition: Expr,
  scan: PlanOf<'scan'>,
  context: PlanContext,
): readonly Segment[] {
  const ids = columnsIn([condition]);
  const columns = scan.columns.filter(({ id }) => ids.has(id));
  if (columns.length < ids.size || isVolatile(condition)) return segments;
  const outcomes = new Map<string, boolean>();
  return segments.filter((segment) => {
    const values = columns.map(({ field }) => constantIn(segment, field));
    if (!values.every((value) => value !== undefined)) return true;
    const key = JSON.stringify(values.map((value) => (value === null ? null : String(value))));
    if (!outcomes.has(key) && outcomes.size < MOST_EVALUATIONS) {
      const constants = new Map(columns.map(({ id, type }, i) => [id, literal(values[i], type)]));
      try {
        outcomes.set(key, context.evaluate(substitute(condition, constants)) === true);
      } catch (error) {
        // The query fails by itself, if it comes to such a row.
        if (!(error instanceof LochanError)) throw error;
        outcomes.set(key, true);
      }
    }
    return outcomes.get(key) ?? true;
  });
}

/** Rules out files by any condition on the columns of their paths alone, such as `day LIKE '2024-03%'`. */
export function pruneByPaths(plan: Plan, context: PlanContext): Plan {
  if (plan.kind !== 'filter' || plan.input.kind !== 'scan') return plan;
  const { input: scan } = plan;
  if (!scan.table.segments.some(({ adapter, unopened }) => adapter ?? unopened)) return plan;
  const conditions = plan.conditions.flatMap(conjuncts);
  const surviving = survivingSegments(scan, conditions);
  const segments = conditions.reduce((left, condition) => passing(left, condition, scan, context), surviving);
  return segments.length === surviving.length
    ? plan
    : { ...plan, input: { ...scan, table: { ...scan.table, segments } } };
}
