/** Saved queries: documents of the kind `query`. */
import type { MenuItem } from '../controls/menu-item';
import type { SavedQuery } from '../catalog/items';
import type { Workbench } from '../workbench.svelte';
import type { Tab } from './tab.svelte';

const loadNaming = () => import('../controls/NameDialog.svelte');

const tabsOf = ({ name }: Pick<SavedQuery, 'name'>, { tabs }: Workbench): Tab[] =>
  tabs.all.filter(({ sheet }) => sheet.saved && sheet.name === name);

/** A tab that has changes of its own keeps them. Any other catches up. */
export function openSaved(query: SavedQuery, workbench: Workbench): void {
  const { name, value, revision } = query;
  const sheet = { name, text: value.sql, saved: { sql: value.sql, revision } };
  const tab = tabsOf(query, workbench).at(0) ?? workbench.tabs.open(sheet);
  if (!tab.hasUnsavedChanges) tab.edit(sheet);
  workbench.tabs.active = tab;
  workbench.showEditor();
}

async function store(tab: Tab, name: string, expected: number | undefined, workbench: Workbench): Promise<void> {
  const value = { sql: tab.sheet.text };
  const { revision } = await (await workbench.db).documents.put({ kind: 'query', name, value, revision: expected });
  tab.edit({ name, saved: { ...value, revision } });
  await workbench.catalog.refresh();
}

export function saveAs(tab: Tab, workbench: Workbench, note?: string): Promise<void> {
  return workbench.dialogs.show(loadNaming, {
    title: 'Save the query',
    initial: tab.sheet.name,
    note,
    taken: workbench.catalog.queries.map(({ name }) => name),
    onname: (name, replaces) => store(tab, name, replaces ? undefined : 0, workbench),
  });
}

/** Asks for a name the first time, and where the saved query has changed elsewhere. */
export async function save(tab: Tab, workbench: Workbench): Promise<void> {
  const { name, saved } = tab.sheet;
  if (!saved) return saveAs(tab, workbench);
  return store(tab, name, saved.revision, workbench).catch((error: Error) => saveAs(tab, workbench, error.message));
}

function renameSaved(query: Pick<SavedQuery, 'name'>, workbench: Workbench): Promise<void> {
  async function onname(name: string): Promise<void> {
    const { documents } = await workbench.db;
    const { value, revision } = await documents.rename<SavedQuery['value']>({ kind: 'query', name: query.name }, name);
    for (const tab of tabsOf(query, workbench))
      tab.edit({ name, ...(tab.sheet.saved?.sql === value.sql && { saved: { ...value, revision } }) });
    await workbench.catalog.refresh();
  }
  return workbench.dialogs.show(loadNaming, { title: 'Rename the query', initial: query.name, onname });
}

/** The tab of a saved query has that query's name. */
export function renameTab(tab: Tab, workbench: Workbench): Promise<void> {
  if (tab.sheet.saved) return renameSaved(tab.sheet, workbench);
  const onname = async (name: string): Promise<void> => tab.edit({ name });
  return workbench.dialogs.show(loadNaming, { title: 'Rename the tab', initial: tab.sheet.name, onname });
}

export function savedActions(query: SavedQuery, workbench: Workbench): MenuItem[] {
  async function onconfirm(): Promise<void> {
    await (await workbench.db).documents.delete(query);
    for (const tab of tabsOf(query, workbench)) tab.edit({ saved: undefined });
    await workbench.catalog.refresh();
  }
  const question = { title: `Delete ${query.name}?`, text: 'This cannot be undone.', action: 'Delete', onconfirm };
  return [
    { label: 'Rename…', run: () => renameSaved(query, workbench) },
    { label: 'Delete…', run: () => workbench.dialogs.show(() => import('../controls/ConfirmDialog.svelte'), question) },
  ];
}
