import type { PlanContext } from '../context';
import type { Plan, PlanOf } from '../logical';
import { transformPlan } from '../traversal';

/** Rewrites a plan into one with the same rows and the same output columns, in the same order. */
export interface Rule {
  readonly name: string;
  /** The rule has nothing to do in a plan without a node of one of these kinds. */
  readonly needs: readonly Plan['kind'][];
  /** The executor cannot run what this rule removes, so it is never switched off. */
  readonly mandatory?: boolean;
  readonly apply: (plan: Plan, context: PlanContext) => Plan;
}

/** The working parts of a rule that looks at one node at a time, from the leaves up. */
export function onEach<Kind extends Plan['kind']>(
  needs: readonly Kind[],
  rewrite: (node: PlanOf<Kind>, context: PlanContext) => Plan,
): Pick<Rule, 'needs' | 'apply'> {
  const isWanted = (node: Plan): node is PlanOf<Kind> => needs.includes(node.kind as Kind);
  return {
    needs,
    apply: (plan, context) => transformPlan(plan, (node) => (isWanted(node) ? rewrite(node, context) : node)),
  };
}
