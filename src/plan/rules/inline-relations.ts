import { columnRef } from '../expression';
import type { Plan } from '../logical';
import { project } from '../rewriting/builders';
import { onEach, type Rule } from '../rewriting/rule';
import { inputsOf, outputOf, transformPlan } from '../traversal';

/** A `with` that is read once is as good as a subquery in that place. The step of a recursion reads it in every round. */
export const inlineRelations: Rule = {
  name: 'inline-relations',
  ...onEach(['with'], (plan) => {
    const { relation, definition, body } = plan;
    if (readings(body, relation) > 1) return plan;
    const sources = outputOf(definition);
    return transformPlan(body, (node) =>
      node.kind === 'reference' && node.relation === relation
        ? project(
            definition,
            node.columns.map((column, i) => ({ column, expr: columnRef(sources[i]) })),
          )
        : node,
    );
  }),
};

function readings(plan: Plan, relation: number): number {
  if (plan.kind === 'reference') return Number(plan.relation === relation);
  if (plan.kind === 'recursion') return readings(plan.base, relation) + 2 * readings(plan.step, relation);
  return inputsOf(plan).reduce((sum, input) => sum + readings(input, relation), 0);
}
