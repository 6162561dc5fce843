<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import { formatDuration, formatMoment } from '../figures';
  import Flame from '../reflections/Flame.svelte';
  import { link } from '../router.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import JobStatus from './JobStatus.svelte';
  import { isUnderWay, type JobRow, type ORDERS } from './queries';

  interface Props {
    jobs: readonly JobRow[];
    order?: string;
    /** The address of the list in another order. */
    ordered: (order: keyof typeof ORDERS) => string;
  }

  const { jobs, order = 'submitted', ordered }: Props = $props();
  const { db } = getWorkbench();
</script>

{#snippet sortable(name: keyof typeof ORDERS, words: string, isWide = true)}
  <th class={['number', { wide: isWide }]} aria-sort={order === name ? 'descending' : undefined}>
    <a href={ordered(name)}>
      {#if order === name}<ArrowDown size={12} />{/if}{words}
    </a>
  </th>
{/snippet}

<table class="listing" aria-label="Jobs">
  <thead>
    <tr>
      <th>State</th>
      <th class="statement">Statement</th>
      {@render sortable('submitted', 'Started')}
      {@render sortable('duration', 'Time', false)}
      {@render sortable('scanned', 'Rows scanned')}
      <th class="number wide">Rows returned</th>
    </tr>
  </thead>
  <tbody>
    {#each jobs as job (job.job_id)}
      <tr>
        <td>
          <div class="state">
            <JobStatus status={job.status} />
            {#if job.accelerated}<Flame starflake={job.starflake} />{/if}
            {#if isUnderWay(job.status)}
              <button class="quiet" onclick={async () => (await db).cancel(job.job_id)}>Cancel</button>
            {/if}
          </div>
        </td>
        <th class="statement" scope="row">
          <a class="clipped" href={link(['jobs', job.job_id])}>
            {job.query.replace(/^(\s*--.*\n)+/, '').trim() || 'Empty'}
          </a>
          <p class="detail clipped">{[job.kind, job.queried_datasets.slice(1, -1)].filter(Boolean).join(' · ')}</p>
        </th>
        <td class="number wide detail">{formatMoment(job.submitted_epoch_millis)}</td>
        <td class="number">{job.status === 'QUEUED' ? '' : formatDuration(job.duration_millis)}</td>
        <td class="number wide">{job.rows_scanned.toLocaleString('en')}</td>
        <td class="number wide">{job.rows_returned.toLocaleString('en')}</td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  thead a :global(svg) {
    margin-right: 2px;
    vertical-align: -2px;
  }
  .state {
    display: flex;
    align-items: center;
    gap: 4px;
  }
  a {
    color: inherit;
    text-decoration: none;

    &:hover {
      text-decoration: underline;
    }
  }
  /* Takes the room that is left, and clips its text to that. */
  .statement {
    width: 100%;
    max-width: 0;

    & a {
      display: block;
      font: 12px / 24px var(--mono);
    }
  }
  @media (width < 720px) {
    .state {
      flex-wrap: wrap;
    }
  }
</style>
