/** Finds the aggregations that need only their greatest groups, and whose input is cheap enough to read twice. */
import { isNested } from '../../core/nested';
import { isNumeric } from '../../core/types';
import { estimateRows } from '../cost';
import type { Plan } from '../logical';
import { isCheapToRedo } from '../properties';
import { transformPlan } from '../traversal';
import type { Call, Operator, Ordering } from './operators';

/** Fewer groups stay in the processor's caches, where they cost little more than the sieve does. */
const FEWEST_GROUPS = 100_000;
const MOST_WANTED = 1000;

/** Whether an operator gives the same rows again at little cost. */
function isCheapToRead(operator: Operator): boolean {
  if (operator.kind === 'compute')
    return operator.columns.every(({ expr }) => isCheapToRedo(expr)) && isCheapToRead(operator.input);
  return (
    operator.kind === 'scan' &&
    operator.conditions.every(isCheapToRedo) &&
    !operator.segments.some(({ rowGroup }) => rowGroup)
  );
}

/** No group's result is above the number of its rows, or the sum of its positive values. */
const isBounded = ({ name, column }: Call): boolean => name === 'count' || (name === 'sum' && isNumeric(column.type));

/** What a filter leaves is hard to foresee, so the executor finds out whether the groups are as many as they may be. */
const mostGroups = (plan: Plan): number =>
  estimateRows(transformPlan(plan, (node) => (node.kind === 'filter' ? node.input : node)));

/** The input of a top-N, made from `plan`, with an aggregation in it told that only `count` of its groups are wanted. */
export function sieved(operator: Operator, plan: Plan, key: Ordering, count: number): Operator {
  if (operator.kind === 'compute') {
    const expr = operator.columns.find(({ id }) => id === key.id)?.expr;
    if (expr && expr.kind !== 'column') return operator;
    return { ...operator, input: sieved(operator.input, plan, { ...key, id: expr?.id ?? key.id }, count) };
  }
  if (operator.kind !== 'aggregate' || !operator.canMerge || !key.descending || count > MOST_WANTED) return operator;
  const call = operator.calls.findIndex(
    (call) => call.column.id === key.id && isBounded(call) && !(key.nullsFirst && call.column.nullable),
  );
  const isSieved =
    call >= 0 &&
    operator.groups.every(({ type }) => !isNested(type)) &&
    isCheapToRead(operator.input) &&
    mostGroups(plan) >= FEWEST_GROUPS;
  return isSieved ? { ...operator, top: { call, count } } : operator;
}
