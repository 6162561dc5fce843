import { columnRef } from '../expression';
import { fingerprint } from '../fingerprint';
import type { AggregateCall, Plan } from '../logical';
import { isVolatile } from '../properties';
import { inTwoSteps, rollsUp } from '../rewriting/aggregates';
import { extend, passThrough, projectTo } from '../rewriting/builders';
import { onEach, type Rule } from '../rewriting/rule';
import { outputOf } from '../traversal';

/**
 * Where all DISTINCT calls have one argument, grouping by it first leaves each of its values once in each group. The
 * other calls must roll up, since their rows are now in parts.
 */
export const splitDistinctAggregates: Rule = {
  name: 'split-distinct-aggregates',
  ...onEach(['aggregate'], (plan, context): Plan => {
    const distinct = plan.aggregates.filter((call) => call.distinct);
    if (distinct.length === 0 || plan.grouping) return plan;
    const others = plan.aggregates.filter((call) => !call.distinct);
    const [expr] = distinct[0].args;
    const takesOnlyIt = ({ args: [first, ...options], filter, orderBy }: AggregateCall): boolean =>
      !filter &&
      orderBy.length === 0 &&
      fingerprint(first) === fingerprint(expr) &&
      options.every(({ kind }) => kind === 'literal');
    if (!expr || isVolatile(expr) || !distinct.every(takesOnlyIt) || !others.every(rollsUp)) return plan;

    const value = { column: context.newColumn('value', expr.type), expr };
    const { partials, finals, results } = inTwoSteps(others, context);
    const outer: Plan = {
      kind: 'aggregate',
      input: { kind: 'aggregate', input: plan.input, groups: [...plan.groups, value], aggregates: partials },
      groups: plan.groups.map(({ column }) => passThrough(column)),
      aggregates: [
        ...distinct.map((call) => ({ ...call, distinct: false, args: call.args.with(0, columnRef(value.column)) })),
        ...finals,
      ],
    };
    return projectTo(extend(outer, results), outputOf(plan));
  }),
};
