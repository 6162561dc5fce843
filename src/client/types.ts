import type { RecordBatch, Table } from 'apache-arrow';
import type { Added, SourceOptions } from '../broker/protocol';
import type { JobProgress, Profile } from '../broker/profile';

export interface OpenOptions {
  /** Workspaces share nothing. The default is `'default'`. */
  readonly workspace?: string;
  /** `'auto'`, the default, is IndexedDB, or memory where storage is denied. */
  readonly storage?: 'auto' | 'indexeddb' | 'memory';
  /** How many leaves run queries. The default is one for each core, at most 8. */
  readonly workers?: number;
  /** Bytes for all workers together. The default is half of the device's memory, at most 4 GiB. */
  readonly memoryLimit?: number;
  /** The folder that holds a copy of the built files, where that is not the folder of `lochan.js`. */
  readonly assetsUrl?: string | URL;
}

export interface QueryOptions {
  /** Values for `?` and `$1` in a list, or for `$name` in an object. */
  readonly params?: readonly unknown[] | Readonly<Record<string, unknown>>;
  readonly signal?: AbortSignal;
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
  /** Some rows of the result, once the job is done. The rest stays in the workers. */
  window(offset: number, limit: number): Promise<Table>;
  /** Resolves when the job is done, and rejects as `result` does, but moves no rows. */
  profile(): Promise<Profile>;
  /** Tells of progress about ten times a second, and of the end. Returns a function that unsubscribes. */
  subscribe(listener: (progress: JobProgress) => void): () => void;
  cancel(): void;
  /** Cancels the job and frees its result now, rather than when the job is collected. */
  release(): void;
}

/** An open workspace. Every failure is a `LochanError`. */
export interface Lochan {
  /** `'memory'` where that was asked for or storage is denied. */
  readonly storage: 'indexeddb' | 'memory';
  /** Imports a file as a table, and resolves once it is stored. */
  addFile(name: string, file: Blob | ArrayBuffer | ArrayBufferView, options?: AddOptions): Promise<Added>;
  /** Adds a file that is read where it lies. */
  addUrl(name: string, url: string | URL, options?: AddOptions): Promise<Added>;
  sql(text: string, options?: QueryOptions): Promise<Table>;
  /** Plain objects, with exact text where a number would lose digits. */
  rows<Row = Record<string, unknown>>(text: string, options?: QueryOptions): Promise<Row[]>;
  /** The query runs only as fast as its batches are taken. Leaving the loop cancels it. */
  stream(text: string, options?: QueryOptions): AsyncGenerator<RecordBatch, void>;
  submit(text: string, options?: QueryOptions): Job;
  /** Cancels what is running and ends the workers. */
  close(): Promise<void>;
}
