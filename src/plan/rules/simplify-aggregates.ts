import { factsOver, mayFail } from '../analysis/facts';
import { aggregateCall } from '../compose';
import type { PlanContext } from '../context';
import { columnRef, type Column, type ColumnId, type Expr } from '../expression';
import { fingerprint } from '../fingerprint';
import type { AggregateCall, Plan, PlanOf } from '../logical';
import { isVolatile } from '../properties';
import { functionOf } from '../rewriting/aggregates';
import { isPassThrough, project } from '../rewriting/builders';
import { onEach, type Rule } from '../rewriting/rule';
import { outputOf } from '../traversal';

/**
 * Counts rows in place of values that are never NULL, drops a DISTINCT or an ORDER BY that cannot change a result, and
 * computes equal calls once. A constant key divides nothing, but the last key stays: it makes no rows out of no rows.
 */
export const simplifyAggregates: Rule = {
  name: 'simplify-aggregates',
  ...onEach(['aggregate'], (plan, context): Plan => {
    if (plan.grouping) return plan;
    const replacements = new Map<ColumnId, Expr>();
    const firsts = new Map<string, Column>();
    const isFirst = (column: Column, key: string, exprs: readonly Expr[]): boolean => {
      const first = exprs.some(isVolatile) ? undefined : firsts.get(key);
      if (first) replacements.set(column.id, columnRef(first));
      else firsts.set(key, column);
      return !first;
    };
    const varying = plan.groups.filter(({ expr }) => expr.kind !== 'literal');
    if (varying.length)
      for (const { column, expr } of plan.groups) if (expr.kind === 'literal') replacements.set(column.id, expr);
    // A key that passes through is defined below, so it cannot become a copy of another.
    const candidates = varying.length ? varying : plan.groups;
    const unique = [...candidates.filter(isPassThrough), ...candidates.filter((group) => !isPassThrough(group))].filter(
      ({ column, expr }) => isFirst(column, fingerprint(expr), [expr]),
    );
    const groups = unique.length < plan.groups.length ? unique : plan.groups;
    const aggregates = plan.aggregates
      .map((call) => simplifyCall(call, plan, context))
      .filter((call) => isFirst(call.column, callKey(call), call.filter ? [...call.args, call.filter] : call.args));
    const simplified = { ...plan, groups, aggregates };
    if (replacements.size === 0) return simplified;
    return project(
      simplified,
      outputOf(plan).map((column) => ({ column, expr: replacements.get(column.id) ?? columnRef(column) })),
    );
  }),
};

const callKey = ({ name, overload, args, distinct, filter, orderBy }: AggregateCall): string =>
  [
    name,
    overload,
    distinct,
    args.map(fingerprint),
    filter && fingerprint(filter),
    orderBy.map((key) => [fingerprint(key.expr), key.descending, key.nullsFirst]),
  ].join('|');

function simplifyCall(call: AggregateCall, plan: PlanOf<'aggregate'>, context: PlanContext): AggregateCall {
  const { ignoresDuplicates, ordered } = functionOf(call);
  const [arg] = call.args;
  if (call.name === 'count' && arg && !call.distinct && !factsOver(arg, [plan.input]).nullable && !mayFail(arg, plan))
    return { ...aggregateCall(context, 'count', []), column: call.column, filter: call.filter };
  return { ...call, distinct: call.distinct && !ignoresDuplicates, orderBy: ordered ? call.orderBy : [] };
}
