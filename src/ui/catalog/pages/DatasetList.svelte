<script lang="ts">
  import { Activity } from '../../activity.svelte';
  import { formatBytes } from '../../figures';
  import { link, type Route } from '../../router.svelte';
  import { holdsAny, search } from '../../search';
  import { getWorkbench } from '../../workbench.svelte';
  import { textsOf, type Dataset } from '../items';
  import { KINDS } from '../kinds';
  import Badges from './Badges.svelte';
  import DatasetLink from './DatasetLink.svelte';
  import DatasetMenu from './DatasetMenu.svelte';
  import { readSizes } from './sizes';
  import Status from './Status.svelte';

  const { params }: { params: Route['params'] } = $props();
  const { catalog, router } = getWorkbench();
  const activity = new Activity();
  const sizes = readSizes();
  const PAGE = 200;

  let shown = $state(PAGE);
  const words = $derived(params.q ?? '');
  const hiddenCount = $derived(catalog.datasets.length - catalog.listed.length);
  const found = $derived(search(params.hidden ? catalog.datasets : catalog.listed, words, textsOf));
  const bytesOf = $derived(new Map(sizes.rows.map(({ dataset_id, bytes }) => [dataset_id, bytes])));

  const change = (changes: Route['params']): void => router.replace(link(['catalog'], { ...params, ...changes }));
  const matchingColumns = ({ columns }: Dataset): string[] =>
    columns.flatMap(({ name, description }) => (holdsAny(`${name} ${description ?? ''}`, words) ? name : []));
</script>

<div class="filters">
  <input
    type="search"
    aria-label="Search datasets"
    placeholder="Search names, columns, descriptions and tags"
    bind:value={() => words, (q) => change({ q })}
  />
  {#if hiddenCount > 0}
    <label class="tick">
      <input
        type="checkbox"
        bind:checked={() => !!params.hidden, (on) => change({ hidden: on ? 'shown' : undefined })}
      />
      Show {hiddenCount} hidden
    </label>
  {/if}
</div>
<Status {activity} error={sizes.error} />
{#if found.length > 0}
  <table class="listing" aria-label="Datasets">
    <thead>
      <tr>
        <th>Name</th>
        <th class="wide">Kind</th>
        <th class="number">Rows</th>
        <th class="number wide">Columns</th>
        <th class="number wide">Stored</th>
        <th class="number wide">Reflections</th>
        <td></td>
      </tr>
    </thead>
    <tbody>
      {#each found.slice(0, shown) as dataset (dataset.dataset_id)}
        {const bytes = $derived(bytesOf.get(dataset.dataset_id))}
        {const columns = $derived(matchingColumns(dataset))}
        <tr>
          <th scope="row" class="fluid">
            <p class="name"><DatasetLink {dataset} /><Badges {dataset} /></p>
            {#if dataset.description}<p class="detail about">{dataset.description}</p>{/if}
            {#if columns.length > 0}<p class="detail about">Columns: {columns.join(', ')}</p>{/if}
          </th>
          <td class="wide">{KINDS[dataset.kind].label}</td>
          <td class="number">{dataset.row_count?.toLocaleString('en')}</td>
          <td class="number wide">{dataset.columns.length || ''}</td>
          <td class="number wide">{bytes ? formatBytes(bytes) : ''}</td>
          <td class="number wide">{dataset.reflections.length || ''}</td>
          <td class="controls"><DatasetMenu {dataset} {activity} /></td>
        </tr>
      {/each}
    </tbody>
  </table>
  {#if found.length > shown}
    <button onclick={() => (shown += PAGE)}>Show more of {found.length.toLocaleString('en')}</button>
  {/if}
{:else}
  <p class="empty" role="status">
    {words.trim()
      ? 'Nothing has these words. Try fewer.'
      : 'No datasets yet. Drop a file on this page, or press Add data.'}
  </p>
{/if}

<style>
  .filters,
  .name {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 6px;
  }
  [type='search'] {
    flex: 0 1 360px;
    margin-right: 10px;
  }
  .about {
    display: -webkit-box;
    max-width: 560px;
    margin-left: 22px;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
</style>
