<script lang="ts">
  import { getWorkbench } from '../workbench.svelte';

  const { label, paths }: { label: string; paths: readonly string[] } = $props();
  const workbench = getWorkbench();
</script>

{#if paths.length > 0}
  <p class="detail" role="group" aria-label={label}>
    {label}
    {#each paths as path (path)}
      {const dataset = $derived(workbench.catalog.at(path))}
      {#if dataset}
        <button class="quiet" onclick={() => workbench.reveal(dataset)}>
          <span class="clipped">{dataset.name}</span>
        </button>
      {:else}
        <span>{path}</span>
      {/if}
    {/each}
  </p>
{/if}

<style>
  p {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    column-gap: 2px;
  }
  button.quiet {
    max-width: 100%;
    padding: 0 3px;
    color: var(--accent);
  }
</style>
