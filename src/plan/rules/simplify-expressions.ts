import type { PlanContext } from '../context';
import type { Plan } from '../logical';
import { filter } from '../rewriting/builders';
import { onEach, type Rule } from '../rewriting/rule';
import { mapExpressions } from '../traversal';
import { simplify, simplifyConditions } from './expressions/simplify';

/**
 * Folds constants and brings expressions to one spelling: literals on the right and in their column's type, NOT
 * pushed inwards, lists as IN, and what the branches of an OR share taken out. Each step holds for NULL too.
 */
export const simplifyExpressions: Rule = {
  name: 'simplify-expressions',
  ...onEach(['filter', 'project', 'join', 'aggregate', 'window', 'sort', 'unnest'], simplifyNode),
};

export function simplifyNode(plan: Plan, context: PlanContext): Plan {
  if (plan.kind === 'filter') return filter(plan.input, simplifyConditions(plan.conditions, context));
  const simplified = mapExpressions(plan, (expr) => simplify(expr, context));
  return simplified.kind === 'join'
    ? { ...simplified, conditions: simplifyConditions(simplified.conditions, context) }
    : simplified;
}
