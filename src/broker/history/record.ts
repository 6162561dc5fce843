import type { Pattern } from '../../reflections/advice/pattern';
import type { ReflectionOutcome } from '../../reflections/outcome';

/** What a job is for, as it is known when the job begins. */
export interface JobPurpose {
  readonly type: 'QUERY' | 'IMPORT' | 'ACCELERATOR_CREATE' | 'ACCELERATOR_ADVICE';
  readonly text: string;
}

/** A job as the history keeps it. Its texts hold no secrets, and its parameters are left out. */
export interface JobRecord extends JobPurpose {
  readonly id: string;
  readonly status: 'RUNNING' | 'COMPLETED' | 'FAILED' | 'CANCELED';
  readonly error?: string;
  /** Milliseconds since 1970. */
  readonly submittedAt: number;
  readonly planningMillis: number;
  readonly totalMillis: number;
  readonly rowsScanned: number;
  readonly rowsReturned: number;
  readonly bytesRead: number;
  readonly bytesFetched: number;
  /** The tables and views that it named, through views too. */
  readonly datasets: readonly { readonly id: string; readonly name: string }[];
  readonly reflections: readonly { readonly id?: string; readonly outcome: ReflectionOutcome['outcome'] }[];
  /** For a costly query: what a reflection would need in order to serve it. */
  readonly patterns?: readonly Pattern[];
  /** The dataset whose automatic reflection it dropped. Earlier jobs no longer speak for making one. */
  readonly dismissed?: string;
}
