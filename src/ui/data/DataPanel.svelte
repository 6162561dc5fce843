<script lang="ts">
  import { getWorkbench } from '../workbench.svelte';
  import AddData from './AddData.svelte';
  import DatasetItem from './DatasetItem.svelte';
  import ImportList from './ImportList.svelte';

  const { catalog, imports } = getWorkbench();
</script>

<div class="panel">
  <section class="datasets">
    <h2 class="caption">Datasets</h2>
    {#if catalog.error}
      <p class="failure" role="alert">{catalog.error}</p>
    {:else if !catalog.loaded}
      <p class="detail">Starting…</p>
    {:else if catalog.datasets.length === 0 && imports.listed.length === 0}
      <p class="detail">No datasets yet. Add a file, a URL or a sample below.</p>
    {/if}
    <ul aria-label="Datasets">
      {#each catalog.datasets as dataset (dataset.path)}
        <DatasetItem {dataset} />
      {/each}
    </ul>
  </section>
  <section class="adding">
    <ImportList />
    <AddData />
  </section>
</div>

<style>
  .panel {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  .datasets {
    flex: 1;
    overflow: auto;
    padding: 6px;
  }
  h2,
  p {
    padding: 6px;
  }
  .adding {
    display: flex;
    flex-direction: column;
    gap: 8px;
    max-height: 65%;
    overflow: auto;
    padding: 12px;
    border-top: 1px solid var(--line);
  }
</style>
