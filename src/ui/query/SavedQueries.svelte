<script lang="ts">
  import Bookmark from '@lucide/svelte/icons/bookmark';
  import Row from '../catalog/Row.svelte';
  import { search } from '../search';
  import { getWorkbench } from '../workbench.svelte';
  import { openSaved, savedActions } from './saved';

  const { words }: { words: string } = $props();
  const workbench = getWorkbench();

  const found = $derived(search(workbench.catalog.queries, words, ({ name, value }) => [name, value.sql]));
</script>

{#if found.length > 0}
  <h2 class="caption">Saved queries</h2>
  <ul aria-label="Saved queries">
    {#each found as query (query.name)}
      <li>
        <Row
          name={query.name}
          Icon={Bookmark}
          onpreview={() => openSaved(query, workbench)}
          actions={savedActions(query, workbench)}
        >
          <span class="clipped" title={query.value.sql}>{query.name}</span>
        </Row>
      </li>
    {/each}
  </ul>
{/if}

<style>
  h2 {
    margin: 14px 6px 2px;
  }
</style>
