<script lang="ts">
  import File from '@lucide/svelte/icons/file';
  import Folder from '@lucide/svelte/icons/folder';
  import { onMount } from 'svelte';
  import { Activity } from '../activity.svelte';
  import Progress from '../controls/Progress.svelte';
  import { formatBytes } from '../figures';
  import { getWorkbench } from '../workbench.svelte';
  import Row from './Row.svelte';
  import SourceEntries from './SourceEntries.svelte';

  interface Entry {
    readonly name: string;
    readonly kind: 'file' | 'table' | 'folder';
    readonly size: number | null;
    /** As SQL spells it. */
    readonly path: string;
  }

  const PAGE = 200;

  const { path }: { path: string } = $props();
  const workbench = getWorkbench();
  const { catalog, openFolders } = workbench;
  const listing = new Activity();

  /** A folder of files can be read as one dataset, and one of Trino's cannot. */
  const isInTrino = $derived(
    catalog.sources.some((source) => source.kind === 'trino' && `${path}.`.startsWith(`${source.path}.`)),
  );

  let entries = $state.raw<readonly Entry[]>();
  let shown = $state(PAGE);
  /** A file that is in use is in the tree as a dataset. */
  const unused = $derived(entries?.filter((entry) => entry.kind === 'folder' || !catalog.at(entry.path)) ?? []);

  onMount(() => {
    void listing.run(async ({ signal }) => {
      try {
        entries = await workbench.rows<Entry>(`SHOW FILES IN ${path}`, signal);
      } finally {
        void catalog.refresh();
      }
    });
    return () => listing.cancel();
  });
</script>

{#each unused.slice(0, shown) as entry (entry.kind + entry.name)}
  {const isFolder = $derived(entry.kind === 'folder')}
  {const expanded = $derived(openFolders.has(entry.path))}
  <li>
    <Row
      name={entry.name}
      Icon={isFolder ? Folder : File}
      expanded={isFolder ? expanded : undefined}
      ontoggle={isFolder ? () => openFolders[expanded ? 'delete' : 'add'](entry.path) : undefined}
      onpreview={isFolder && isInTrino ? undefined : () => workbench.preview(entry)}
    >
      <span class="clipped" title={entry.path}>{entry.name}</span>
      {#if entry.size !== null}<span class="detail">{formatBytes(entry.size)}</span>{/if}
    </Row>
    {#if isFolder && expanded}<ul aria-label="In {entry.name}"><SourceEntries path={entry.path} /></ul>{/if}
  </li>
{/each}
{#if listing.running}
  <li class="aside"><Progress activity={listing} label="Listing" /></li>
{:else if listing.error}
  {#if !catalog.sources.some(({ cause }) => cause && listing.error?.message.includes(cause))}
    <li class="aside failure">{listing.error.message}</li>
  {/if}
{:else if entries?.length === 0}
  <li class="aside detail">No {isInTrino ? 'tables' : 'files'} are here.</li>
{:else if unused.length > shown}
  <li class="aside">
    <button class="quiet" data-row onclick={() => (shown += PAGE)}>
      Show more of {unused.length.toLocaleString('en')}
    </button>
  </li>
{/if}

<style>
  ul {
    margin-left: 10px;
  }
  .aside {
    padding: 2px 6px 4px 16px;
    font-size: 12px;
  }
</style>
