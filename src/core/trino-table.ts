/** A table in Trino, as the catalog keeps it. */

/** Such as `decimal` with the numbers 12 and 2, or `row` with a child for each field. */
export interface TrinoType {
  readonly name: string;
  readonly numbers: readonly number[];
  readonly children: readonly TrinoColumn[];
}

export interface TrinoColumn {
  readonly name: string;
  readonly type: TrinoType;
}

export interface TrinoTable {
  /** The id of its source. */
  readonly source: string;
  /** Its catalog, schema and name. */
  readonly path: readonly string[];
  /** A column's place is its field. */
  readonly columns: readonly TrinoColumn[];
}
