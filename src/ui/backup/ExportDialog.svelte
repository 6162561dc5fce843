<script lang="ts">
  import { Activity } from '../activity.svelte';
  import Choice from '../controls/Choice.svelte';
  import Dialog from '../controls/Dialog.svelte';
  import { download } from '../download';
  import { getWorkbench } from '../workbench.svelte';
  import { noteExport } from './safekeeping.svelte';

  const { onclose }: { onclose: () => void } = $props();
  const { db } = getWorkbench();
  const activity = new Activity();

  let extent = $state<'all' | 'definitions'>('all');

  const save = (): Promise<boolean> =>
    activity.run(async (controls) => {
      const definitionsOnly = extent === 'definitions';
      await download(await (await db).exportWorkspace({ definitionsOnly, ...controls }));
      if (!definitionsOnly) noteExport();
    });
</script>

<Dialog title="Export the workspace" {activity} onsubmit={save} {onclose}>
  <Choice label="What to export" choices={{ all: 'Everything', definitions: 'Definitions only' }} bind:value={extent} />
  <p>
    {#if extent === 'all'}
      One file with your tables and their rows, views, sources, reflections, saved queries and dashboards.
    {:else}
      A small file with everything but rows. After importing it, drop your files again, and each fills its table.
    {/if}
  </p>
  <p class="detail">Keys, passwords and signed URLs are left out. So are the job history and unsaved editor tabs.</p>
  {#snippet actions()}<button class="primary">Export</button>{/snippet}
</Dialog>
