/** The menus of the catalog tree. */
import type { Activity } from '../activity.svelte';
import { HIDING, type Dataset, type Folder, type Source } from './items';
import type { MenuItem } from '../controls/menu-item';
import { link } from '../router.svelte';
import type { Workbench } from '../workbench.svelte';
import { HOME } from './paths';
import type { Branch } from './tree';

const present = (items: readonly (MenuItem | false)[]): MenuItem[] => items.filter((item) => item !== false);

const loadAdding = () => import('../data/AddSourceDialog.svelte');

/** What datasets, folders, spaces and sources have in common. */
const arranging = (item: Dataset | Folder, { dialogs }: Workbench, source?: Source) => ({
  describe: { label: 'Describe and tag…', run: () => dialogs.show(() => import('./NotesDialog.svelte'), { item }) },
  move: { label: 'Move or rename…', run: () => dialogs.show(() => import('./MoveDialog.svelte'), { item }) },
  drop: { label: 'Drop…', run: () => dialogs.show(() => import('./DropDialog.svelte'), { item, source }) },
});

async function toggleHidden({ dataset_id: id, hidden }: Dataset, { db, catalog }: Workbench): Promise<void> {
  const { documents } = await db;
  const key = { ...HIDING, dataset: { id } };
  await (hidden ? documents.delete(key) : documents.put({ ...key, value: true }));
  await catalog.refresh();
}

/** What needs no dialog runs as `activity`, which the caller shows. */
export function datasetActions(dataset: Dataset, workbench: Workbench, activity: Activity): MenuItem[] {
  const { dialogs, catalog, router } = workbench;
  const run = (sql: string): unknown => workbench.change(activity, sql);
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
    { label: 'Reflections', divided: true, run: () => router.go(link(['reflections', path])) },
    { label: 'Explore', run: () => router.go(link(['explore', path])) },
    {
      label: dataset.hidden ? 'Show in lists' : 'Hide from lists',
      divided: true,
      run: () => activity.run(() => toggleHidden(dataset, workbench)),
    },
    drop,
  ]);
}

export function branchActions({ folder, source }: Branch, workbench: Workbench, activity: Activity): MenuItem[] {
  const { dialogs } = workbench;
  const run = (sql: string): unknown => workbench.change(activity, sql);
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
