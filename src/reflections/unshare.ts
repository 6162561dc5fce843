import type { PlanContext } from '../plan/context';
import { columnRef } from '../plan/expression';
import type { Plan } from '../plan/logical';
import { isVolatile } from '../plan/properties';
import { project } from '../plan/rewriting/builders';
import { copyOf } from '../plan/rewriting/sharing';
import { expressionsOf, nodesOf, outputOf, transformPlan } from '../plan/traversal';

/** Copies of relations that read one another would multiply, so those are left as they are. */
const isRepeatable = (node: Plan): boolean =>
  ['scan', 'filter', 'project', 'join'].includes(node.kind) && !expressionsOf(node).some(isVolatile);

/** Gives each reader of a shared relation of plain rows its own copy, so that its aggregates can be seen whole. */
export function unshare(plan: Plan, context: PlanContext): Plan | undefined {
  const copied = new Map<number, Plan>();
  for (const node of nodesOf(plan))
    if (node.kind === 'with' && nodesOf(node.definition).every(isRepeatable))
      copied.set(node.relation, node.definition);
  if (copied.size === 0) return undefined;
  return transformPlan(plan, (node) => {
    if (node.kind === 'with') return copied.has(node.relation) ? node.body : node;
    const definition = node.kind === 'reference' && copied.get(node.relation);
    if (!definition) return node;
    const copy = copyOf(definition, context);
    return project(
      copy,
      node.columns.map((column, i) => ({ column, expr: columnRef(outputOf(copy)[i]) })),
    );
  });
}
