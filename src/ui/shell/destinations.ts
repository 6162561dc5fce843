import type { Command } from '../commands.svelte';
import { openSaved } from '../query/saved';
import { link } from '../router.svelte';
import { openShowcase, SHOWCASES } from '../start/showcases';
import type { Workbench } from '../workbench.svelte';

/** What the palette can open from any screen. */
export function destinationsOf(workbench: Workbench): Command[] {
  const { catalog, dialogs, router, tabs } = workbench;
  const inEditor = (act: () => unknown) => (): void => {
    workbench.showEditor();
    act();
  };
  return [
    ...catalog.queries.map((query) => ({
      label: query.name,
      group: 'Saved query',
      run: () => openSaved(query, workbench),
    })),
    ...catalog.listed.flatMap((dataset) => [
      { label: dataset.name, group: 'Dataset', run: () => router.go(link(['catalog', dataset.path])) },
      { label: `Query ${dataset.name}`, group: 'Dataset', run: () => workbench.preview(dataset) },
    ]),
    ...tabs.all.map((tab) => ({ label: tab.sheet.name, group: 'Tab', run: inEditor(() => (tabs.active = tab)) })),
    {
      label: 'Add data…',
      group: 'Catalog',
      run: () => dialogs.show(() => import('../data/AddSourceDialog.svelte'), {}),
    },
    { label: 'Storage use', group: 'Catalog', run: () => router.go(link(['catalog'], { view: 'storage' })) },
    {
      label: 'Export the workspace…',
      group: 'Catalog',
      run: () => dialogs.show(() => import('../backup/ExportDialog.svelte'), {}),
    },
    {
      label: 'Import a workspace…',
      group: 'Catalog',
      run: () => dialogs.show(() => import('../backup/ImportDialog.svelte'), {}),
    },
    ...SHOWCASES.map((showcase) => ({
      label: showcase.title,
      group: 'Sample',
      run: () => openShowcase(showcase, workbench),
    })),
    { label: 'Take the tour', group: 'General', run: inEditor(() => (workbench.tour = { step: 0 })) },
  ];
}
