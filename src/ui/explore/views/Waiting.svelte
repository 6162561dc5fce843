<!-- @component The progress of a picture that is slow to come, or why it did not. -->
<script lang="ts" generics="Question, Answer">
  import Progress from '../../controls/Progress.svelte';
  import type { Watch } from '../watch.svelte';

  const { watch }: { watch: Watch<Question, Answer> } = $props();
  const PATIENCE_MILLIS = 300;

  const { activity } = $derived(watch);
  const isWaiting = $derived(activity.running && !watch.isCurrent);
  let isSlow = $state(false);
  $effect(() => {
    const timer = isWaiting ? setTimeout(() => (isSlow = true), PATIENCE_MILLIS) : undefined;
    return () => {
      clearTimeout(timer);
      isSlow = false;
    };
  });
</script>

{#if activity.error}
  <p class="failure box" role="alert">
    {activity.error.message}
    <button type="button" onclick={watch.run}>Try again</button>
  </p>
{:else if isSlow}
  <div><Progress {activity} label="Loading" /></div>
{/if}

<style>
  p {
    white-space: normal;
  }
  div {
    position: absolute;
    z-index: 4;
    top: 6px;
    right: 6px;
    display: flex;
    width: min(240px, 100% - 12px);
    padding: 4px 4px 4px 10px;
    border: 1px solid var(--line);
    border-radius: 7px;
    background: var(--surface);
  }
</style>
