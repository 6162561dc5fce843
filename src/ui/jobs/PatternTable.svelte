<script lang="ts">
  import { formatDuration } from '../figures';
  import Covering from '../reflections/Covering.svelte';
  import Flame from '../reflections/Flame.svelte';
  import type { PatternRow } from './queries';

  /** A suggestion takes planning, so only those of the costliest patterns are asked for at once. */
  const SUGGESTED_UNASKED = 5;

  const { patterns, only }: { patterns: readonly PatternRow[]; only: (pattern: string) => string } = $props();
  const eager = $derived(patterns.filter(({ example }) => example).slice(0, SUGGESTED_UNASKED));
</script>

<table class="listing" aria-label="Patterns">
  <thead>
    <tr>
      <th class="pattern">Pattern</th>
      <th class="number">Jobs</th>
      <th class="number wide">Accelerated</th>
      <th class="number wide">Average</th>
      <th class="number wide">Longest</th>
      <th class="number" aria-sort="descending">Total time</th>
    </tr>
  </thead>
  <tbody>
    {#each patterns as pattern (pattern.query_pattern)}
      {const { query_pattern, runs, accelerated_runs, total_millis, longest_millis, example } = $derived(pattern)}
      <tr>
        <td class="pattern">
          <a href={only(query_pattern)}>{query_pattern.slice(0, 500) || 'Empty'}</a>
          {#if example}<Covering sql={example} unasked={eager.includes(pattern)} />{/if}
        </td>
        <td class="number">{runs}</td>
        <td class="number wide">
          {#if accelerated_runs > 0}<Flame />{/if}
          {accelerated_runs}
        </td>
        <td class="number wide">{formatDuration(total_millis / runs)}</td>
        <td class="number wide">{formatDuration(longest_millis)}</td>
        <td class="number">
          {formatDuration(total_millis)}
          <div class="share" style:width="{(100 * total_millis) / patterns[0].total_millis}%"></div>
        </td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  td {
    vertical-align: top;
  }
  .pattern {
    width: 100%;
    max-width: 0;
  }
  a {
    display: -webkit-box;
    overflow: hidden;
    min-height: 24px;
    color: inherit;
    font: 12px / 19px var(--mono);
    text-decoration: none;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;

    &:hover {
      text-decoration: underline;
    }
  }
  .share {
    height: 3px;
    margin-left: auto;
    border-radius: 2px;
    background: var(--accent);
  }
</style>
