<script lang="ts">
  import { link } from '../../router.svelte';
  import { getWorkbench } from '../../workbench.svelte';
  import DatasetPage from './DatasetPage.svelte';

  const { path }: { path: string } = $props();
  const { catalog, router } = getWorkbench();

  /** The dataset that this address last stood for. When that is renamed, the address follows it. */
  let known: { readonly path: string; readonly id: string } | undefined;
  const dataset = $derived(
    catalog.at(path) ?? catalog.datasets.find(({ dataset_id }) => path === known?.path && dataset_id === known.id),
  );

  $effect(() => {
    if (!dataset) return;
    known = { path: dataset.path, id: dataset.dataset_id };
    if (dataset.path !== path) router.replace(link(['catalog', dataset.path]));
  });
</script>

{#each dataset ? [dataset] : [] as shown (shown.dataset_id)}
  <DatasetPage dataset={shown} />
{:else}
  <p class="empty">
    {#if catalog.loaded}
      There is no dataset named {path}. It may have been renamed or dropped.
      <a href={link(['catalog'])}>See all datasets</a>
    {:else}
      Starting…
    {/if}
  </p>
{/each}
