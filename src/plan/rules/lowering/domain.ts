import { assert } from '../../../core/errors';
import { BIGINT } from '../../../core/types';
import { mayFail } from '../../analysis/facts';
import { idsOf, isEquality, operandsAcross } from '../../analysis/scope';
import { aggregateCall, coalesce } from '../../compose';
import type { PlanContext } from '../../context';
import {
  columnRef,
  compare,
  isNull,
  literal,
  not,
  substitute,
  type Column,
  type ColumnId,
  type Expr,
} from '../../expression';
import type { Assignment, Frame, Plan, PlanOf, SortKey } from '../../logical';
import { fillEmptyGroups } from '../../rewriting/aggregates';
import {
  definitionsIn,
  extend,
  filter,
  freshColumn,
  join,
  passThrough,
  project,
  projectTo,
  renaming,
  substituteIn,
} from '../../rewriting/builders';
import { Shared } from '../../rewriting/sharing';
import { expressionsOf, nodesOf, outputOf } from '../../traversal';
import { withoutGroupingSets } from './lower-grouping-sets';
import { dependsOn } from './lift-conditions';

/** A subquery computed for all values of the outer columns at once. `keys` say which values a row belongs to. */
interface Keyed {
  readonly plan: Plan;
  readonly keys: readonly Column[];
}

const WHOLE_PARTITION: Frame = {
  unit: 'rows',
  start: { kind: 'unbounded' },
  end: { kind: 'unbounded' },
  exclude: 'none',
};

/** NULL is a value of an outer column like any other. */
export const sameKeys = (left: readonly Column[], right: readonly Column[]): Expr[] =>
  left.map((column, i) => compare('is', columnRef(column), columnRef(right[i])));

/**
 * The distinct values of the outer columns that a subquery uses, joined into it from below, as in Neumann and Kemper,
 * "Unnesting Arbitrary Queries" (2015). Every operator on the way up keeps the rows of different keys apart.
 */
export class Domain {
  readonly #outerIds: ReadonlySet<ColumnId>;
  /** Relations of `with` and `recursion` that depend on the outer query, and so have gained the keys as columns. */
  readonly #keyedRelations = new Set<number>();
  /** Whether the subquery may also be computed for keys that no outer row has. */
  readonly #toleratesStrangers: boolean;
  #source: Shared | undefined;

  constructor(
    private readonly left: Plan,
    subquery: Plan,
    readonly outer: readonly Column[],
    private readonly context: PlanContext,
  ) {
    this.#outerIds = new Set(outer.map(({ id }) => id));
    this.#toleratesStrangers = !nodesOf(subquery).some((node) => dependsOn(node, this.#outerIds) && isRisky(node));
  }

  /** Puts together a plan over the outer rows, which are computed once even where the domain reads them too. */
  over(build: (left: Plan) => Plan): Plan {
    return this.#source ? this.#source.around(build(this.#source.readAsIs())) : build(this.left);
  }

  /** An aggregate of `plan`'s rows for each key that has some. */
  groupByKeys(plan: PlanOf<'aggregate'>): Keyed {
    const { plan: input, keys } = this.pushInto(plan.input);
    return { plan: this.#bind({ ...plan, input, groups: [...plan.groups, ...keys.map(passThrough)] }, keys), keys };
  }

  pushInto(plan: Plan): Keyed {
    if (!this.#isCorrelated(plan)) {
      const domain = this.#read();
      return { ...domain, plan: join('inner', plan, domain.plan) };
    }
    switch (plan.kind) {
      case 'filter':
        return this.#keysFromEqualities(plan) ?? this.#above(plan.input, (input) => ({ ...plan, input }));
      case 'sort':
      case 'unnest':
        return this.#above(plan.input, (input) => ({ ...plan, input }));
      case 'project':
        return this.#above(plan.input, (input, keys) =>
          project(input, [...plan.assignments, ...keys.map(passThrough)]),
        );
      case 'window':
        return this.#above(plan.input, (input, keys) => ({
          ...plan,
          input,
          partitionBy: [...keys.map(columnRef), ...plan.partitionBy],
        }));
      case 'aggregate':
        if (plan.grouping) return this.pushInto(withoutGroupingSets(plan, this.context));
        return plan.groups.length ? this.groupByKeys(plan) : this.#oneRowForEachKey(plan);
      case 'limit':
        return this.#limitEachKey(plan);
      case 'join':
        return this.#pushIntoJoin(plan);
      case 'with': {
        if (!this.#isCorrelated(plan.definition)) return this.#above(plan.body, (body) => ({ ...plan, body }));
        const definition = this.#withKeysLast(plan.definition);
        this.#keyedRelations.add(plan.relation);
        return this.#above(plan.body, (body) => ({ ...plan, definition, body }));
      }
      case 'union':
        return this.#widen({ ...plan, inputs: plan.inputs.map((input) => this.#withKeysLast(input)) });
      case 'recursion':
        this.#keyedRelations.add(plan.relation);
        return this.#widen({ ...plan, base: this.#withKeysLast(plan.base), step: this.#withKeysLast(plan.step) });
      default:
        assert(plan.kind === 'reference', 'a leaf without outer columns');
        return this.#widen(plan);
    }
  }

  #isCorrelated(plan: Plan): boolean {
    const readsKeyed = (node: Plan): boolean => node.kind === 'reference' && this.#keyedRelations.has(node.relation);
    return dependsOn(plan, this.#outerIds) || (this.#keyedRelations.size > 0 && nodesOf(plan).some(readsKeyed));
  }

  #newKeys(): Column[] {
    return this.outer.map((column) => freshColumn(column, this.context));
  }

  #read(): Keyed {
    this.#source ??= new Shared(this.left, this.context);
    const { plan: input, replacements } = this.#source.read();
    const keys = this.#newKeys();
    const groups = keys.map((column, i) => ({ column, expr: substitute(columnRef(this.outer[i]), replacements) }));
    return { plan: { kind: 'aggregate', input, groups, aggregates: [] }, keys };
  }

  #bind(node: Plan, keys: readonly Column[]): Plan {
    return substituteIn(node, renaming(this.outer, keys));
  }

  #above(input: Plan, rebuild: (input: Plan, keys: readonly Column[]) => Plan): Keyed {
    const { plan, keys } = this.pushInto(input);
    return { plan: this.#bind(rebuild(plan, keys), keys), keys };
  }

  #withKeysLast(input: Plan): Plan {
    const { plan, keys } = this.pushInto(input);
    return projectTo(plan, [...outputOf(input), ...keys]);
  }

  #widen(plan: PlanOf<'union' | 'recursion' | 'reference'>): Keyed {
    const keys = this.#newKeys();
    return { plan: { ...plan, columns: [...plan.columns, ...keys] }, keys };
  }

  /** Where a filter equates each outer column with a value of its own rows, those values can stand for the domain. */
  #keysFromEqualities({ input, conditions }: PlanOf<'filter'>): Keyed | undefined {
    if (!this.#toleratesStrangers || this.#isCorrelated(input)) return undefined;
    const keys = this.#newKeys();
    const assignments: Assignment[] = [];
    const remaining = [...conditions];
    for (const [i, { id }] of this.outer.entries()) {
      const pairs = remaining.map((condition) => operandsAcross(condition, new Set([id]), idsOf(input)));
      const at = remaining.findIndex((condition, j) => isEquality(condition) && pairs[j]?.[0].kind === 'column');
      const [equality, value] = [remaining[at], pairs[at]?.[1]];
      if (!value) return undefined;
      assignments.push({ column: keys[i], expr: value });
      remaining.splice(at, 1, ...(equality.kind === 'compare' && equality.op === '=' ? [not(isNull(value))] : []));
    }
    const values = definitionsIn(assignments.map(({ expr }, i) => ({ column: this.outer[i], expr })));
    return {
      plan: extend(
        filter(
          input,
          remaining.map((condition) => substitute(condition, values)),
        ),
        assignments,
      ),
      keys,
    };
  }

  /** Without GROUP BY an aggregate gives a row even for a key that has none: `count(*)` is then 0, not missing. */
  #oneRowForEachKey(plan: PlanOf<'aggregate'>): Keyed {
    const domain = this.#read();
    const filled = fillEmptyGroups(plan, this.context, (renamed) => {
      const grouped = this.groupByKeys(renamed);
      return join('left', domain.plan, grouped.plan, sameKeys(domain.keys, grouped.keys));
    });
    return { plan: filled, keys: domain.keys };
  }

  #limitEachKey({ input, count, offset }: PlanOf<'limit'>): Keyed {
    const { plan: unsorted, orderBy } = exposeOrder(input, this.context);
    const call = { ...aggregateCall(this.context, 'row_number', []), frame: WHOLE_PARTITION, ignoreNulls: false };
    const bound = (op: '>' | '<=', rows: number): Expr =>
      compare(op, columnRef(call.column), literal(BigInt(Math.min(rows, Number.MAX_SAFE_INTEGER)), BIGINT));
    const bounds = [...(offset > 0 ? [bound('>', offset)] : []), bound('<=', offset + count)];
    return this.#above(unsorted, (keyed, keys) =>
      filter({ kind: 'window', input: keyed, partitionBy: keys.map(columnRef), orderBy, calls: [call] }, bounds),
    );
  }

  #pushIntoJoin(plan: PlanOf<'join'>): Keyed {
    const { type } = plan;
    // One side can carry the keys alone, unless the other side's rows come out without a match.
    if (type !== 'right' && type !== 'full' && !this.#isCorrelated(plan.right))
      return this.#above(plan.left, (left) => ({ ...plan, left }));
    if ((type === 'inner' || type === 'right') && !this.#isCorrelated(plan.left))
      return this.#above(plan.right, (right) => ({ ...plan, right }));
    const [left, right] = [this.pushInto(plan.left), this.pushInto(plan.right)];
    const conditions = [...sameKeys(left.keys, right.keys), ...plan.conditions];
    const joined = this.#bind({ ...plan, left: left.plan, right: right.plan, conditions }, left.keys);
    if (type !== 'full') return { plan: joined, keys: type === 'right' ? right.keys : left.keys };
    const keys = this.#newKeys();
    const merged = keys.map((column, i) => ({ column, expr: coalesce([left.keys[i], right.keys[i]].map(columnRef)) }));
    return { plan: extend(joined, merged), keys };
  }
}

/** Whether a node, or a reader of it, could fail or never end on rows that the query did not mean it for. */
const isRisky = (node: Plan): boolean =>
  node.kind === 'recursion' ||
  node.kind === 'with' ||
  (node.kind === 'join' && node.type === 'single') ||
  expressionsOf(node).some((expr) => mayFail(expr, node));

/** Turns the order of a plan's rows into columns of them. */
export function exposeOrder(plan: Plan, context: PlanContext): { plan: Plan; orderBy: SortKey[]; columns: Column[] } {
  if (plan.kind === 'sort') {
    const columns = plan.keys.map(({ expr }) => context.newColumn('order', expr.type));
    const exposed = extend(
      plan.input,
      columns.map((column, i) => ({ column, expr: plan.keys[i].expr })),
    );
    return { plan: exposed, columns, orderBy: plan.keys.map((key, i) => ({ ...key, expr: columnRef(columns[i]) })) };
  }
  if (plan.kind !== 'project' && plan.kind !== 'filter' && plan.kind !== 'limit')
    return { plan, orderBy: [], columns: [] };
  const below = exposeOrder(plan.input, context);
  if (plan.kind === 'project')
    return { ...below, plan: project(below.plan, [...plan.assignments, ...below.columns.map(passThrough)]) };
  const needsOrder = plan.kind === 'limit' && below.orderBy.length > 0;
  return {
    ...below,
    plan: { ...plan, input: needsOrder ? { kind: 'sort', input: below.plan, keys: below.orderBy } : below.plan },
  };
}
