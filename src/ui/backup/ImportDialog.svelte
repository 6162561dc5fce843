<script lang="ts">
  import { untrack } from 'svelte';
  import type { ImportedWorkspace } from '../../client';
  import { Activity } from '../activity.svelte';
  import Choice from '../controls/Choice.svelte';
  import Dialog from '../controls/Dialog.svelte';
  import FilePicker from '../data/FilePicker.svelte';
  import { formatBytes, formatCount } from '../figures';
  import { getWorkbench } from '../workbench.svelte';

  const { dropped, onclose }: { dropped?: File; onclose: () => void } = $props();
  const { db, catalog } = getWorkbench();
  const activity = new Activity();

  let file = $state.raw(untrack(() => dropped));
  let existing = $state<'keep' | 'replace'>('keep');
  let imported = $state.raw<ImportedWorkspace>();

  /** The dialog stays open, to tell what came of it. */
  async function bringIn(): Promise<boolean> {
    await activity.run(async (controls) => {
      const outcome = file && (await (await db).importWorkspace(file, { existing, ...controls }));
      await catalog.refresh();
      imported = outcome;
    });
    return false;
  }

  function choose([picked]: File[]): void {
    file = picked;
    activity.error = undefined;
  }
</script>

{#snippet actions()}
  <button class={existing === 'replace' ? 'destructive' : 'primary'} disabled={!file}>Import</button>
{/snippet}

<Dialog title="Import a workspace" {activity} onsubmit={bringIn} {onclose} actions={imported ? undefined : actions}>
  {#if imported}
    <div role="status">
      <strong>Imported {formatCount(imported.datasets.length, 'dataset')} from {file?.name}.</strong>
      {#each imported.notes as note (note)}<p>{note}</p>{/each}
    </div>
  {:else}
    <p>
      <FilePicker takes="a file" onpick={choose} />
      {#if file}{file.name}, {formatBytes(file.size)}{:else}<span class="detail">One that ends in .lochan</span>{/if}
    </p>
    <h3 class="caption">Where this workspace has the same name</h3>
    <Choice
      label="Where this workspace has the same name"
      choices={{ keep: 'Keep mine', replace: 'Replace mine' }}
      bind:value={existing}
    />
    <p class="detail">
      {existing === 'keep'
        ? 'Only what is new is added. Nothing of yours is changed.'
        : "The file's tables, views and dashboards take the place of yours. This cannot be undone."}
    </p>
  {/if}
</Dialog>

<style>
  div {
    display: grid;
    gap: 8px;
  }
  strong {
    font-weight: 600;
  }
  p,
  strong {
    overflow-wrap: anywhere;
  }
  p :global(button) {
    margin-right: 6px;
  }
</style>
