import type { Dataset } from './dataset';
import type { Document } from './document';
import { folderKey, HOME_SPACE, type Folder, type Notes } from './folder';
import { pathKey } from './path';
import type { Policies, RefreshPolicy } from './policy';
import type { Reflection } from './reflection';
import type { Stream } from './stream';

/** What a commit does, by id. `undefined` removes. */
export interface Edits {
  readonly datasets: ReadonlyMap<string, Dataset | undefined>;
  readonly reflections: ReadonlyMap<string, Reflection | undefined>;
  readonly policies: ReadonlyMap<string, Partial<RefreshPolicy> | undefined>;
  readonly folders: ReadonlyMap<string, Folder | undefined>;
  readonly notes: ReadonlyMap<string, Notes | undefined>;
  readonly streams: ReadonlyMap<string, Stream | undefined>;
  readonly documents: ReadonlyMap<string, Document | undefined>;
}

function edited<T>(items: ReadonlyMap<string, T>, edits: ReadonlyMap<string, T | undefined>): ReadonlyMap<string, T> {
  if (edits.size === 0) return items;
  const result = new Map(items);
  for (const [key, item] of edits) {
    if (item === undefined) result.delete(key);
    else result.set(key, item);
  }
  return result;
}

/** A workspace as one commit left it. It never changes, and shares all that did not change with the one before. */
export class Snapshot {
  static readonly empty = new Snapshot(
    0,
    new Map(),
    new Map(),
    new Map(),
    new Map(),
    new Map(),
    new Map(),
    new Map(),
    new Map(),
  );

  private constructor(
    readonly commit: number,
    /** By id. */
    readonly datasets: ReadonlyMap<string, Dataset>,
    /** By id. */
    readonly reflections: ReadonlyMap<string, Reflection>,
    readonly policies: Policies,
    /** By `folderKey`. */
    readonly folders: ReadonlyMap<string, Folder>,
    /** By a dataset's id or a `folderKey`. */
    readonly notes: ReadonlyMap<string, Notes>,
    /** By id. */
    readonly streams: ReadonlyMap<string, Stream>,
    /** By `documentKey`. */
    readonly documents: ReadonlyMap<string, Document>,
    private readonly byPath: ReadonlyMap<string, Dataset>,
  ) {}

  /** The dataset that a dotted name stands for, without regard to case. */
  find(parts: readonly string[]): Dataset | undefined {
    return this.byPath.get(pathKey(parts));
  }

  findFolder(parts: readonly string[]): Folder | undefined {
    const key = folderKey(parts);
    return key === folderKey(HOME_SPACE.path) ? HOME_SPACE : this.folders.get(key);
  }

  after(commit: number, edits: Edits): Snapshot {
    const paths = new Map<string, Dataset | undefined>();
    for (const id of edits.datasets.keys()) {
      const before = this.datasets.get(id);
      if (before) paths.set(pathKey(before.path), undefined);
    }
    for (const dataset of edits.datasets.values()) if (dataset) paths.set(pathKey(dataset.path), dataset);
    return new Snapshot(
      commit,
      edited(this.datasets, edits.datasets),
      edited(this.reflections, edits.reflections),
      edited(this.policies, edits.policies),
      edited(this.folders, edits.folders),
      edited(this.notes, edits.notes),
      edited(this.streams, edits.streams),
      edited(this.documents, edits.documents),
      edited(this.byPath, paths),
    );
  }
}
