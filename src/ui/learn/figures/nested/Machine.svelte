<!-- @component The machine's states from top to bottom, each with its stripe as a tape. Arrows back are on the left. -->
<script lang="ts">
  import type { Stripe } from './columns';
  import type { Arrow, Move } from './machine';

  const { stripes, arrows, done }: { stripes: readonly Stripe[]; arrows: readonly Arrow[]; done: readonly Move[] } =
    $props();
  const [BOX, GAP, LANE] = [60, 26, 30];
  const uid = $props.id();

  const last = $derived(done.at(-1));
  const reach = ({ from, to }: Arrow): number => from - to;
  /** A longer way back takes a lane further out. */
  const lanes = $derived([...new Set(arrows.map(reach).filter((length) => length >= 0))].sort((a, b) => a - b));
  const gutter = $derived(lanes.length * LANE + 12);
  const topOf = (state: number): number => state * (BOX + GAP);

  function shapeOf(arrow: Arrow): { path: string; x: number; y: number } {
    const [from, to] = [topOf(arrow.from), topOf(arrow.to)];
    if (reach(arrow) < 0) return { path: `M${gutter + 40},${from + BOX} V${to - 1}`, x: gutter + 62, y: to - GAP / 2 };
    const lane = lanes.indexOf(reach(arrow));
    const [x, spread] = [gutter - (lane + 1) * LANE, 12 + (14 * lane) / Math.max(1, lanes.length - 1)];
    const [start, end] = [from + BOX / 2 + spread, to + BOX / 2 - spread];
    return {
      path: `M${gutter},${start} H${x + 8} q-8,0 -8,-8 V${end + 8} q0,-8 8,-8 H${gutter - 1}`,
      x,
      y: (start + end) / 2,
    };
  }

  function keepInView(entry: HTMLElement): void {
    const tape = entry.parentElement as HTMLElement;
    tape.scrollLeft = entry.offsetLeft - (tape.clientWidth - entry.offsetWidth) / 2;
  }
</script>

<div class="machine" style:padding-left="{gutter}px" style:gap="{GAP}px">
  <svg aria-hidden="true">
    {#each ['idle', 'taken'] as look (look)}
      <marker id="{uid}-{look}" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="5" markerHeight="5" orient="auto">
        <path class={['head', look]} d="M0,0 L8,4 L0,8 z" />
      </marker>
    {/each}
    {#each arrows as arrow (arrow)}
      {const { path, x, y } = $derived(shapeOf(arrow))}
      {const look = $derived(arrow.from === last?.from && arrow.to === last.to ? 'taken' : 'idle')}
      <g class={look}>
        <path d={path} marker-end="url(#{uid}-{look})" />
        <text {x} {y}>{arrow.levels.join(',')}</text>
      </g>
    {/each}
  </svg>
  {#each stripes as { field, entries }, state (state)}
    {const read = $derived(done.filter(({ from }) => from === state).length)}
    <div class={['state', { current: last?.from === state }]} style:height="{BOX}px">
      <strong class="clipped">{field}</strong>
      <p class="tape">
        {#each entries as { value, repetition_level }, index (index)}
          <span
            class={{ read: index < read, now: last?.from === state && last.index === index }}
            {@attach index === Math.max(0, read - 1) && keepInView}
          >
            <b>{repetition_level}</b>{value ?? 'NULL'}
          </span>
        {/each}
      </p>
    </div>
  {/each}
  <p class={['end badge', { good: last?.to === stripes.length }]}>End of record</p>
</div>

<style>
  .machine {
    position: relative;
    display: flex;
    flex-direction: column;
    min-width: 0;
  }
  svg {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    color: var(--muted);
  }
  .taken {
    color: var(--accent);
    font-weight: 700;
  }
  g > path {
    fill: none;
    stroke: var(--edge);
    stroke-width: 1.5;
  }
  g.taken > path {
    stroke: var(--accent);
    stroke-width: 2;
  }
  .head {
    fill: var(--edge);
  }
  .head.taken,
  text {
    fill: currentColor;
  }
  text {
    stroke: var(--surface);
    stroke-width: 6px;
    paint-order: stroke;
    font-size: 12px;
    text-anchor: middle;
    dominant-baseline: central;
  }
  .state {
    position: relative;
    display: flex;
    flex-direction: column;
    justify-content: center;
    gap: 4px;
    padding: 0 10px;
    border: 1px solid var(--edge);
    border-radius: 8px;
    font-size: 12px;
  }
  .current {
    border-color: var(--accent);
    box-shadow: 0 0 0 1px var(--accent);
  }
  .tape {
    position: relative;
    display: flex;
    gap: 4px;
    overflow: hidden;
  }
  span {
    padding: 2px 6px;
    border-radius: 4px;
    background: var(--hover);
    font: 11px / 1.5 var(--mono);
    white-space: nowrap;
  }
  b {
    margin-right: 5px;
    padding-right: 5px;
    border-right: 1px solid var(--edge);
  }
  .read {
    background: none;
    color: var(--muted);
  }
  .now {
    background: var(--accent);
    color: var(--on-accent);
  }
  .end {
    align-self: start;
  }
</style>
