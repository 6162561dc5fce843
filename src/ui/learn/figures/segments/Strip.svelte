<!-- @component A line of a figure that has a cell for each row of a segment. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    /** What the line is of. */
    children: Snippet;
    cells: readonly (string | number)[];
    /** A cell without a colour is left blank. */
    colorAt?: (row: number) => string | undefined;
    /** Says what the cells do. Without it, they are only a ruler. */
    description?: string;
    /** It is what the lines above it come to. */
    isResult?: boolean;
  }

  const { children, cells, colorAt, description, isResult }: Props = $props();
</script>

<div class={['strip', { result: isResult, ruler: !description }]}>
  <div class="label">{@render children()}</div>
  <div class="cells" role="img" aria-label={description} aria-hidden={!description}>
    {#each cells as cell, row (row)}
      {const color = $derived(colorAt?.(row))}
      <span class={{ on: color, long: String(cell).length > 2 }} style:--color={color}>{cell}</span>
    {/each}
  </div>
</div>

<style>
  .strip {
    display: grid;
    grid-template-columns: minmax(0, 210px) minmax(0, 1fr);
    align-items: center;
    gap: 1px 12px;
    padding: 1px 0;
  }
  .result {
    margin: 2px 0 10px;
    padding-top: 4px;
    border-top: 1px solid var(--edge);
    font-weight: 600;
  }
  .label {
    display: flex;
    align-items: center;
    gap: 6px;
    overflow-wrap: anywhere;
  }
  .cells {
    display: flex;
    gap: 2px;
  }
  span {
    flex: 0 1 40px;
    min-width: 0;
    overflow: hidden;
    border-radius: 3px;
    background: var(--panel);
    color: var(--muted);
    font: 11px / 22px var(--mono);
    text-align: center;
  }
  .long {
    font-size: 9px;
  }
  .on {
    background: color-mix(in srgb, var(--color) 28%, var(--surface));
    color: var(--text);
    font-weight: 600;
    box-shadow: inset 0 0 0 1px var(--color);
  }
  .ruler {
    color: var(--muted);

    & span {
      background: none;
      font-size: 10px;
    }
  }
  @container (width < 560px) {
    .strip {
      grid-template-columns: minmax(0, 1fr);
    }
    .label {
      margin-top: 3px;
    }
    .ruler .label {
      display: none;
    }
  }
</style>
