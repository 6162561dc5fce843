<!-- @component A result as a table or a chart, with its summaries, its export and its curation. -->
<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import PanelRight from '@lucide/svelte/icons/panel-right';
  import { untrack, type Snippet } from 'svelte';
  import Choice from '../controls/Choice.svelte';
  import Menu from '../controls/Menu.svelte';
  import Progress from '../controls/Progress.svelte';
  import { columnActions } from '../curation/actions';
  import { Curation } from '../curation/curation.svelte';
  import CurationBar from '../curation/CurationBar.svelte';
  import StepList from '../curation/StepList.svelte';
  import type { Rewrite, Steps } from '../curation/steps.svelte';
  import Grid from '../grid/Grid.svelte';
  import type { Shown } from '../grid/nested-text';
  import type { Pages } from '../grid/pages.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import { chartOfColumn, suggest, type Choices } from './charting';
  import type { Display } from './display.svelte';
  import ResultChart from './ResultChart.svelte';
  import Summaries from './Summaries.svelte';
  import { View } from './view.svelte';
  import { Whole, type Shortfall } from './whole';

  interface Props {
    pages: Pages;
    /** The text that was run, without any row limit or sampling that was added to it. */
    sql: string;
    /** For files and for a new dataset. */
    name: string;
    partial?: Shortfall;
    steps: Steps;
    display: Display;
    onrewrite: Rewrite;
    /** Goes into the toolbar. */
    children?: Snippet;
  }

  const props: Props = $props();
  const { pages, name, steps, display, onrewrite, children } = $derived(props);
  const workbench = getWorkbench();

  let grid = $state<Grid>();
  let curation = $state.raw<Curation>();
  /** The column of the last step, which the next result opens at. */
  let stepped: number | undefined;

  const whole = $derived.by((): Whole => {
    const held = pages;
    return untrack(() => new Whole(workbench.db, held, props.sql, props.partial));
  });
  const view = $derived(new View(whole));
  const columns = $derived(JSON.stringify(whole.fields));
  const choices = $derived(display.chart?.columns === columns ? display.chart.choices : suggest(whole.fields));
  const failures = $derived([view.ordering.failure, view.exporting.failure, curation?.error?.message].filter(Boolean));

  $effect(() => {
    const shown = view;
    const { sortings } = display;
    const sorting = sortings.get(shown.whole.pages);
    if (sorting) untrack(() => shown.sort(sorting));
    // The rows come first, in a task of their own.
    const timer = setTimeout(startCuration);
    return () => {
      clearTimeout(timer);
      sortings.set(shown.whole.pages, shown.wanted);
      shown.close();
    };
  });

  function startCuration(): void {
    const { query } = whole;
    if (stepped !== undefined) grid?.reveal(stepped, document.activeElement === document.body);
    curation = stepped = undefined;
    if (query === undefined) return;
    steps.follow(query);
    curation = new Curation(whole, query, workbench, (step, column) => {
      stepped = column;
      steps.take(query, step, onrewrite);
    });
  }

  function reveal(column: number): void {
    display.showing = 'table';
    requestAnimationFrame(() => grid?.reveal(column, true));
  }

  function chart(choices: Choices): void {
    display.chart = { columns, choices };
    display.showing = 'chart';
  }

  const actions = (column: number, cell: Shown | undefined) => [
    { label: 'Chart this column', run: () => chart(chartOfColumn(whole.fields, column)) },
    ...(curation ? columnActions(curation, column, cell) : []),
  ];
</script>

<div class="pane">
  <div class="bar">
    <Choice label="Show as" choices={{ table: 'Table', chart: 'Chart' }} bind:value={display.showing} />
    <div class="notes">
      {@render children?.()}
      {#if view.exporting.running}
        <Progress activity={view.exporting} label="Exporting" />
      {:else if view.ordering.running}
        <Progress activity={view.ordering} label="Sorting" />
      {/if}
    </div>
    <div class="tools">
      {#if curation}<CurationBar {curation} {name} />{/if}
      <Menu label="Export" items={view.exports(name)}><Download size={14} /><span class="word">Export</span></Menu>
      <button
        class="quiet"
        aria-label="Summaries"
        aria-pressed={display.hasSummaries}
        onclick={() => (display.hasSummaries = !display.hasSummaries)}
      >
        <PanelRight size={14} /><span class="word">Summaries</span>
      </button>
    </div>
  </div>
  <StepList {steps} {onrewrite} />
  {#each failures as failure, index (index)}<p class="failure box" role="alert">{failure}</p>{/each}
  <div class="body">
    {#if display.showing === 'chart'}
      <ResultChart {whole} {name} bind:choices={() => choices, chart} />
    {:else}
      <div class="table">
        {#key whole}
          <Grid
            pages={view.pages}
            sorting={view.sorting}
            onsort={(column) => view.sortBy(column)}
            {actions}
            bind:this={grid}
          />
        {/key}
      </div>
    {/if}
    {#if display.hasSummaries}{#key whole}<Summaries {whole} onreveal={reveal} />{/key}{/if}
  </div>
</div>

<style>
  .pane,
  .table,
  .body {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }
  .pane {
    container-type: inline-size;
  }
  .body {
    position: relative;
    flex-direction: row;
  }
  .bar,
  .tools {
    display: flex;
    align-items: center;
    gap: 4px;
  }
  .bar {
    flex-wrap: wrap;
    column-gap: 10px;
    padding: 4px 8px;
    border-bottom: 1px solid var(--line);
  }
  .notes {
    display: flex;
    flex: 1 1 0;
    gap: 10px;
    min-width: 0;
  }
  .tools {
    margin-left: auto;
  }
  .tools button[aria-pressed='true'] {
    background: var(--accent-wash);
    color: var(--accent);
  }
  .failure {
    margin: 8px;
  }
  @container (max-width: 860px) {
    .tools :global(.word) {
      display: none;
    }
  }
  @container (max-width: 620px) {
    .notes {
      flex-basis: 100%;
      order: 1;
    }
    .bar {
      row-gap: 0;
    }
  }
</style>
