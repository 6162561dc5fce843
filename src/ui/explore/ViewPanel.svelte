<!-- @component One view, fit for an article: its title, its picture and its source line. It is a picture only unless given callbacks. -->
<script lang="ts">
  import './explore.css';
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import type { Snippet } from 'svelte';
  import { Activity } from '../activity.svelte';
  import Menu from '../controls/Menu.svelte';
  import type { MenuItem } from '../controls/menu-item';
  import OpenDialogs from '../controls/OpenDialogs.svelte';
  import { Dialogs } from '../dialogs.svelte';
  import { filtersFor, type Place } from './queries/cells';
  import { questionOf } from './queries/question';
  import type { Source } from './queries/source';
  import { lookOf } from './state/looks';
  import type { Filter, Split, View } from './state/view';
  import { titleOf } from './state/wording';
  import { cutLevels, cutText, scopeText, sourceText } from './views/captions';
  import { isChart } from './views/charts';
  import Charts from './views/Charts.svelte';
  import { exportsOf } from './views/export';
  import { TOTAL, type Sheet } from './views/sheet';
  import Table from './views/Table.svelte';
  import Totals from './views/Totals.svelte';
  import Waiting from './views/Waiting.svelte';
  import { SheetWatch } from './views/watch-sheet.svelte';

  interface Props {
    source: Source;
    /** It must fit the source's model. */
    view: View;
    /** Its filters are named under the title. */
    namesFilters?: boolean;
    /** More for its menu. */
    actions?: readonly MenuItem[];
    /** Below the picture. */
    children?: Snippet;
    onfilter?: (filters: Filter[]) => void;
    /** For a change of order or of limits. */
    onchange?: (view: View) => void;
    onsql?: (sql: string) => void;
    /** A filter goes by the clock, which has moved on. */
    ontick?: () => void;
  }

  const {
    source,
    view,
    namesFilters = true,
    actions = [],
    children,
    onfilter,
    onchange,
    onsql,
    ontick,
  }: Props = $props();
  const TICK_MILLIS = 30_000;

  const dialogs = new Dialogs();
  const saving = new Activity();
  const watch = new SheetWatch(
    () => source,
    () => view,
    () => questionOf(view, source.model),
  );
  const sheet = $derived(watch.sheet);
  const title = $derived(sheet ? titleOf(sheet.view, sheet.model) : titleOf(view, source.model));
  const hasFailed = $derived(!!watch.activity.error && watch.activity.error.code !== 'cancelled');

  $effect(() => {
    if (!ontick || !view.filters.some((filter) => filter.kind === 'relative' && filter.anchor === 'now')) return;
    const timer = setInterval(ontick, TICK_MILLIS);
    return () => clearInterval(timer);
  });

  const showRows = (place: Place): unknown =>
    sheet && dialogs.show(() => import('./views/RowsDialog.svelte'), { sheet, place, onsql });

  const items = $derived.by((): MenuItem[] => {
    if (!sheet) return [...actions];
    const showSql = (): unknown =>
      dialogs.show(() => import('./views/SqlDialog.svelte'), { sql: sheet.answer.inquiry.script, onsql });
    return [
      ...actions,
      { label: 'Show the rows', run: () => showRows(TOTAL), divided: actions.length > 0 },
      { label: 'Show the SQL', run: showSql },
      ...exportsOf(sheet).map((item) => ({ ...item, run: () => saving.run(async () => item.run()) })),
    ];
  });

  const setSplits = (change: (split: Split) => Split): unknown =>
    onchange?.({ ...view, splits: view.splits.map(change) });

  /** An order by keys is for the outermost rows, and one by a measure for all of them. */
  function sortBy({ answer }: Sheet, sort: NonNullable<Split['sort']>): void {
    const names = answer.rows.levels.slice(0, sort.measure ? undefined : 1).map(({ split }) => split.dimension);
    setSplits((split) => (names.includes(split.dimension) ? { ...split, sort } : split));
  }
</script>

<section class="touchable" aria-label={title} aria-busy={watch.isBusy}>
  <header>
    <div>
      <h3>{title}</h3>
      {#if sheet}<p class="detail">{scopeText(sheet, namesFilters)}</p>{/if}
    </div>
    <Menu label="Actions for {title}" {items}><Ellipsis size={16} /></Menu>
  </header>
  <Waiting {watch} />
  {#if saving.error}<p class="failure box" role="alert">{saving.error.message}</p>{/if}
  {#if sheet && !hasFailed}
    {const look = $derived(lookOf(sheet.view, sheet.model))}
    {const cut = $derived(cutLevels(sheet).find(({ ranking, most }) => ranking.limit < most))}
    {#if look === 'totals'}
      <Totals {sheet} onrows={showRows} />
    {:else if sheet.answer.rows.root.children.length === 0}
      <p class="empty">
        {#if sheet.answer.rowCount}No group passes the filter on its measure.{:else if sheet.view.filters.length > 0}No
          rows pass these filters. Widen or remove one.{:else}{sheet.model.name} has no rows yet.{/if}
      </p>
    {:else if isChart(look)}
      <Charts {sheet} {look} {onfilter} onrows={showRows} />
    {:else}
      <Table
        {sheet}
        label={title}
        onfilter={onfilter && ((place) => onfilter(filtersFor(sheet.answer, place)))}
        onrows={showRows}
        onsort={onchange && ((sort) => sortBy(sheet, sort))}
      />
    {/if}
    {@render children?.()}
    <footer class="detail">
      {#if cutText(sheet)}
        <p>
          {cutText(sheet)}
          {#if cut && onchange}
            {const limit = $derived(Math.min(cut.ranking.limit * 2, cut.most))}
            <button
              class="quiet"
              onclick={() =>
                setSplits((split) => (split.dimension === cut.split.dimension ? { ...split, limit } : split))}
            >
              Show more
            </button>
          {/if}
        </p>
      {/if}
      {#if sourceText(sheet)}<p>{sourceText(sheet)}</p>{/if}
    </footer>
  {/if}
</section>
<OpenDialogs {dialogs} />

<style>
  section {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 8px;
    min-width: 0;
    min-height: 0;
    padding: 12px 16px;
  }
  header {
    display: flex;
    align-items: start;
    justify-content: space-between;
    gap: 8px;
  }
  h3 {
    font-size: 15px;
    font-weight: 600;
    overflow-wrap: anywhere;
  }
  footer:not(:has(p)) {
    display: none;
  }
  footer button.quiet {
    color: var(--accent);
  }
  @media (max-width: 560px) {
    section {
      padding-inline: 12px;
    }
  }
</style>
