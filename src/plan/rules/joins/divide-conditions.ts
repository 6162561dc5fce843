import { mayFail } from '../../analysis/facts';
import { idsOf, isEquality, joinKey, usesOnly } from '../../analysis/scope';
import type { Expr } from '../../expression';
import type { JoinType, Plan, PlanOf } from '../../logical';
import { canOnlyOverflow, isVolatile } from '../../properties';
import { boundsAcross, impliedOn } from '../expressions/implications';

type Side = 'left' | 'right';
const SIDES: readonly Side[] = ['left', 'right'];

/** Where the conditions on and above a join belong. */
type Division = Record<Side | 'on' | 'above', Expr[]>;

/** Whether a side's rows without a match leave no trace, so that the join's conditions can filter that side. */
const dropsUnmatched = (type: JoinType, side: Side): boolean =>
  side === 'right' ? type !== 'right' && type !== 'full' : type === 'inner' || type === 'semi' || type === 'right';

/** Whether a side's columns come out unpadded, so that a filter above the join can filter that side. */
const isIntact = (type: JoinType, side: Side): boolean =>
  side === 'right' ? type === 'inner' || type === 'right' : type !== 'right' && type !== 'full';

/** Whether an equality is the key of this inner join or of one within it. */
function linksTables(condition: Expr, plan: Plan): boolean {
  if (plan.kind === 'filter') return linksTables(condition, plan.input);
  if (plan.kind !== 'join') return false;
  const side = SIDES.find((name) => usesOnly(condition, idsOf(plan[name])));
  if (side) return isIntact(plan.type, side) && linksTables(condition, plan[side]);
  return plan.type === 'inner' && isEquality(condition) && !plan.dependent;
}

/**
 * A join that drops rows is a guard like any filter: in `t JOIN kinds USING (k) WHERE t.s::INT > 5` the cast stays
 * above it. Only an equality between tables goes down all the same, since they would otherwise be a cross product.
 * So does arithmetic such as `x + 1 > 5`, as in other databases: nobody joins to keep a sum from overflowing.
 */
export function divideConditions(plan: PlanOf<'join'>, incoming: readonly Expr[]): Division {
  const { type } = plan;
  const division: Division = { left: [], right: [], on: [], above: [] };
  const sideOf = (condition: Expr, allows: typeof isIntact): Side | undefined =>
    SIDES.find((side) => allows(type, side) && usesOnly(condition, idsOf(plan[side])));

  if (type !== 'inner') {
    for (const condition of plan.conditions) {
      const side = sideOf(condition, dropsUnmatched);
      division[side && !isVolatile(condition) && !mayFail(condition, plan) ? side : 'on'].push(condition);
    }
  }
  const keepsEveryRow = type !== 'inner' && type !== 'semi' && type !== 'anti';
  for (const condition of type === 'inner' ? [...plan.conditions, ...incoming] : incoming) {
    const side = sideOf(condition, isIntact);
    const isUnguarded = (): boolean => (keepsEveryRow || canOnlyOverflow(condition)) && division.above.length === 0;
    const moves =
      !isVolatile(condition) && (!mayFail(condition, plan) || isUnguarded() || linksTables(condition, plan));
    // A condition on an outer query's columns stays in a filter, where decorrelation looks for it.
    const joins = (): boolean => type === 'inner' && usesOnly(condition, idsOf(plan));
    division[moves ? (side ?? (joins() ? 'on' : 'above')) : 'above'].push(condition);
  }
  addImplied(plan, division);
  return division;
}

function addImplied(plan: PlanOf<'join'>, division: Division): void {
  const { type, left, right } = plan;
  for (const side of SIDES) {
    const sources = [
      ...(dropsUnmatched(type, side) ? division.on : []),
      ...(isIntact(type, side) ? division.above : []),
    ];
    for (const condition of sources) {
      const implied = condition.kind === 'or' && impliedOn(condition, idsOf(plan[side]));
      if (implied) division[side].push(implied);
    }
  }
  for (const condition of division.on) {
    const [a, b] = joinKey(condition, left, right) ?? [];
    if (a?.kind !== 'column' || b?.kind !== 'column') continue;
    const [forLeft, forRight] = [boundsAcross(b, a, right, division.right), boundsAcross(a, b, left, division.left)];
    if (dropsUnmatched(type, 'left')) division.left.push(...forLeft);
    if (dropsUnmatched(type, 'right')) division.right.push(...forRight);
  }
}
