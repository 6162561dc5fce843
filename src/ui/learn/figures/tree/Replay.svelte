<!-- @component Plays a run again, slowly enough to watch. -->
<script lang="ts">
  const PLAY_MILLIS = 4000;

  /** `share` is how much of the run has passed, from 0 to 1. */
  let { share = $bindable() }: { share: number } = $props();
  let isPlaying = $state(false);

  $effect(() => {
    if (!isPlaying) return;
    const began = performance.now();
    let frame = requestAnimationFrame(function advance() {
      share = Math.min(1, (performance.now() - began) / PLAY_MILLIS);
      if (share < 1) frame = requestAnimationFrame(advance);
      else isPlaying = false;
    });
    return () => cancelAnimationFrame(frame);
  });
</script>

<button onclick={() => (isPlaying = !isPlaying)}>{isPlaying ? 'Stop' : 'Replay slowly'}</button>
<input
  type="range"
  aria-label="Time in the run"
  aria-valuetext="{Math.round(100 * share)}%"
  min="0"
  max="1"
  step="0.01"
  bind:value={share}
  oninput={() => (isPlaying = false)}
/>

<style>
  button {
    min-width: 108px;
  }
  input {
    flex: 1;
    min-width: 80px;
  }
</style>
