<script lang="ts">
  import { parse } from '../../sql/parser';
  import { formatCount } from '../figures';
  import type { Limits, Result } from './query.svelte';

  const { result, onrerun }: { result: Result; onrerun: (sql: string, limits: Limits) => void } = $props();

  const { profile, limits, sql } = $derived(result);
  const isTruncated = $derived(profile.partial.includes('truncated'));

  /** Only the last statement runs again, since those before it may have changed something. */
  function fetchAll(): void {
    const span = parse(sql).at(-1)?.span;
    onrerun(sql.slice(span?.start, span?.end), {});
  }
</script>

{#if limits.sampleRows || profile.partial.length > 0}
  <p class="partial" role="status">
    {#if limits.sampleRows}
      <span class="badge warning">Preview</span>
      {profile.partial.includes('sampled')
        ? 'From a sample: rows and totals are not the whole.'
        : 'The tables were small enough to read whole.'}
    {/if}
    {#if profile.partial.includes('early')}
      <span class="badge warning">Partial</span>
      From {Math.floor((profile.scannedFraction ?? 0) * 100)}% of the segments, as min_scan_fraction allows.
    {/if}
    {#if isTruncated}
      <span class="badge warning">Truncated</span>
      Stopped at {formatCount(profile.rowCount, 'row')}.
    {/if}
    {#if isTruncated || profile.partial.includes('sampled')}
      <button class="quiet" onclick={fetchAll}>Fetch all</button>
    {/if}
  </p>
{/if}

<style>
  p {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 6px;
    color: var(--muted);
    font-size: 12px;
  }
  button.quiet {
    color: var(--accent);
    font-weight: 600;
  }
</style>
