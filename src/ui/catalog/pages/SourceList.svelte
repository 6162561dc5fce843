<script lang="ts">
  import { Activity } from '../../activity.svelte';
  import { formatMoment } from '../../figures';
  import { getWorkbench } from '../../workbench.svelte';
  import type { Health } from '../items';
  import DatasetLink from './DatasetLink.svelte';
  import Status from './Status.svelte';

  const workbench = getWorkbench();
  const { catalog } = workbench;
  const activity = new Activity();

  const STATUSES = { ok: ['Up', 'good'], down: ['Down', 'bad'], unknown: ['Not asked yet', ''] };
  const remote = $derived(catalog.datasets.filter((dataset) => dataset.health && !catalog.sourceOf(dataset)));
</script>

{#snippet state({ status, cause, keys, url, checked_at }: Health, name: string, check: string)}
  <td class="fluid">
    <span class="badge {STATUSES[status][1]}">{STATUSES[status][0]}</span>
    {#if keys === 'missing'}<span class="badge warning">Needs its keys</span>{/if}
    {#if cause}<p class="detail">{cause}</p>{/if}
  </td>
  <td class="wide fluid detail">{url}</td>
  <td class="wide number">{checked_at && formatMoment(checked_at)}</td>
  <td class="controls">
    <button class="quiet" aria-label="Check now: {name}" onclick={() => workbench.change(activity, check)}>
      Check now
    </button>
  </td>
{/snippet}

<Status {activity} />
{#if catalog.sources.length + remote.length > 0}
  <table class="listing" aria-label="Sources">
    <thead>
      <tr><th>Name</th><th>Health</th><th class="wide">Address</th><th class="wide number">Last asked</th><td></td></tr>
    </thead>
    <tbody>
      {#each catalog.sources as source (source.path)}
        <tr>
          <th scope="row"><strong>{source.name}</strong></th>
          {@render state(source, source.name, `ALTER SOURCE ${source.path} REFRESH STATUS`)}
        </tr>
      {/each}
      {#each remote as dataset (dataset.dataset_id)}
        <tr>
          <th scope="row"><DatasetLink {dataset} /></th>
          {#if dataset.health}
            {@render state(dataset.health, dataset.name, `ALTER TABLE ${dataset.path} REFRESH METADATA`)}
          {/if}
        </tr>
      {/each}
    </tbody>
  </table>
{:else}
  <p class="empty">Nothing is read from a host. Press Add data for a URL or a bucket.</p>
{/if}

<style>
  strong {
    font-weight: 600;
  }
  tbody th {
    min-width: 130px;
  }
</style>
