import { assert } from '../../../core/errors';
import { hasExactlyOneRow, matchesAtMostOnce } from '../../analysis/keys';
import { freeColumns, idsOf } from '../../analysis/scope';
import type { PlanContext } from '../../context';
import type { Plan, PlanOf } from '../../logical';
import { fillEmptyGroups } from '../../rewriting/aggregates';
import { filter, join, passThrough, project, projectTo } from '../../rewriting/builders';
import { onEach, type Rule } from '../../rewriting/rule';
import { outputOf } from '../../traversal';
import { Domain, sameKeys } from './domain';
import { liftConditions } from './lift-conditions';

/**
 * Turns a join whose right side looks at its left into joins that need no such thing, innermost first. The general
 * way is safe because a subquery's rows depend only on the values of the outer columns that it uses: it is computed once
 * for each distinct combination, and joined back on them. The shortcuts before it each keep the rows of one outer row.
 */
export const decorrelateJoins: Rule = {
  name: 'decorrelate-joins',
  mandatory: true,
  ...onEach(['join'], (plan, context) =>
    plan.dependent ? projectTo(unnest({ ...plan, dependent: undefined }, context), outputOf(plan)) : plan,
  ),
};

/** The result may have more columns than the join. */
function unnest(plan: PlanOf<'join'>, context: PlanContext): Plan {
  const { type, left, right, conditions } = plan;
  const free = freeColumns(right);
  const outer = [
    ...new Map(
      outputOf(left)
        .filter(({ id }) => free.has(id))
        .map((column) => [column.id, column]),
    ).values(),
  ];
  if (outer.length === 0) return plan;
  assert(type !== 'right' && type !== 'full', 'no dependent side that keeps its unmatched rows');
  const over = (input: Plan): Plan => unnest({ ...plan, right: input }, context);

  if ((type === 'left' || type === 'single') && conditions.length === 0 && hasExactlyOneRow(right))
    return unnest({ ...plan, type: 'inner' }, context);
  if (type === 'single' && matchesAtMostOnce(plan)) return unnest({ ...plan, type: 'left' }, context);
  if (right.kind === 'sort') return over(right.input);

  const asksIfAny = (type === 'semi' || type === 'anti' || type === 'mark') && conditions.length === 0 && !plan.test;
  const keepsSomeRow =
    right.kind === 'project' ||
    (right.kind === 'limit' && right.count > 0 && right.offset === 0) ||
    (right.kind === 'aggregate' && right.groups.length > 0 && !right.grouping);
  if (asksIfAny && keepsSomeRow) return over(right.input);

  if (type === 'inner') {
    if (conditions.length > 0) return filter(unnest({ ...plan, conditions: [] }, context), conditions);
    if (right.kind === 'filter') return filter(over(right.input), right.conditions);
    if (right.kind === 'unnest') return { ...right, input: over(right.input) };
    if (right.kind === 'project')
      return project(over(right.input), [...outputOf(left).map(passThrough), ...right.assignments]);
  }

  const lifted = liftConditions(right, idsOf(left));
  if (lifted) return { ...plan, right: lifted.plan, conditions: [...lifted.conditions, ...conditions] };

  const domain = new Domain(left, right, outer, context);
  if (type === 'inner' && right.kind === 'aggregate' && hasExactlyOneRow(right)) {
    // The outer rows themselves supply the keys that have no group.
    return fillEmptyGroups(right, context, (renamed) => {
      const grouped = domain.groupByKeys(renamed);
      return domain.over((rows) => join('left', rows, grouped.plan, sameKeys(outer, grouped.keys)));
    });
  }
  const keyed = domain.pushInto(right);
  return domain.over((rows) => ({
    ...plan,
    left: rows,
    right: keyed.plan,
    conditions: [...sameKeys(outer, keyed.keys), ...conditions],
  }));
}
