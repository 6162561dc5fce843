/** What the page does so that the user's work is not lost unawares. */
import { SvelteSet } from 'svelte/reactivity';
import type { Lochan } from '../../client';
import type { Workbench } from '../workbench.svelte';

/** The ids of the datasets that changed since the last export. An empty one stands for documents, notes and folders. */
const unexported = new SvelteSet<string>();

export const noteExport = (): void => unexported.clear();

/** Resolves to whether the browser will keep this site's storage. Insecure pages have no manager to ask. */
export async function askToKeep(workbench: Workbench): Promise<boolean> {
  const isKept = (await navigator.storage?.persist()) ?? false;
  workbench.mayBeErased = !isKept && navigator.vendor.startsWith('Apple');
  return isKept;
}

export function safekeep(workbench: Workbench, db: Lochan): void {
  const hasOwnWork = (): boolean =>
    unexported.has('') ||
    workbench.catalog.datasets.some(({ dataset_id, kind }) => kind !== 'remote' && unexported.has(dataset_id));
  db.subscribe(({ datasets, catalog }) => {
    for (const { id } of datasets) unexported.add(id);
    if (datasets.length === 0 && catalog) unexported.add('');
  });
  if (db.storage === 'memory') {
    addEventListener('beforeunload', (event) => hasOwnWork() && event.preventDefault());
    return;
  }
  // Some browsers put the question to the user, so it waits until there is something to lose.
  const stop = $effect.root(() => {
    $effect(() => {
      const { datasets, queries } = workbench.catalog;
      if (queries.length === 0 && datasets.every(({ kind }) => kind === 'remote')) return;
      void askToKeep(workbench);
      stop();
    });
  });
}
