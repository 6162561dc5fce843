import { mayFail } from '../../analysis/facts';
import { freeColumns, idsOf, usesAny } from '../../analysis/scope';
import { columnsIn, type ColumnId, type Expr } from '../../expression';
import type { Plan, PlanOf } from '../../logical';
import { isVolatile } from '../../properties';
import { filter, passThrough, project } from '../../rewriting/builders';
import { expressionsOf, outputOf } from '../../traversal';

/** `plan` no longer looks at the outer query. Filtered by `conditions`, it gives the subquery's rows. */
interface Lifted {
  readonly plan: Plan;
  readonly conditions: readonly Expr[];
}

export const dependsOn = (plan: Plan, outer: ReadonlySet<ColumnId>): boolean =>
  [...freeColumns(plan)].some((id) => outer.has(id));

/**
 * Takes the conditions that mention `outer` out of a subquery, so that they can become a join's. Whatever they passed on
 * the way now runs on more rows, so it must not be able to fail: `SELECT s::INT FROM t WHERE t.id = o.id`.
 */
export function liftConditions(plan: Plan, outer: ReadonlySet<ColumnId>): Lifted | undefined {
  if (!dependsOn(plan, outer)) return { plan, conditions: [] };
  switch (plan.kind) {
    case 'filter': {
      const below = liftConditions(plan.input, outer);
      const parts = below && divide(plan, below.conditions, outer);
      return parts && { plan: filter(below.plan, parts.staying), conditions: parts.rising };
    }
    case 'project': {
      const below = isBystander(plan, outer) ? liftConditions(plan.input, outer) : undefined;
      if (!below) return undefined;
      const needed = columnsIn(below.conditions);
      const added = outputOf(below.plan).filter(({ id }) => needed.has(id) && !idsOf(plan).has(id));
      return { ...below, plan: project(below.plan, [...plan.assignments, ...added.map(passThrough)]) };
    }
    case 'join':
      return liftFromJoin(plan, outer);
    case 'with': {
      const body = dependsOn(plan.definition, outer) ? undefined : liftConditions(plan.body, outer);
      return body && { ...body, plan: { ...plan, body: body.plan } };
    }
    default:
      return undefined;
  }
}

const isBystander = (node: Plan, outer: ReadonlySet<ColumnId>): boolean =>
  expressionsOf(node).every((expr) => !usesAny(expr, outer) && !mayFail(expr, node));

function divide(
  node: PlanOf<'filter' | 'join'>,
  risen: readonly Expr[],
  outer: ReadonlySet<ColumnId>,
): { staying: Expr[]; rising: Expr[] } | undefined {
  const [staying, rising]: Expr[][] = [[], [...risen]];
  for (const condition of node.conditions) {
    const rises = usesAny(condition, outer) || (rising.length > 0 && mayFail(condition, node));
    (rises ? rising : staying).push(condition);
  }
  return rising.some(isVolatile) ? undefined : { staying, rising };
}

function liftFromJoin(plan: PlanOf<'join'>, outer: ReadonlySet<ColumnId>): Lifted | undefined {
  const left = liftConditions(plan.left, outer);
  if (!left) return undefined;
  if (plan.type !== 'inner') {
    const onlyLeftMatters = !['right', 'full', 'single'].includes(plan.type) && !dependsOn(plan.right, outer);
    return onlyLeftMatters && isBystander(plan, outer) ? { ...left, plan: { ...plan, left: left.plan } } : undefined;
  }
  const right = liftConditions(plan.right, outer);
  const parts = right && divide(plan, [...left.conditions, ...right.conditions], outer);
  return (
    parts && {
      plan: { ...plan, left: left.plan, right: right.plan, conditions: parts.staying },
      conditions: parts.rising,
    }
  );
}
