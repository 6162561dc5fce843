import type { Table } from '../../catalog/table';
import type { Span } from '../../core/errors';
import type { Field, SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import type { ReadOptions } from '../../sources/options';
import type { Expression, Hint, Statement } from '../../sql/ast';
import type { PlanContext } from '../context';
import type { Plan } from '../logical';

export interface Constant {
  readonly value: Value;
  readonly type: SqlType;
}

/** How a query names a dataset. `read_csv('…')` and its like give options, and `urls` where they have a list. */
export type DatasetReference = { readonly span: Span } & (
  | { readonly kind: 'path'; readonly path: readonly string[] }
  | { readonly kind: 'url'; readonly url: string; readonly urls?: readonly string[]; readonly options?: ReadOptions }
);

export type Dataset =
  | { readonly kind: 'table'; readonly table: Table }
  /** `columns` renames the first columns of the query in `sql`. */
  | { readonly kind: 'view'; readonly name: string; readonly sql: string; readonly columns?: readonly string[] }
  | { readonly kind: 'rows'; readonly columns: readonly Field[]; readonly rows: readonly (readonly Value[])[] };

/** What the names in a statement mean. */
export interface Environment {
  readonly context: PlanContext;
  /** A list for `?` and `$1`, a record for `$name`. */
  readonly parameters?: readonly Constant[] | Readonly<Record<string, Constant>>;
  lookup(reference: DatasetReference): Dataset | undefined;
  /** The results of the DESCRIBE, SUMMARIZE and SHOW statements within a query, which run before it is bound. */
  readonly reports?: ReadonlyMap<Statement, Dataset & { readonly kind: 'rows' }>;
  /** The names to suggest where `lookup` finds nothing, as they would be typed. */
  datasetNames(): Iterable<string>;
}

/** A column that a query's output is stored in. */
export interface Target {
  readonly type: SqlType;
  /** What DEFAULT means in this position of a VALUES list or a select list. Without it, NULL. */
  readonly default?: Expression;
}

export interface BoundQuery {
  /** `outputOf(plan)` is the result's columns, in order, each with an id of its own. */
  readonly plan: Plan;
  /** They may repeat. */
  readonly names: readonly string[];
  /** From the query and the views that it reads. */
  readonly hints: readonly Hint[];
}
