/** The menus of the catalog tree. */
import type { Dataset, Folder, Source } from './items';
import type { MenuItem } from '../controls/menu-item';
import type { Workbench } from '../workbench.svelte';
import { HOME } from './paths';
import type { Branch } from './tree';

/** Runs a statement for a row of the tree, which shows its progress and its failure. */
type Run = (sql: string) => unknown;

const present = (items: readonly (MenuItem | false)[]): MenuItem[] => items.filter((item) => item !== false);

const loadAdding = () => import('../data/AddSourceDialog.svelte');

/** What datasets, folders, spaces and sources have in common. */
const arranging = (item: Dataset | Folder, { dialogs }: Workbench, source?: Source) => ({
  describe: { label: 'Describe and tag…', run: () => dialogs.show(() => import('./NotesDialog.svelte'), { item }) },
  move: { label: 'Move or rename…', run: () => dialogs.show(() => import('./MoveDialog.svelte'), { item }) },
  drop: { label: 'Drop…', run: () => dialogs.show(() => import('./DropDialog.svelte'), { item, source }) },
});

export function datasetActions(dataset: Dataset, workbench: Workbench, run: Run): MenuItem[] {
  const { dialogs, catalog } = workbench;
  const { kind, path, folder, url, health, short_name: name } = dataset;
  const { describe, move, drop } = arranging(dataset, workbench);
  const isFree = !catalog.sourceOf(dataset);
  const again = { ...health, name, url: health && url ? url : undefined };
  return present([
    describe,
    isFree && move,
    { label: 'Lineage…', run: () => dialogs.show(() => import('./LineageDialog.svelte'), { dataset }) },
    kind !== 'view' &&
      isFree && {
        label: 'Replace or append…',
        run: () => dialogs.show(() => import('../formats/UpdateDialog.svelte'), { dataset }),
      },
    kind === 'remote' && { label: 'Refresh metadata', run: () => run(`ALTER TABLE ${path} REFRESH METADATA`) },
    kind === 'remote' && isFree && { label: 'Connect again…', run: () => dialogs.show(loadAdding, { folder, again }) },
    drop,
  ]);
}

export function branchActions({ folder, source }: Branch, workbench: Workbench, run: Run): MenuItem[] {
  const { dialogs } = workbench;
  const { describe, move, drop } = arranging(folder, workbench, source);
  const own = source
    ? [
        { label: 'Check now', run: () => run(`ALTER SOURCE ${source.path} REFRESH STATUS`) },
        { label: 'Refresh metadata', run: () => run(`ALTER SOURCE ${source.path} REFRESH METADATA`) },
        { label: 'Connect again…', run: () => dialogs.show(loadAdding, { again: source }) },
      ]
    : [
        { label: 'Add data here…', run: () => dialogs.show(loadAdding, { folder: folder.path }) },
        { label: 'New folder…', run: () => dialogs.show(() => import('./NewFolderDialog.svelte'), { parent: folder }) },
      ];
  return [...own, describe, ...(folder.path === HOME ? [] : [move, drop])];
}
