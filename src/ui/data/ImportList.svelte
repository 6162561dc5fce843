<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import Progress from '../controls/Progress.svelte';
  import { withLabels } from '../formats/labels';
  import { getWorkbench } from '../workbench.svelte';

  const { dialogs, imports } = getWorkbench();
</script>

{#each imports.listed as entry (entry)}
  {const { running, error } = $derived(entry.activity)}
  {#if running}
    <div><Progress activity={entry.activity} label="Adding {entry.source}" /></div>
  {:else}
    <div class={['report', { failed: error }]} role={error ? 'alert' : 'status'}>
      <strong>{error ? `Could not add ${entry.source}` : `Added ${entry.source} as ${entry.name}`}</strong>
      <button class="quiet" aria-label="Dismiss" onclick={() => imports.dismiss(entry)}><X size={14} /></button>
      {#if error}<p class="failure">{withLabels(error.message)}</p>{/if}
      {#each entry.notes as note, index (index)}<p>{withLabels(note)}</p>{/each}
      {#if !entry.isRelinked && error?.code !== 'network' && !/\.parquet$/i.test(entry.source)}
        <button class="options" onclick={() => dialogs.show(() => import('../formats/FormatDialog.svelte'), { entry })}>
          Format settings…
        </button>
      {/if}
    </div>
  {/if}
{/each}

<style>
  .report {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    gap: 2px;
    padding: 4px 4px 8px 10px;
    border-radius: var(--radius);
    background: var(--accent-wash);
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .failed {
    background: var(--danger-wash);
  }
  strong {
    font-weight: 600;
  }
  p {
    grid-column: span 2;
    padding-right: 6px;
  }
  .options {
    justify-self: start;
    min-height: 24px;
    margin-top: 4px;
  }
</style>
