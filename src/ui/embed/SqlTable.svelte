<!-- @component A result's rows. Key it by `whole`. -->
<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import { untrack } from 'svelte';
  import Menu from '../controls/Menu.svelte';
  import { formatCount } from '../figures';
  import Grid from '../grid/Grid.svelte';
  import { HEADER_HEIGHT, ROW_HEIGHT } from '../grid/viewport.svelte';
  import { View } from '../results/view.svelte';
  import type { Whole } from '../results/whole';

  const { whole, grows }: { whole: Whole; grows: boolean } = $props();
  const MOST_SHOWN_ROWS = 12;
  const ROOM_FOR_SCROLLBAR = 16;

  const view = untrack(() => new View(whole));
  $effect(() => () => view.close());
  const { rowCount } = $derived(whole.pages);
  const height = $derived(HEADER_HEIGHT + Math.min(rowCount, MOST_SHOWN_ROWS) * ROW_HEIGHT + ROOM_FOR_SCROLLBAR);
  const error = $derived(view.ordering.error ?? view.exporting.error);
</script>

<div class="rows" style:flex={grows ? 'none' : 1} style:min-height={grows ? `${height}px` : 0}>
  <Grid pages={view.pages} sorting={view.sorting} onsort={(column) => view.sortBy(column)} />
</div>
{#if error && error.code !== 'cancelled'}<p class="failure box" role="alert">{error.message}</p>{/if}
<footer>
  <p class="detail" role="status">{whole.isTruncated ? 'The first' : ''} {formatCount(rowCount, 'row')}</p>
  <Menu label="Export" items={view.exports('result')}><Download size={14} />Export</Menu>
</footer>

<style>
  .rows {
    position: relative;
    display: flex;
    flex-direction: column;
  }
  footer {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 2px 6px 2px 12px;
    border-top: 1px solid var(--line);
  }
</style>
