/** The menus of the catalog tree. */
import type { Dataset } from '../catalog.svelte';
import type { MenuItem } from '../controls/Menu.svelte';
import type { Workbench } from '../workbench.svelte';
import { HOME } from './paths';
import type { Branch } from './tree';

/** Runs a statement for a row of the tree, which shows its progress and its failure. */
type Run = (sql: string) => unknown;

const present = (items: readonly (MenuItem | false)[]): MenuItem[] => items.filter((item) => item !== false);

export function datasetActions(dataset: Dataset, { dialogs, catalog }: Workbench, run: Run): MenuItem[] {
  const { kind, path } = dataset;
  const inSource = catalog.sourceOf(dataset) !== undefined;
  return present([
    { label: 'Describe and tag…', run: () => dialogs.show(() => import('./NotesDialog.svelte'), { item: dataset }) },
    !inSource && {
      label: 'Move or rename…',
      run: () => dialogs.show(() => import('./MoveDialog.svelte'), { item: dataset }),
    },
    { label: 'Lineage…', run: () => dialogs.show(() => import('./LineageDialog.svelte'), { dataset }) },
    kind === 'table' && {
      label: 'Replace or append…',
      run: () => dialogs.show(() => import('../formats/UpdateDialog.svelte'), { dataset }),
    },
    kind === 'remote' && { label: 'Refresh metadata', run: () => run(`ALTER TABLE ${path} REFRESH METADATA`) },
    { label: 'Drop…', run: () => dialogs.show(() => import('./DropDialog.svelte'), { item: dataset }) },
  ]);
}

export function branchActions({ folder, source }: Branch, { dialogs }: Workbench, run: Run): MenuItem[] {
  const drop = {
    label: 'Drop…',
    run: () => dialogs.show(() => import('./DropDialog.svelte'), { item: folder, source }),
  };
  const add = () => import('../data/AddSourceDialog.svelte');
  if (source) {
    return [
      { label: 'Check now', run: () => run(`ALTER SOURCE ${source.path} REFRESH STATUS`) },
      { label: 'Refresh metadata', run: () => run(`ALTER SOURCE ${source.path} REFRESH METADATA`) },
      { label: 'Connect again…', run: () => dialogs.show(add, { source }) },
      drop,
    ];
  }
  const isHome = folder.path === HOME;
  return present([
    { label: 'Add data here…', run: () => dialogs.show(add, { folder: folder.path }) },
    { label: 'New folder…', run: () => dialogs.show(() => import('./NewFolderDialog.svelte'), { parent: folder }) },
    { label: 'Describe and tag…', run: () => dialogs.show(() => import('./NotesDialog.svelte'), { item: folder }) },
    !isHome && {
      label: 'Move or rename…',
      run: () => dialogs.show(() => import('./MoveDialog.svelte'), { item: folder }),
    },
    !isHome && drop,
  ]);
}
