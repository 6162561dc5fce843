import type { Table } from './table';

export type Grain = 'minute' | 'hour' | 'day' | 'week' | 'month' | 'quarter' | 'year';
export type MeasureKind = 'sum' | 'count' | 'min' | 'max';

export interface Dimension {
  readonly column: string;
  readonly grain?: Grain;
}

export interface Measure {
  readonly column: string;
  readonly kinds: readonly MeasureKind[];
}

/** What a reflection keeps of its dataset, and how it arranges the rows. Columns go by the dataset's names. */
export interface ReflectionLayout {
  readonly type: 'raw' | 'aggregate';
  readonly display: readonly string[];
  readonly dimensions: readonly Dimension[];
  readonly measures: readonly Measure[];
  readonly distributeBy: readonly string[];
  readonly partitionBy: readonly string[];
  readonly sortBy: readonly string[];
}

/** A table or view as it was when a materialization read it. */
export interface DatasetVersion {
  readonly id: string;
  readonly version: string;
  /** Set for a file that a view names by its URL, which is not in the catalog. */
  readonly url?: string;
}

/** The stored rows of a reflection. */
export interface Materialization {
  readonly table: Table;
  /** Every table and view that the build read. */
  readonly inputs: readonly DatasetVersion[];
  /** Whether rows that are appended to its table can be combined with it. */
  readonly takesAppends: boolean;
  /** Milliseconds since 1970. */
  readonly builtAt: number;
  readonly buildMillis: number;
}

export interface Reflection {
  readonly id: string;
  /** Unique on its dataset, without regard to case. */
  readonly name: string;
  readonly datasetId: string;
  readonly layout: ReflectionLayout;
  /** The zone that it is built in. Where its values depend on the zone, it serves only sessions in that one. */
  readonly timeZone: string;
  readonly enabled: boolean;
  /** Milliseconds since 1970. */
  readonly createdAt: number;
  readonly updatedAt: number;
  readonly materialization?: Materialization;
  /** The refreshes that failed since the last one that did not. */
  readonly failures?: { readonly count: number; readonly message: string };
}
