import { columnRef, compare, type ColumnId, type Expr } from '../expression';
import { fingerprint } from '../fingerprint';
import type { AggregateCall, Plan } from '../logical';
import { isVolatile } from '../properties';
import { join, project } from '../rewriting/builders';
import { onEach, type Rule } from '../rewriting/rule';
import { copyOf } from '../rewriting/sharing';
import { expressionsOf, nodesOf, outputOf } from '../traversal';

const isPlainScan = (plan: Plan): boolean =>
  nodesOf(plan).every(({ kind }) => kind === 'scan' || kind === 'filter' || kind === 'project');

/**
 * DISTINCT calls on different arguments each get an aggregation of their own, which can then be split and spread over
 * the leaves. They are joined on their keys. Each reads the input anew and must find the same groups, so it is done only
 * where that is a plain scan: with `WHERE random() < 0.5` the readings would differ.
 */
export const separateDistinctAggregates: Rule = {
  name: 'separate-distinct-aggregates',
  ...onEach(['aggregate'], (plan, context): Plan => {
    const keyOf = ({ distinct, args }: AggregateCall): string => (distinct ? args.map(fingerprint).join() : '');
    const [, ...others] = new Set(plan.aggregates.filter(({ distinct }) => distinct).map(keyOf));
    if (
      others.length === 0 ||
      plan.grouping ||
      !isPlainScan(plan.input) ||
      nodesOf(plan).flatMap(expressionsOf).some(isVolatile)
    )
      return plan;

    const sources = new Map<ColumnId, Expr>();
    let joined: Plan = { ...plan, aggregates: plan.aggregates.filter((call) => !others.includes(keyOf(call))) };
    for (const key of others) {
      const aggregates = plan.aggregates.filter((call) => keyOf(call) === key);
      const copy = copyOf({ ...plan, aggregates }, context);
      const copied = outputOf(copy).map(columnRef);
      aggregates.forEach(({ column }, i) => sources.set(column.id, copied[plan.groups.length + i]));
      joined = join(
        'inner',
        joined,
        copy,
        plan.groups.map(({ column }, i) => compare('is', columnRef(column), copied[i])),
      );
    }
    return project(
      joined,
      outputOf(plan).map((column) => ({ column, expr: sources.get(column.id) ?? columnRef(column) })),
    );
  }),
};
