import type { SqlType } from '../core/types';
import type { TrinoTable } from '../core/trino-table';
import type { Value } from '../core/values';
import type { Stripe } from './stripe';

/** Names a column within its table for good: renaming keeps it, and a dropped one is never used again. */
export type FieldId = number;

/** Names a leaf by the struct fields on the way to it. A list adds nothing, and a map adds `key` or `value`. */
export const leafKey = (path: readonly string[]): string => JSON.stringify(path);

export interface ColumnStatistics {
  /** No value that is not NULL lies outside these, in the order of `compareValues`. Absent where unknown. */
  readonly min?: Value;
  readonly max?: Value;
  /** Absent where unknown. */
  readonly nullCount?: number;
  /** An estimate; absent where unknown. */
  readonly distinctCount?: number;
  /** Proven: no value repeats, and none is NULL. It may hold where this is absent. */
  readonly unique?: boolean;
  /** A sketch from which the distinct count of several segments together is estimated. */
  readonly sketch?: Uint8Array;
  readonly byteCount: number;
  /** A nested column has no bounds. These are those of its leaves, by `leafKey`. One that is absent is unknown. */
  readonly leaves?: Readonly<Record<string, Pick<ColumnStatistics, 'min' | 'max' | 'distinctCount' | 'byteCount'>>>;
}

/** What a leaf needs to find a segment. It travels with every query, so it stays small. */
export interface SegmentAddress {
  /** Equal ids mean equal contents, in every workspace and for all time: leaves cache by it. */
  readonly id: string;
  readonly rowCount: number;
  /** For a row group of a file that is read in place; absent for a segment in the store. */
  readonly rowGroup?: { readonly file: FileAddress; readonly index: number };
  /** For rows of a job's result, which the broker holds. */
  readonly held?: { readonly job: string; readonly first: number };
  /** For a segment of one file among many. */
  readonly adapter?: Adapter;
}

/** How a file's segment stands for the fields of a dataset. A field that has no entry here is NULL. */
interface Adapter {
  /** The id of the file in its set. */
  readonly file: string;
  /** The file's own field for each. A row group's values are widened to the type that is asked for. */
  readonly fields: Readonly<Record<FieldId, FieldId>>;
  readonly constants: Readonly<Record<FieldId, Value>>;
}

/** One version of a file that is read where it lies. */
export interface FileAddress {
  readonly url: string;
  readonly size: number;
  /** The read signature: it changes when the file does. */
  readonly signature: string;
}

/** The Parquet file that a segment's rows came from unchanged, by its content and not by its address. */
export interface Provenance {
  readonly size: number;
  readonly footerHash: string;
  readonly rowCount: number;
  /** What an exported reflection records of itself, as JSON. */
  readonly reflection?: string;
}

/** Whether a file is an exported reflection so small that downloading parquet-wasm would take longer than it saves. */
export const isLightExport = (provenance: Provenance | undefined): boolean =>
  provenance?.reflection !== undefined && provenance.rowCount <= 250_000;

/** A segment as its table lists it. A field without statistics is one that the segment lacks, and reads as NULL. */
export interface Segment extends SegmentAddress {
  /** It stands in for a whole file, and its count of rows is a guess. No plan that runs has one to read. */
  readonly unopened?: true;
  /** The one segment of a table in Trino, which is `unopened` for good. */
  readonly trino?: TrinoTable;
  readonly provenance?: Provenance;
  readonly statistics: Readonly<Record<FieldId, ColumnStatistics>>;
}

export interface StripeRequest {
  readonly field: FieldId;
  /**
   * A nested type may be *pruned*, and only the leaves that remain are read. A struct may keep any of its fields, or
   * none, and any part that is not needed may be replaced by the type NULL, and then reads as NULL. So `STRUCT()[]` and
   * `NULL[]` give just the lengths of a list.
   */
  readonly type: SqlType;
}

export interface LoadedStripes {
  /** One for each request, in order. A field that the segment lacks gets a stripe of NULLs. */
  readonly stripes: readonly Stripe[];
  /** Bytes that came over the network. */
  readonly bytesFetched: number;
  /** Bytes that came from the store. */
  readonly bytesRead?: number;
}

export type StripeReader = (
  segment: SegmentAddress,
  requests: readonly StripeRequest[],
  signal: AbortSignal,
) => Promise<LoadedStripes>;

export const isInStore = ({ rowGroup, unopened }: Segment): boolean => !rowGroup && !unopened;
