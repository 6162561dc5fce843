<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { link, type Route } from '../../router.svelte';
  import { getWorkbench } from '../../workbench.svelte';
  import DatasetList from './DatasetList.svelte';
  import DatasetRoute from './DatasetRoute.svelte';
  import SourceList from './SourceList.svelte';
  import StorageUse from './StorageUse.svelte';
  import StreamList from './StreamList.svelte';

  const { route }: { route: Route } = $props();
  const { catalog, dialogs } = getWorkbench();

  const VIEWS = [
    { id: undefined, label: 'Datasets' },
    { id: 'sources', label: 'Sources' },
    { id: 'streams', label: 'Streams' },
    { id: 'storage', label: 'Storage' },
  ];
  const view = $derived(VIEWS.find(({ id }) => id === route.params.view)?.id);
</script>

<div class="page">
  {#if catalog.error}<p class="failure box" role="alert">{catalog.error}</p>{/if}
  {#if route.parts.length > 0}
    <DatasetRoute path={route.parts[0]} />
  {:else}
    <header>
      <h2 class="title">Catalog</h2>
      <button onclick={() => dialogs.show(() => import('../../data/AddSourceDialog.svelte'), {})}>
        <Plus size={14} />Add data…
      </button>
    </header>
    <nav aria-label="Parts of the catalog">
      {#each VIEWS as { id, label } (label)}
        <a href={link(['catalog'], { view: id })} aria-current={id === view ? 'page' : undefined}>{label}</a>
      {/each}
    </nav>
    {#if !catalog.loaded}
      {#if !catalog.error}<p class="empty">Starting…</p>{/if}
    {:else if view === 'sources'}
      <SourceList />
    {:else if view === 'streams'}
      <StreamList />
    {:else if view === 'storage'}
      <StorageUse />
    {:else}
      <DatasetList params={route.params} />
    {/if}
  {/if}
</div>

<style>
  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
  }
  nav {
    display: flex;
    gap: 20px;
    margin-top: -6px;
    border-bottom: 1px solid var(--line);
  }
  a {
    padding: 6px 0;
    color: var(--muted);
    font-weight: 500;
    text-decoration: none;
  }
  a:hover,
  a[aria-current] {
    color: var(--text);
  }
  a[aria-current] {
    box-shadow: 0 2px var(--accent);
  }
  .page :global(.listing a) {
    text-decoration: none;
  }
  .page :global(.listing a:hover) {
    text-decoration: underline;
  }
  .page :global(:is(td, th)) {
    overflow-wrap: break-word;
  }
  .page :global(.fluid) {
    overflow-wrap: anywhere;
  }
  .page :global(.controls) {
    width: 1%;
    padding-block: 0;
    text-align: right;
    white-space: nowrap;
  }
</style>
