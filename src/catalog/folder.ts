import type { Host } from '../sources/host-options';
import type { SourceEntry } from '../sources/origin';
import { HOME, pathKey, pathOf, type Path } from './path';

/** A space, which has a path of one part, or a folder in one. The home space is always there, and has no record. */
export interface Folder {
  readonly path: Path;
  readonly source?: Source;
}

/** What makes a space stand for a bucket or a remote folder. */
export interface Source {
  readonly id: string;
  /** May hold secrets: show it only through `describeUrl`. */
  readonly url: string;
  readonly host: Host;
  /** The names at its top, and when they were listed. */
  readonly entries: readonly SourceEntry[];
  readonly listedAt: number;
}

/** What people have written about a dataset or a folder. It outlasts a replacement of the dataset. */
export interface Notes {
  readonly description?: string;
  /** Counts the times that the description was set, from 0. */
  readonly descriptionVersion?: number;
  readonly tags?: readonly string[];
  /** Descriptions, by the column's name in lower case. */
  readonly columns?: ReadonlyMap<string, string>;
}

/** Nothing, where there has never been a description. */
export const descriptionVersionOf = (notes: Notes = {}): number | undefined =>
  notes.descriptionVersion ?? (notes.description ? 0 : undefined);

export const HOME_SPACE: Folder = { path: [HOME] };

/** The full path that a dotted name of a space or a folder stands for. */
export const folderPath = (parts: readonly string[]): Path => pathOf([...parts, '']).slice(0, -1);

/** Equal for two names exactly where they stand for one folder. Its notes have this key, too. */
export const folderKey = (parts: readonly string[]): string => pathKey([...parts, '']);

export const parentOf = (path: Path): Path => path.slice(0, -1);

export const folderKind = (path: Path): 'space' | 'folder' => (path.length === 1 ? 'space' : 'folder');

/** Whether a path is the folder's own, or lies at any depth in it. */
export const isWithin = (path: Path, folder: Path): boolean =>
  path.length >= folder.length && folderKey(path.slice(0, folder.length)) === folderKey(folder);
