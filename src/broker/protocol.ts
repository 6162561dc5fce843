/** What passes between the page and the broker. */
import type { Batch } from '../core/vector';
import type { Tuning } from '../exec/protocol';
import type { Environment } from '../plan/bind/environment';
import type { OptimizerOptions } from '../plan/optimize';
import type { JobProgress, Profile } from './profile';

export type { Added, SourceOptions } from '../sources/options';

export interface EngineOptions {
  readonly workspace: string;
  readonly storage: 'auto' | 'indexeddb' | 'memory';
  readonly memoryLimit: number;
  readonly leafCount: number;
  /** This and the next two change no answer. Tests set them to reach rare paths. */
  readonly tuning?: Tuning;
  readonly segmentRows?: number;
  readonly optimizer?: OptimizerOptions;
}

export interface Request {
  readonly job: string;
  readonly text: string;
  readonly parameters?: Environment['parameters'];
}

/** What the page needs besides the rows to make a Table. */
export interface Heading {
  readonly fields: Profile['fields'];
  readonly metadata: Readonly<Record<string, string>>;
}

export interface Outcome {
  readonly heading: Heading;
  readonly profile: Profile;
  /** Absent where the rows wait in the broker. */
  readonly batches?: readonly Batch[];
}

/** A piece of a streamed result. */
export interface Part {
  readonly heading: Heading;
  readonly batch: Batch;
}

/** What the broker calls in the page. */
export interface PageApi {
  progress(job: string, progress: JobProgress): Promise<void>;
}
