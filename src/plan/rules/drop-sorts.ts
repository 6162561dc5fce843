import type { Plan } from '../logical';
import { functionOf } from '../rewriting/aggregates';
import type { Rule } from '../rewriting/rule';
import { mapInputs } from '../traversal';

/** Drops a sort whose order nothing above it can see, and keys that are constant. */
export const dropSorts: Rule = { name: 'drop-sorts', needs: ['sort'], apply: (plan) => drop(plan, true) };

function drop(plan: Plan, orderShows: boolean): Plan {
  if (plan.kind !== 'sort') return mapInputs(plan, (input, index) => drop(input, seesOrder(plan, index, orderShows)));
  const keys = orderShows ? plan.keys.filter(({ expr }) => expr.kind !== 'literal') : [];
  return keys.length ? { ...plan, keys, input: drop(plan.input, false) } : drop(plan.input, orderShows);
}

function seesOrder(plan: Plan, index: number, orderShows: boolean): boolean {
  switch (plan.kind) {
    case 'limit':
      return true;
    case 'with':
      return index === 0 || orderShows;
    case 'aggregate':
      return plan.aggregates.some((call) => functionOf(call).ordered && call.orderBy.length === 0);
    case 'window':
      return plan.orderBy.length === 0;
    case 'join':
    case 'recursion':
      return false;
    default:
      return orderShows;
  }
}
