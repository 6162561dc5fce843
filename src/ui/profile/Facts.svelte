<script lang="ts">
  import type { JobProfile } from '../../client';
  import { formatBytes, formatMoment } from '../figures';
  import { link } from '../router.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import { formatMillis } from './wording';

  const { job }: { job: JobProfile } = $props();
  const { catalog } = getWorkbench();

  const scans = $derived((job.queries ?? []).flatMap(({ operators }) => operators.flatMap(({ scan }) => scan ?? [])));
  const isCounted = $derived(
    scans.length > 0 && !job.queriesLeftOut && scans.every(({ segmentsSkipped }) => segmentsSkipped !== undefined),
  );
  const sum = (count: 'segments' | 'segmentsSkipped'): string =>
    scans.reduce((total, scan) => total + (scan[count] ?? 0), 0).toLocaleString('en');

  const facts = $derived({
    Started: formatMoment(job.submittedAt),
    Queued: (job.queuedMillis ?? 0) >= 1 && formatMillis(job.queuedMillis ?? 0),
    Time: formatMillis(job.totalMillis),
    'Of that, planning': formatMillis(job.planningMillis),
    'Rows scanned': job.rowsScanned.toLocaleString('en'),
    'Rows returned': job.rowsReturned.toLocaleString('en'),
    'Segments skipped': isCounted && `${sum('segmentsSkipped')} of ${sum('segments')}`,
    'Read from storage': formatBytes(job.bytesRead),
    Fetched: formatBytes(job.bytesFetched),
    [job.type === 'ACCELERATOR_CREATE' ? 'Reflection' : 'From']: job.label,
  });
</script>

<dl>
  {#each Object.entries(facts) as [name, value] (name)}
    {#if value}
      <div>
        <dt class="detail">{name}</dt>
        <dd>{value}</dd>
      </div>
    {/if}
  {/each}
</dl>
{#if job.datasets.length > 0}
  <ul aria-label="Datasets of the job">
    {#each job.datasets as { id, name } (id)}
      {const path = $derived(catalog.datasets.find(({ dataset_id }) => dataset_id === id)?.path)}
      <li>
        {#if path}
          <a href={link(['catalog', path])}>{name}</a>
          <a class="detail" href={link(['reflections', path])} aria-label="Show reflections of {name}">
            Show reflections
          </a>
        {:else}
          {name} <span class="detail">has been dropped</span>
        {/if}
      </li>
    {/each}
  </ul>
{/if}

<style>
  dl,
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 10px 32px;
    overflow-wrap: anywhere;
  }
  dd {
    font-size: 15px;
    font-weight: 600;
  }
  li {
    display: flex;
    align-items: baseline;
    gap: 8px;
  }
</style>
