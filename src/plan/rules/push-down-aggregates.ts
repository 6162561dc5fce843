import { isMovable } from '../analysis/facts';
import { idsOf, usesOnly } from '../analysis/scope';
import type { PlanContext } from '../context';
import { estimateDistinct, estimateRows } from '../cost';
import { columnRef, columnsIn, type Expr } from '../expression';
import type { AggregateCall, Plan, PlanOf } from '../logical';
import { functionOf, inTwoSteps, rollsUp } from '../rewriting/aggregates';
import { extend, passThrough, projectTo } from '../rewriting/builders';
import { onEach, type Rule } from '../rewriting/rule';
import { outputOf } from '../traversal';

/**
 * Aggregates one side of a join first, by all the columns that the join and the groups take from it. Rows that agree on
 * those meet the same partners, so their partial result can stand for them. A side that is padded with NULLs qualifies
 * only if the calls skip the padding, which `count(*)` does not.
 */
export const pushDownAggregates: Rule = { name: 'push-down-aggregates', ...onEach(['aggregate'], pushDown) };

/** Below this many rows a second aggregation costs more to set up than it can save. */
const FEWEST_ROWS = 50_000;
const LEAST_REDUCTION = 8;

function skipsPadding(call: AggregateCall): boolean {
  const { takesNulls = [] } = functionOf(call).overloads[call.overload];
  return call.args.some((arg, i) => arg.kind === 'column' && !takesNulls.includes(i));
}

function pushDown(plan: PlanOf<'aggregate'>, context: PlanContext): Plan {
  const { input, groups, aggregates } = plan;
  if (
    input.kind !== 'join' ||
    (input.type !== 'inner' && input.type !== 'left') ||
    plan.grouping ||
    !aggregates.every(rollsUp)
  )
    return plan;
  const operands = aggregates.flatMap((call): readonly Expr[] =>
    call.filter ? [...call.args, call.filter] : call.args,
  );
  const keyExprs = [...input.conditions, ...groups.map(({ expr }) => expr)];
  const used = columnsIn(keyExprs);

  for (const name of ['left', 'right'] as const) {
    const side = input[name];
    const rows = estimateRows(side);
    const keys = outputOf(side).filter(({ id }) => used.has(id));
    const pays =
      rows >= FEWEST_ROWS &&
      estimateRows(input) >= rows / 2 &&
      keys.length > 0 &&
      estimateDistinct(side, keys.map(columnRef)) * LEAST_REDUCTION <= rows;
    const isPadded = input.type === 'left' && name === 'right';
    if (
      !pays ||
      !operands.every((expr) => usesOnly(expr, idsOf(side))) ||
      (isPadded && !aggregates.every(skipsPadding))
    )
      continue;
    if (![...operands, ...keyExprs].every((expr) => isMovable(expr, input))) continue;
    const { partials, finals, results } = inTwoSteps(aggregates, context);
    const early = pushDown(
      { kind: 'aggregate', input: side, groups: keys.map(passThrough), aggregates: partials },
      context,
    );
    return projectTo(
      extend({ ...plan, input: { ...input, [name]: early }, aggregates: finals }, results),
      outputOf(plan),
    );
  }
  return plan;
}
