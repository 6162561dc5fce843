<script lang="ts">
  import type { Activity } from '../../activity.svelte';
  import Progress from '../../controls/Progress.svelte';

  /** `error` is that of reading what the page shows. */
  const { activity, error }: { activity?: Activity; error?: string } = $props();
  const failure = $derived(activity?.failure ?? error);
</script>

{#if failure}<p class="failure box" role="alert">{failure}</p>{/if}
{#if activity?.running}<div><Progress {activity} label="Working" /></div>{/if}

<style>
  /* Quick work does not move the page. */
  div {
    position: fixed;
    right: 16px;
    bottom: 60px;
    z-index: 10;
    width: 300px;
    background: var(--surface);
  }
</style>
