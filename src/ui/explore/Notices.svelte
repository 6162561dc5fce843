<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';

  const { notices }: { notices: readonly string[] } = $props();
</script>

{#if notices.length > 0}
  <div role="alert">
    <TriangleAlert size={14} />
    <p>{notices.join(' ')}</p>
  </div>
{/if}

<style>
  div {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 6px 16px;
    background: var(--warning-wash);
    color: var(--warning);
    overflow-wrap: anywhere;
  }
</style>
