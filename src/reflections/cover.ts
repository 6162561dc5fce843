import type { PlanContext } from '../plan/context';
import { conjuncts, isNull, not, type Column, type Expr } from '../plan/expression';
import type { Plan } from '../plan/logical';
import { assemble, conditionsOf } from './assemble';
import { isSource, predicatesOf, type Block, type Step } from './block';
import type { Form } from './forms';
import { Miss } from './outcome';
import { pairings, translate, type Pairing } from './pairing';
import { Premises } from './premises';
import { StoredValues } from './stored';
import { mapAll } from './terms';
import type { Wording } from './wording';

/** A query's block with a materialization in place of some of its sources. */
export interface Cover {
  readonly form: Form;
  readonly stored: StoredValues;
  /** The block's rows, with the columns that `stored` expresses in. `conditions` filter the materialization first. */
  plan(conditions?: readonly Expr[]): Plan;
}

/** One materialization, as it is tried against one block. */
export interface Attempt {
  readonly query: Block;
  readonly premises: Premises;
  /** New columns for those of the materialization, and a plan that gives them. */
  readonly columns: readonly Column[];
  readonly read: () => Plan;
  readonly wording: Wording;
  readonly context: PlanContext;
}

/** Goldstein and Larson's test, for each way to pair the sources: does it hold every row, and can they be picked out? */
export function* covers(form: Form, attempt: Attempt): Generator<Cover | Miss> {
  yield new Miss('sources', () => attempt.wording.otherSources(form.block, attempt.query));
  for (const pairing of pairings(form.block, attempt.query)) yield cover(form, pairing, attempt);
}

function cover(
  form: Form,
  pairing: Pairing,
  { query, premises, columns, read, wording, context }: Attempt,
): Cover | Miss {
  const own = predicatesOf(form.block.steps);
  const filters = own.map((predicate) => translate(predicate, pairing));
  const stricter = filters.findIndex((predicate) => !premises.imply(predicate));
  if (stricter >= 0) return new Miss('predicates', () => wording.fewerRows(own[stricter]));

  const stored = new StoredValues(form, pairing, filters, columns, context);
  const unpadded: Expr[] = [];
  for (const positions of form.witnesses) {
    const witness = form.values.find(
      ({ position, value }) => positions.includes(position) && premises.imply(not(isNull(stored.inQuery(value)))),
    );
    if (!witness)
      return new Miss(
        'columns',
        () => 'It lacks a column that tells its matched rows from its padded ones. Add the join key of the outer side.',
      );
    unpadded.push(not(isNull(stored.at(witness.position))));
  }

  const remaining = [...pairing.residuals, ...query.steps].flatMap((step): readonly Step[] =>
    isSource(step) && pairing.sources.includes(step) ? step.guarantees : [step],
  );
  const applied = new Premises(filters);
  const needed = remaining.filter((step) => isSource(step) || !applied.imply(step));
  const expressed = needed.map((step) => expressStep(step, stored));
  // A filter on a stored condition that has an AND comes in pieces.
  const flags = expressed.includes(undefined) ? stored.flags.filter(({ meaning }) => premises.imply(meaning)) : [];
  const flagged = flags.flatMap(({ meaning }) => conjuncts(meaning));
  // The optimizer adds filters that follow from others. It does no harm to leave out such a one.
  const enforced = (): Premises =>
    new Premises([...filters, ...flagged, ...predicatesOf(needed.filter((_, i) => expressed[i]))]);
  for (const step of needed.filter((_, i) => !expressed[i])) {
    if (!isSource(step) && enforced().imply(step)) continue;
    return new Miss('columns', () => wording.lacks(conditionsOf(step), stored, form));
  }
  const steps = [...flags.map((flag) => flag.stored), ...expressed.filter((step) => step !== undefined)];
  return {
    form,
    stored,
    plan: (conditions = []) => assemble(read(), [...conditions, ...unpadded, ...steps], query.shared),
  };
}

function expressStep(step: Step, stored: StoredValues): Step | undefined {
  if (!isSource(step)) return stored.express(step);
  if (!step.attachment) return step;
  const conditions = mapAll(step.attachment.conditions, (condition) => stored.express(condition));
  return conditions && { ...step, attachment: { ...step.attachment, conditions } };
}
