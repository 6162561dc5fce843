<script lang="ts">
  import type { QueryProfile, TimeSpan } from '../../client';
  import Section from '../controls/Section.svelte';
  import { formatBytes, formatRoughRows } from '../figures';
  import { formatMillis, nameOf, particularsOf } from './wording';

  const { query }: { query: QueryProfile } = $props();

  const LEGEND = { loading: 'Loading a segment', pipeline: 'Pipeline', operator: 'One operator', exchange: 'Exchange' };
  /** The table lists the longest spans, since a thousand rows would be slow to draw and of little use. */
  const MOST_LISTED = 100;

  const all = $derived(query.leaves.flatMap(({ spans }, leaf) => spans.map((span) => ({ ...span, leaf }))));
  const end = $derived(Math.max(0.1, ...all.map(({ start, millis }) => start + millis)));
  const percent = (millis: number, of = end): string => `${(100 * millis) / (of || 1)}%`;

  let pointed = $state.raw<TimeSpan>();
  let isListed = $state(false);

  function activityOf({ kind, operator: id, segment }: TimeSpan): string {
    const operator = query.operators[id];
    if (kind !== 'pipeline') return `${nameOf(operator)}, ${kind === 'exchange' ? 'exchanging rows' : 'alone'}`;
    const pipeline = `P${query.pipelines.findIndex(({ operators }) => operators[0] === id) + 1}`;
    if (!segment) return `${pipeline}, from ${nameOf(operator)}`;
    return `${pipeline}, segment ${segment.number} of ${particularsOf(operator).split(' (')[0]}`;
  }

  function segmentOf({ segment }: TimeSpan): string {
    if (!segment) return '';
    const { rowsScanned, loadMillis, bytesFetched, bytesRead } = segment;
    const facts = [
      formatRoughRows(rowsScanned),
      bytesFetched && `${formatBytes(bytesFetched)} fetched`,
      bytesRead && `${formatBytes(bytesRead)} read`,
      bytesFetched + bytesRead ? `waited ${formatMillis(loadMillis)}` : 'cached',
    ];
    return facts.filter(Boolean).join(', ');
  }
</script>

<Section title="Timeline" note="What each leaf did. Leaves are the workers that scan segments, all at the same time.">
  <div class="lanes">
    {#each query.leaves as { spans }, leaf (leaf)}
      <span class="detail">Leaf {leaf + 1}</span>
      <div
        class="lane"
        role="img"
        aria-label="Leaf {leaf + 1}: {spans.filter(({ segment }) => segment).length} segments"
        onpointerleave={() => (pointed = undefined)}
      >
        {#each spans as span, index (index)}
          <span
            class={span.kind}
            role="presentation"
            style:left={percent(span.start)}
            style:width={percent(span.millis)}
            style:--loading={percent(span.segment?.loadMillis ?? 0, span.millis)}
            onpointerenter={() => (pointed = span)}
          ></span>
        {/each}
      </div>
    {/each}
    <p class="axis detail"><span>0</span> <span>{formatMillis(end / 2)}</span> <span>{formatMillis(end)}</span></p>
  </div>
  <p class="legend detail">
    {#if pointed}
      {[activityOf(pointed), formatMillis(pointed.millis), segmentOf(pointed)].filter(Boolean).join(' · ')}
    {:else}
      {#each Object.entries(LEGEND) as [kind, words] (kind)}<span>
          <span class={['swatch', kind]}></span>{words}
        </span>{/each}
    {/if}
  </p>
  {#if query.leaves.some(({ isCut }) => isCut)}<p class="detail">Only the start of this long timeline was kept.</p>{/if}
  <details bind:open={isListed}>
    <summary>{all.length > MOST_LISTED ? `The ${MOST_LISTED} longest` : 'All'} as a table</summary>
    {#if isListed}
      <table class="listing" aria-label="Spans">
        <thead>
          <tr><th>Leaf</th><th>Work</th><th class="number">Start</th><th class="number">Time</th></tr>
        </thead>
        <tbody>
          {#each all.toSorted((a, b) => b.millis - a.millis).slice(0, MOST_LISTED) as span, index (index)}
            <tr>
              <td>{span.leaf + 1}</td>
              <td>{activityOf(span)} <span class="detail">{segmentOf(span)}</span></td>
              <td class="number">{formatMillis(span.start)}</td>
              <td class="number">{formatMillis(span.millis)}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    {/if}
  </details>
</Section>

<style>
  .lanes {
    display: grid;
    grid-template-columns: auto 1fr;
    align-items: center;
    gap: 4px 10px;
  }
  .lane {
    position: relative;
    height: 22px;
    overflow: hidden;
    background: var(--panel);

    & span {
      position: absolute;
      min-width: 2px;
      height: 100%;
      border-right: 1px solid var(--surface);

      &:hover {
        filter: brightness(1.25);
      }
    }
  }
  .loading {
    --loading: 100%;
  }
  .loading,
  .pipeline {
    --faint: color-mix(in srgb, var(--accent) 35%, var(--surface));
    background: linear-gradient(to right, var(--faint) var(--loading, 0%), var(--accent) 0);
  }
  .operator {
    background: var(--literal);
  }
  .exchange {
    background: var(--edge);
  }
  .axis {
    display: flex;
    grid-column: 2;
    justify-content: space-between;
  }
  .legend {
    display: flex;
    flex-wrap: wrap;
    gap: 0 16px;
  }
  .swatch {
    display: inline-block;
    width: 10px;
    height: 10px;
    margin-right: 5px;
    border-radius: 2px;
  }
  summary {
    width: fit-content;
    color: var(--muted);
    font-size: 12px;
    line-height: 24px;
    cursor: pointer;
  }
  td {
    overflow-wrap: anywhere;
  }
</style>
