<!-- @component Events along a time axis, each with a line to the stored row that it went into. -->
<script lang="ts">
  import { groupBy } from '../../../../core/lists';
  import { colorOf } from '../../../charts/colors';
  import type { Rolled } from './rollup';

  const [MARGIN, AXIS, SHELF, BOX] = [8, 26, 104, 22];
  const DAY_MILLIS = 86_400_000;

  const { events }: { events: Rolled['events'] } = $props();

  let width = $state(600);
  const inner = $derived(width - 2 * MARGIN);
  const times = $derived(events.map(({ millis }) => millis));
  const [first, last] = $derived([Math.min(...times), Math.max(...times)]);
  const rows = $derived([...groupBy(events, ({ row }) => row)]);
  const step = $derived(Math.min(64, inner / rows.length));

  const eventAt = (millis: number): number => MARGIN + inner * (last > first ? (millis - first) / (last - first) : 0.5);
  const rowAt = (row: number): number => width / 2 + step * (row - (rows.length - 1) / 2);
  const timeOf = (millis: number): string =>
    new Date(millis)
      .toJSON()
      ?.slice(last - first < DAY_MILLIS ? 11 : 0, 19)
      .replace('T', ' ');
</script>

<div bind:clientWidth={width}>
  <svg height={SHELF + BOX + 2} role="img" aria-label="Each event has a line to the row that holds it">
    <text x={MARGIN - 4} y="11">{timeOf(first)}</text>
    <text x={width - MARGIN + 4} y="11" text-anchor="end">{timeOf(last)}</text>
    <line x1={MARGIN} x2={width - MARGIN} y1={AXIS} y2={AXIS} />
    {#each rows as [row, own] (row)}
      {const to = $derived(rowAt(row))}
      <g style:color={colorOf(row)}>
        {#each own as { millis }, index (index)}
          {const from = $derived(eventAt(millis))}
          <path d="M{from},{AXIS} C{from},{AXIS + 44} {to},{SHELF - 44} {to},{SHELF}" />
          <circle cx={from} cy={AXIS} r="4.5" />
        {/each}
        <rect x={to - step * 0.42} y={SHELF} width={step * 0.84} height={BOX} rx="3" />
        {#if step > 15}<text class="count" x={to} y={SHELF + 15}>{own.length}</text>{/if}
      </g>
    {/each}
  </svg>
</div>

<style>
  svg {
    display: block;
    width: 100%;
  }
  text {
    fill: var(--muted);
    font-size: 11px;
  }
  .count {
    fill: var(--text);
    font-weight: 600;
    text-anchor: middle;
  }
  line {
    stroke: var(--edge);
  }
  path {
    fill: none;
    stroke: currentColor;
    stroke-width: 1.5;
    opacity: 0.55;
  }
  circle {
    fill: currentColor;
    stroke: var(--surface);
  }
  rect {
    fill: color-mix(in srgb, currentColor 22%, var(--surface));
    stroke: currentColor;
  }
</style>
