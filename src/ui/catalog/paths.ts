/** Paths as SQL spells them, which is how the system tables give them. */
import { quotePath } from '../../sql/names';

export const HOME = quotePath(['@home']);

export const partsOf = (path: string): string[] =>
  Array.from(path.matchAll(/"((?:[^"]|"")*)"|[^."]+/g), ([plain, quoted]) => quoted?.replaceAll('""', '"') ?? plain);

/** Whether a path is the folder's own, or lies at any depth in it. */
export const liesIn = (path: string, folder: string): boolean =>
  `${path}.`.toLowerCase().startsWith(`${folder}.`.toLowerCase());

/** The paths of the space and the folders around a dataset or a folder. */
export const foldersAround = (path: string): string[] =>
  partsOf(path)
    .map((_, length, parts) => quotePath(parts.slice(0, length)))
    .slice(1);

/** A folder's path, for people. */
export const trailOf = (path: string): string =>
  partsOf(path)
    .map((part, index) => (index === 0 && part === '@home' ? 'Home' : part))
    .join(' / ');
