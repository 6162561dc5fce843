import type { Field } from '../core/types';
import { countRows } from '../segments/statistics';
import type { FieldId, Segment } from '../segments/segment';
import type { Origin } from '../sources/origin';
import type { Datasource } from './datasource';
import type { Imports } from './imports';
import type { Path } from './path';
import { trinoTableOf, type Table, type TableColumn } from './table';

interface Named {
  /** Stays the same when the dataset is renamed or replaced. */
  readonly id: string;
  readonly path: Path;
  /** Changes when the rows, the columns or the definition do. Compaction leaves it alone. */
  readonly version: string;
  /** For a temporary dataset: an id that the tab that made it keeps until it closes. */
  readonly lease?: string;
}

export interface StoredColumn extends TableColumn {
  readonly notNull?: boolean;
  /** The text of an SQL expression. */
  readonly default?: string;
}

/** Columns that no two rows may agree in, unless one of them is NULL. */
export interface UniqueKey {
  readonly fields: readonly FieldId[];
  readonly primary: boolean;
}

/** A condition that no row may make false. */
export interface Check {
  readonly sql: string;
  /** The columns that it reads, by the names that they had when it was written. */
  readonly columns: readonly { readonly name: string; readonly field: FieldId }[];
}

export interface StoredTable extends Named {
  readonly kind: 'table';
  readonly table: Table & { readonly columns: readonly StoredColumn[] };
  readonly keys: readonly UniqueKey[];
  readonly checks?: readonly Check[];
  /** The id of the next column to be added. */
  readonly nextField: FieldId;
  /** The last commit that changed it by anything but adding rows at its end. */
  readonly rewrittenAt: number;
  readonly imports?: Imports;
  readonly datasource?: Datasource;
  /** For each producer that has appended with offsets, the last one, as decimal text. */
  readonly offsets?: readonly (readonly [producer: string, offset: string])[];
  /** Events made it, so a field that it lacks gets a column. A datasource says that for itself. */
  readonly discovers?: boolean;
  /** The columns whose types came from the values of events, and may be widened for later ones. */
  readonly inferred?: readonly FieldId[];
  /** The last commit that updated or deleted rows, or altered it, since it was created or replaced. */
  readonly editedAt?: number;
  /** For the stored copy of a remote file that cannot be read by ranges. Statements may not change such a table. */
  readonly origin?: Origin;
}

/** A file that is read where it lies. Its segments are its row groups. */
export interface FileDataset extends Named {
  readonly kind: 'file';
  readonly table: Table;
  readonly origin: Origin;
}

export interface View extends Named {
  readonly kind: 'view';
  /** The text of a query. */
  readonly sql: string;
  /** Names that replace those of the query's first columns. */
  readonly columnNames: readonly string[];
}

export type Dataset = StoredTable | FileDataset | View;

/** Its rows may change at any time, and nothing tells when. */
export const isInTrino = (dataset: Dataset | undefined): dataset is FileDataset =>
  dataset?.kind === 'file' && trinoTableOf(dataset.table) !== undefined;

/** Makes fields the columns of a new table. */
export const numberColumns = <F extends Field>(fields: readonly F[]): (F & TableColumn)[] =>
  fields.map((column, field) => ({ ...column, field }));

/**
 * A stored table's version is the commit that made it and the rows it then had. Appends and compaction keep the order
 * of rows, so those two numbers say which rows are newer, whatever segments they now lie in.
 */
export const tableVersion = (commit: number, segments: readonly Segment[]): string =>
  `${commit}:${countRows(segments)}`;

/** How many of a table's first rows are just the rows of an earlier version, if it has only been appended to since. */
export function rowsKeptSince(dataset: StoredTable, version: string): number | undefined {
  const [commit, rowCount] = version.split(':').map(Number);
  return commit >= dataset.rewrittenAt ? rowCount : undefined;
}

/** Exactly the rows appended since a version. Absent after any other change, and where a segment holds old and new. */
export function appendedSince(dataset: Dataset, version: string): readonly Segment[] | undefined {
  if (dataset.kind !== 'table') return dataset.version === version ? [] : undefined;
  let kept = rowsKeptSince(dataset, version);
  if (kept === undefined) return undefined;
  const { segments } = dataset.table;
  let first = 0;
  while (kept > 0 && first < segments.length) kept -= segments[first++].rowCount;
  return kept === 0 ? segments.slice(first) : undefined;
}
