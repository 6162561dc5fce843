import { present } from '../../core/errors';
import type { Facts } from '../../core/facts';
import { columnsIn, type ColumnId, type Expr } from '../expression';
import type { Plan, SortKey } from '../logical';
import { factsOf } from '../properties';
import { outputOf } from '../traversal';
import type { Kept, Operator, Ordering, Route, Spreading } from './operators';

/** An operator, and what is known of the rows that it gives. */
export interface Lowered {
  readonly operator: Operator;
  /** Whether they lie on several leaves. Otherwise they are all on the first. */
  readonly spread: boolean;
  /** A proven bound. */
  readonly maxRows: number;
}

/** Lowers a plan of which only the `live` columns are read. */
export type Lower = (plan: Plan, live: ReadonlySet<ColumnId>) => Lowered;

/** No query lives to count this many rows. */
export const MOST_ROWS = 2 ** 48;

export const alsoLive = (live: Iterable<ColumnId>, exprs: readonly Expr[]): Set<ColumnId> =>
  columnsIn(exprs, new Set(live));

/** The state of turning one logical plan into operators, from the bottom up. */
export class Lowering {
  /** What holds of each column above the operators that were lowered so far. */
  readonly #facts = new Map<ColumnId, Facts>();
  /** Columns that only operators know have negative ids. */
  #lastId = 0;

  constructor(
    public leafCount: number,
    readonly forced: Spreading | undefined,
  ) {}

  /** Lowers a part that each leaf will run whole. */
  alone(lower: () => Lowered): Lowered {
    const { leafCount } = this;
    this.leafCount = 1;
    const lowered = lower();
    this.leafCount = leafCount;
    return lowered;
  }

  define(id: ColumnId, { type, nullable, range }: Facts): Kept {
    this.#facts.set(id, { type, nullable, range });
    return this.kept(id);
  }

  /** A column that only operators know. */
  defineOwn(facts: Facts): Kept {
    return this.define(--this.#lastId, facts);
  }

  kept(id: ColumnId): Kept {
    return { ...present(this.#facts.get(id), `column #${id} to be defined`), id };
  }

  factsOf(expr: Expr): Facts {
    return factsOf(expr, (id) => this.kept(id));
  }

  /** The live columns among a plan's outputs, and some more. */
  keptOf(plan: Plan, live: ReadonlySet<ColumnId>, more: readonly ColumnId[] = []): Kept[] {
    const ids = outputOf(plan).flatMap(({ id }) => (live.has(id) ? [id] : []));
    return [...new Set([...more, ...ids])].map((id) => this.kept(id));
  }

  compute(input: Lowered, columns: readonly { id: ColumnId; expr: Expr }[]): Lowered {
    const computed = columns.filter(({ id, expr }) => expr.kind !== 'column' || expr.id !== id);
    for (const { id, expr } of computed) this.define(id, this.factsOf(expr));
    return computed.length
      ? { ...input, operator: { kind: 'compute', input: input.operator, columns: computed } }
      : input;
  }

  /** Collects expressions that an operator wants as columns of its input. */
  naming(input: Lowered): Naming {
    const columns: { id: ColumnId; expr: Expr }[] = [];
    const ids: ColumnId[] = [];
    const name = (expr: Expr): ColumnId => {
      const { id } = expr.kind === 'column' ? expr : this.defineOwn(this.factsOf(expr));
      if (expr.kind !== 'column') columns.push({ id, expr });
      ids.push(id);
      return id;
    };
    return {
      name,
      order: ({ expr, descending, nullsFirst }) => ({ id: name(expr), descending, nullsFirst }),
      ids,
      input: () => this.compute(input, columns),
    };
  }

  /** The route that brings rows with equal keys together, if any is needed. Without keys it gathers. */
  routeBy(input: Lowered, keys: readonly ColumnId[]): Route | undefined {
    if (!input.spread) return undefined;
    return keys.length > 0 ? { kind: 'hash', keys } : { kind: 'gather' };
  }

  exchange(input: Lowered, columns: readonly Kept[], route: Route | undefined): Lowered {
    return route
      ? {
          ...input,
          operator: { kind: 'exchange', input: input.operator, columns, route },
          spread: route.kind !== 'gather',
        }
      : input;
  }
}

export interface Naming {
  name(expr: Expr): ColumnId;
  order(key: SortKey): Ordering;
  /** Every column that was named so far. */
  readonly ids: readonly ColumnId[];
  /** The input with those columns added. */
  input(): Lowered;
}
