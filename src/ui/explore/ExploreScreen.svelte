<script lang="ts">
  import type { Route } from '../router.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import DatasetExplorer from './DatasetExplorer.svelte';
  import StartPage from './StartPage.svelte';

  const { route }: { route: Route } = $props();
  const workbench = getWorkbench();
  const path = $derived(route.parts.at(0));
</script>

{#await workbench.db then db}
  {#if path}
    {#key path}<DatasetExplorer {db} {path} params={route.params} />{/key}
  {:else}
    <StartPage {db} />
  {/if}
{:catch}
  <p class="empty">{workbench.catalog.error}</p>
{/await}
