<script lang="ts">
  import BackLink from '../controls/BackLink.svelte';
  import SqlText from '../controls/SqlText.svelte';
  import { formatCount } from '../figures';
  import JobStatus from '../jobs/JobStatus.svelte';
  import { isUnderWay } from '../jobs/queries';
  import { Watched } from '../watched.svelte';
  import Flame from '../reflections/Flame.svelte';
  import { link } from '../router.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import Considered from './Considered.svelte';
  import Facts from './Facts.svelte';
  import Plan from './Plan.svelte';
  import Sent from './Sent.svelte';
  import ServingTree from './ServingTree.svelte';
  import Timeline from './Timeline.svelte';
  import { formatMillis } from './wording';

  const KINDS: Partial<Record<string, string>> = {
    QUERY: 'Statement',
    COMPACTION: 'Compaction',
    IMPORT: 'Import',
    ACCELERATOR_CREATE: 'Refresh',
    ACCELERATOR_ADVICE: 'Automatic work',
  };
  const PARTIAL = { sampled: 'On a sample', early: 'Not all segments', truncated: 'Truncated' };

  const { id }: { id: string } = $props();
  const workbench = getWorkbench();

  const found = new Watched(
    async () => (await workbench.db).profile(id),
    (profile) => !profile || !isUnderWay(profile.status),
  );
  const job = $derived(found.value);
  const used = $derived(job?.reflections?.filter(({ outcome }) => outcome === 'used') ?? []);
  const queries = $derived(job?.queries ?? []);

  let chosen = $state<number>();
  const longest = $derived(queries.reduce((best, { millis }, i) => (millis > queries[best].millis ? i : best), 0));
  const shown = $derived(chosen ?? longest);
</script>

<header>
  <BackLink href={link(['jobs'])} label="All jobs" />
  {#if job}
    <h2 class="title">{job.isRepeatable ? 'Query' : (KINDS[job.type] ?? 'Job')}</h2>
    <JobStatus status={job.status} />
    {#each job.partial ?? [] as mark (mark)}<span class="badge warning">{PARTIAL[mark]}</span>{/each}
    {#if used.length > 0}<Flame starflake={used.some(({ starflake }) => starflake)} />{/if}
    <span class="actions">
      {#if isUnderWay(job.status)}<button onclick={async () => (await workbench.db).cancel(id)}>Cancel</button>{/if}
      {#if job.type === 'QUERY'}<button onclick={() => workbench.openSql(job.text)}>Open in the editor</button>{/if}
    </span>
  {/if}
</header>

{#if found.error}<p class="failure box" role="alert">{found.error}</p>{/if}
{#if job}
  <SqlText sql={job.text} label="Text of the job" />
  {#if job.error && job.status === 'FAILED'}<p class="failure box">{job.error}</p>{/if}
  <Facts {job} />
  <Considered {job} />
  {#if job.sent?.length}<Sent queries={job.sent} />{/if}
  {#if queries.length > 0}
    {#if queries.length > 1}
      <label class="detail">
        This job ran {formatCount(queries.length + (job.queriesLeftOut ?? 0), 'plan')}. Show
        <select bind:value={() => shown, (index) => (chosen = index)}>
          {#each queries as { millis }, index (index)}
            {const number = $derived(index + 1 + (index === queries.length - 1 ? (job.queriesLeftOut ?? 0) : 0))}
            <option value={index}>plan {number}, {formatMillis(millis)}</option>
          {/each}
        </select>
      </label>
    {/if}
    {#key shown}
      <Plan query={queries[shown]} />
      <Timeline query={queries[shown]} />
      {#if job.status !== 'RUNNING' && queries[shown].tasks?.length > 2}<ServingTree
          tasks={queries[shown].tasks}
        />{/if}
    {/key}
  {:else if job.status === 'COMPLETED'}
    <p class="detail">There is no plan to show. The job ran none, or is older than the last 200 that did.</p>
  {/if}
{:else if found.loaded}
  <p class="empty">This job is not in the history, which has the last 1,000. It may still be running in another tab.</p>
{/if}

<style>
  header {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 10px;
  }
  .actions {
    margin-left: auto;
  }
  select {
    color: var(--text);
  }
</style>
