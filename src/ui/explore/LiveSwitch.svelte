<!-- @component Shows once rows have come in, and holds the pictures still. -->
<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import Radio from '@lucide/svelte/icons/radio';
  import type { Feed } from './feed.svelte';

  const { feeds }: { feeds: readonly Feed[] } = $props();
  const isPaused = $derived(feeds.some((feed) => feed.isPaused));
</script>

{#if feeds.some(({ isLive }) => isLive)}
  <button
    class={{ quiet: true, on: !isPaused }}
    title={isPaused ? 'Follow new rows' : 'Hold still'}
    onclick={() => {
      const next = !isPaused;
      for (const feed of feeds) feed.pause(next);
    }}
  >
    {#if isPaused}<Pause size={14} />Paused{:else}<Radio size={14} />Live{/if}
  </button>
{/if}

<style>
  button.quiet.on {
    color: var(--accent);
    font-weight: 600;
  }
</style>
