<script lang="ts">
  import CatalogTree from '../catalog/CatalogTree.svelte';
  import AddData from './AddData.svelte';
  import ImportList from './ImportList.svelte';
</script>

<div class="panel">
  <CatalogTree />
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
