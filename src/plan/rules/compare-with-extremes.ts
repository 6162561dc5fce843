import { isMovable } from '../analysis/facts';
import { hasExactlyOneRow } from '../analysis/keys';
import { idsOf, operandsAcross } from '../analysis/scope';
import { aggregateCall } from '../compose';
import { columnRef, mapArgs, or } from '../expression';
import { onEach, type Rule } from '../rewriting/rule';

/**
 * Some value is above `x` exactly when the greatest is, and some value differs from `x` when the least or the greatest
 * does. So a join that only asks whether an inequality has a match needs one row on its right, not a loop over all of them.
 */
export const compareWithExtremes: Rule = {
  name: 'compare-with-extremes',
  ...onEach(['join'], (plan, context) => {
    const { type, left, right, conditions } = plan;
    if ((type !== 'semi' && type !== 'anti' && type !== 'mark') || conditions.length !== 1 || hasExactlyOneRow(right))
      return plan;
    const [condition] = conditions;
    const value = operandsAcross(condition, idsOf(left), idsOf(right))?.[1];
    if (!value || condition.kind !== 'compare' || !/^[<>]/.test(condition.op) || !isMovable(condition, plan))
      return plan;
    const wantsGreater = condition.op.startsWith('<') === (value === condition.args[1]);
    const names = condition.op === '<>' ? ['min', 'max'] : [wantsGreater ? 'max' : 'min'];
    const aggregates = names.map((name) => aggregateCall(context, name, [value]));
    const tests = aggregates.map(({ column }) =>
      mapArgs(condition, (arg) => (arg === value ? columnRef(column) : arg)),
    );
    return { ...plan, right: { kind: 'aggregate', input: right, groups: [], aggregates }, conditions: [or(tests)] };
  }),
};
