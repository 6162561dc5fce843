import { present } from '../core/errors';
import { columnsIn, type Expr } from '../plan/expression';
import type { Plan } from '../plan/logical';
import { canFail } from '../plan/properties';
import { filter, join } from '../plan/rewriting/builders';
import { nodesOf, outputOf } from '../plan/traversal';
import { isSource, type Block, type Source, type Step } from './block';

export const conditionsOf = (step: Step): readonly Expr[] =>
  isSource(step) ? (step.attachment?.conditions ?? []) : [step];
const isProduct = (step: Step): step is Source => isSource(step) && !step.attachment;

/** What can fail must see only the rows that passed the steps before it. */
const mayFail = (step: Step): boolean =>
  (isSource(step) && step.attachment?.type === 'single') || conditionsOf(step).some((condition) => canFail(condition));

/** Whether some plans have all the columns that a step's conditions read. */
function worksOn(step: Step, ...plans: readonly Plan[]): boolean {
  const missing = columnsIn(conditionsOf(step));
  for (const plan of isSource(step) ? [...plans, step.plan] : plans)
    for (const { id } of outputOf(plan)) missing.delete(id);
  return missing.size === 0;
}

/** Applies the filters and attached joins that `input` has the columns for, and takes them out of `pending`. */
function applyReady(input: Plan, pending: Step[], isAllowed: (step: Step, index: number) => boolean): Plan {
  for (let plan = input; ;) {
    const index = pending.findIndex((step, i) => !isProduct(step) && isAllowed(step, i) && worksOn(step, plan));
    if (index < 0) return plan;
    const [step] = pending.splice(index, 1);
    if (isSource(step)) plan = { ...present(step.attachment, 'an attached join'), left: plan };
    else plan = plan.kind === 'filter' ? filter(plan.input, [...plan.conditions, step]) : filter(plan, [step]);
  }
}

const reads = (body: Plan, relation: number): boolean =>
  nodesOf(body).some((node) => node.kind === 'reference' && node.relation === relation);

/** Makes a plan of a block's steps again, starting from `first`. It joins what is connected before what is not. */
export function assemble(first: Plan, steps: readonly Step[], shared: Block['shared']): Plan {
  const pending = [...steps];
  const isInTurn = (step: Step, index: number): boolean => index === 0 || !mayFail(step);
  let plan = applyReady(first, pending, isInTurn);
  while (pending.length) {
    const products = pending.filter(isProduct);
    const connects = (step: Step, other: Plan): boolean =>
      !isSource(step) && worksOn(step, plan, other) && !worksOn(step, plan) && !worksOn(step, other);
    const next = present(
      products.find((source) => pending.some((step) => connects(step, source.plan))) ?? products.at(0),
      'a source that the remaining steps wait for',
    );
    pending.splice(pending.indexOf(next), 1);
    const filtered = applyReady(next.plan, pending, (step) => !isSource(step) && !mayFail(step));
    plan = applyReady(join('inner', plan, filtered), pending, isInTurn);
  }
  return shared.reduce((body, node) => (reads(body, node.relation) ? { ...node, body } : body), plan);
}
