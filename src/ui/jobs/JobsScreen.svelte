<script lang="ts">
  import JobPage from '../profile/JobPage.svelte';
  import type { Route } from '../router.svelte';
  import History from './History.svelte';

  const { route }: { route: Route } = $props();
  const id = $derived(route.parts.at(0));
</script>

<div class="page">
  {#if id}
    {#key id}<JobPage {id} />{/key}
  {:else}
    <History params={route.params} />
  {/if}
</div>
