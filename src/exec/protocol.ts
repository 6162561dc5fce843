import type { Session } from '../core/session';
import type { Batch } from '../core/vector';
import type { PhysicalPlan, Spreading } from '../plan/physical/operators';
import type { PackedFigures } from './figures';
import type { Packed } from './rows/packing';

/** Knobs that change no answer. Tests turn them to reach rare paths with little data. */
export interface Tuning {
  /** The most rows that one call of compiled code takes. */
  readonly batchRows?: number;
  /** Every key hashes alike. */
  readonly constantHash?: boolean;
  readonly spread?: Spreading;
  /** Bitmap indexes are built at once, and used whatever they cost. */
  readonly indexAlways?: boolean;
  /** Aggregations and sorts spill after each morsel, where there is storage. */
  readonly spillAlways?: boolean;
  /** Aggregations run as a serving tree wherever they can. */
  readonly treeAlways?: boolean;
  /** Reports bring the modules that were run. */
  readonly keepsModules?: boolean;
}

/** One leaf's part in a query. */
export interface Task {
  readonly query: number;
  readonly plan: PhysicalPlan;
  readonly session: Session;
  readonly tuning: Tuning;
  /** The time that its query has had already. Of those on a leaf, the one that has had least comes first. */
  readonly servedMillis: number;
  /** The broker remembers the plan, so the leaf had better keep it too. */
  readonly mayRecur?: boolean;
  /** The leaf runs the plan as if it were the only one. */
  readonly isSolo?: boolean;
  readonly partials?: Partials;
  /** A wait before it starts, which makes the leaf a straggler. */
  readonly delayMillis?: number;
}

/** Groups with the states of their aggregates, on their way up a serving tree. */
export type Partials = readonly Packed[];

export interface Progress {
  readonly rowsScanned: number;
  readonly bytesFetched: number;
  readonly bytesRead: number;
  readonly segmentsScanned: number;
}

/** Some time that a leaf gave to one thing, in milliseconds from the start of its part in the query. */
export interface Stretch {
  /** Running the pipeline that starts at the node, doing work that is the node's alone, or trading rows for it. */
  readonly kind: 'pipeline' | 'operator' | 'exchange';
  readonly node: number;
  readonly start: number;
  readonly end: number;
  readonly segment?: Omit<Progress, 'segmentsScanned'> & { readonly firstRow: number; readonly loadMillis: number };
}

/** What one leaf did for one node of the logical plan: its counts, and its milliseconds for each kind of stretch. */
export interface Tally extends Partial<Record<keyof Progress | Stretch['kind'], number>> {
  /** The rows that it gave, unless they are those that it read or was given. */
  rows?: number;
  /** Where the pipeline that starts at it ends: a node, or -1 for the result. */
  sink?: number;
  isRepeated?: boolean;
}

export interface Figures {
  readonly tallies: ReadonlyMap<number, Tally>;
  /** Those since the last report. */
  readonly stretches: readonly Stretch[];
  /** There were too many stretches to list. */
  readonly isCut: boolean;
}

/** Generated code, and the node of the logical plan that was at work when it was first called: -1 for the result. */
export interface LinkedModule {
  readonly node: number;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

/** Rows of a result. Merging the leaves' pieces by `sequence` gives the result's order. */
export interface Piece {
  readonly sequence: number;
  readonly batch: Batch;
}

/** A leaf's answer to being asked for more: it comes when there are rows enough, at the end, or to tell of progress. */
export interface Report {
  readonly pieces: readonly Piece[];
  /** No later piece of this leaf has a lower sequence. */
  readonly reached: number;
  readonly progress: Progress;
  readonly figures: PackedFigures;
  readonly done: boolean;
  readonly modules?: readonly LinkedModule[];
  /** From a plan that gives them, unless there are too many. */
  readonly partials?: Partials;
}

/** Rows on their way from one leaf to another. */
export interface Parcel {
  readonly query: number;
  readonly exchange: number;
  readonly from: number;
  /** Absent where the sender has no rows. */
  readonly rows?: Packed;
  readonly last: boolean;
}

/** What the broker asks of a leaf to run a query. */
export interface QueryRunner {
  start(task: Task): Promise<Report>;
  resume(query: number): Promise<Report>;
  cancel(query: number): Promise<void>;
}

/** What a leaf asks of another. */
export interface Peer {
  /** The promise is the credit for sending more. */
  deliver(parcel: Parcel): Promise<void>;
  /** For a parcel whose credit nothing waits for, which spares both leaves a message. */
  post(parcel: Parcel): void;
}
