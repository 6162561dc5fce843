import type { Table } from '../catalog/table';
import type { SqlType } from '../core/types';
import type { Value } from '../core/values';
import type { FieldId } from '../segments/segment';
import type { Column, Expr } from './expression';

/** A scan may ask for this field: a BIGINT that numbers the rows of the scanned segments from 0. */
export const ROW_NUMBER_FIELD: FieldId = -1;

export interface ScanColumn extends Column {
  readonly field: FieldId;
  /** The part of a nested type that the query touches, as a `StripeRequest` spells it. The rest reads as NULL. */
  readonly reads?: SqlType;
}

/** Defines a column. To pass a column through, `expr` refers to the same id. */
export interface Assignment {
  readonly column: Column;
  readonly expr: Expr;
}

export interface SortKey {
  readonly expr: Expr;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

/** `overload` indexes the overloads of the aggregate or window function `name`. */
export interface AggregateCall {
  readonly column: Column;
  readonly name: string;
  readonly overload: number;
  readonly args: readonly Expr[];
  readonly distinct: boolean;
  readonly filter?: Expr;
  readonly orderBy: readonly SortKey[];
}

/**
 * For ROWS and GROUPS, `offset` is a BIGINT. For RANGE it is the sort key's value at the bound, such as `day - 7`,
 * with the type of the one sort key.
 */
export type FrameBound =
  { readonly kind: 'unbounded' | 'current' } | { readonly kind: 'preceding' | 'following'; readonly offset: Expr };

export interface Frame {
  readonly unit: 'rows' | 'range' | 'groups';
  readonly start: FrameBound;
  readonly end: FrameBound;
  readonly exclude: 'none' | 'current' | 'group' | 'ties';
}

export interface WindowCall extends AggregateCall {
  readonly frame: Frame;
  readonly ignoreNulls: boolean;
}

/**
 * - `semi` and `anti` give the left rows with and without a match.
 * - `mark` gives every left row and a column that tells whether it has a match.
 * - `single` is a left join that fails where a row has two matches, as a scalar subquery must.
 */
export type JoinType = 'inner' | 'left' | 'right' | 'full' | 'semi' | 'anti' | 'mark' | 'single';

export type Plan =
  | { readonly kind: 'scan'; readonly table: Table; readonly columns: readonly ScanColumn[] }
  /** No rows is the empty relation; one row of no columns is a SELECT without FROM. */
  | { readonly kind: 'values'; readonly columns: readonly Column[]; readonly rows: readonly (readonly Value[])[] }
  /** `count` BIGINTs: `start`, `start + step` and so on. */
  | {
      readonly kind: 'range';
      readonly column: Column;
      readonly start: bigint;
      readonly step: bigint;
      readonly count: number;
    }
  | { readonly kind: 'filter'; readonly input: Plan; readonly conditions: readonly Expr[] }
  /** The assignments are its whole output. */
  | { readonly kind: 'project'; readonly input: Plan; readonly assignments: readonly Assignment[] }
  | {
      readonly kind: 'join';
      readonly type: JoinType;
      readonly left: Plan;
      readonly right: Plan;
      readonly conditions: readonly Expr[];
      /** The right side may refer to the left side's columns. Decorrelation removes this. */
      readonly dependent?: boolean;
      /** The column that a mark join adds. */
      readonly mark?: Column;
      /**
       * For IN and ANY: the mark is the three-valued OR of this over the matches. The optimizer removes it; without it a
       * mark is never NULL.
       */
      readonly test?: Expr;
    }
  /** Gives the groups and then the aggregates. Without groups it gives exactly one row. */
  | {
      readonly kind: 'aggregate';
      readonly input: Plan;
      readonly groups: readonly Assignment[];
      readonly aggregates: readonly AggregateCall[];
      /**
       * Grouping sets, as indexes into `groups`, and a last output column, an INTEGER that tells which set a row
       * belongs to. The optimizer removes this.
       */
      readonly grouping?: { readonly sets: readonly (readonly number[])[]; readonly column: Column };
    }
  /** Gives its input's columns and then one for each call. */
  | {
      readonly kind: 'window';
      readonly input: Plan;
      readonly partitionBy: readonly Expr[];
      readonly orderBy: readonly SortKey[];
      readonly calls: readonly WindowCall[];
    }
  /**
   * Gives each row once for each element of its longest list, with the elements of `lists` side by side, and NULL past
   * the end of a shorter one. With `outer`, a row whose lists are empty stays, once.
   */
  | {
      readonly kind: 'unnest';
      readonly input: Plan;
      readonly lists: readonly Assignment[];
      /** A BIGINT that counts each row's elements from 1. */
      readonly ordinality?: Column;
      readonly outer: boolean;
    }
  /** Its order lasts through the filters, projections and limits above it. */
  | { readonly kind: 'sort'; readonly input: Plan; readonly keys: readonly SortKey[] }
  /** `count` is Infinity for an OFFSET alone. */
  | { readonly kind: 'limit'; readonly input: Plan; readonly count: number; readonly offset: number }
  /** UNION ALL, by position, of inputs that have the types of `columns`. */
  | { readonly kind: 'union'; readonly inputs: readonly Plan[]; readonly columns: readonly Column[] }
  /** Computes `definition` once for the references to `relation` in `body`, and gives the body's rows. */
  | { readonly kind: 'with'; readonly relation: number; readonly definition: Plan; readonly body: Plan }
  /** Reads a `with` or the last round of a `recursion`. Its columns stand for all of that relation's, by position. */
  | { readonly kind: 'reference'; readonly relation: number; readonly columns: readonly Column[] }
  /** Gives `base`, then `step` over the last round's rows until a round is empty. Both match `columns` by position. */
  | {
      readonly kind: 'recursion';
      readonly relation: number;
      readonly base: Plan;
      readonly step: Plan;
      readonly columns: readonly Column[];
      /** UNION and not UNION ALL: a row seen before is dropped. */
      readonly distinct: boolean;
    };

export type PlanOf<Kind extends Plan['kind']> = Extract<Plan, { kind: Kind }>;
