<script lang="ts">
  import { untrack } from 'svelte';
  import { quoteName } from '../../sql/names';
  import { Activity } from '../activity.svelte';
  import { isDataset, keywordOf, type Dataset, type Folder } from './items';
  import Dialog from '../controls/Dialog.svelte';
  import NameField from '../controls/NameField.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import FolderSelect from './FolderSelect.svelte';

  const { item, onclose }: { item: Dataset | Folder; onclose: () => void } = $props();
  const workbench = getWorkbench();
  const activity = new Activity();

  let name = $state(untrack(() => (isDataset(item) ? item.short_name : item.name)));
  let folder = $state(untrack(() => item.folder));

  async function move(): Promise<boolean> {
    const path = [folder, quoteName(name.trim())].filter(Boolean).join('.');
    const moved = await workbench.change(activity, `ALTER ${keywordOf(item)} ${item.path} RENAME TO ${path}`);
    if (moved) workbench.openWayTo(path);
    return moved;
  }
</script>

<Dialog title="Move or rename {item.name}" {activity} onsubmit={move} {onclose}>
  <NameField bind:value={name} />
  <FolderSelect bind:value={folder} outside={isDataset(item) ? undefined : item.path} />
  <p class="detail">Views and reflections follow it. The editor's text stays as it is.</p>
  {#snippet actions()}<button class="primary" disabled={!name.trim()}>Save</button>{/snippet}
</Dialog>
