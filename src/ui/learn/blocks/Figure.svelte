<script lang="ts">
  import Shapes from '@lucide/svelte/icons/shapes';
  import { untrack } from 'svelte';
  import { setPlace } from '../figures/figure.svelte';
  import { FIGURES } from '../figures/registry';
  import type { FigureBlock } from '../format/lesson';
  import { mistakeText } from '../format/mistakes';
  import { getSession } from '../session.svelte';
  import Restore from './Restore.svelte';
  import { Sight } from './sight.svelte';
  import SqlInput from './SqlInput.svelte';

  const { block }: { block: FigureBlock } = $props();
  const { title, options, query, line } = $derived(block);
  const session = getSession();
  const sight = new Sight(session, () => (query ? session.notebook.textOf(query) : ''));
  const loading = untrack(() => FIGURES[block.name].load());

  const place = setPlace((message) =>
    session.isUntouched && !(query && session.notebook.isEdited(query)) ? mistakeText({ line, message }) : message,
  );
</script>

{#snippet waiting()}<p class="empty" aria-busy={!session.opening.error}>
    {session.opening.error ? 'No data to draw.' : 'Drawing…'}
  </p>{/snippet}

<figure class="card" aria-label={title} aria-busy={sight.isBehind} {@attach sight.watch}>
  <figcaption class="top">
    <Shapes size={15} /><strong>{title}</strong>
    {#if query}<Restore parts={[query]} />{/if}
  </figcaption>
  {#if query}<div class="query"><SqlInput passage={query} /></div>{/if}
  <div class="inside">
    {#await loading}
      {@render waiting()}
    {:then { default: Picture }}
      {#if sight.revision >= 0}
        <svelte:boundary>
          <Picture workspace={sight} {options} sql={sight.sql} />
          {#snippet failed(error, reset)}
            <p class="failure box" role="alert">{place((error as Error).message)}</p>
            <div><button onclick={reset}>Draw again</button></div>
          {/snippet}
        </svelte:boundary>
      {:else}
        {@render waiting()}
      {/if}
    {:catch}
      <p class="empty" role="alert">This figure could not be loaded. Check the connection, and reload the page.</p>
    {/await}
  </div>
</figure>

<style>
  .query {
    border-bottom: 1px solid var(--line);
  }
</style>
