import { usesColumns } from '../analysis/scope';
import type { PlanContext } from '../context';
import { columnRef, columnsIn, mapArgs, type Expr } from '../expression';
import { fingerprint } from '../fingerprint';
import type { Assignment, Plan, PlanOf } from '../logical';
import { isVolatile } from '../properties';
import { passThrough } from '../rewriting/builders';
import { onEach, type Rule } from '../rewriting/rule';
import { expressionsOf, mapExpressions, outputOf } from '../traversal';

/**
 * Computes a repeated subexpression once, in a projection below. Some use of it must run for every row already, or it
 * would escape its guard: `CASE WHEN ok THEN s::INT * s::INT END`.
 */
export const shareSubexpressions: Rule = { name: 'share-subexpressions', ...onEach(['project', 'aggregate'], share) };

const LAZY_KINDS: readonly Expr['kind'][] = ['case', 'coalesce', 'and', 'or'];

/** The expressions that a node evaluates for each of its input's rows. */
function eagerRoots(plan: PlanOf<'project' | 'aggregate'>): Expr[] {
  if (plan.kind === 'project') return plan.assignments.map(({ expr }) => expr);
  return [
    ...plan.groups.map(({ expr }) => expr),
    ...plan.aggregates.flatMap((call) => (call.filter ? [call.filter] : call.args)),
  ];
}

function repeatedIn(plan: PlanOf<'project' | 'aggregate'>): Set<string> {
  const [seen, twice, repeated] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const count = (expr: Expr): void => {
    if (expr.args.length === 0) return;
    const key = fingerprint(expr);
    if (seen.has(key)) twice.add(key);
    else expr.args.forEach(count);
    seen.add(key);
  };
  const choose = (expr: Expr): void => {
    if (twice.has(fingerprint(expr)) && usesColumns(expr) && !isVolatile(expr)) repeated.add(fingerprint(expr));
    else (LAZY_KINDS.includes(expr.kind) ? expr.args.slice(0, 1) : expr.args).forEach(choose);
  };
  expressionsOf(plan).forEach(count);
  if (twice.size) eagerRoots(plan).forEach(choose);
  return repeated;
}

function share(plan: PlanOf<'project' | 'aggregate'>, context: PlanContext): Plan {
  const repeated = repeatedIn(plan);
  if (repeated.size === 0) return plan;
  const shared = new Map<string, Assignment>();
  const replace = (expr: Expr): Expr => {
    const key = fingerprint(expr);
    if (!repeated.has(key)) return mapArgs(expr, replace);
    const assignment = shared.get(key) ?? { column: context.newColumn('shared', expr.type), expr };
    shared.set(key, assignment);
    return columnRef(assignment.column);
  };
  const rewritten = mapExpressions(plan, replace) as typeof plan;
  const used = columnsIn(expressionsOf(rewritten));
  const passing = outputOf(plan.input).filter(({ id }) => used.has(id));
  return {
    ...rewritten,
    input: share(
      { kind: 'project', input: plan.input, assignments: [...passing.map(passThrough), ...shared.values()] },
      context,
    ),
  };
}
