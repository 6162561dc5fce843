<script lang="ts">
  import icon from './icon.svg';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import OpenDialogs from './controls/OpenDialogs.svelte';
  import DataPanel from './data/DataPanel.svelte';
  import DropTarget from './data/DropTarget.svelte';
  import QueryScreen from './query/QueryScreen.svelte';
  import { setWorkbench, type Workbench } from './workbench.svelte';

  const { workbench }: { workbench: Workbench } = $props();
  // svelte-ignore state_referenced_locally
  setWorkbench(workbench);

  const sides = [
    ['data', 'Data'],
    ['query', 'Query'],
  ] as const;
</script>

<!-- Another tab may have changed the workspace. -->
<svelte:window onfocus={() => workbench.catalog.refresh()} />

<div class="app" data-side={workbench.side}>
  <header>
    <img src={icon} alt="" width="20" height="20" />
    <h1>Lochan</h1>
    <nav aria-label="Views">
      {#each sides as [side, label] (side)}
        <button class="quiet" aria-pressed={workbench.side === side} onclick={() => (workbench.side = side)}>
          {label}
        </button>
      {/each}
    </nav>
    {#if workbench.storage === 'indexeddb'}<p class="detail">Your data stays in this browser</p>{/if}
  </header>
  {#if workbench.storage === 'memory'}
    <p class="notice" role="status">
      <TriangleAlert size={14} />
      This browser does not let Lochan store data. Tables, views and reflections are in memory only, and a reload loses them.
    </p>
  {/if}
  <aside aria-label="Data"><DataPanel /></aside>
  <main><QueryScreen /></main>
</div>
<DropTarget />
<OpenDialogs dialogs={workbench.dialogs} />

<style>
  .app {
    display: grid;
    grid-template: 'header header' 40px 'notice notice' auto 'data query' minmax(0, 1fr) / 330px minmax(0, 1fr);
    height: 100dvh;
  }
  header {
    display: flex;
    grid-area: header;
    align-items: center;
    gap: 8px;
    padding: 0 12px;
    border-bottom: 1px solid var(--line);
    background: var(--panel);
  }
  h1 {
    margin-right: auto;
    font-size: 14px;
    font-weight: 600;
  }
  nav {
    display: none;
    gap: 4px;
  }
  nav button.quiet {
    min-height: 30px;
    padding: 0 14px;
  }
  nav button.quiet[aria-pressed='true'] {
    background: var(--accent-wash);
    color: var(--accent);
    font-weight: 600;
  }
  .notice {
    display: flex;
    grid-area: notice;
    align-items: center;
    gap: 8px;
    padding: 6px 12px;
    border-bottom: 1px solid var(--line);
    background: var(--warning-wash);
    color: var(--warning);
  }
  aside {
    grid-area: data;
    border-right: 1px solid var(--line);
    background: var(--panel);
  }
  main {
    grid-area: query;
  }
  @media (max-width: 760px) {
    .app {
      grid-template: 'header' 40px 'notice' auto 'side' minmax(0, 1fr) / minmax(0, 1fr);
    }
    nav {
      display: flex;
    }
    aside,
    main {
      grid-area: side;
      border: 0;
    }
    header p {
      display: none;
    }
    /* Hidden without losing its layout, so that the editor and the grid keep their places. */
    [data-side='query'] aside,
    [data-side='data'] main {
      visibility: hidden;
    }
  }
</style>
