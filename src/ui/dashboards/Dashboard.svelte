<!-- @component Views side by side, under shared filters. It keeps nothing: its callbacks are to give it the next state. -->
<script lang="ts">
  import '../explore/explore.css';
  import { untrack, type Snippet } from 'svelte';
  import type { Lochan } from '../../client';
  import { DropZone } from '../explore/bars/drag.svelte';
  import { useFeeds } from '../explore/feed.svelte';
  import FilterBar from '../explore/filters/FilterBar.svelte';
  import LiveSwitch from '../explore/LiveSwitch.svelte';
  import { narrowed, placed } from '../explore/state/edits';
  import type { View } from '../explore/state/view';
  import UndoButtons from '../explore/UndoButtons.svelte';
  import { idOf, type Shared, type Tile } from './dashboard';
  import TilePanel from './TilePanel.svelte';
  import TileTools from './TileTools.svelte';

  interface Props {
    db: Lochan;
    tiles: readonly Tile[];
    /** By the id of the tile. */
    views: ReadonlyMap<string, View>;
    shared: Shared;
    onfilter: (shared: Shared) => void;
    /** The names of the dimensions to offer. The default is all. */
    offers?: readonly string[];
    /** With this, tiles can be moved, sized and removed. */
    onarrange?: (tiles: Tile[]) => void;
    /** `saved` is given where it is the saved view as it is. */
    onopen?: (view: View, saved?: string) => void;
    onsql?: (sql: string) => void;
    /** At the start and at the end of its top line. */
    heading?: Snippet;
    actions?: Snippet;
  }

  const { db, tiles, views, shared, onfilter, offers, onarrange, onopen, onsql, heading, actions }: Props = $props();

  const feedFor = useFeeds(
    untrack(() => db),
    'Dashboard',
  );
  const feeds = $derived([...new Set(tiles.flatMap((tile) => views.get(idOf(tile))?.dataset ?? []))].map(feedFor));
  const sources = $derived(feeds.flatMap(({ source }) => source ?? []));
  const models = $derived(sources.map(({ model }) => model));
  const dimensions = $derived(
    models
      .flatMap((model) => model.dimensions)
      .filter((one, index, all) => all.findIndex(({ name }) => name === one.name) === index),
  );

  const zone = new DropZone(
    ({ role }) => role === 'tile',
    ({ name }, index) => {
      const tile = tiles.find((one) => idOf(one) === name);
      if (tile) onarrange?.(placed(tiles, tile, index, (other) => other === tile));
    },
  );
</script>

<div class="dashboard touchable">
  <div class="top controls">
    <div class="heading controls">{@render heading?.()}</div>
    <LiveSwitch {feeds} />
    <UndoButtons value={shared} onchange={onfilter} />
    {@render actions?.()}
  </div>
  {#if tiles.length > 0}
    <FilterBar
      {sources}
      offered={dimensions.filter(({ name }) => offers?.includes(name) ?? true)}
      filtering={shared}
      onchange={onfilter}
    />
  {/if}
  <div class="tiles" {...zone.attributes}>
    {#each tiles as tile, index (idOf(tile))}
      {const view = $derived(views.get(idOf(tile)))}
      <div class={['tile', tile.height, { isNext: zone.index === index }]} style:--width={tile.width} data-item>
        {#if onarrange}<TileTools {tiles} {index} {onarrange} />{/if}
        {#if view}
          <TilePanel
            name={tile.view}
            {view}
            feed={feedFor(view.dataset)}
            {shared}
            {dimensions}
            onfilter={(added) => onfilter({ ...shared, filters: narrowed(shared.filters, added, models) })}
            onopen={onopen && ((opened) => onopen(opened, opened === view ? tile.view : undefined))}
            {onsql}
          />
        {:else}
          <p class="empty">The view “{tile.view}” was deleted, or its dataset was.</p>
        {/if}
      </div>
    {/each}
  </div>
</div>

<style>
  .dashboard {
    container-type: inline-size;
  }
  .top {
    flex-wrap: wrap;
    padding: 6px 12px 6px 16px;
    border-bottom: 1px solid var(--line);
  }
  .heading {
    flex: 1 1 200px;
    min-width: 0;
  }
  .tiles {
    display: grid;
    grid-template-columns: repeat(12, minmax(0, 1fr));
    gap: 12px;
    padding: 12px 16px;
  }
  .tile {
    --chart-height: 150px;
    display: flex;
    flex-direction: column;
    grid-column: span var(--width);
    height: 400px;
    overflow: hidden auto;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  .short {
    height: auto;
    min-height: 150px;
    max-height: 270px;
  }
  .tall {
    height: 600px;
  }
  .isNext {
    box-shadow: -7px 0 0 -3px var(--accent);
  }
  @container (max-width: 720px) {
    .tiles {
      grid-template-columns: minmax(0, 1fr);
      padding: 8px;
    }
    .tile {
      --chart-height: 240px;
      --table-height: 360px;
      grid-column: auto;
      height: auto;
      max-height: none;
    }
  }
</style>
