<script lang="ts">
  import Choice from '../controls/Choice.svelte';
  import DataPanel from '../data/DataPanel.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import QueryPanes from './QueryPanes.svelte';

  const workbench = getWorkbench();
</script>

<div class={['screen', { alone: workbench.hidesPanel }]} data-side={workbench.side}>
  <div class="sides">
    <Choice label="Side" choices={{ data: 'Data', query: 'Editor' }} bind:value={workbench.side} />
  </div>
  <aside aria-label="Data"><DataPanel /></aside>
  <div class="query"><QueryPanes /></div>
</div>

<style>
  .screen {
    display: grid;
    grid-template: 'data query' minmax(0, 1fr) / 300px minmax(0, 1fr);
    height: 100%;
  }
  .sides {
    display: none;
    padding: 6px 12px;
    border-bottom: 1px solid var(--line);
    background: var(--panel);
  }
  aside {
    grid-area: data;
    border-right: 1px solid var(--line);
    background: var(--panel);
  }
  .query {
    grid-area: query;
  }
  @media (min-width: 761px) {
    .alone {
      grid-template-columns: 0 minmax(0, 1fr);
    }
    .alone aside {
      display: none;
    }
  }
  @media (max-width: 760px) {
    .screen {
      grid-template: 'sides' auto 'side' minmax(0, 1fr) / minmax(0, 1fr);
    }
    .sides {
      display: block;
    }
    aside,
    .query {
      grid-area: side;
      border: 0;
    }
    /* Hidden without losing its layout, so that the editor and the grid keep their places. */
    [data-side='query'] aside,
    [data-side='data'] .query {
      visibility: hidden;
    }
  }
</style>
