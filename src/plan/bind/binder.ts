/** What is passed down while a statement is bound. */
import { LochanError, type Span } from '../../core/errors';
import type { Expression, Hint } from '../../sql/ast';
import { MAX_DEPTH, QUERY_DEPTH, tooDeep } from '../../sql/limits';
import type { PlanContext } from '../context';
import type { Column, ColumnId, Expr } from '../expression';
import type { AggregateCall, Assignment, Plan, PlanOf } from '../logical';
import type { Spread } from './across';
import type { Deferred } from './deferred';
import type { Environment } from './environment';
import type { Repetitions } from './repetitions';
import type { Scope } from './scope';

/** A bound query: `names[i]` is the name of `outputOf(plan)[i]`. */
export interface Relation {
  readonly plan: Plan;
  readonly names: readonly string[];
}

/** A bound FROM clause, or a part of one. */
export interface Source {
  readonly plan: Plan;
  readonly scope: Scope;
}

/** Gives a new reference to a common table. */
export type CommonTableReader = () => Relation;

/** Where a query stands. */
export interface Place {
  readonly binder: Binder;
  /** By name in lower case. */
  readonly commonTables: ReadonlyMap<string, CommonTableReader>;
  /** Where names are looked for that the query does not have itself. */
  readonly outer?: Site;
  /** The views being expanded, outermost first. */
  readonly views: readonly string[];
}

/** Where an expression stands. */
export interface Site extends Place {
  readonly scope: Scope;
  readonly clause: Clause;
  readonly block?: Block;
  /** Within the select list, an item sees the aliases of only so many items: those before it. */
  readonly visibleItems?: number;
  /** Where a name is both an alias and a column that the grouping has dropped, the alias is meant. */
  readonly prefersAliases?: boolean;
  readonly within?: 'aggregate' | 'window';
  /** Absent where a path cannot go through a repeated field. */
  readonly repetitions?: Repetitions;
  /** Of the lambdas around the expression, by name in lower case. */
  readonly parameters?: ReadonlyMap<string, Expr>;
}

export type Clause =
  | ('SELECT' | 'FROM' | 'ON' | 'OMIT' | 'WHERE' | 'GROUP BY' | 'HAVING' | 'QUALIFY' | 'ORDER BY')
  | ('LIMIT' | 'VALUES' | 'UNPIVOT' | 'a constant');

/** An output column, after stars were expanded. */
export interface Item {
  readonly node: Expression;
  readonly name: string;
  readonly aliased: boolean;
}

/** What one SELECT gathers from its clauses. */
export interface Block {
  readonly items: readonly Item[];
  readonly groups: Assignment[];
  /** Tells the grouping sets apart, where there are several. */
  grouping?: PlanOf<'aggregate'>['grouping'];
  /** The groups by their text in lower case. */
  readonly groupsByText: Map<string, Expr>;
  /** The items that GROUP BY named by alias or position. */
  readonly groupedItems: Map<Item, Expr>;
  /** By a fingerprint, so that each is computed once. */
  readonly aggregates: Map<string, AggregateCall>;
  readonly windows: Map<string, Omit<PlanOf<'window'>, 'input'>>;
  spread?: Spread;
  /** The lists of the UNNESTs in the select list, round by round. */
  readonly unnests: Assignment[][];
}

export const newBlock = (items: readonly Item[]): Block => ({
  items,
  groups: [],
  groupsByText: new Map(),
  groupedItems: new Map(),
  aggregates: new Map(),
  windows: new Map(),
  unnests: [],
});

/** Aliases and views that each use the one before twice would double the work at every step. */
const MAX_EXPANSIONS = 10_000;

export class Binder {
  readonly context: PlanContext;
  readonly hints: Hint[] = [];
  /** Columns that bound expressions use, but that no plan has yet. */
  readonly deferred = new Map<ColumnId, Deferred>();
  /** Where the query mentioned a column, for errors that are found later. */
  readonly mentions = new Map<Expr, Span>();
  #depth = 0;
  #expansions = 0;
  #pivots = 0;

  /** `pivotValues` has the values of the PIVOT keys that take them from the data, in the order of binding. */
  constructor(
    readonly environment: Environment,
    readonly pivotValues: readonly (readonly string[])[] = [],
  ) {
    this.context = environment.context;
  }

  get top(): Place {
    return { binder: this, commonTables: new Map(), views: [] };
  }

  /** Binds the syntax at `span`, `levels` deeper. An error that has no span yet gets this one. */
  at<T>(span: Span, levels: number, bind: () => T): T {
    this.#depth += levels;
    try {
      if (this.#depth > MAX_DEPTH + 2 * QUERY_DEPTH) throw tooDeep();
      return bind();
    } catch (error) {
      throw error instanceof LochanError && !error.span ? new LochanError(error.code, error.message, span) : error;
    } finally {
      this.#depth -= levels;
    }
  }

  countExpansion(): void {
    if (++this.#expansions <= MAX_EXPANSIONS) return;
    const message = `The query uses aliases and views more than ${MAX_EXPANSIONS} times. Move some steps into WITH clauses.`;
    throw new LochanError('limit_exceeded', message);
  }

  nextPivotValues(): readonly string[] | undefined {
    return this.pivotValues.at(this.#pivots++);
  }

  copyOf({ name, type }: Pick<Column, 'name' | 'type'>): Column {
    return this.context.newColumn(name, type);
  }
}

export const invalid = (message: string, span?: Span): LochanError => new LochanError('invalid_query', message, span);
