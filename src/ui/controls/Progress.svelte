<script lang="ts">
  import type { Activity } from '../activity.svelte';
  import { formatBytes, formatCount, formatDuration, formatRoughRows } from '../figures';

  const { activity, label }: { activity: Activity; label: string } = $props();

  let elapsed = $state(0);
  $effect(() => {
    const timer = setInterval(() => (elapsed = performance.now() - activity.startedAt), 100);
    return () => clearInterval(timer);
  });

  const { rowsScanned, bytesFetched, bytesRead, segmentsScanned, fraction } = $derived({ ...activity.progress });
  const facts = $derived([
    elapsed >= 1000 && formatDuration(elapsed),
    rowsScanned && formatRoughRows(rowsScanned),
    bytesFetched && `${formatBytes(bytesFetched)} fetched`,
    !bytesFetched && bytesRead && `${formatBytes(bytesRead)} read`,
    segmentsScanned && formatCount(segmentsScanned, 'segment'),
  ]);
</script>

<div class="progress">
  <div>
    <p class="detail clipped">{label}… {facts.filter(Boolean).join(' · ')}</p>
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={fraction === undefined ? undefined : Math.round(fraction * 100)}
    >
      <span class={{ endless: fraction === undefined }} style:width="{(fraction ?? 0.3) * 100}%"></span>
    </div>
  </div>
  <button type="button" onclick={() => activity.cancel()}>Cancel</button>
</div>

<style>
  .progress {
    display: flex;
    flex: 1;
    align-items: center;
    gap: 10px;
    min-width: 0;
    /* Quick work ends before this shows. */
    animation: appear 0.1s 0.15s backwards;
  }
  .progress > div {
    flex: 1;
    min-width: 0;
  }
  [role='progressbar'] {
    height: 3px;
    margin-top: 3px;
    overflow: hidden;
    border-radius: 2px;
    background: var(--line);
  }
  span {
    display: block;
    height: 100%;
    background: var(--accent);
    transition: width 0.1s;
  }
  @media (prefers-reduced-motion: no-preference) {
    .endless {
      animation: sweep 1.2s linear infinite;
    }
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
  @keyframes sweep {
    from {
      translate: -100%;
    }
    to {
      translate: 340%;
    }
  }
</style>
