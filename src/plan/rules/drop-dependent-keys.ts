import { layoutOf } from '../../core/values';
import { determinedBy } from '../analysis/dependence';
import { aggregateCall } from '../compose';
import { columnRef } from '../expression';
import type { Plan } from '../logical';
import { isPassThrough, project } from '../rewriting/builders';
import { onEach, type Rule } from '../rewriting/rule';
import { outputOf } from '../traversal';

/**
 * A text key that the other keys determine divides no group, so it is carried along by `any_value` and never hashed or
 * compared. In `GROUP BY c.id, c.name` that needs proof that `id` is unique: two customers may share one otherwise.
 */
export const dropDependentKeys: Rule = {
  name: 'drop-dependent-keys',
  ...onEach(['aggregate'], (plan, context): Plan => {
    const numbers = plan.groups.filter(({ column }) => layoutOf(column.type) !== 'bytes');
    if (plan.grouping || numbers.length === 0 || numbers.length === plan.groups.length) return plan;
    const known = determinedBy(
      numbers.map(({ column }) => column.id),
      plan.groups,
      plan.input,
    );
    // A key that passes through is defined below, so it cannot become an aggregate.
    const dependent = plan.groups.filter(
      (group) => !numbers.includes(group) && !isPassThrough(group) && known.has(group.column.id),
    );
    if (dependent.length === 0) return plan;

    const carried = new Map(
      dependent.map(({ column, expr }) => [column.id, aggregateCall(context, 'any_value', [expr])]),
    );
    const groups = plan.groups.filter((group) => !dependent.includes(group));
    return project(
      { ...plan, groups, aggregates: [...plan.aggregates, ...carried.values()] },
      outputOf(plan).map((column) => ({ column, expr: columnRef(carried.get(column.id)?.column ?? column) })),
    );
  }),
};
