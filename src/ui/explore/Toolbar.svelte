<!-- @component The kind of view, and what is shown beside its numbers. -->
<script lang="ts">
  import ChartArea from '@lucide/svelte/icons/chart-area';
  import ChartColumn from '@lucide/svelte/icons/chart-column';
  import ChartLine from '@lucide/svelte/icons/chart-line';
  import ChartScatter from '@lucide/svelte/icons/chart-scatter';
  import Grid3x3 from '@lucide/svelte/icons/grid-3x3';
  import ListTree from '@lucide/svelte/icons/list-tree';
  import Sigma from '@lucide/svelte/icons/sigma';
  import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
  import Table2 from '@lucide/svelte/icons/table-2';
  import Popover from './bars/Popover.svelte';
  import Select from './bars/Select.svelte';
  import TextField from './bars/TextField.svelte';
  import ZoneSelect from './bars/ZoneSelect.svelte';
  import { mainTime } from './model/fields';
  import { latestPart } from './queries/scope';
  import type { Source } from './queries/source';
  import { lookOf, LOOKS, suitsView, withLook } from './state/looks';
  import { isTimeFilter, LOOK_NAMES, type View } from './state/view';
  import { titleOf } from './state/wording';

  const { source, view, onchange }: { source: Source; view: View; onchange: (view: View) => void } = $props();
  const ICONS = {
    totals: Sigma,
    table: ListTree,
    pivot: Table2,
    line: ChartLine,
    area: ChartArea,
    bar: ChartColumn,
    heatmap: Grid3x3,
    scatter: ChartScatter,
  };
  const COMPARISONS: [View['compare'], string][] = [
    [undefined, 'No comparison'],
    ['period', 'Previous period'],
    ['day', 'A day before'],
    ['week', 'A week before'],
    ['month', 'A month before'],
    ['year', 'A year before'],
  ];
  const PERCENTS: [View['percent'], string][] = [
    [undefined, 'Numbers'],
    ['total', '% of total'],
    ['parent', '% of parent'],
  ];

  const { model } = $derived(source);
  const shown = $derived(lookOf(view, model));
  const time = $derived(mainTime(model));

  /** There is no period before all time, so a comparison brings a range with it. */
  async function compareWith(compare: View['compare']): Promise<void> {
    const added = compare && time && !view.filters.some(isTimeFilter) ? [await latestPart(time, source)] : [];
    onchange({ ...view, compare, filters: [...added, ...view.filters] });
  }
</script>

<div class="toolbar">
  <div class="looks" role="group" aria-label="Kind of view">
    {#each LOOK_NAMES as look (look)}
      {const Icon = ICONS[look]}
      {const { label, needs } = LOOKS[look]}
      {const suits = $derived(suitsView(look, withLook(view, look, model), model))}
      <button
        class="quiet"
        aria-label={label}
        aria-pressed={look === shown}
        disabled={!suits}
        title={suits ? label : `${label}: ${needs.toLowerCase()}`}
        onclick={() => onchange(withLook(view, look, model))}
      >
        <Icon size={15} /><span>{label}</span>
      </button>
    {/each}
  </div>
  <div class="controls">
    {#if time}<Select
        bare
        label="Compare with"
        choices={COMPARISONS}
        value={view.compare}
        onchange={compareWith}
      />{/if}
    <Select
      bare
      label="Percentages"
      choices={PERCENTS}
      value={view.percent}
      onchange={(percent) => onchange({ ...view, percent })}
    />
    <Popover
      heading="Title, source and time zone"
      aria-label="Title, source and time zone"
      title="Title, source and time zone"
    >
      {#snippet button()}<SlidersHorizontal size={14} />{/snippet}
      <TextField
        label="Title"
        value={view.title}
        placeholder={titleOf({ ...view, title: undefined }, model)}
        onchange={(title) => onchange({ ...view, title })}
      />
      <TextField
        label="Source"
        value={view.source}
        placeholder="Who the data is from"
        onchange={(source) => onchange({ ...view, source })}
      />
      <ZoneSelect zone={view.zone} onchange={(zone) => onchange({ ...view, zone })} />
    </Popover>
  </div>
</div>

<style>
  .toolbar {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 6px 12px;
    padding: 6px 16px 6px 12px;
    border-bottom: 1px solid var(--line);
    container-type: inline-size;
  }
  .looks {
    display: flex;
    gap: 2px;
  }
  .looks button.quiet {
    gap: 4px;
    min-height: 28px;
    padding: 0 6px;
  }
  .looks button.quiet[aria-pressed='true'] {
    background: var(--accent-wash);
    color: var(--accent);
    font-weight: 600;
  }
  .looks :disabled {
    opacity: 0.35;
  }
  .controls > :global(select) {
    flex: auto;
  }
  .looks :disabled span {
    display: none;
  }
  @container (max-width: 880px) {
    .looks [aria-pressed='false'] span {
      display: none;
    }
  }
  @container (max-width: 620px) {
    .looks,
    .controls {
      flex: 1 0 100%;
      justify-content: space-between;
    }
    .looks button.quiet {
      min-height: 36px;
    }
  }
</style>
