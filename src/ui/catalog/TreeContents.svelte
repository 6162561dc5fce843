<script lang="ts">
  import SavedQueries from '../query/SavedQueries.svelte';
  import { link } from '../router.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import BranchItem from './BranchItem.svelte';
  import { treeOf } from './tree';

  const { words }: { words: string } = $props();
  const { catalog, imports } = getWorkbench();

  const tree = $derived(treeOf(catalog, words));
  const hiddenCount = $derived(catalog.datasets.length - catalog.listed.length);
</script>

<ul aria-label="Datasets">
  {#each tree as branch (branch.folder.path)}<BranchItem {branch} searching={words.trim() !== ''} />{/each}
</ul>
{#if tree.length === 0}
  <p class="detail" role="status">No dataset has these words. Try fewer.</p>
{:else if catalog.datasets.length + catalog.sources.length + imports.listed.length === 0}
  <p class="detail">No datasets yet. Add a file or a URL below.</p>
{:else if hiddenCount > 0}
  <p class="detail"><a href={link(['catalog'], { hidden: 'shown' })}>{hiddenCount} hidden</a></p>
{/if}
<SavedQueries {words} />

<style>
  p {
    padding: 6px;
  }
</style>
