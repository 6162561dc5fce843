import { hasExactlyOneRow, matchesAtMostOnce } from '../analysis/keys';
import { nullifiers, rejectedNulls } from '../analysis/nulls';
import { idsOf } from '../analysis/scope';
import type { ColumnId } from '../expression';
import type { Assignment, JoinType, Plan, PlanOf } from '../logical';
import { projectTo } from '../rewriting/builders';
import type { Rule } from '../rewriting/rule';
import { mapInputs, outputOf } from '../traversal';

/**
 * An outer join need not pad rows that a condition above it drops for their NULLs; `WHERE r.x IS NULL` is no such
 * condition. A `single` join need not look for a second match where the right side is unique on the keys. Right joins
 * become left joins, so that later rules meet one kind.
 */
export const tightenOuterJoins: Rule = {
  name: 'tighten-outer-joins',
  needs: ['join'],
  apply: (plan) => tighten(plan, []),
};

const through = (assignments: readonly Assignment[], rejected: readonly ColumnId[]): ColumnId[] => [
  ...new Set(assignments.flatMap(({ column, expr }) => (rejected.includes(column.id) ? nullifiers(expr) : []))),
];

/** A row of `plan` in which any of the `rejected` columns is NULL makes no difference to the query. */
function tighten(plan: Plan, rejected: readonly ColumnId[]): Plan {
  const below = (ids: readonly ColumnId[]): Plan => mapInputs(plan, (input) => tighten(input, ids));
  switch (plan.kind) {
    case 'filter':
      return below([...rejected, ...plan.conditions.flatMap(rejectedNulls)]);
    case 'project':
      return below(through(plan.assignments, rejected));
    case 'aggregate':
      return below(plan.grouping ? [] : through(plan.groups, rejected));
    case 'sort':
      return below(rejected);
    case 'with':
      return mapInputs(plan, (input, index) => tighten(input, index === 0 ? [] : rejected));
    case 'join':
      return tightenJoin(plan, rejected);
    default:
      return below([]);
  }
}

function tightestType(plan: PlanOf<'join'>, needsLeft: boolean, needsRight: boolean): JoinType {
  const type = plan.type === 'single' && matchesAtMostOnce(plan) ? 'left' : plan.type;
  if (type !== 'left' && type !== 'right' && type !== 'full') return type;
  const alwaysMatches = plan.conditions.length === 0 && hasExactlyOneRow(plan.right);
  const padsLeft = type !== 'left' && !needsLeft;
  const padsRight = type !== 'right' && !needsRight && !alwaysMatches;
  return padsLeft ? (padsRight ? 'full' : 'right') : padsRight ? 'left' : 'inner';
}

function tightenJoin(plan: PlanOf<'join'>, rejected: readonly ColumnId[]): Plan {
  const [ofLeft, ofRight] = [plan.left, plan.right].map((side) => rejected.filter((id) => idsOf(side).has(id)));
  const type = tightestType(plan, ofLeft.length > 0, ofRight.length > 0);
  if (type === 'right')
    return projectTo(
      tightenJoin({ ...plan, type: 'left', left: plan.right, right: plan.left }, rejected),
      outputOf(plan),
    );
  const matching = type === 'full' ? [] : plan.conditions.flatMap(rejectedNulls);
  const left = tighten(plan.left, type === 'inner' || type === 'semi' ? [...ofLeft, ...matching] : ofLeft);
  // A second match is an error of a `single` join even if it would be dropped later.
  const right = tighten(plan.right, type === 'inner' ? [...ofRight, ...matching] : matching);
  return { ...plan, type, left, right };
}
