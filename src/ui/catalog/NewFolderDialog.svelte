<script lang="ts">
  import { quoteName } from '../../sql/names';
  import { Activity } from '../activity.svelte';
  import type { Folder } from './items';
  import Dialog from '../controls/Dialog.svelte';
  import NameField from '../controls/NameField.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import { labelOf } from './tree';

  const { parent, onclose }: { parent?: Folder; onclose: () => void } = $props();
  const workbench = getWorkbench();
  const activity = new Activity();

  let name = $state('');

  function create(): Promise<boolean> {
    if (parent) workbench.openFolders.add(parent.path);
    const own = quoteName(name.trim());
    return workbench.change(activity, parent ? `CREATE FOLDER ${parent.path}.${own}` : `CREATE SPACE ${own}`);
  }
</script>

<Dialog title={parent ? `New folder in ${labelOf(parent)}` : 'New space'} {activity} onsubmit={create} {onclose}>
  <NameField bind:value={name} />
  {#snippet actions()}<button class="primary" disabled={!name.trim()}>Create</button>{/snippet}
</Dialog>
