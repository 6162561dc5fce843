import type { Field } from '../core/types';
import type { Batch } from '../core/vector';
import type { Stretch } from '../exec/protocol';
import type { Plan } from '../plan/logical';
import type { ReflectionOutcome } from '../reflections/outcome';
import type { JobRecord } from './history/record';
import type { Heading } from './protocol';

/** How far a job has come. The counts cover all of its statements. */
export interface JobProgress {
  readonly state: 'planning' | 'running' | 'completed' | 'failed' | 'cancelled';
  readonly rowsScanned: number;
  readonly bytesFetched: number;
  readonly segmentsScanned: number;
  /** From storage. Columns that a leaf has cached add nothing. */
  readonly bytesRead?: number;
  /** The share that is done, from 0 to 1: of an import, or of a query's segments. */
  readonly fraction?: number;
}

/** As the broker sends it. */
export interface SentProgress extends JobProgress {
  readonly running?: { readonly heading: Heading; readonly batches: readonly Batch[] };
}

/** A query that a job sent to Trino. */
export interface SentQuery {
  /** What the plan calls its rows. */
  readonly name: string;
  readonly sql: string;
  /** Trino's own id for it. */
  readonly queryId?: string;
  /** What came back. */
  readonly rows: number;
  readonly bytes: number;
  readonly millis: number;
}

/** What a finished job did. */
export interface Profile {
  readonly reflections: readonly ReflectionOutcome[];
  readonly rowsScanned: number;
  readonly bytesFetched: number;
  readonly segmentsScanned: number;
  /** Bytes read from stored segments. Columns that a leaf has cached add nothing. */
  readonly bytesRead: number;
  /** The result's size. */
  readonly rowCount: number;
  /** The result's columns, with their SQL types and with the names that the Arrow schema has. */
  readonly fields: readonly Field[];
  /** Milliseconds in the broker. Planning covers parsing and checking sources. */
  readonly timings: { readonly planning: number; readonly execution: number; readonly total: number };
  /** Why the result is not the whole answer: `sampleRows` or `min_scan_fraction` left rows unread, or `rowLimit` cut it short. */
  readonly partial: readonly ('sampled' | 'early' | 'truncated')[];
  /** Where it is `early`: the share of the segments that it comes from. */
  readonly scannedFraction?: number;
  /** Set where a host could not be reached: when its file was last seen unchanged, in milliseconds since 1970. */
  readonly checkedAt?: number;
  /** Set where a reflection answered for a table in Trino: when the oldest such was built, in milliseconds since 1970. */
  readonly asOf?: number;
  readonly sent?: readonly SentQuery[];
}

export interface ScanProfile {
  /** All that the table has. */
  readonly segments: number;
  readonly segmentsScanned: number;
  /** Those that were never loaded. It is known once the query has run to its end. */
  readonly segmentsSkipped?: number;
  readonly bytesFetched: number;
  readonly bytesRead: number;
}

/** One line of EXPLAIN, as it ran. Times are those of the slowest leaf, and counts are of all leaves. */
export interface OperatorProfile {
  readonly kind: Plan['kind'];
  readonly description: string;
  /** Places in `operators`. */
  readonly inputs: readonly number[];
  readonly estimatedRows: number;
  /** The rows that it gave. For a scan, those that it read. */
  readonly rows: number;
  /** Work outside any pipeline, such as sorting, building a hash table or merging groups. */
  readonly ownMillis: number;
  /** Sending rows to other leaves, and waiting for theirs. */
  readonly exchangeMillis: number;
  readonly scan?: ScanProfile;
}

/** Operators that were compiled into one loop. Its time cannot be divided among them. */
export interface PipelineProfile {
  /** From the one that gives the rows to the one that keeps them. */
  readonly operators: readonly number[];
  readonly millis: number;
}

export interface TimeSpan {
  /** The pipeline that starts at the operator, the operator's own work, or its exchange. */
  readonly kind: Stretch['kind'];
  readonly operator: number;
  /** Milliseconds from the start of the leaf's part in the query. */
  readonly start: number;
  readonly millis: number;
  /** Set where the pipeline ran over one segment. `number` is its place in its table, from 1. */
  readonly segment?: Omit<NonNullable<Stretch['segment']>, 'firstRow'> & { readonly number: number };
}

export interface LeafProfile {
  readonly spans: readonly TimeSpan[];
  /** There were more spans than are kept. */
  readonly isCut: boolean;
}

/** One attempt at a node of the serving tree. A node without segments merges its children, and the root has no parent. */
export interface TreeTask {
  /** Attempts at the same node share it. */
  readonly id: number;
  readonly parent?: number;
  readonly leaf: number;
  /** Milliseconds from the start of the query. */
  readonly start: number;
  readonly millis: number;
  /** Their places in their table, from 1. */
  readonly segments: readonly number[];
  /** The partial groups that it gave. */
  readonly groups?: number;
  /** `overtaken`: another leaf answered first. `lost`: it failed or its leaf died. `unneeded`: the query went on without it. */
  readonly outcome: 'used' | 'overtaken' | 'lost' | 'unneeded';
}

/** One plan that a job ran on the leaves. */
export interface QueryProfile {
  /** Milliseconds from the start of the job. */
  readonly start: number;
  readonly millis: number;
  /** False while it runs, and if it failed or was stopped. */
  readonly isComplete: boolean;
  /** The root first, and each operator before its inputs. */
  readonly operators: readonly OperatorProfile[];
  readonly pipelines: readonly PipelineProfile[];
  readonly leaves: readonly LeafProfile[];
  readonly tasks: readonly TreeTask[];
}

/** All that is known of a job in the history. Its last four fields are kept only for the latest that had a plan. */
export interface JobProfile extends Omit<JobRecord, 'reflections' | 'patterns' | 'dismissed'> {
  readonly reflections?: readonly ReflectionOutcome[];
  readonly queries?: readonly QueryProfile[];
  readonly sent?: readonly SentQuery[];
  /** How many more queries it ran, before the last one. */
  readonly queriesLeftOut?: number;
}
