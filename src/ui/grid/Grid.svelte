<!-- @component A result's rows. `pages` may give way to the same rows in another order; for any other, key it. -->
<script lang="ts">
  import { tick, untrack } from 'svelte';
  import { Activity } from '../activity.svelte';
  import type { MenuItem } from '../controls/menu-item';
  import Progress from '../controls/Progress.svelte';
  import { formatCount } from '../figures';
  import ColumnHeader from './ColumnHeader.svelte';
  import { fittingWidth, layOutColumns, resized, widthOf } from './columns';
  import { copyArea } from './copy';
  import GridRow from './GridRow.svelte';
  import { Interaction } from './interaction.svelte';
  import { countOf, type Shown } from './nested-text';
  import OpenCell from './OpenCell.svelte';
  import type { Pages, Windows } from './pages.svelte';
  import { Selection } from './selection.svelte';
  import type { Sorting } from './sorting';
  import { clamp, HEADER_HEIGHT, ROW_HEIGHT, Viewport } from './viewport.svelte';

  interface Props {
    pages: Pages<Windows>;
    label?: string;
    sorting?: Sorting;
    onsort?: (column: number) => void;
    /** A column's menu. `cell` is the one that is selected in it. */
    actions?: (column: number, cell: Shown | undefined) => readonly MenuItem[];
  }

  const READ_AHEAD = 60;

  const { pages, label = 'Rows', sorting, onsort, actions }: Props = $props();
  const id = $props.id();
  const { rowCount, fields } = untrack(() => pages);
  let columns = $state.raw(untrack(() => layOutColumns(pages)));
  const gutter = widthOf(Math.max(2, String(rowCount).length));
  const viewport = new Viewport(rowCount, () => columns, gutter);
  const { rows, columns: shown } = $derived(viewport);
  const selection = new Selection(rowCount, fields.length);
  const { active } = $derived(selection);
  const copying = new Activity();
  let copied = $state.raw<typeof selection.area>();

  let element: HTMLElement;
  const interaction = new Interaction(selection, viewport, {
    element: () => element,
    columns: () => columns,
    sort: (column) => onsort?.(column),
    resize,
    async openMenu(column) {
      await tick();
      element.querySelector<HTMLElement>(`[role='columnheader'][aria-colindex='${column + 1}'] button`)?.click();
    },
  });

  // A short result with text of many lines, such as a plan, starts with that text open.
  const opened = untrack(() =>
    rowCount > 3 ? -1 : fields.findIndex((_, index) => pages.text(0, index)?.includes('\n')),
  );
  if (opened >= 0) selection.choose({ row: 0, column: opened });

  const cell = $derived(
    selection.isChosen && active.row >= 0 && selection.cellCount === 1
      ? pages.cell(active.row, active.column)
      : undefined,
  );
  const isClipped = $derived.by(() => {
    const text = (cell && pages.text(active.row, active.column)) ?? '';
    return (cell && countOf(cell) > 0) || text.includes('\n') || widthOf(text.length) > columns[active.column].width;
  });

  $effect(() => {
    const [source, wanted] = [pages, shown.map(({ index }) => index)];
    const [first, end] = [rows[0] - READ_AHEAD, rows[0] + rows.length + READ_AHEAD];
    if (rowCount > 0) untrack(() => source.request(clamp(first, rowCount), clamp(end, rowCount), wanted));
  });

  function resize(column: number, width = fittingWidth(pages, column, rows)): void {
    columns = resized(columns, column, width);
  }

  export function reveal(column: number, focus: boolean): void {
    interaction.goTo({ row: -1, column });
    if (focus) element.focus();
  }

  async function oncopy(event: ClipboardEvent): Promise<void> {
    if (document.activeElement !== element) return;
    event.preventDefault();
    const { area, hasHeader } = selection;
    if (await copying.run(({ signal }) => copyArea(pages, area, hasHeader, signal))) copied = area;
  }
</script>

<svelte:document {oncopy} />

<div
  role="grid"
  tabindex="0"
  aria-label={label}
  aria-readonly="true"
  aria-multiselectable="true"
  aria-rowcount={rowCount + 1}
  aria-colcount={columns.length}
  aria-activedescendant={(active.row < 0 || rows.includes(active.row)) && shown.includes(columns[active.column])
    ? id
    : undefined}
  bind:this={element}
  bind:clientWidth={viewport.width}
  bind:clientHeight={viewport.height}
  onscroll={() => viewport.follow(element)}
  onkeydown={(event) => interaction.key(event)}
  onwheel={(event) => interaction.wheel(event)}
  onpointerdown={(event) => interaction.press(event)}
  onpointermove={(event) => interaction.drag(event)}
  onlostpointercapture={() => interaction.release()}
  ondblclick={() => interaction.open()}
  oncontextmenu={actions && ((event) => interaction.menu(event))}
  style:--gutter="{gutter}px"
>
  <div
    style:width="{columns.reduce((sum, { width }) => sum + width, gutter)}px"
    style:height="{viewport.scrollHeight}px"
  >
    <div class="window" style:height="{Math.min(viewport.height, viewport.scrollHeight)}px">
      <div role="row" class="header" aria-rowindex="1" style:height="{HEADER_HEIGHT}px">
        <span class="gutter" role="presentation" onclick={() => selection.widen('all')}></span>
        {#each shown as column (column.index)}
          {const isActive = $derived(active.column === column.index)}
          <ColumnHeader
            id={isActive && active.row < 0 ? id : `${id}-${column.index}`}
            {column}
            {sorting}
            active={isActive && active.row < 0}
            actions={actions && (() => actions(column.index, isActive ? cell : undefined))}
            onpress={(event) => interaction.pressHeader(event, column.index)}
            onresize={(width) => resize(column.index, width)}
          />
        {/each}
      </div>
      <!-- Rows keep their elements as the grid scrolls, and only their text changes. -->
      {#each rows as row, place (place)}
        <GridRow
          activeId={id}
          {row}
          top={HEADER_HEIGHT + row * ROW_HEIGHT - viewport.top}
          columns={shown}
          {pages}
          {selection}
        />
      {/each}
    </div>
  </div>
</div>
{#if rowCount === 0}<p class="note">No rows.</p>{/if}
{#if pages.error}<p class="note failure" role="alert">{pages.error}</p>{/if}
{#if copying.running}
  <div class="toast"><Progress activity={copying} label="Copying" /></div>
{:else if copying.failure}
  <p class="note failure" role="alert">{copying.failure}</p>
{:else if copied === selection.area}
  <p class="toast" role="status">Copied {formatCount(Math.max(1, selection.cellCount), 'cell')}</p>
{/if}
{#if cell && (interaction.isOpen ?? (isClipped && !interaction.isDragging))}
  {#key active}<OpenCell {cell} onclose={() => interaction.close()} />{/key}
{/if}

<style>
  [role='grid'] {
    flex: 1;
    min-height: 70px;
    overflow: auto;
    contain: strict;
    outline: none;
    font: 12px / 25px var(--mono);
    user-select: none;
  }
  [role='grid'] > div {
    min-width: 100%;
  }
  .window {
    position: sticky;
    top: 0;
    overflow: clip;
  }
  :where(.window) :global([role='row']) {
    position: absolute;
    display: flex;
    width: 100%;
    border-bottom: 1px solid var(--line);
    background: var(--surface);
  }
  .window .header {
    z-index: 2;
    border-color: var(--edge);
  }
  .window :global(.gutter) {
    position: sticky;
    left: 0;
    z-index: 1;
    width: var(--gutter);
    padding: 0 10px;
    border-right: 1px solid var(--line);
    background: inherit;
    color: var(--muted);
    text-align: right;
  }
  .window :global(.gutter)::after {
    content: attr(data-number);
  }
  .note {
    padding: 8px 12px;
    border-top: 1px solid var(--line);
  }
  .toast {
    position: fixed;
    inset: auto 24px 72px auto;
    z-index: 3;
    padding: 6px 12px;
    border: 1px solid var(--edge);
    border-radius: var(--radius);
    background: var(--surface);
  }
  p.toast {
    animation: leave 0s 2s forwards;
  }
  @keyframes leave {
    to {
      visibility: hidden;
    }
  }
</style>
