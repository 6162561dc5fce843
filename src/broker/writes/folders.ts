import type { Dataset } from '../../catalog/dataset';
import { folderKind, folderPath, HOME_SPACE, isWithin, parentOf, type Folder } from '../../catalog/folder';
import type { Path } from '../../catalog/path';
import type { Snapshot } from '../../catalog/snapshot';
import { LochanError } from '../../core/errors';
import { didYouMean } from '../../core/suggest';
import type { DatasetName, StatementOf } from '../../sql/ast';
import type { StatementContext } from '../context';
import { commit } from './target';

export function requireFolder(snapshot: Snapshot, { path, span }: DatasetName): Folder {
  const folder = snapshot.findFolder(path);
  if (folder) return folder;
  const name = path.join('.');
  const names = Array.from(snapshot.folders.values(), (other) => other.path.join('.'));
  throw new LochanError(
    'not_found',
    `There is no ${folderKind(path)} named "${name}".${didYouMean(name, names)}`,
    span,
  );
}

export function refuseHome(folder: Folder, change: string, { span }: DatasetName): void {
  if (folder === HOME_SPACE) throw new LochanError('invalid_query', `The home space cannot be ${change}.`, span);
}

export const folderExists = (path: Path, { span }: DatasetName): LochanError =>
  new LochanError('already_exists', `A ${folderKind(path)} named "${path.join('.')}" already exists.`, span);

/** All that lies in a folder at any depth. The folder itself is among `folders`. */
export const contentsOf = ({ path }: Folder, snapshot: Snapshot): { datasets: Dataset[]; folders: Folder[] } => ({
  datasets: [...snapshot.datasets.values()].filter((dataset) => isWithin(parentOf(dataset.path), path)),
  folders: [...snapshot.folders.values()].filter((folder) => isWithin(folder.path, path)),
});

export const createFolder = (
  { name, ifNotExists }: StatementOf<'createSchema'>,
  context: StatementContext,
): Promise<void> =>
  commit(context, (draft) => {
    const holder = draft.snapshot.findFolder(name.path);
    if (holder && !ifNotExists) throw folderExists(holder.path, name);
    draft.makeFolder(folderPath(name.path));
  });
