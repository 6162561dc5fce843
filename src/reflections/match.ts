import type { PlanContext } from '../plan/context';
import { columnRef, type Column, type Expr } from '../plan/expression';
import type { Plan, PlanOf, SortKey } from '../plan/logical';
import { isVolatile } from '../plan/properties';
import { project } from '../plan/rewriting/builders';
import { expressionsOf, mapExpressions, nodesOf } from '../plan/traversal';
import { predicatesOf, sourcesOf, type Block } from './block';
import { read, type Candidate } from './candidate';
import { covers, type Attempt, type Cover } from './cover';
import { Describer, inline } from './describe';
import type { Form } from './forms';
import { Miss } from './outcome';
import { Premises } from './premises';
import { rollUp } from './roll-up';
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

/** Finds the plans that give the rows of a part of one query from a materialization. It knows nothing of cost. */
export class Matcher {
  readonly describer: Describer;
  readonly #premises = new WeakMap<Block, Premises>();

  constructor(
    private readonly root: Plan,
    private readonly context: PlanContext,
  ) {
    this.describer = new Describer(root, context);
  }

  /** Plans for some columns of a block, row for row. `inOrder` is whether an operator above depends on their order. */
  *rows(plan: Plan, needed: readonly Column[], inOrder: boolean, candidate: Candidate): Generator<Plan | Miss> {
    // Each table of a join is also tried on its own, which finds all that a copy can do and is far quicker to cost.
    if (candidate.forms.isCopy && sourcesOf(this.describer.block(plan)).length > 1) return;
    yield* this.#rowForRow(plan, needed.map(columnRef), inOrder, candidate, (input, exprs) =>
      project(
        input,
        needed.map((column, i) => ({ column, expr: exprs[i] })),
      ),
    );
  }

  /** Plans for an aggregate: from finer groups, or from rows that hold the very expressions that it computes. */
  *aggregate(plan: PlanOf<'aggregate'>, inOrder: boolean, candidate: Candidate): Generator<Plan | Miss> {
    const { rows, groups } = candidate.forms;
    const wanted = expressionsOf(plan);
    if (wanted.some(isVolatile)) return;
    if (groups)
      yield* this.#try(groups, this.describer.block(plan.input), candidate, (cover, attempt) =>
        rollUp(plan, cover, attempt),
      );
    if (rows.values.every(({ value }) => value.kind === 'column')) return;
    yield* this.#rowForRow(plan.input, wanted, inOrder, candidate, (input, exprs) =>
      mapExpressions({ ...plan, input }, (expr) => exprs[wanted.indexOf(expr)]),
    );
  }

  /** `use` gets a plan for a block's rows, and `wanted` in the columns of that plan. */
  *#rowForRow(
    plan: Plan,
    wanted: readonly Expr[],
    inOrder: boolean,
    candidate: Candidate,
    use: (input: Plan, exprs: readonly Expr[]) => Plan,
  ): Generator<Plan | Miss> {
    const { forms, appended, reorders } = candidate;
    if (forms.groups) yield new Miss('shape', () => 'It holds groups, and the query needs single rows.');
    if (appended && nodesOf(forms.plan).some(({ kind }) => kind === 'aggregate')) return;
    const query = this.describer.block(plan);
    const inlined = wanted.map((expr) => inline(expr, query));
    const sortKeys = query.order.map(({ expr }) => expr);
    const finish = (cover: Cover, { wording }: Attempt): Plan | Miss => {
      const { form, stored } = cover;
      const exprs = mapAll(inlined, (expr) => stored.express(expr));
      if (!exprs) return new Miss('columns', () => wording.lacks(inlined, stored, form));
      if (inOrder && reorders && sortKeys.length === 0)
        return new Miss(
          'order',
          () => 'It is sorted, and the query depends on the order of the rows. Add an ORDER BY.',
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
    let premises = this.#premises.get(query);
    if (!premises) this.#premises.set(query, (premises = new Premises(predicatesOf(query.steps))));
    const columns = candidate.table.columns.map(({ name, type }) => context.newColumn(name, type));
    const wording = new Wording(candidate.forms.plan, this.root);
    const attempt = { query, premises, columns, read: () => read(candidate, columns, context), wording, context };
    for (const variant of candidate.forms.variants(form, query))
      for (const cover of covers(variant, attempt)) yield cover instanceof Miss ? cover : finish(cover, attempt);
  }
}
