<script lang="ts">
  import Flame from '@lucide/svelte/icons/flame';
  import Snowflake from '@lucide/svelte/icons/snowflake';

  const { starflake = false, label }: { starflake?: boolean; label?: string } = $props();
  const words = $derived(label ?? (starflake ? 'Accelerated by a starflake' : 'Accelerated'));
</script>

<span role="img" aria-label={words} title={words}>
  <Flame size={14} fill="currentColor" />
  {#if starflake}<Snowflake size={14} />{/if}
</span>

<style>
  span {
    display: inline-flex;
    flex: none;
    color: var(--accent);
    vertical-align: -2px;
  }
</style>
