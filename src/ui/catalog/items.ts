/** What is in the catalog, in the words of the system tables. */
import type { StoredDocument } from '../../client';

export interface Column {
  readonly name: string;
  /** As SQL spells it. */
  readonly type: string;
  readonly distinct_count: number | null;
  readonly description: string | null;
}

/** The lists of fields are SQL. */
export interface Reflection {
  readonly reflection_id: string;
  readonly reflection_name: string;
  readonly type: 'RAW' | 'AGGREGATION' | 'EXTERNAL';
  readonly status: string;
  readonly display_columns: string | null;
  readonly dimensions: string | null;
  readonly measures: string | null;
  readonly sort_columns: string | null;
  readonly partition_columns: string | null;
  readonly distribution_columns: string | null;
  readonly record_count: number | null;
  readonly current_footprint_bytes: number | null;
  readonly total_footprint_bytes: number | null;
  readonly last_refresh_from_table: Date | null;
  readonly last_failure_message: string | null;
  readonly external_reflection: string | null;
  readonly accelerated_count: number;
  readonly time_saved_millis: number | null;
  readonly starflake: boolean;
  readonly automatic: boolean;
  readonly automatic_reason: string | null;
}

/** A host, and how it was when it was last asked. */
export interface Health {
  readonly status: 'ok' | 'down' | 'unknown';
  readonly cause: string | null;
  readonly url: string;
  readonly checked_at: Date | null;
  readonly keys: 'none' | 'stored' | 'in memory' | 'missing';
  readonly endpoint: string | null;
  readonly region: string | null;
}

/** Here and below, paths are as SQL spells them. */
export interface Source extends Health {
  readonly kind: string;
  readonly user_name: string | null;
  readonly name: string;
  readonly path: string;
}

interface Described {
  readonly name: string;
  readonly path: string;
  readonly description: string | null;
  readonly tags: readonly string[];
}

export interface Folder extends Described {
  readonly kind: 'space' | 'folder';
  /** The path of the one that it is in. */
  readonly folder: string | null;
}

/** Another dataset or a URL, and how many views away it is. */
export interface Link {
  readonly path: string;
  readonly depth: number;
}

export interface Dataset extends Described {
  readonly dataset_id: string;
  readonly folder: string;
  /** `name` without the space and the folders. */
  readonly short_name: string;
  readonly job_count: number;
  /** Why a view no longer works. */
  readonly error: string | null;
  readonly health?: Health;
  /** It is left out of lists and completion, as suits one that only anchors reflections. */
  readonly hidden: boolean;
  readonly upstream: readonly Link[];
  readonly downstream: readonly Link[];
  readonly kind: 'table' | 'view' | 'remote';
  readonly row_count: number | null;
  readonly url: string | null;
  readonly sql: string | null;
  /** As JSON, the names that a view gives its query's first columns. */
  readonly column_names: string | null;
  readonly columns: readonly Column[];
  readonly reflections: readonly Reflection[];
}

export const isDataset = (item: Dataset | Folder): item is Dataset => 'dataset_id' in item;

/** What statements call it. */
export const keywordOf = (item: Dataset | Folder): string => (isDataset(item) ? 'DATASET' : 'FOLDER');

/** A dataset is hidden while it has this document. */
export const HIDING = { kind: 'setting', name: 'hidden' };

/** What a search looks in, its name first. */
export const textsOf = (item: Dataset | Folder): string[] => [
  ...[item, ...(isDataset(item) ? item.columns : [])].flatMap(({ name, description }) => [name, description ?? '']),
  ...item.tags,
];

export type SavedQuery = StoredDocument<{ readonly sql: string }>;

export interface Contents {
  readonly queries: readonly SavedQuery[];
  readonly datasets: readonly Dataset[];
  readonly folders: readonly Folder[];
  readonly sources: readonly Source[];
}
