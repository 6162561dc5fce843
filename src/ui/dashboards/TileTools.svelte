<!-- @component A tile's handle, with all that arranging can do to it. -->
<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import GripVertical from '@lucide/svelte/icons/grip-vertical';
  import X from '@lucide/svelte/icons/x';
  import { draggable } from '../explore/bars/drag.svelte';
  import Select from '../explore/bars/Select.svelte';
  import { placed } from '../explore/state/edits';
  import { HEIGHTS, idOf, WIDTHS, type Tile } from './dashboard';

  const { tiles, index, onarrange }: { tiles: readonly Tile[]; index: number; onarrange: (tiles: Tile[]) => void } =
    $props();
  const tile = $derived(tiles[index]);
  const moveTo = (place: number): void => onarrange(placed(tiles, tile, place, (other) => other === tile));
  const set = (change: Partial<Tile>): void => onarrange(tiles.with(index, { ...tile, ...change }));
</script>

<div class="controls" role="group" aria-label="Arrange {tile.view}" {...draggable({ role: 'tile', name: idOf(tile) })}>
  <GripVertical size={14} />
  <Select
    bare
    label="Width"
    choices={Object.entries(WIDTHS).map(([width, text]) => [Number(width), text])}
    value={tile.width}
    onchange={(width) => set({ width })}
  />
  <Select
    bare
    label="Height"
    choices={HEIGHTS.map((height) => [height, height.replace(/^./, (first) => first.toUpperCase())])}
    value={tile.height}
    onchange={(height) => set({ height })}
  />
  <button class="quiet" aria-label="Move earlier" disabled={index === 0} onclick={() => moveTo(index - 1)}>
    <ArrowLeft size={14} />
  </button>
  <button class="quiet" aria-label="Move later" disabled={index === tiles.length - 1} onclick={() => moveTo(index + 2)}>
    <ArrowRight size={14} />
  </button>
  <button class="quiet" aria-label="Remove from the dashboard" onclick={() => onarrange(tiles.toSpliced(index, 1))}>
    <X size={14} />
  </button>
</div>

<style>
  div {
    padding: 4px 6px;
    border-bottom: 1px solid var(--line);
    background: var(--panel);
    cursor: grab;
  }
  div > :global(select) {
    max-width: 120px;
  }
  button:first-of-type {
    margin-left: auto;
  }
</style>
