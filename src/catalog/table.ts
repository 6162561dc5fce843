import type { TrinoTable } from '../core/trino-table';
import type { SqlType } from '../core/types';
import type { FieldId, Segment } from '../segments/segment';

export interface TableColumn {
  readonly field: FieldId;
  readonly name: string;
  readonly type: SqlType;
}

/** One version of a physical dataset or of a materialization, as plans see it. It never changes. */
export interface Table {
  /** Stays the same across versions and renames. */
  readonly id: string;
  /** Where it has only some segments of a table, under an id of its own: that table's id. */
  readonly partOf?: string;
  /** For plans and messages. */
  readonly name: string;
  /** Differs whenever the rows or columns may differ. */
  readonly version: string;
  readonly columns: readonly TableColumn[];
  readonly segments: readonly Segment[];
  /**
   * Whether the rows are in our store. Statistics that we took are proofs; those of a file read in place only guide
   * pruning and estimates.
   */
  readonly stored: boolean;
  /** A column by which the rows are sorted within each segment. It only guides estimates. */
  readonly sortedBy?: FieldId;
}

export const trinoTableOf = ({ segments }: Table): TrinoTable | undefined => segments.at(0)?.trino;
