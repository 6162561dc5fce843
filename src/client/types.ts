import type { RecordBatch, Table } from 'apache-arrow';
import type {
  Added,
  Appended,
  AppendOptions,
  Change,
  DatasetName,
  HostOptions,
  ImportedWorkspace,
  TrinoOptions,
  LocalFile,
  FileHeading,
  Findings,
  PreviewOptions,
  WriteOptions,
  SourceOptions,
  WorkspaceExport,
  WorkspaceImport,
} from '../broker/protocol';
import type { SlowLeaf } from '../broker/dispatch/options';
import type { JobProfile, JobProgress, Profile } from '../broker/profile';
import type { Documents } from './documents';
import type { Inspector } from './inspect';

export interface OpenOptions {
  /** Workspaces share nothing. The default is `'default'`. */
  readonly workspace?: string;
  /** `'auto'`, the default, is IndexedDB, or memory where storage is denied. */
  readonly storage?: 'auto' | 'indexeddb' | 'memory';
  /** How many leaves run queries. The default is one for each core, at most 8. */
  readonly workers?: number;
  /** The only origins that the workspace contacts unasked, such as `'https://example.org'`. The default is all. */
  readonly hosts?: readonly string[];
  /**
   * Asked once before each origin that `hosts` lacks is contacted. Unless it gives true, that origin is refused. For a
   * redirect that leaves the allowed hosts, whose target the browser does not name, it is first asked about `'https://*'`.
   */
  readonly confirmHost?: (origin: string, redirectedBy?: string) => boolean | Promise<boolean>;
  /** Bytes for all workers together. The default is half of the device's memory, at most 4 GiB. */
  readonly memoryLimit?: number;
  /** The folder that holds a copy of the built files, where that is not the folder of `lochan.js`. */
  readonly assetsUrl?: string | URL;
  /** Bytes of storage for columns that were fetched from remote files. The default is 500 MB. */
  readonly fetchCacheBytes?: number;
  /** Asked once before a job downloads over 200 MB. Anything but true cancels the job. */
  readonly confirmFetch?: (bytes: number, job: string) => boolean | Promise<boolean>;
}

export interface QueryOptions {
  /** Values for `?` and `$1` in a list, or for `$name` in an object. */
  readonly params?: readonly unknown[] | Readonly<Record<string, unknown>>;
  readonly signal?: AbortSignal;
  /** A job whose rows the SQL reads as the table `sys.result`, without running its query again. */
  readonly over?: Job;
  /** Names the job in `sys.jobs`. With it, even a query of the system tables is listed. */
  readonly label?: string;
  /** Takes each file that `COPY … TO` writes. The statement runs as the stream is read, and waits for a promise. */
  readonly onFile?: (file: OutputFile) => unknown;
}

export interface RowsOptions extends QueryOptions {
  /** Is told what the job did, since plain rows have no metadata. */
  readonly onProfile?: (profile: Profile) => void;
}

/** Each gives less than the whole answer, and the job's profile tells whether it did. */
export interface SubmitOptions extends QueryOptions {
  /** A query stops after this many rows. */
  readonly rowLimit?: number;
  /** Queries read about this many rows of each table, and no reflection. Statements that change anything are refused. */
  readonly sampleRows?: number;
  /** With false, its queries use no reflection. */
  readonly reflections?: boolean;
  /** Makes one leaf a straggler, so that an aggregation shows how the serving tree gives its work to others. */
  readonly slowLeaf?: SlowLeaf;
  /** Runs an aggregation as a serving tree with all of its levels. Otherwise the root does the last merges itself. */
  readonly wholeTree?: boolean;
  /** In place of the setting `min_scan_fraction`. */
  readonly minScanFraction?: number;
}

export interface QueryProgress extends JobProgress {
  /** Of a long aggregation: the first 1,000 rows of its answer from the segments that are scanned so far. */
  readonly runningResult?: Table;
}

export interface OutputFile extends FileHeading {
  /** It fails if the query does, and cancelling it cancels the query. */
  readonly stream: ReadableStream<Uint8Array<ArrayBuffer>>;
}

export interface ExportOptions extends WriteOptions, Omit<QueryOptions, 'onFile'> {}

export interface Preview extends Findings {
  readonly rows: Table;
}

export interface AddOptions extends SourceOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: JobProgress) => void;
}

/** One text of SQL on its way. With several statements, the result is the last one's. */
export interface Job {
  readonly id: string;
  /** The whole result. It is brought to the page when this is first read. */
  readonly result: Promise<Table>;
  /** Some rows of the result, once the job is done, and with `columns` only those positions. The rest stays in the workers. */
  window(offset: number, limit: number, columns?: readonly number[]): Promise<Table>;
  /** Resolves when the job is done, and rejects as `result` does, but moves no rows. */
  profile(): Promise<Profile>;
  /** Tells of progress about ten times a second, and of the end. Returns a function that unsubscribes. */
  subscribe(listener: (progress: QueryProgress) => void): () => void;
  cancel(): void;
  /** Cancels the job and frees its result now, rather than when the job is collected. */
  release(): void;
}

interface FunctionDefinition {
  /** SQL types, such as `'VARCHAR'` or `'DOUBLE[]'`. Values come and go as `rows` gives them. */
  readonly args: readonly string[];
  readonly returns: string;
  readonly help?: string;
}

/** An export of a module for `addFunctions`. It is not called where an argument is NULL. */
export interface ScalarDefinition extends FunctionDefinition {
  call(...args: never[]): unknown;
}

/** An export of a module for `addFunctions`. `add` and `merge` give the new state, or change it and give nothing. */
export interface AggregateDefinition<State> extends FunctionDefinition {
  start(): State;
  add(state: State, ...args: never[]): State | void;
  merge(state: State, other: State): State | void;
  finish(state: State): unknown;
}

/** An open workspace. Every failure is a `LochanError`. */
export interface Lochan {
  /** `'memory'` where that was asked for or storage is denied. */
  readonly storage: 'indexeddb' | 'memory';
  readonly documents: Documents;
  readonly inspect: Inspector;
  /** Imports a file as a table, and resolves once it is stored. */
  addFile(name: DatasetName, file: Blob | ArrayBuffer | ArrayBufferView, options?: AddOptions): Promise<Added>;
  /** Imports many files, or with `inPlace` reads them where they lie, as one dataset. */
  addFiles(name: DatasetName, files: ArrayLike<File | LocalFile>, options?: AddOptions): Promise<Added>;
  /** Adds a file, a folder, a glob or a list of them as one dataset that is read where it lies. */
  addUrl(
    name: DatasetName,
    url: string | URL | readonly (string | URL)[],
    options?: AddOptions & HostOptions,
  ): Promise<Added>;
  /** Adds events to a table, which it makes if there is none. Resolves once they are stored, all or none. */
  append(name: DatasetName, rows: readonly object[] | Table, options?: AppendOptions): Promise<Appended>;
  /** Adds a bucket, a remote folder or a Trino server as a space, whose files, folders or tables are datasets. */
  addSource(
    name: string,
    url: string | URL,
    options?: (HostOptions | TrinoOptions) & Pick<AddOptions, 'replace' | 'signal'>,
  ): Promise<void>;
  /** Lets SQL call the functions that an ES module exports, until the workspace is closed. Resolves to their names. */
  addFunctions(url: string | URL): Promise<string[]>;
  /** Tells what adding a file or a URL would give, and adds nothing. */
  preview(
    source: Blob | ArrayBuffer | ArrayBufferView | string | URL,
    options?: PreviewOptions & Pick<AddOptions, 'signal' | 'onProgress'>,
  ): Promise<Preview>;
  /** A query's result as a file of any size. Resolves when the first rows are there. */
  export(text: string, options?: ExportOptions): Promise<OutputFile>;
  /** The whole workspace as one file, without secrets. It is written as the stream is read. */
  exportWorkspace(options?: WorkspaceExport & Pick<AddOptions, 'signal' | 'onProgress'>): Promise<OutputFile>;
  /** Adds what an exported workspace holds, all or none. */
  importWorkspace(
    file: Blob | ArrayBuffer | ArrayBufferView,
    options?: WorkspaceImport & Pick<AddOptions, 'signal' | 'onProgress'>,
  ): Promise<ImportedWorkspace>;
  sql(text: string, options?: QueryOptions): Promise<Table>;
  /** Plain objects, with exact text where a number would lose digits. */
  rows<Row = Record<string, unknown>>(text: string, options?: RowsOptions): Promise<Row[]>;
  /** The query runs only as fast as its batches are taken. Leaving the loop cancels it. */
  stream(text: string, options?: QueryOptions): AsyncGenerator<RecordBatch, void>;
  submit(text: string, options?: SubmitOptions): Job;
  /** Rejects with the first mistake that it finds in the SQL. It runs nothing, asks no host and is no job. */
  check(text: string, options?: Pick<QueryOptions, 'params'>): Promise<void>;
  /** The bytes of storage that hold columns fetched from remote files. */
  fetchedBytes(): Promise<number>;
  /** Frees that storage. Queries fetch again what they need. */
  clearFetched(): Promise<void>;
  /** Tells of changes to datasets and the catalog, by any tab, up to ten times a second. Returns a function that unsubscribes. */
  subscribe(listener: (change: Change) => void): () => void;
  /** Cancels any of this tab's jobs by its id in `sys.jobs`. Resolves to whether it was under way. */
  cancel(job: string): Promise<boolean>;
  /** A job's plans, timelines and reflections, even while it runs. Absent once it has left the history. */
  profile(job: string): Promise<JobProfile | undefined>;
  /** Answers Druid's `/druid` and Dremio's `/api/v3` in the tab. Only a URL's path and query count. */
  fetch(input: string | URL | Request, init?: RequestInit): Promise<Response>;
  /** Cancels what is running and ends the workers. */
  close(): Promise<void>;
}
