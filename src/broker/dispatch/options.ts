import type { Session } from '../../core/session';
import type { Batch } from '../../core/vector';
import type { Progress, Tuning } from '../../exec/protocol';
import type { Execution } from '../history/execution';

/** Makes one leaf a straggler, for lessons and tests. */
export interface SlowLeaf {
  /** From 0. */
  readonly leaf: number;
  /** It waits this long before each of its tasks. */
  readonly delayMillis: number;
}

/** What a query may give besides its whole answer. Only one whose result goes to the user, with its marks, has this. */
export interface Leniency {
  readonly minScanFraction: number;
  /** Tells that the answer will come from only this share of the segments. */
  readonly onPartial: (fraction: number) => void;
  /** Takes the answer from the segments that are scanned so far. */
  readonly onRunningResult?: (batches: Batch[]) => void;
  readonly slowLeaf?: SlowLeaf;
  /** It runs as a tree, whose root waits for every merge. */
  readonly wholeTree?: boolean;
}

export interface DispatchOptions {
  readonly session: Session;
  readonly tuning: Tuning;
  readonly signal: AbortSignal;
  /** It gives way to any user's query. */
  readonly isBackground: boolean;
  /** The same plan may come again. */
  readonly mayRecur: boolean;
  readonly execution: Execution;
  /** Gets the query's totals so far, and the share that is done where that is known. */
  readonly onProgress: (progress: Progress, fraction?: number) => void;
  readonly leniency?: Leniency;
}

export function totalOf(parts: readonly Progress[]): Progress {
  const total = { rowsScanned: 0, bytesFetched: 0, bytesRead: 0, segmentsScanned: 0 };
  for (const count of Object.keys(total) as (keyof Progress)[]) for (const part of parts) total[count] += part[count];
  return total;
}
