import { idsOf, usesOnly } from '../../analysis/scope';
import { and, columnRef, or, type ColumnId, type Expr, type ExprOf } from '../../expression';
import type { Plan } from '../../logical';
import { canFail, isVolatile } from '../../properties';

/**
 * A weaker condition on `ids` alone, which holds wherever `condition` does. From `(a = 1 AND b = 2) OR (a = 3 AND b = 4)`
 * follows `a = 1 OR a = 3`. It runs ahead of the original, so it leaves out whatever can fail.
 */
export function impliedOn(condition: Expr, ids: ReadonlySet<ColumnId>): Expr | undefined {
  if (condition.kind !== 'and' && condition.kind !== 'or')
    return usesOnly(condition, ids) && !canFail(condition) && !isVolatile(condition) ? condition : undefined;
  const parts = condition.args.flatMap((term) => impliedOn(term, ids) ?? []);
  if (condition.kind === 'or') return parts.length === condition.args.length ? or(parts) : undefined;
  return parts.length ? and(parts) : undefined;
}

/** Whether a condition compares the column with constants, and so holds of any value that equals the column's. */
function isBoundOn(condition: Expr, id: ColumnId): boolean {
  const [subject, other] = condition.args;
  const isBound = condition.kind === 'in' || (condition.kind === 'compare' && other.kind === 'literal');
  return isBound && subject.kind === 'column' && subject.id === id;
}

/** The comparisons with constants that a column of `plan` is known to pass. */
function boundsWithin(plan: Plan, id: ColumnId): Expr[] {
  switch (plan.kind) {
    case 'filter':
      return [...plan.conditions.filter((condition) => isBoundOn(condition, id)), ...boundsWithin(plan.input, id)];
    case 'project':
    case 'aggregate': {
      const assignments = plan.kind === 'project' ? plan.assignments : plan.grouping ? [] : plan.groups;
      const source = assignments.find(({ column }) => column.id === id)?.expr;
      return source?.kind === 'column' ? boundsWithin(plan.input, source.id) : [];
    }
    case 'join': {
      const isLeft = idsOf(plan.left).has(id);
      const isPadded = plan.type !== 'inner' && (plan.type === 'full' || isLeft === (plan.type === 'right'));
      return isPadded ? [] : boundsWithin(isLeft ? plan.left : plan.right, id);
    }
    case 'sort':
    case 'limit':
    case 'window':
      return boundsWithin(plan.input, id);
    default:
      return [];
  }
}

/** What `to` must pass in order to equal `from`, a column of `plan` that `conditions` are about to filter. */
export function boundsAcross(
  from: ExprOf<'column'>,
  to: ExprOf<'column'>,
  plan: Plan,
  conditions: readonly Expr[],
): Expr[] {
  const bounds = [...conditions.filter((condition) => isBoundOn(condition, from.id)), ...boundsWithin(plan, from.id)];
  return bounds.map((bound) => ({ ...bound, args: [columnRef(to), ...bound.args.slice(1)] }));
}
