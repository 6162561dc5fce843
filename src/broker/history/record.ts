import type { Pattern } from '../../reflections/advice/pattern';
import type { ReflectionOutcome } from '../../reflections/outcome';
import type { Profile } from '../profile';

/** What a job is for, as it is known when the job begins. */
export interface JobPurpose {
  readonly type: 'QUERY' | 'IMPORT' | 'COMPACTION' | 'ACCELERATOR_CREATE' | 'ACCELERATOR_ADVICE';
  readonly text: string;
  /** What its sender calls it. */
  readonly label?: string;
}

/** Of a job that has not ended, with Dremio's names. */
export type JobState = 'QUEUED' | 'METADATA_RETRIEVAL' | 'PLANNING' | 'RUNNING' | 'CANCELLATION_REQUESTED';

/** A job as the history keeps it. Its texts hold no secrets, and its parameters are left out. */
export interface JobRecord extends JobPurpose {
  readonly id: string;
  readonly status: JobState | 'COMPLETED' | 'FAILED' | 'CANCELED';
  readonly error?: string;
  /** Milliseconds since 1970. */
  readonly submittedAt: number;
  /** Before the other two times. */
  readonly queuedMillis?: number;
  readonly planningMillis: number;
  readonly totalMillis: number;
  readonly rowsScanned: number;
  readonly rowsReturned: number;
  readonly bytesRead: number;
  readonly bytesFetched: number;
  /** Set where its result was of a sample, or was cut at a row limit. */
  readonly partial?: Profile['partial'];
  /** It was one query, and `text` is all that is needed to run it again. */
  readonly isRepeatable?: boolean;
  /** The tables and views that it named, through views too. */
  readonly datasets: readonly { readonly id: string; readonly name: string }[];
  readonly reflections: readonly (Pick<ReflectionOutcome, 'outcome' | 'starflake'> & { readonly id?: string })[];
  /** For a costly query: what a reflection would need in order to serve it. */
  readonly patterns?: readonly Pattern[];
  /** The dataset whose automatic reflection it dropped. Earlier jobs no longer speak for making one. */
  readonly dismissed?: string;
}
