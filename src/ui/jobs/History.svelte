<script lang="ts">
  import Choice from '../controls/Choice.svelte';
  import { link, type Route } from '../router.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import JobTable from './JobTable.svelte';
  import PatternTable from './PatternTable.svelte';
  import { FILTERS, listJobs, listPatterns, type JobRow, type PatternRow } from './queries';
  import { Watched } from '../watched.svelte';

  const PAGE_ROWS = 50;

  const { params }: { params: Route['params'] } = $props();
  const { db, router } = getWorkbench();

  let limit = $state(PAGE_ROWS);
  const found = new Watched<{ jobs?: JobRow[]; patterns?: PatternRow[] }>(async () => {
    const [given, most] = [params, limit];
    return given.view === 'patterns'
      ? { patterns: await listPatterns(await db, given, most) }
      : { jobs: await listJobs(await db, given, most) };
  });
  const rows = $derived(found.value?.jobs ?? found.value?.patterns ?? []);
  const total = $derived(rows.at(0)?.total ?? 0);
  const isFiltered = $derived(['q', 'pattern', ...Object.keys(FILTERS)].some((name) => params[name]));

  const changed = (change: Route['params']): string => link(['jobs'], { ...params, ...change });
</script>

<header>
  <h2 class="title">Jobs</h2>
  <Choice
    label="Show"
    choices={{ jobs: 'Each job', patterns: 'By pattern' }}
    bind:value={
      () => (params.view === 'patterns' ? 'patterns' : 'jobs'),
      (view) => router.go(changed({ view: view === 'patterns' ? view : undefined, pattern: undefined }))
    }
  />
</header>

<search>
  <input
    type="search"
    aria-label="Search jobs"
    placeholder="Search SQL, datasets and errors"
    bind:value={() => params.q ?? '', (q) => router.replace(changed({ q }))}
  />
  {#each Object.entries(FILTERS) as [name, { label, choices }] (name)}
    <select aria-label={label} bind:value={() => params[name] ?? '', (value) => router.go(changed({ [name]: value }))}>
      <option value="">Any {label.toLowerCase()}</option>
      {#each Object.entries(choices) as [value, [words]] (value)}<option {value}>{words}</option>{/each}
    </select>
  {/each}
  {#if isFiltered}<a href={link(['jobs'], { view: params.view })}>Clear filters</a>{/if}
</search>
{#if params.pattern}<p class="detail clipped">Only jobs of the pattern <code>{params.pattern}</code></p>{/if}

{#if found.error}<p class="failure box" role="alert">{found.error}</p>{/if}
{#if rows.length > 0}
  {#if found.value?.jobs}
    <JobTable jobs={found.value.jobs} order={params.order} ordered={(order) => changed({ order })} />
  {:else if found.value?.patterns}
    <PatternTable patterns={found.value.patterns} only={(pattern) => changed({ pattern, view: undefined })} />
  {/if}
  <footer>
    <p class="detail">{rows.length} of {total.toLocaleString('en')}. The last 1,000 jobs are kept.</p>
    {#if rows.length < total}<button onclick={() => (limit += PAGE_ROWS)}>Show more</button>{/if}
  </footer>
{:else if found.loaded}
  <p class="empty">
    {#if isFiltered}
      No job passes these filters.
    {:else}
      No jobs yet. <a href={link(['query'])}>Run a query</a>, and it will be listed here.
    {/if}
  </p>
{/if}

<style>
  header,
  search,
  footer {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 8px;
  }
  input {
    flex: 100 1 240px;
  }
  select {
    flex: 1 1 130px;
  }
  code {
    font-family: var(--mono);
  }
</style>
