import { search } from '../search';
import { textsOf, type Contents, type Dataset, type Folder, type Source } from './items';
import { HOME, liesIn } from './paths';

/** A source, a space or a folder, with what is shown of its contents. */
export interface Branch {
  readonly folder: Folder;
  readonly source?: Source;
  readonly branches: readonly Branch[];
  /** A source lists here all of its datasets that are in use, at any depth. */
  readonly datasets: readonly Dataset[];
}

export const labelOf = ({ path, name }: Folder): string => (path === HOME ? 'Home' : name);

/** Home, the other spaces and the sources. With a search, only what has all of its words, and the way to that. */
export function treeOf({ folders, datasets, sources }: Contents, words: string): Branch[] {
  const found = search(
    datasets.filter(({ hidden }) => !hidden),
    words,
    textsOf,
  );

  function grow(folder: Folder, source?: Source): Branch[] {
    const branches = source
      ? []
      : folders.filter((inner) => inner.folder === folder.path).flatMap((inner) => grow(inner));
    const own = found.filter((dataset) =>
      source ? liesIn(dataset.folder, folder.path) : dataset.folder === folder.path,
    );
    return branches.length + own.length > 0 || search([folder], words, textsOf).length > 0
      ? [{ folder, source, branches, datasets: own }]
      : [];
  }

  const rank = ({ folder, source }: Branch): number => (folder.path === HOME ? 0 : source ? 2 : 1);
  return folders
    .filter(({ kind }) => kind === 'space')
    .flatMap((space) =>
      grow(
        space,
        sources.find(({ path }) => path === space.path),
      ),
    )
    .sort((a, b) => rank(a) - rank(b));
}

/** The folders that datasets can be put in. */
export const destinations = ({ folders, sources }: Contents): Folder[] =>
  folders.filter(({ path }) => !sources.some((source) => liesIn(path, source.path)));
