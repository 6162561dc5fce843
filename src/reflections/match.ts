import type { PlanContext } from '../plan/context';
import { columnRef, type Column, type Expr } from '../plan/expression';
import type { AggregateCall, Plan, PlanOf, SortKey } from '../plan/logical';
import { isVolatile } from '../plan/properties';
import { freshColumn, project } from '../plan/rewriting/builders';
import { expressionsOf, mapExpressions, nodesOf, outputOf } from '../plan/traversal';
import { isSource, predicatesOf, sourcesOf, type Block, type Step } from './block';
import { read, type Candidate } from './candidate';
import { covers, type Attempt, type Cover } from './cover';
import { Describer, inline } from './describe';
import { inlineCall, type Form } from './forms';
import { Miss } from './outcome';
import { Premises } from './premises';
import { rollUp } from './roll-up';
import { Screen, type Result } from './screen';
import { reductions, removablesIn } from './starflake';
import { mapAll } from './terms';
import { Wording } from './wording';

/** Whether the reflection's view gives the query's rows in the query's order, so that it needs no sort keys. */
function isStoredInOrder({ form, stored }: Cover, query: Block): boolean {
  const spell = (keys: readonly SortKey[], inQuery: (expr: Expr) => Expr): string =>
    JSON.stringify(
      keys.map(({ expr, descending, nullsFirst }) => [stored.terms.key(inQuery(expr)), descending, nullsFirst]),
    );
  return (
    sourcesOf(form.block).length === sourcesOf(query).length &&
    spell(form.block.order, (expr) => stored.inQuery(expr)) === spell(query.order, (expr) => expr)
  );
}

/** Tries one reflection on one part of a query. One that is outdone is only screened. */
export type Match = (candidate: Candidate, isOutdone: boolean) => Result;

const NEEDS_ROWS = new Miss('shape', () => 'It holds groups, and the query needs single rows.');

/** Finds the plans that give the rows of a part of one query from a materialization. It knows nothing of cost. */
export class Matcher {
  readonly describer: Describer;
  readonly #premises = new WeakMap<Block, Premises>();

  constructor(
    private readonly root: Plan,
    private readonly candidates: readonly Candidate[],
    private readonly context: PlanContext,
  ) {
    this.describer = new Describer(root, context);
  }

  /** Plans for some columns of a block, row for row. `inOrder` is whether an operator above depends on their order. */
  rows(plan: Plan, needed: readonly Column[], inOrder: boolean): Match | undefined {
    const query = this.describer.block(plan);
    if (!this.#concerns(query)) return undefined;
    const wanted = needed.map(columnRef);
    const screen = this.#screen(query, wanted);
    const isJoin = sourcesOf(query).length > 1;
    const use = (input: Plan, exprs: readonly Expr[]): Plan =>
      project(
        input,
        needed.map((column, i) => ({ column, expr: exprs[i] })),
      );
    // Each table of a join is also tried on its own, which finds all that a copy can do and is far quicker to cost.
    return (candidate, isOutdone) =>
      candidate.forms.isCopy && isJoin
        ? undefined
        : this.#ofRows(query, screen, candidate, isOutdone, () =>
            this.#rowForRow(query, wanted, inOrder, candidate, use),
          );
  }

  /** Plans for an aggregate: from finer groups, or from rows that hold the very expressions that it computes. */
  aggregate(plan: PlanOf<'aggregate'>, inOrder: boolean): Match | undefined {
    const wanted = expressionsOf(plan);
    const query = this.describer.block(plan.input);
    if (wanted.some(isVolatile) || !this.#concerns(query)) return undefined;
    const calls = plan.aggregates.map((call) => inlineCall(call, query));
    const ofGroups = this.#screen(
      query,
      plan.groups.map(({ expr }) => expr),
      calls,
    );
    const ofRows = this.#screen(query, wanted);
    const use = (input: Plan, exprs: readonly Expr[]): Plan =>
      mapExpressions({ ...plan, input }, (expr) => exprs[wanted.indexOf(expr)]);
    return (candidate, isOutdone) => {
      const { groups, computes } = candidate.forms;
      const rolledUp =
        groups &&
        ofGroups().sift(groups, candidate, isOutdone, () =>
          this.#try(groups, query, candidate, (cover, attempt) => rollUp(plan, cover, attempt)),
        );
      if (!computes || (rolledUp && !(rolledUp instanceof Miss))) return rolledUp;
      const fromRows = this.#ofRows(query, ofRows, candidate, isOutdone, () =>
        this.#rowForRow(query, wanted, inOrder, candidate, use),
      );
      return groups && (!fromRows || fromRows instanceof Miss) ? rolledUp : fromRows;
    };
  }

  /** Most parts of a plan, and all that has been replaced, have no source that any reflection has. */
  #concerns(query: Block): boolean {
    return sourcesOf(query).some(({ operator }) =>
      this.candidates.some(({ forms }) => forms.operators.includes(operator)),
    );
  }

  #screen(query: Block, values: readonly Expr[], calls?: readonly AggregateCall[]): () => Screen {
    let screen: Screen | undefined;
    return () =>
      (screen ??= new Screen(
        query,
        () => this.#premisesOf(query),
        values.map((expr) => inline(expr, query)),
        calls,
      ));
  }

  #premisesOf(query: Block): Premises {
    let premises = this.#premises.get(query);
    if (!premises) this.#premises.set(query, (premises = new Premises(predicatesOf(query.steps))));
    return premises;
  }

  #ofRows(
    query: Block,
    screen: () => Screen,
    candidate: Candidate,
    isOutdone: boolean,
    attempt: () => Iterable<Plan | Miss>,
  ): Result {
    const { groups, rows } = candidate.forms;
    if (groups) {
      // Groups serve row for row only where the query has the same ones.
      const fits = (step: Step): boolean =>
        isSource(step) && step.plan.kind === 'aggregate' && step.keys.length >= sourcesOf(rows.block)[0].keys.length;
      if (!query.steps.some(fits)) return NEEDS_ROWS;
    }
    return screen().sift(rows, candidate, isOutdone, attempt);
  }

  /** `use` gets a plan for a block's rows, and `wanted` in the columns of that plan. */
  *#rowForRow(
    query: Block,
    wanted: readonly Expr[],
    inOrder: boolean,
    candidate: Candidate,
    use: (input: Plan, exprs: readonly Expr[]) => Plan,
  ): Generator<Plan | Miss> {
    const { forms, appended } = candidate;
    if (forms.groups) yield NEEDS_ROWS;
    if (appended && nodesOf(forms.plan).some(({ kind }) => kind === 'aggregate')) return;
    const inlined = wanted.map((expr) => inline(expr, query));
    const sortKeys = query.order.map(({ expr }) => expr);
    const finish = (cover: Cover, { wording }: Attempt): Plan | Miss => {
      const { form, stored } = cover;
      const reorders = candidate.reorders || form.isReduced;
      const exprs = mapAll(inlined, (expr) => stored.express(expr));
      if (!exprs) return new Miss('columns', () => wording.lacks(inlined, stored, form));
      if (inOrder && reorders && sortKeys.length === 0)
        return new Miss(
          'order',
          () => 'It has its own order, and the query depends on the order of the rows. Add an ORDER BY.',
        );
      const keys = mapAll(sortKeys, (expr) => stored.express(expr))?.map((expr, i) => ({ ...query.order[i], expr }));
      if (keys?.length) return use({ kind: 'sort', input: cover.plan(), keys }, exprs);
      if (keys || (!reorders && !appended && isStoredInOrder(cover, query))) return use(cover.plan(), exprs);
      return new Miss('order', () => wording.lacks(sortKeys, stored, form));
    };
    // Where groups can be rolled up, what keeps them from it is the better reason.
    for (const result of this.#try(forms.rows, query, candidate, finish))
      if (!forms.groups || !(result instanceof Miss)) yield result;
  }

  *#try(
    form: Form,
    query: Block,
    candidate: Candidate,
    finish: (cover: Cover, attempt: Attempt) => Plan | Miss,
  ): Generator<Plan | Miss> {
    const { context } = this;
    const { forms, proofs } = candidate;
    const premises = this.#premisesOf(query);
    const columns = outputOf(forms.plan).map((column) => freshColumn(column, context));
    const joins = removablesIn(form.block, proofs);
    const wording = new Wording(forms.plan, this.root, joins);
    const attempt = { query, premises, columns, read: () => read(candidate, columns, context), wording, context };
    for (const variant of forms.variants(form, query).flatMap((whole) => reductions(whole, joins, query)))
      for (const cover of covers(variant, attempt)) yield cover instanceof Miss ? cover : finish(cover, attempt);
  }
}
