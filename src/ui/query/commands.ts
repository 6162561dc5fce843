import type { Command } from '../commands.svelte';
import type { Activity } from '../activity.svelte';
import { share } from '../manifest/share';
import type { Workbench } from '../workbench.svelte';
import { renameTab, save, saveAs } from './saved';

/** About two segments. */
const SAMPLE_ROWS = 250_000;

export type EditorCommands = ReturnType<typeof editorCommands>;

/** What the editor's buttons, its shortcuts and the palette do. A failure to format shows in `formatting`. */
export function editorCommands(workbench: Workbench, formatting: Activity) {
  const { tabs } = workbench;
  const command = (label: string, run: () => unknown, keys?: string): Command => ({
    label,
    group: 'Editor',
    keys,
    run,
  });

  function run(sampleRows?: number): void {
    tabs.usedAt = performance.now();
    workbench.side = 'query';
    void tabs.active.run({ ...tabs.limits, sampleRows });
  }

  async function format(): Promise<void> {
    const tab = tabs.active;
    const { formatSql } = await import('./format');
    tab.edit({ text: formatSql(tab.sheet.text) });
  }

  const withFocus = (change: () => unknown) => (): void => {
    tabs.wantsFocus = true;
    change();
  };

  return {
    run: command('Run', () => run(), 'Mod+Enter'),
    preview: command('Preview on a sample', () => run(SAMPLE_ROWS), 'Mod+Shift+Enter'),
    cancel: command('Cancel the query', () => tabs.active.query.activity.cancel(), 'Mod+.'),
    format: command('Format the SQL', () => formatting.run(format), 'Alt+Shift+F'),
    save: command('Save the query', () => save(tabs.active, workbench), 'Mod+S'),
    saveAs: command('Save the query as…', () => saveAs(tabs.active, workbench)),
    share: command('Share the query…', () => {
      const { name, text } = tabs.active.sheet;
      return share(workbench, { queries: text ? [{ name, sql: text }] : [] });
    }),
    open: command(
      'New tab',
      withFocus(() => tabs.open()),
      'Alt+T',
    ),
    rename: command('Rename the tab…', () => renameTab(tabs.active, workbench)),
    close: command(
      'Close the tab',
      withFocus(() => tabs.close(tabs.active)),
      'Alt+W',
    ),
    reopen: command(
      'Reopen the last closed tab',
      withFocus(() => tabs.reopen()),
      'Alt+Shift+T',
    ),
    next: command(
      'Next tab',
      withFocus(() => tabs.step(1)),
      'Alt+PageDown',
    ),
    previous: command(
      'Previous tab',
      withFocus(() => tabs.step(-1)),
      'Alt+PageUp',
    ),
    panel: command('Show or hide the data panel', () => (workbench.hidesPanel = !workbench.hidesPanel), 'Mod+B'),
  };
}
