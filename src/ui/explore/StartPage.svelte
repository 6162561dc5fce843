<!-- @component The datasets and saved views to start from. -->
<script lang="ts">
  import './explore.css';
  import type { Lochan, StoredDocument } from '../../client';
  import { DocumentList } from '../documents.svelte';
  import { formatCount, formatRoughRows } from '../figures';
  import { link } from '../router.svelte';
  import { search } from '../search';
  import { getWorkbench } from '../workbench.svelte';
  import { VIEW_KIND } from './saved';
  import SavedViews from './SavedViews.svelte';
  import type { Params } from './state/link';

  /** `params` are those of a view whose own dataset cannot be had. */
  const { db, params = {} }: { db: Lochan; params?: Params } = $props();
  const { catalog, dialogs, db: opening } = getWorkbench();
  const MOST_LISTED = 120;

  const views = new DocumentList<unknown>(opening, VIEW_KIND);
  let words = $state('');
  const datasets = $derived(search(catalog.listed, words, ({ name }) => [name]));
  const saved = $derived(search(views.all, words, ({ name }) => [name]));

  const remove = (document: StoredDocument<unknown>): unknown =>
    dialogs.show(() => import('../controls/ConfirmDialog.svelte'), {
      title: `Delete ${document.name}?`,
      text: 'Dashboards that have this view lose it. Links to it keep working.',
      action: 'Delete',
      onconfirm: () => db.documents.delete(document),
    });
</script>

<div class="page touchable">
  <div>
    <h2 class="title">Explore</h2>
    <p class="detail">Choose a dataset, then slice it by dragging or tapping. No SQL is needed.</p>
  </div>
  {#if catalog.datasets.length + views.all.length > 8}
    <input type="search" aria-label="Search datasets and views" placeholder="Search" bind:value={words} />
  {/if}
  <h3 class="caption">Datasets</h3>
  {#if catalog.loaded && catalog.datasets.length === 0}
    <p class="empty">There is nothing to explore yet. <a href={link(['start'])}>Add a file or open a sample.</a></p>
  {:else}
    <ul class="cards" aria-label="Datasets to explore">
      {#each datasets.slice(0, MOST_LISTED) as { dataset_id, path, name, row_count, columns } (dataset_id)}
        <li>
          <a href={link(['explore', path], params)}>
            <strong class="clipped">{name}</strong>
            <span class="detail">
              {row_count === null ? '' : `${formatRoughRows(row_count)} · `}{formatCount(columns.length, 'column')}
            </span>
          </a>
        </li>
      {/each}
    </ul>
  {/if}
  {#if saved.length > 0}
    <h3 class="caption">Saved views</h3>
    <SavedViews documents={saved} ondelete={remove} />
  {/if}
</div>
