<script lang="ts">
  import { untrack } from 'svelte';
  import { Activity } from '../activity.svelte';
  import Dialog from '../controls/Dialog.svelte';
  import NameField from '../controls/NameField.svelte';
  import type { Curation } from './curation.svelte';
  import { rename } from './edits';

  const { curation, column, onclose }: { curation: Curation; column: number; onclose: () => void } = $props();
  const old = untrack(() => curation.names[column]);
  const activity = new Activity();

  let name = $state(old);

  const apply = (): Promise<boolean> =>
    activity.run(async () => {
      const edit = rename(column, name.trim());
      // A name that is taken is told here, where it can be changed.
      curation.sqlAfter(edit);
      curation.take({ label: `Rename ${old} to ${name.trim()}`, edit, column });
    });
</script>

<Dialog title="Rename: {old}" {activity} onsubmit={apply} {onclose}>
  <NameField bind:value={name} />
  {#snippet actions()}<button class="primary" disabled={!name.trim() || name.trim() === old}>Apply</button>{/snippet}
</Dialog>
