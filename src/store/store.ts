import type { FetchedColumns } from './fetched';

/** The bytes of segments. It is all of the store that a leaf needs. */
export interface ChunkStore {
  /** Some chunks of a segment by their numbers; `undefined` for one that is not there. They must not be changed. */
  read(segment: string, numbers: readonly number[]): Promise<(ArrayBuffer | undefined)[]>;
  /** Stores all the chunks of a new segment, durably. */
  write(segment: string, chunks: readonly ArrayBuffer[]): Promise<void>;
}

/** Values by key. `undefined` stands for a record that is removed. */
export type Records = ReadonlyMap<string, unknown>;

export interface Changes {
  /** The number of the latest commit. */
  readonly commit: number;
  readonly records: Records;
  /** These are all the records that there are, and not only those that changed. */
  readonly whole: boolean;
}

/** How the tabs that have a workspace open hear of one another. */
interface Tabs {
  /** No other tab has had the workspace open since this one has. */
  readonly alone: boolean;
  /** Only a hint, which may come late. */
  onCommit(listener: () => void): void;
}

/** What keeps a sweep in one tab from deleting what another tab reads or is still writing. */
export interface Locks {
  /** Says that this tab reads no version before this commit. At first it may read any. */
  readFrom(commit: number): Promise<void>;
  /** The least commit that any tab, this one included, may be reading. */
  oldestRead(): Promise<number>;
  /** Claims segments that no commit lists, until the function that it gives is called. */
  keep(segments: readonly string[]): Promise<() => unknown>;
  /** The segments that any tab has claimed. */
  kept(): Promise<string[]>;
  /** Runs work when no tab is running other work of that name. */
  inTurn<T>(name: string, signal: AbortSignal, work: () => Promise<T>): Promise<T>;
  whileWriting<T>(work: () => Promise<T>): Promise<T>;
  /** Runs work with all writers kept out. Gives `undefined` at once if one is writing. */
  unlessWriting<T>(work: () => Promise<T>): Promise<T | undefined>;
}

/** A list that all tabs add to, outside of commits. */
export interface Journal {
  /** Entries before the last `limit` may be forgotten. */
  append(entries: readonly unknown[], limit: number): Promise<void>;
  /** The entries after a position, which is 0 at first, and the position after them. */
  readAfter(position: number): Promise<{ entries: unknown[]; position: number }>;
}

/** One workspace: the chunks of its segments, and records that change by numbered commits. */
export interface Store {
  readonly kind: 'indexeddb' | 'memory';
  readonly chunks: ChunkStore;
  readonly jobs: Journal;
  readonly profiles: Journal;
  /** Absent in memory, where the leaves' own caches do its work. */
  readonly fetched?: FetchedColumns;
  /** Absent where tabs cannot hear of one another. */
  readonly tabs?: Tabs;
  /** Absent where there are no Web Locks. Nothing is deleted then. */
  readonly locks?: Locks;
  /** Gives `undefined` if that commit is the latest. Commits count from 1. */
  changesSince(commit: number): Promise<Changes | undefined>;
  /**
   * Changes records and stores segments of one chunk, all or none. Gives false, and does nothing, unless `commit` is
   * the next number.
   */
  commit(commit: number, records: Records, segments: ReadonlyMap<string, ArrayBuffer>): Promise<boolean>;
  /** The ids of all segments that have a chunk. */
  listSegments(): Promise<Set<string>>;
  deleteSegments(ids: readonly string[]): Promise<void>;
  close(): void;
}
