<script lang="ts">
  import type { Health } from './items';

  const { health }: { health?: Health } = $props();
</script>

{#if health?.status === 'down'}<p role="status">{health.cause}</p>{/if}

<style>
  p {
    margin: 2px 0 6px;
    padding: 4px 8px;
    border-radius: var(--radius);
    background: var(--warning-wash);
    color: var(--warning);
    font-size: 12px;
    overflow-wrap: anywhere;
  }
</style>
