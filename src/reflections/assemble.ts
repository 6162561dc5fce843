import { present } from '../core/errors';
import { columnsIn, type ColumnId, type Expr } from '../plan/expression';
import type { Plan } from '../plan/logical';
import { canFail } from '../plan/properties';
import { filter, join } from '../plan/rewriting/builders';
import { nodesOf, outputOf } from '../plan/traversal';
import { isSource, type Block, type Source, type Step } from './block';

const conditionsOf = (step: Step): readonly Expr[] => (isSource(step) ? (step.attachment?.conditions ?? []) : [step]);
const idsOf = (plan: Plan): ColumnId[] => outputOf(plan).map(({ id }) => id);
const isProduct = (step: Step): step is Source => isSource(step) && !step.attachment;

/** What can fail must see only the rows that passed the steps before it. */
const mayFail = (step: Step): boolean =>
  (isSource(step) && step.attachment?.type === 'single') || conditionsOf(step).some((condition) => canFail(condition));

function apply(plan: Plan, step: Step): Plan {
  if (!isSource(step))
    return plan.kind === 'filter' ? filter(plan.input, [...plan.conditions, step]) : filter(plan, [step]);
  return step.attachment ? { ...step.attachment, left: plan } : join('inner', plan, step.plan);
}

/** Makes a plan of a block's steps again, starting from `first`. It joins what is connected before what is not. */
export function assemble(first: Plan, steps: readonly Step[], shared: Block['shared']): Plan {
  const pending = [...steps];
  let plan = first;
  while (pending.length) {
    const available = new Set(idsOf(plan));
    const worksWith = (step: Step, more: readonly ColumnId[]): boolean =>
      [...columnsIn(conditionsOf(step))].every((id) => available.has(id) || more.includes(id));
    const isReady = (step: Step, index: number): boolean =>
      !isProduct(step) && worksWith(step, isSource(step) ? idsOf(step.plan) : []) && (index === 0 || !mayFail(step));
    const isConnected = (step: Step): boolean =>
      isProduct(step) &&
      pending.some(
        (other) =>
          !isSource(other) &&
          [...columnsIn([other])].some((id) => available.has(id)) &&
          !worksWith(other, []) &&
          worksWith(other, idsOf(step.plan)),
      );
    const next = present(
      pending.find(isReady) ?? pending.find(isConnected) ?? pending.find(isProduct),
      'a step whose columns are there',
    );
    pending.splice(pending.indexOf(next), 1);
    plan = apply(plan, next);
  }
  const isRead = (relation: number, body: Plan): boolean =>
    nodesOf(body).some((node) => node.kind === 'reference' && node.relation === relation);
  return shared.reduce((body, node) => (isRead(node.relation, body) ? { ...node, body } : body), plan);
}
