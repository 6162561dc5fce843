<!-- @component A result's rows. It shows one result for life: key it by `pages`. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { formatValue } from '../../core/format';
  import { layOutColumns, widthOf } from './columns';
  import GridCell from './GridCell.svelte';
  import { moveByKey, type Cell } from './keys';
  import { countOf } from './nested-text';
  import type { Pages } from './pages.svelte';
  import ValueTree from './ValueTree.svelte';
  import { clamp, HEADER_HEIGHT, ROW_HEIGHT, Viewport } from './viewport.svelte';

  const READ_AHEAD = 30;

  const props: { pages: Pages } = $props();
  const id = $props.id();
  const pages = untrack(() => props.pages);
  const { rowCount } = pages;
  const columns = layOutColumns(pages);
  const gutter = widthOf(Math.max(2, String(rowCount).length));
  const fullWidth = columns.reduce((sum, { width }) => sum + width, gutter);
  const viewport = new Viewport(rowCount, columns, gutter);
  const { rows, columns: shown } = $derived(viewport);

  let element: HTMLElement;
  // A short result with text of many lines, such as a plan, starts with that text open.
  const opened = rowCount > 3 ? undefined : columns.find(({ index }) => pages.text(0, index)?.includes('\n'));
  let active = $state.raw<Cell>({ row: 0, column: opened?.index ?? 0 });
  let chosen = $state(opened !== undefined);
  const activeCell = $derived(rowCount > 0 ? pages.cell(active.row, active.column) : undefined);
  const activeText = $derived(
    activeCell && activeCell.value !== null ? formatValue(activeCell.value, activeCell.type, activeCell.timeZone) : '',
  );
  const isClipped = $derived(activeText.includes('\n') || widthOf(activeText.length) > columns[active.column].width);

  $effect(() => {
    const [first, end] = [rows[0] - READ_AHEAD, rows[0] + rows.length + READ_AHEAD];
    if (rowCount > 0) untrack(() => pages.request(clamp(first, rowCount), clamp(end, rowCount)));
  });

  function choose({ row, column }: Cell): void {
    active = { row: clamp(row, rowCount - 1), column: clamp(column, columns.length - 1) };
    chosen = true;
  }

  function onkeydown(event: KeyboardEvent): void {
    const cell = moveByKey(event, active, viewport.rowsPerScreen);
    if (!cell) return;
    event.preventDefault();
    choose(cell);
    viewport.reveal(element, active.row, columns[active.column]);
  }

  /** On a scaled scrollbar, the browser's own step would skip rows. */
  function onwheel(event: WheelEvent): void {
    if (!viewport.isScaled || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    element.scrollLeft += event.deltaX;
    viewport.scrollTo(element, viewport.top + event.deltaY);
  }

  function oncopy(event: ClipboardEvent): void {
    if (document.activeElement !== element) return;
    event.preventDefault();
    event.clipboardData?.setData('text/plain', activeText);
  }
</script>

<svelte:document {oncopy} />

<div
  role="grid"
  tabindex="0"
  aria-label="Rows"
  aria-readonly="true"
  aria-rowcount={rowCount + 1}
  aria-colcount={columns.length}
  aria-activedescendant={rows.includes(active.row) ? `${id}-${active.row}-${active.column}` : undefined}
  bind:this={element}
  bind:clientWidth={viewport.width}
  bind:clientHeight={viewport.height}
  onscroll={() => viewport.follow(element)}
  {onkeydown}
  {onwheel}
  style:--gutter="{gutter}px"
>
  <div style:width="{fullWidth}px" style:height="{viewport.scrollHeight}px">
    <div class="window" style:height="{Math.min(viewport.height, viewport.scrollHeight)}px">
      <div role="row" class="header" aria-rowindex="1" style:height="{HEADER_HEIGHT}px">
        <span class="gutter"></span>
        {#each shown as { index, name, type, numeric, left, width } (index)}
          <div
            role="columnheader"
            aria-colindex={index + 1}
            aria-label={name}
            title="{name} ({type})"
            class={{ numeric }}
            style:left="{gutter + left}px"
            style:width="{width}px"
          >
            <p class="clipped">{name}</p>
            <p class="clipped type">{type}</p>
          </div>
        {/each}
      </div>
      {#each rows as row (row)}
        <div
          role="row"
          aria-rowindex={row + 2}
          style:top="{HEADER_HEIGHT + row * ROW_HEIGHT - viewport.top}px"
          style:height="{ROW_HEIGHT}px"
        >
          <span class="gutter" aria-hidden="true" data-number={row + 1}></span>
          {#each shown as column (column.index)}
            <GridCell
              id="{id}-{row}-{column.index}"
              {column}
              text={pages.text(row, column.index)}
              active={active.row === row && active.column === column.index}
              onchoose={() => choose({ row, column: column.index })}
            />
          {/each}
        </div>
      {/each}
    </div>
  </div>
</div>
{#if rowCount === 0}<p class="note">No rows.</p>{/if}
{#if pages.error}<p class="note failure" role="alert">{pages.error}</p>{/if}
{#if chosen && activeCell && countOf(activeCell)}
  {#key active}<section aria-label="The whole cell"><ValueTree parent={activeCell} /></section>{/key}
{:else if chosen && isClipped}
  <textarea readonly aria-label="The whole cell" value={activeText}></textarea>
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
  [role='row'] {
    position: absolute;
    display: flex;
    width: 100%;
    border-bottom: 1px solid var(--line);
    background: var(--surface);
  }
  [role='row']:not(.header):hover {
    background: var(--panel);
  }
  .header {
    z-index: 2;
    border-color: var(--edge);
  }
  [role='columnheader'] {
    position: absolute;
    height: 100%;
    padding: 5px 10px;
    border-right: 1px solid var(--line);
    font: 600 12px / 16px var(--sans);
  }
  .numeric {
    text-align: right;
  }
  .type {
    color: var(--muted);
    font-size: 10px;
    font-weight: normal;
  }
  .gutter {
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
  .gutter::after {
    content: attr(data-number);
  }
  .note {
    padding: 8px 12px;
    border-top: 1px solid var(--line);
  }
  textarea,
  section {
    max-height: 75%;
    padding: 8px 12px;
    border: 0;
    border-top: 1px solid var(--edge);
    outline-offset: -2px;
    background: var(--panel);
    color: inherit;
    font: 12px / 18px var(--mono);
    resize: none;
    field-sizing: content;
  }
  section {
    max-height: 55%;
    overflow: auto;
  }
</style>
