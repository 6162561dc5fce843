<script lang="ts">
  import type { GridColumn } from './columns';
  import type { Pages, Windows } from './pages.svelte';
  import type { Selection } from './selection.svelte';
  import { ROW_HEIGHT } from './viewport.svelte';

  interface Props {
    /** Of the grid's active cell. */
    activeId: string;
    row: number;
    top: number;
    columns: readonly GridColumn[];
    pages: Pages<Windows>;
    selection: Selection;
  }

  const { activeId, row, top, columns, pages, selection }: Props = $props();

  /** More than any column has room for. */
  const MOST_DRAWN = 400;
</script>

<div role="row" aria-rowindex={row + 2} style:translate="0 {top}px" style:height="{ROW_HEIGHT}px">
  <span class="gutter" aria-hidden="true" data-number={row + 1}></span>
  {#each columns as { index, numeric, left, width } (index)}
    {const text = $derived(pages.text(row, index))}
    {const active = $derived(selection.active.row === row && selection.active.column === index)}
    <div
      id={active ? activeId : undefined}
      role="gridcell"
      aria-colindex={index + 1}
      aria-selected={selection.isChosen && selection.has(row, index)}
      class={{ numeric, null: text === null, active }}
      style:left="calc(var(--gutter) + {left}px)"
      style:width="{width}px"
    >
      {text === null ? 'NULL' : text?.slice(0, MOST_DRAWN).replace(/\r\n?|\n/g, '↵')}
    </div>
  {/each}
</div>

<style>
  [role='row']:hover {
    background: var(--panel);
  }
  [role='gridcell'] {
    position: absolute;
    height: 100%;
    overflow: hidden;
    padding: 0 10px;
    border-right: 1px solid var(--line);
    text-overflow: ellipsis;
    white-space: pre;
    contain: strict;
  }
  [aria-selected='true'] {
    background: var(--accent-wash);
  }
  .numeric {
    text-align: right;
  }
  .null {
    color: var(--muted);
    font-style: italic;
  }
  :global([role='grid']:focus) .active {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
</style>
