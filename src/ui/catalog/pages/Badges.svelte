<script lang="ts">
  import type { Dataset } from '../items';

  const { dataset }: { dataset: Dataset } = $props();
</script>

{#if dataset.error}<span class="badge bad">Broken</span>{/if}
{#if dataset.health?.status === 'down'}<span class="badge warning">Host down</span>{/if}
{#if dataset.hidden}<span class="badge">Hidden</span>{/if}
{#each dataset.tags as tag (tag)}<span class="badge good clipped">{tag}</span>{/each}
