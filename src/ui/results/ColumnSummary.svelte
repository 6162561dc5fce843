<script lang="ts">
  import { formatCount } from '../figures';
  import type { Summary } from './summary';
  import ValueText from './ValueText.svelte';

  const { summary }: { summary: Summary } = $props();
  const { row_count, value_count, distinct_count, isExact, least, most, bins, top } = $derived(summary);
  const tallest = $derived(Math.max(...[...bins, ...top].map(({ count }) => count)));

  /** Only none and all show as 0% and 100%. */
  function percent(count: number): string {
    const share = (100 * count) / (row_count || 1);
    return share > 0 && share < 0.1 ? '<0.1%' : share > 99.9 && share < 100 ? '>99.9%' : `${Number(share.toFixed(1))}%`;
  }
</script>

<p class="detail ends">
  <span>{isExact ? '' : 'About '}{distinct_count.toLocaleString('en')} distinct</span>
  <span class={{ nulls: value_count < row_count }} title={formatCount(row_count - value_count, 'row')}>
    {percent(row_count - value_count)} NULL
  </span>
</p>
{#if bins.length > 0}
  {const peak = $derived(bins.find(({ count }) => count === tallest))}
  <div class="histogram" role="img" aria-label="Histogram. Fullest bin: {peak?.label}, {formatCount(tallest, 'row')}">
    {#each bins as { from, to, label, count }, index (index)}
      <div style:left="{from * 100}%" style:width="{(to - from) * 100}%" title="{label}: {formatCount(count, 'row')}">
        <span class="bar" style:height="{(count / tallest) * 100}%"></span>
      </div>
    {/each}
  </div>
  <p class="detail ends"><span class="clipped">{least}</span> <span class="clipped">{most}</span></p>
{:else}
  <ul aria-label="Commonest values">
    {#each top as { text, count }, index (index)}
      <li class="ends" style:--share="{(count / value_count) * 100}%" title="{percent(count)} of the rows">
        <ValueText {text} />
        <span class="count">{count.toLocaleString('en')}</span>
      </li>
    {/each}
  </ul>
{/if}

<style>
  .ends {
    display: flex;
    justify-content: space-between;
    gap: 10px;
    font-size: 11px;
  }
  .nulls {
    color: var(--warning);
  }
  .histogram {
    position: relative;
    height: 44px;
    margin-top: 2px;
    border-bottom: 1px solid var(--edge);
  }
  .histogram div {
    position: absolute;
    display: flex;
    align-items: end;
    height: 100%;
  }
  .histogram div:hover {
    background: var(--hover);
  }
  .bar {
    width: max(1px, 100% - 1px);
    min-height: 1px;
    background: var(--accent);
  }
  li.ends {
    margin-top: 2px;
    padding: 0 5px;
    border-radius: 2px;
    background: linear-gradient(
      to right,
      color-mix(in srgb, var(--accent) 22%, transparent) var(--share),
      transparent 0
    );
    font-size: 12px;
  }
  .count {
    flex: none;
  }
</style>
