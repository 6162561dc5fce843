import type { Plan, PlanOf } from '../logical';
import { inputsOf } from '../traversal';

const definitions = new WeakMap<Plan, Plan>();

/** Notes what each reference to a `with` reads, so that questions about a part of the plan can see through it. */
export function linkReferences(plan: Plan, inScope = new Map<number, Plan>()): void {
  if (plan.kind === 'with') inScope.set(plan.relation, plan.definition);
  const definition = plan.kind === 'reference' && inScope.get(plan.relation);
  if (definition) definitions.set(plan, definition);
  for (const input of inputsOf(plan)) linkReferences(input, inScope);
}

/** Gives nothing for a round of a recursion, or for a reference that is newer than the last linking. */
export const definitionOf = (reference: PlanOf<'reference'>): Plan | undefined => definitions.get(reference);
