import { factsOver } from '../analysis/facts';
import { FALSE, transform, type Expr } from '../expression';
import type { Plan } from '../logical';
import { canFail } from '../properties';
import { onEach, type Rule } from '../rewriting/rule';
import { inputsOf, mapExpressions } from '../traversal';
import { simplifyNode } from './simplify-expressions';

/** Drops the handling of NULL where there is proven to be none. An operand that can fail stays, so that it still does. */
export const dropNullChecks: Rule = {
  name: 'drop-null-checks',
  ...onEach(['filter', 'project', 'join', 'aggregate'], (plan, context) => {
    const rewritten = mapExpressions(plan, (expr) => transform(expr, (node) => withoutCheck(node, plan)));
    return rewritten === plan ? plan : simplifyNode(rewritten, context);
  }),
};

function withoutCheck(expr: Expr, node: Plan): Expr {
  const isCertain = (operand: Expr): boolean => !factsOver(operand, inputsOf(node)).nullable;
  const [first] = expr.args;
  if (expr.kind === 'isNull') return isCertain(first) && !canFail(first) ? FALSE : expr;
  if (expr.kind === 'coalesce') return isCertain(first) ? first : expr;
  if (expr.kind !== 'compare' || (expr.op !== 'is' && expr.op !== 'is not')) return expr;
  // With one side NULL, `=` is NULL where `is` is false. A whole condition does not tell those apart.
  const isCondition = expr.op === 'is' && 'conditions' in node && node.conditions.includes(expr);
  const agrees = isCondition ? expr.args.some(isCertain) : expr.args.every(isCertain);
  return agrees ? { ...expr, op: expr.op === 'is' ? '=' : '<>' } : expr;
}
