<script lang="ts">
  import FolderPlus from '@lucide/svelte/icons/folder-plus';
  import { stepFocus } from '../controls/focus';
  import SavedQueries from '../query/SavedQueries.svelte';
  import { link } from '../router.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import BranchItem from './BranchItem.svelte';
  import { treeOf } from './tree';

  const { catalog, dialogs, imports } = getWorkbench();

  let search = $state('');
  const tree = $derived(treeOf(catalog, search));
  const hiddenCount = $derived(catalog.datasets.length - catalog.listed.length);

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const isTyping = event.target instanceof HTMLInputElement && !event.key.startsWith('Arrow');
    const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('[type=search], [data-row]')];
    if (!isTyping)
      stepFocus(
        event,
        stops.filter((stop) => stop.offsetParent),
      );
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<section aria-label="Catalog" {onkeydown}>
  <header>
    <input
      type="search"
      aria-label="Search the catalog"
      placeholder="Search names, columns and tags"
      bind:value={search}
    />
    <button
      class="quiet"
      aria-label="New space"
      title="New space"
      onclick={() => dialogs.show(() => import('./NewFolderDialog.svelte'), {})}
    >
      <FolderPlus size={15} />
    </button>
  </header>
  <div>
    {#if catalog.error}<p class="failure" role="alert">{catalog.error}</p>{/if}
    <ul aria-label="Datasets">
      {#each tree as branch (branch.folder.path)}<BranchItem {branch} searching={search.trim() !== ''} />{/each}
    </ul>
    {#if !catalog.loaded}
      {#if !catalog.error}<p class="detail">Starting…</p>{/if}
    {:else if tree.length === 0}
      <p class="detail" role="status">No dataset has these words. Try fewer.</p>
    {:else if catalog.datasets.length + catalog.sources.length + imports.listed.length === 0}
      <p class="detail">No datasets yet. Add a file or a URL below.</p>
    {:else if hiddenCount > 0}
      <p class="detail"><a href={link(['catalog'], { hidden: 'shown' })}>{hiddenCount} hidden</a></p>
    {/if}
    <SavedQueries words={search} />
  </div>
</section>

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  header {
    display: flex;
    gap: 4px;
    padding: 10px 6px 4px 12px;
  }
  input {
    flex: 1;
    min-width: 0;
  }
  div {
    overflow: auto;
    padding: 4px 6px 6px;
  }
  p {
    padding: 6px;
  }
</style>
