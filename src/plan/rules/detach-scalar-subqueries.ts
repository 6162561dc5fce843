import { hasExactlyOneRow } from '../analysis/keys';
import { join, ONE_ROW } from '../rewriting/builders';
import { onEach, type Rule } from '../rewriting/rule';

/**
 * A subquery without outer columns has one value for the whole query. Joined to a row of its own, it is a table of
 * exactly one row, and a filter that compares with it becomes a join that can be ordered with the others.
 */
export const detachScalarSubqueries: Rule = {
  name: 'detach-scalar-subqueries',
  ...onEach(['filter'], (plan) => {
    const { input } = plan;
    if (input.kind !== 'join' || input.type !== 'single' || input.conditions.length > 0 || hasExactlyOneRow(input.left))
      return plan;
    return { ...plan, input: join('inner', input.left, join('single', ONE_ROW, input.right)) };
  }),
};
