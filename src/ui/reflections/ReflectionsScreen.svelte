<script lang="ts">
  import { onMount } from 'svelte';
  import { link, type Route } from '../router.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import DatasetPage from './DatasetPage.svelte';
  import Overview from './Overview.svelte';

  const { route }: { route: Route } = $props();
  const { catalog } = getWorkbench();

  // Jobs add to the uses without any change to the catalog.
  onMount(() => void catalog.refresh());

  const path = $derived(route.parts.at(0));
  const dataset = $derived(path ? catalog.at(path) : undefined);
</script>

<div class="page">
  {#if catalog.error}<p class="failure box" role="alert">{catalog.error}</p>{/if}
  {#if dataset}
    {#key dataset.dataset_id}<DatasetPage {dataset} advanced={route.params.view === 'advanced'} />{/key}
  {:else if !path}
    <Overview words={route.params.q ?? ''} />
  {:else if catalog.loaded}
    <p class="empty">There is no dataset named {path}. <a href={link(['reflections'])}>Choose another.</a></p>
  {/if}
</div>
