<script lang="ts">
  import type { Dataset, Folder } from './items';

  const { item }: { item: Dataset | Folder } = $props();
</script>

{#if item.description}<p>{item.description}</p>{/if}
{#if item.tags.length > 0}
  <ul aria-label="Tags of {item.name}">
    {#each item.tags as tag (tag)}<li class="clipped">{tag}</li>{/each}
  </ul>
{/if}

<style>
  p {
    margin: 2px 0 4px;
    font-size: 12px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
    margin: 2px 0 6px;
  }
  li {
    padding: 0 7px;
    border-radius: 9px;
    background: var(--accent-wash);
    color: var(--accent);
    font-size: 11px;
    line-height: 18px;
  }
</style>
