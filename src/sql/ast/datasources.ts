import type { Span } from '../../core/errors';
import type { Granularity } from '../../core/granularity';
import type { Expression } from './expressions';
import type { DatasetName, Name, TypeName } from './nodes';
import type { Query } from './queries';

/** PARTITIONED BY, and the clauses that follow it. */
export interface Layout {
  readonly granularity: Granularity;
  /** In place of `__time`. */
  readonly time?: Name;
  /** A number is a column's position, from 1. */
  readonly clusteredBy: readonly (Name | number)[];
  readonly rollup?: {
    readonly granularity: Granularity;
    readonly metrics: readonly { readonly merge: Name; readonly column: Name }[];
  };
  readonly discovers?: boolean;
  readonly span: Span;
}

/** FROM EVENTS. `sql` is the query over them as it was written. */
export interface EventsClause {
  readonly fields: readonly { readonly name: Name; readonly type: TypeName }[];
  readonly sql: string;
}

export interface RetentionClause {
  readonly keep: boolean;
  readonly reach: 'all' | 'last' | 'older than' | 'from';
  /** A period, or two times. */
  readonly bounds: readonly Expression[];
}

export type DatasourceAction =
  | { readonly kind: 'setLayout'; readonly layout: Layout }
  | { readonly kind: 'setRetention'; readonly rules: readonly RetentionClause[] }
  | { readonly kind: 'compact' };

export type DatasourceStatement = { readonly table: DatasetName; readonly query: Query; readonly span: Span } & (
  | { readonly kind: 'insertEvents' }
  /** REPLACE, or an INSERT with PARTITIONED BY. `columns` renames the query's. */
  | {
      readonly kind: 'load';
      readonly columns?: readonly Name[];
      readonly layout?: Layout;
      readonly overwrite?: 'all' | 'touched' | Expression;
    }
);
