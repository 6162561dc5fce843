import type { Plan, PlanOf } from '../logical';
import { onEach, type Rule } from '../rewriting/rule';

/**
 * A projection keeps its rows and their order, so a limit can go below it, where it may meet a sort or another limit.
 * No input of a union has to give more rows than the limit reaches to.
 */
export const pushDownLimits: Rule = { name: 'push-down-limits', ...onEach(['limit'], push) };

function push(plan: PlanOf<'limit'>): Plan {
  const { input, count, offset } = plan;
  switch (input.kind) {
    case 'project':
      return { ...input, input: push({ ...plan, input: input.input }) };
    case 'with':
      return { ...input, body: push({ ...plan, input: input.body }) };
    case 'limit':
      return { ...input, offset: input.offset + offset, count: Math.max(0, Math.min(count, input.count - offset)) };
    case 'union': {
      if (count === Infinity) return plan;
      const inputs = input.inputs.map((part) => push({ kind: 'limit', input: part, count: count + offset, offset: 0 }));
      return { ...plan, input: { ...input, inputs } };
    }
    default:
      return plan;
  }
}
