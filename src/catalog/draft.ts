import { LochanError } from '../core/errors';
import { newId } from '../core/ids';
import type { Segment } from '../segments/segment';
import type { Origin } from '../sources/origin';
import {
  tableVersion,
  type Dataset,
  type FileDataset,
  type StoredColumn,
  type StoredTable,
  type UniqueKey,
  type View,
} from './dataset';
import { withVersions } from './datasource';
import type { Document } from './document';
import { folderKey, HOME_SPACE, parentOf, type Folder, type Notes } from './folder';
import { HOME, pathName, pathOf, type Path } from './path';
import { sourceKey, type RefreshPolicy } from './policy';
import type { Reflection } from './reflection';
import type { Edits, Snapshot } from './snapshot';
import type { Stream } from './stream';
import type { Table } from './table';

export interface TableContents {
  readonly columns: readonly StoredColumn[];
  readonly segments: readonly Segment[];
  readonly keys?: readonly UniqueKey[];
  readonly checks?: StoredTable['checks'];
  readonly imports?: StoredTable['imports'];
  readonly origin?: Origin;
  readonly datasource?: StoredTable['datasource'];
}

type FileContents = Pick<FileDataset, 'origin'> & Pick<Table, 'columns' | 'segments'>;

const MOST_FOLDER_LEVELS = 100;
const SYSTEM_SPACES = ['sys', 'information_schema'];

export const alreadyExists = ({ kind, path }: Dataset): LochanError =>
  new LochanError(
    'already_exists',
    `A ${kind === 'view' ? 'view' : 'table'} named "${pathName(path)}" already exists. Replace it, or choose another name.`,
  );

/** The edits of one commit, while they are being made. `snapshot` does not show them. */
export class Draft implements Edits {
  readonly datasets = new Map<string, Dataset | undefined>();
  readonly reflections = new Map<string, Reflection | undefined>();
  readonly policies = new Map<string, Partial<RefreshPolicy> | undefined>();
  readonly folders = new Map<string, Folder | undefined>();
  readonly notes = new Map<string, Notes | undefined>();
  readonly streams = new Map<string, Stream | undefined>();
  readonly documents = new Map<string, Document | undefined>();
  /** The bytes of small segments that are stored by the commit itself, by segment id. */
  readonly enclosed = new Map<string, ArrayBuffer>();
  /** The number that the commit will have. */
  readonly commit: number;

  constructor(readonly snapshot: Snapshot) {
    this.commit = snapshot.commit + 1;
  }

  put<D extends Dataset>(dataset: D): D {
    const holder = this.snapshot.find(dataset.path);
    if (holder && holder.id !== dataset.id && !this.datasets.has(holder.id)) throw alreadyExists(holder);
    this.datasets.set(dataset.id, dataset);
    return dataset;
  }

  /** Its reflections and documents, and the streams that fill it, go with it. */
  drop({ id }: Dataset): void {
    this.datasets.set(id, undefined);
    if (this.snapshot.notes.has(id)) this.notes.set(id, undefined);
    if (this.snapshot.policies.has(id)) this.policies.set(id, undefined);
    for (const [key, { datasetId }] of this.snapshot.documents)
      if (datasetId === id) this.documents.set(key, undefined);
    for (const stream of this.snapshot.streams.values())
      if (stream.tableId === id) this.streams.set(stream.id, undefined);
    for (const reflection of this.snapshot.reflections.values()) {
      if (reflection.datasetId === id) this.dropReflection(reflection.id);
    }
  }

  /** Makes a folder and those around it, where they are missing. Gives its path as their creators spelled it. */
  makeFolder(path: Path): Path {
    if (path.length === 1 && path[0] === HOME) return HOME_SPACE.path;
    if (path.length > MOST_FOLDER_LEVELS)
      throw new LochanError('limit_exceeded', `Folders can be nested ${MOST_FOLDER_LEVELS} levels deep at most.`);
    const key = folderKey(path);
    const existing = this.folders.has(key) ? this.folders.get(key) : this.snapshot.folders.get(key);
    if (existing) return existing.path;
    if (SYSTEM_SPACES.includes(path[0].toLowerCase()))
      throw new LochanError('invalid_query', `The space "${path[0]}" is for system tables. Choose another.`);
    const made = path.length === 1 ? path : this.pathFor(path);
    this.folders.set(key, { path: made });
    return made;
  }

  /** The path for something new, in a folder that now exists. */
  pathFor(path: Path): Path {
    return [...this.makeFolder(parentOf(path)), path[path.length - 1]];
  }

  /** Its notes go with it, and a space's refresh policy. What lies in it is for the caller to drop. */
  dropFolder({ path }: Folder): void {
    this.folders.set(folderKey(path), undefined);
    this.notes.set(folderKey(path), undefined);
    if (path.length === 1) this.policies.set(sourceKey(path[0]), undefined);
  }

  putReflection(reflection: Reflection): void {
    this.reflections.set(reflection.id, reflection);
  }

  dropReflection(id: string): void {
    this.reflections.set(id, undefined);
  }

  createTable(parts: readonly string[], contents: TableContents, replace = false): StoredTable {
    const { columns, keys = [], checks, origin, imports, datasource } = contents;
    const segments = datasource ? withVersions(contents.segments, [], datasource) : contents.segments;
    const { id, path } = this.#place(parts, replace);
    const version = tableVersion(this.commit, segments);
    const table = { id, name: pathName(path), version, columns, segments, stored: true };
    const nextField = columns.reduce((next, { field }) => Math.max(next, field + 1), 0);
    return this.put({
      kind: 'table',
      id,
      path,
      version,
      table,
      keys,
      checks,
      nextField,
      rewrittenAt: this.commit,
      origin,
      imports,
      datasource,
    });
  }

  createFile(parts: readonly string[], { columns, segments, origin }: FileContents, replace = false): FileDataset {
    const { id, path } = this.#place(parts, replace);
    const version = String(this.commit);
    const table = { id, name: pathName(path), version, columns, segments, stored: false };
    return this.put({ kind: 'file', id, path, version, table, origin });
  }

  createView(parts: readonly string[], { sql, columnNames }: Pick<View, 'sql' | 'columnNames'>, replace = false): View {
    return this.put({ kind: 'view', ...this.#place(parts, replace), version: String(this.commit), sql, columnNames });
  }

  /** A replacement takes the id of what it replaces, and so keeps its reflections. */
  #place(parts: readonly string[], replace: boolean): { id: string; path: Path } {
    const replaced = replace ? this.snapshot.find(parts) : undefined;
    return { id: replaced?.id ?? newId(), path: this.pathFor(pathOf(parts)) };
  }
}
