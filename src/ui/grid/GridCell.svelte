<script lang="ts">
  import type { GridColumn } from './columns';

  interface Props {
    id: string;
    column: GridColumn;
    /** Null for NULL, and undefined while it loads. */
    text: string | null | undefined;
    active: boolean;
    onchoose: () => void;
  }

  const { id, column, text, active, onchoose }: Props = $props();

  /** More than any column has room for. */
  const MOST_DRAWN = 400;
</script>

<!-- The grid keeps the focus, and points to its active cell. -->
<!-- svelte-ignore a11y_interactive_supports_focus -->
<div
  {id}
  role="gridcell"
  aria-colindex={column.index + 1}
  class={{ numeric: column.numeric, null: text === null, active }}
  style:left="calc(var(--gutter) + {column.left}px)"
  style:width="{column.width}px"
  onpointerdown={onchoose}
>
  {text === null ? 'NULL' : text?.slice(0, MOST_DRAWN).replace(/\r\n?|\n/g, '↵')}
</div>

<style>
  div {
    position: absolute;
    height: 100%;
    overflow: hidden;
    padding: 0 10px;
    border-right: 1px solid var(--line);
    text-overflow: ellipsis;
    white-space: pre;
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
