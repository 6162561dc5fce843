/**
 * A join with a bare UNNEST is a step of the left side's own pipeline. As a dependent join, it would have the whole list
 * for a key, beside each of its elements.
 */
import { and, substitute, type Expr } from '../expression';
import type { Plan, PlanOf } from '../logical';
import { filterElements } from '../nesting';
import { columnsUsedBy, filter, hasAny, ONE_ROW } from './operators';

export function asSteps(join: Plan): Plan {
  if (join.kind !== 'join' || !join.dependent) return join;
  const conditions = join.conditions.filter((term) => term.kind !== 'literal' || term.value !== true);
  if (join.type === 'left') return outerStep(join, conditions) ?? join;
  const steps = join.type === 'inner' && onto(join.left, join.right);
  return steps ? (conditions.length ? filter(steps, and(conditions)) : steps) : join;
}

/** A row stays where no element meets the conditions, so those filter the list. */
function outerStep({ left, right }: PlanOf<'join'>, conditions: readonly Expr[]): Plan | undefined {
  if (right.kind !== 'unnest' || right.input !== ONE_ROW) return undefined;
  const step = { ...right, input: left, outer: true };
  if (conditions.length === 0) return step;
  if (right.ordinality) return undefined;
  const [{ column, expr }] = right.lists;
  const kept = filterElements(expr, (element) => substitute(and(conditions), new Map([[column.id, element]])));
  return { ...step, lists: [{ column, expr: kept }] };
}

/** Puts `rows` in the place of the one row that an UNNEST starts from, also below the joins of `t, UNNEST(l) JOIN u`. */
function onto(rows: Plan, plan: Plan): Plan | undefined {
  if (plan.kind === 'unnest' && plan.input === ONE_ROW) return { ...plan, input: rows };
  if (plan.kind === 'unnest' || plan.kind === 'filter') {
    const input = onto(rows, plan.input);
    return input && { ...plan, input };
  }
  if (plan.kind !== 'join' || !['inner', 'left', 'semi', 'anti'].includes(plan.type)) return undefined;
  const left = onto(rows, plan.left);
  return left && asSteps({ ...plan, left, dependent: hasAny(left, columnsUsedBy(plan.right)) });
}
