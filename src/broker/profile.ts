import type { Field } from '../core/types';
import type { ReflectionOutcome } from '../reflections/outcome';

/** How far a job has come. The counts cover all of its statements. */
export interface JobProgress {
  readonly state: 'planning' | 'running' | 'completed' | 'failed' | 'cancelled';
  readonly rowsScanned: number;
  readonly bytesFetched: number;
  readonly segmentsScanned: number;
  /** For an import: the share that is done, from 0 to 1. */
  readonly fraction?: number;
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
  /** Why the result is not the whole answer: `sampleRows` left rows unread, or `rowLimit` cut it short. */
  readonly partial: readonly ('sampled' | 'truncated')[];
  /** Set where a host could not be reached: when its file was last seen unchanged, in milliseconds since 1970. */
  readonly checkedAt?: number;
}
