<!-- @component A view's charts. Dragging along one zooms in, and choosing a mark offers what can be done with it. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import Chart from '../../charts/Chart.svelte';
  import type { Range } from '../../charts/spec';
  import { formatAmount } from '../model/formats';
  import { filtersFor, rangeFilter, type Place } from '../queries/cells';
  import type { Filter } from '../state/view';
  import { chartsOf, isAxis, type ChartLook } from './charts';
  import type { Sheet } from './sheet';
  import Totals from './Totals.svelte';

  interface Props {
    sheet: Sheet;
    look: ChartLook;
    onfilter?: (filters: Filter[]) => void;
    onrows?: (place: Place) => void;
  }

  const { sheet, look, onfilter, onrows }: Props = $props();
  const specs = $derived(chartsOf(sheet, look));
  const [level] = $derived(sheet.answer.rows.levels);
  const canBrush = $derived(!!onfilter && look !== 'scatter' && look !== 'heatmap' && isAxis(sheet.answer.rows));

  /** A mark stays chosen while rows come in, but not in another view. */
  let chosen = $state.raw<{ place: Place; index: number; view: Sheet['view'] }>();
  const picked = $derived(chosen?.view === sheet.view ? chosen.place : undefined);
  const filters = $derived(picked ? filtersFor(sheet.answer, picked) : []);
  const [only] = $derived(filters.length === 1 ? filters : []);

  function brush([from, to]: Range): void {
    onfilter?.([rangeFilter(sheet.answer, level, Number(from), Number(to))]);
  }
</script>

<div class="charts">
  {#each specs as spec, index (index)}
    <div class="chart">
      <Totals {sheet} small figures={look === 'scatter' ? sheet.figures : [sheet.figures[index]]} {onrows} />
      <div class="frame">
        <Chart
          {spec}
          grows
          onbrush={canBrush ? brush : undefined}
          onpick={onfilter || onrows
            ? ({ row }) => (chosen = { place: row.place as Place, index, view: sheet.view })
            : undefined}
        />
      </div>
      {#if picked && chosen?.index === index}
        {const figure = $derived(sheet.figures[index])}
        <div
          class="picked"
          role="group"
          aria-label="Chosen value"
          {@attach (element) => element.querySelector('button')?.focus()}
        >
          <p class="controls">
            <strong class="clipped">{sheet.placeText(picked)}</strong>
            <span>{formatAmount(sheet.amount(picked, figure), figure.format)}</span>
          </p>
          {#if onfilter}
            <button class="primary" onclick={() => onfilter(filters)}>Filter to this</button>
            {#if only?.kind === 'values' || only?.kind === 'range'}
              <button onclick={() => onfilter([{ ...only, exclude: true }])}>Exclude</button>
            {/if}
          {/if}
          {#if onrows}<button onclick={() => onrows(picked)}>Show rows</button>{/if}
          <button class="quiet" aria-label="Dismiss" onclick={() => (chosen = undefined)}><X size={14} /></button>
        </div>
      {/if}
    </div>
  {/each}
</div>

<style>
  .charts {
    display: grid;
    flex: auto;
    grid-auto-rows: minmax(var(--chart-height, 210px), 1fr);
    grid-template-columns: minmax(0, 1fr);
    gap: 14px;
    min-height: 0;
    overflow: hidden auto;
  }
  .chart {
    position: relative;
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    gap: 4px;
  }
  .frame {
    padding: 2px;
    overflow: hidden auto;
  }
  .picked {
    position: absolute;
    z-index: 3;
    top: 0;
    right: 0;
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px;
    max-width: 100%;
    padding: 6px 6px 6px 12px;
    border: 1px solid var(--edge);
    border-radius: 8px;
    background: var(--surface);
    box-shadow: 0 4px 16px #0002;
  }
  .picked p {
    min-width: 0;
  }
  /* A phone has no room to cover a chart or to scroll within it. */
  @media (max-width: 560px) {
    .charts {
      grid-auto-rows: auto;
    }
    .chart {
      grid-template-rows: auto 1fr;
    }
    .frame {
      display: grid;
      grid-template-columns: minmax(0, 1fr);
      min-height: calc(var(--chart-height, 210px) - 30px);
      overflow: visible;
    }
    .picked {
      position: static;
      box-shadow: none;
    }
    .picked p {
      flex: 1 0 100%;
    }
    .picked .quiet {
      margin-left: auto;
    }
  }
</style>
