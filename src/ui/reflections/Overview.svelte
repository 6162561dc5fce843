<script lang="ts">
  import Section from '../controls/Section.svelte';
  import { formatBytes, formatCount, formatDuration } from '../figures';
  import { link } from '../router.svelte';
  import { search } from '../search';
  import { getWorkbench } from '../workbench.svelte';
  import Flame from './Flame.svelte';
  import TypeIcon from './TypeIcon.svelte';
  import { footprintOf, stateOf, summarize } from './wording';

  const MOST_DATASETS = 60;

  const { words }: { words: string } = $props();
  const { catalog, router } = getWorkbench();

  const all = $derived(
    catalog.datasets.flatMap((dataset) => dataset.reflections.map((reflection) => ({ dataset, reflection }))),
  );
  const found = $derived(search(all, words, ({ reflection, dataset }) => [reflection.reflection_name, dataset.name]));
  const datasets = $derived(search(catalog.listed, words, ({ name }) => [name]));
  const bytes = $derived(all.reduce((sum, { reflection }) => sum + (reflection.total_footprint_bytes ?? 0), 0));

  const savingOf = (millis: number): string =>
    millis === 0 ? '0 ms' : `${millis < 0 ? '−' : ''}${formatDuration(Math.abs(millis))}`;
</script>

<header>
  <h2 class="title">Reflections</h2>
  {#if all.length > 0}<p class="detail">{formatCount(all.length, 'reflection')} · {formatBytes(bytes)}</p>{/if}
  <input
    type="search"
    aria-label="Search reflections"
    placeholder="Search by name or dataset"
    bind:value={() => words, (q) => router.replace(link(['reflections'], { q }))}
  />
</header>

{#if found.length > 0}
  <table class="listing" aria-label="Reflections">
    <thead>
      <tr>
        <th class="name">Reflection</th>
        <th>Status</th>
        <th class="wide">Starflake</th>
        <th class="number wide">Rows</th>
        <th class="number wide">Footprint</th>
        <th class="number wide">Uses</th>
        <th class="number wide">Time saved</th>
      </tr>
    </thead>
    <tbody>
      {#each found as { dataset, reflection } (reflection.reflection_id)}
        {const { words, tone } = $derived(stateOf(reflection))}
        {const { accelerated_count: uses, time_saved_millis: saved, starflake } = $derived(reflection)}
        <tr>
          <th class="name" scope="row">
            <p class="clipped">
              <TypeIcon type={reflection.type} />
              <a href={link(['reflections', dataset.path], { view: 'advanced' })}>{reflection.reflection_name}</a>
              {#if reflection.automatic}<span class="badge">Automatic</span>{/if}
            </p>
            <p class="detail clipped">{dataset.name}: {reflection.external_reflection ?? summarize(reflection)}</p>
            <p class="detail narrow">
              {[
                footprintOf(reflection),
                formatCount(uses, 'use'),
                saved !== null && `${savingOf(saved)} saved`,
                starflake && 'starflake',
              ]
                .filter(Boolean)
                .join(' · ')}
            </p>
          </th>
          <td><span class={['badge', tone]} title={reflection.last_failure_message}>{words}</span></td>
          <td class="wide">
            {#if starflake}<Flame starflake label="Starflake" />{:else}<span class="detail">No</span>{/if}
          </td>
          <td class="number wide">{(reflection.record_count ?? 0).toLocaleString('en')}</td>
          <td class="number wide">{footprintOf(reflection)}</td>
          <td class="number wide">{uses}</td>
          <td class="number wide">
            {#if saved !== null}{savingOf(saved)}{:else}<span class="detail">
                {uses ? 'Not measured' : 'None'}
              </span>{/if}
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
  <p class="detail">
    Uses and time saved are of the last 1,000 jobs. Time is measured against queries of the same pattern that ran
    without a reflection.
  </p>
{:else if all.length > 0}
  <p class="empty">No reflection has such a name or dataset.</p>
{:else if catalog.loaded}
  <p class="empty">
    No reflections yet. A reflection is a stored copy or summary of a dataset, which queries use by themselves to get
    the same answer sooner.
  </p>
{/if}

<Section title="Make a reflection">
  <p>
    Choose a dataset, or see <a href={link(['jobs'], { view: 'patterns' })}>which queries take the most time</a> and accept
    a suggestion.
  </p>
  <ul aria-label="Datasets to accelerate">
    {#each datasets.slice(0, MOST_DATASETS) as { dataset_id, path, name } (dataset_id)}
      <li><a href={link(['reflections', path])}>{name}</a></li>
    {/each}
  </ul>
  {#if datasets.length > MOST_DATASETS}<p class="detail">Search to find the others.</p>{/if}
</Section>

<style>
  header,
  ul {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 8px 12px;
  }
  input {
    flex: 0 1 260px;
    margin-left: auto;
  }
  .name {
    width: 100%;
    max-width: 0;

    & a {
      margin-inline: 2px;
      color: inherit;
      font-weight: 600;
      text-decoration: none;

      &:hover {
        text-decoration: underline;
      }
    }
  }
  ul {
    gap: 6px;

    & a {
      display: block;
      padding: 4px 10px;
      border: 1px solid var(--edge);
      border-radius: var(--radius);
      color: inherit;
      text-decoration: none;
      overflow-wrap: anywhere;

      &:hover {
        background: var(--hover);
      }
    }
  }
  @media (width < 720px) {
    input {
      flex-grow: 1;
    }
  }
  @media (width >= 720px) {
    .narrow {
      display: none;
    }
  }
</style>
