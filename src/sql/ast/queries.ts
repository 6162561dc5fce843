import type { Expression, Ordering, WindowSpecification } from './expressions';
import type { DatasetName, Name, Node } from './nodes';
import type { Statement } from './statements';

export interface SelectItem {
  readonly expr: Expression;
  readonly alias?: Name;
}

export interface TableAlias {
  readonly name: Name;
  readonly columns: readonly Name[];
}

export interface Sample {
  readonly size: number;
  readonly unit: 'percent' | 'rows';
  readonly seed?: number;
}

interface Aliased {
  readonly alias?: TableAlias;
  readonly sample?: Sample;
}

export interface Join extends Node<'join'> {
  /** A comma is a `cross` join. */
  readonly type: 'inner' | 'left' | 'right' | 'full' | 'cross' | 'semi' | 'anti';
  readonly mode?: 'natural' | 'asof' | 'positional';
  readonly left: TableExpression;
  readonly right: TableExpression;
  readonly on?: Expression;
  readonly using?: readonly Name[];
}

/** What a PIVOT turns into columns. Without `values`, they are the distinct ones of `query`, or else of the source. */
export interface PivotKey {
  readonly expr: Expression;
  readonly values?: readonly SelectItem[];
  readonly query?: Query;
}

export interface Pivot extends Node<'pivot'>, Aliased {
  readonly source: TableExpression;
  readonly keys: readonly PivotKey[];
  readonly aggregates: readonly SelectItem[];
  readonly groupBy?: readonly Name[];
}

export interface Unpivot extends Node<'unpivot'>, Aliased {
  readonly source: TableExpression;
  /** Each gives a row. It is a row value where there are several value columns. */
  readonly items: readonly SelectItem[];
  readonly nameColumn: Name;
  readonly valueColumns: readonly Name[];
  readonly includeNulls: boolean;
}

export type TableExpression =
  | (Node<'table'> & Aliased & { readonly name: DatasetName })
  | (Node<'url'> & Aliased & { readonly url: string })
  /** It may refer to the tables before it, with or without LATERAL. */
  | (Node<'derived'> & Aliased & { readonly query: Query })
  | (Node<'function'> &
      Aliased & {
        readonly name: string;
        readonly args: readonly Expression[];
        readonly options: readonly { readonly name: Name; readonly value: Expression }[];
        readonly ordinality: boolean;
      })
  /** DESCRIBE, SUMMARIZE or SHOW, in the place of a query. */
  | (Node<'report'> & Aliased & { readonly statement: Statement })
  | Join
  | Pivot
  | Unpivot;

export type TableExpressionOf<Kind extends TableExpression['kind']> = Extract<TableExpression, { kind: Kind }>;

/** A row value groups by each of its items. */
export type GroupingItem =
  | Expression
  | (Node<'grouping'> & { readonly form: 'rollup' | 'cube' | 'sets'; readonly items: readonly GroupingItem[] });

/** One item of a hint comment, with its name in upper case. */
export interface Hint {
  readonly name: string;
  readonly args: readonly string[];
}

export interface Select extends Node<'select'> {
  readonly hints?: readonly Hint[];
  /** True for DISTINCT; the expressions of DISTINCT ON. */
  readonly distinct?: true | readonly Expression[];
  readonly items: readonly SelectItem[];
  readonly from?: TableExpression;
  /** The condition of OMIT RECORD IF. */
  readonly omit?: Expression;
  readonly where?: Expression;
  readonly groupBy?: 'all' | readonly GroupingItem[];
  readonly having?: Expression;
  readonly windows?: readonly { readonly name: Name; readonly window: WindowSpecification }[];
  readonly qualify?: Expression;
  readonly sample?: Sample;
}

/** A run of one operator, applied from the left, is one node. */
export interface SetOperation extends Node<'setOperation'> {
  readonly op: 'union' | 'intersect' | 'except';
  readonly all: boolean;
  readonly byName: boolean;
  readonly inputs: readonly QueryBody[];
}

export type Values = Node<'values'> & { readonly rows: readonly (readonly Expression[])[] };

export type QueryBody = Select | SetOperation | Values | Query;

export interface CommonTable {
  readonly name: Name;
  readonly columns: readonly Name[];
  readonly query: Query;
}

export interface Query extends Node<'query'> {
  readonly with?: { readonly recursive: boolean; readonly tables: readonly CommonTable[] };
  readonly body: QueryBody;
  /** ORDER BY ALL is one ordering of a star. */
  readonly orderBy?: readonly Ordering[];
  readonly limit?: Expression;
  readonly limitPercent?: boolean;
  readonly offset?: Expression;
}
