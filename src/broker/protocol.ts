/** What passes between the page and the broker. */
import type { Batch } from '../core/vector';
import type { Tuning } from '../exec/protocol';
import type { Environment } from '../plan/bind/environment';
import type { OptimizerOptions } from '../plan/optimize';
import type { FilePiece, WriteOptions } from '../sources/export/options';
import type { SlowLeaf } from './dispatch/options';
import type { Profile, SentProgress } from './profile';
import type { Settings } from './settings';

export type { FileHeading, FilePiece, WriteOptions } from '../sources/export/options';
export type { Findings, PreviewOptions } from '../sources/preview';
export type { Added, SourceOptions } from '../sources/options';

export type { HostOptions, TrinoOptions } from '../sources/host-options';

/** A name in the home space, or the parts of a path. */
export type DatasetName = string | readonly string[];

/** One of many files from disk, with its path in the folder that was chosen. */
export interface LocalFile {
  readonly path: string;
  readonly file: Blob;
}

export interface EngineOptions {
  readonly workspace: string;
  readonly storage: 'auto' | 'indexeddb' | 'memory';
  readonly memoryLimit: number;
  readonly leafCount: number;
  readonly fetchCacheBytes?: number;
  /** The page is asked about each host. */
  readonly guardsHosts?: boolean;
  /** Those of the broker that this one takes over from. */
  readonly settings?: Settings;
  /** This and the next two change no answer. Tests set them to reach rare paths. */
  readonly tuning?: Tuning;
  readonly segmentRows?: number;
  readonly optimizer?: OptimizerOptions;
  /** Tests that look at segments turn this off, since a machine that stalls seems idle. */
  readonly compactsWhenIdle?: boolean;
}

export interface Request {
  readonly job: string;
  readonly text: string;
  readonly label?: string;
  readonly parameters?: Environment['parameters'];
  /** The held result that `sys.result` stands for. */
  readonly over?: { readonly job: string; readonly fields: Profile['fields'] };
  readonly rowLimit?: number;
  readonly sampleRows?: number;
  readonly reflections?: boolean;
  /** The caller shows a result's marks, and so may get one from a part of the rows: at the end, or also while it runs. */
  readonly takesPartial?: 'final' | 'running';
  readonly slowLeaf?: SlowLeaf;
  readonly wholeTree?: boolean;
  readonly minScanFraction?: number;
  /** Has the result sent as a file. */
  readonly output?: WriteOptions;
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

export interface AppendOptions {
  /** Whose offsets these are. The default is the empty name. */
  readonly producer?: string;
  /** A batch is skipped unless this is above the last offset that the producer stored in the table. */
  readonly offset?: number | bigint;
}

/** Counts of events. One of them is 0. */
export interface Appended {
  readonly appended: number;
  readonly skipped: number;
}

export interface WorkspaceExport {
  /** Leaves out the rows of tables. */
  readonly definitionsOnly?: boolean;
}

export interface WorkspaceImport {
  /** What becomes of things whose names the file has too. Without it, such a file is refused. */
  readonly existing?: 'keep' | 'replace';
}

export interface ImportedWorkspace {
  /** The paths of those that were added or replaced. Each starts with the space. */
  readonly datasets: readonly (readonly string[])[];
  /** What was kept, and what is left for the user to do. */
  readonly notes: readonly string[];
}

/** What one or more commits have done, in this tab or another. */
export interface Change {
  /** Those that were made, dropped or moved, or have other rows or columns, and the views that read them. */
  readonly datasets: readonly { readonly id: string; readonly path: readonly string[] }[];
  /** Names, columns, definitions or notes have changed: anything but rows, reflections and streams. */
  readonly catalog: boolean;
  readonly reflections: boolean;
  readonly streams: boolean;
}

/** A call of `db.fetch`. A job that it waits for has its id. */
export interface HttpRequest {
  readonly id: string;
  readonly method: string;
  readonly url: string;
  readonly contentType: string;
  readonly body: string;
}

export interface HttpResponse {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: Uint8Array<ArrayBuffer>;
}

/** What the broker calls in the page. */
export interface PageApi {
  changed(change: Change): Promise<void>;
  confirmFetch(bytes: number, job: string): Promise<boolean>;
  mayContact(place: string): Promise<boolean>;
  /** Where a URL that redirects ends. Nothing, if that may not be found out. */
  follow(url: string, headers: Record<string, string>): Promise<string | undefined>;
  keepSettings(settings: Settings): Promise<void>;
  progress(job: string, progress: SentProgress): Promise<void>;
  /** Resolves when the page is ready for more. */
  receive(job: string, piece: FilePiece): Promise<void>;
}
