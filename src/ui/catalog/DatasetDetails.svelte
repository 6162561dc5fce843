<script lang="ts">
  import type { Dataset, Link } from './items';
  import Lazy from '../controls/Lazy.svelte';
  import { sampleAt } from '../data/samples';
  import { formatCount } from '../figures';
  import { link } from '../router.svelte';
  import HealthNote from './HealthNote.svelte';
  import Notes from './Notes.svelte';
  import Relatives from './Relatives.svelte';
  import SampleCredit from './SampleCredit.svelte';

  const { dataset, expanded }: { dataset: Dataset; expanded: boolean } = $props();

  let wasShown = $state(false);
  $effect.pre(() => {
    wasShown ||= expanded;
  });

  const sample = $derived(sampleAt(dataset.url));
  const direct = (links: readonly Link[]): string[] => links.flatMap(({ path, depth }) => (depth === 1 ? path : []));
</script>

<!-- Once shown, the reflections stay mounted, so that a build in progress can still be followed and cancelled. -->
<div hidden={!expanded}>
  {#if expanded}
    <HealthNote health={dataset.health} />
    {#if dataset.error}<p class="failure detail">{dataset.error}</p>{/if}
    <Notes item={dataset} />
    {#if sample}
      <SampleCredit {sample} />
    {:else if dataset.url ?? dataset.sql}
      <p class="detail origin" title={dataset.url ?? dataset.sql}>{dataset.url ?? dataset.sql}</p>
    {/if}
    <ul aria-label="Columns of {dataset.name}">
      {#each dataset.columns as { name, type, description }, index (index)}
        <li>
          <span class="clipped" title={description ? `${name}: ${description}` : name}>{name}</span>
          <span class="type clipped" title={type}>{type}</span>
        </li>
      {/each}
    </ul>
    <Relatives label="Depends on" paths={direct(dataset.upstream)} />
    <Relatives label="Used by" paths={direct(dataset.downstream)} />
    <p class="detail foot">
      <a href={link(['catalog', dataset.path])} aria-label="Details of {dataset.name}">Details</a>
      {#if dataset.job_count > 0}<span>Read by {formatCount(dataset.job_count, 'recent job')}</span>{/if}
    </p>
  {/if}
  {#if wasShown}<Lazy load={() => import('../reflections/DatasetReflections.svelte')} {dataset} />{/if}
</div>

<style>
  div {
    margin: 0 6px 10px 10px;
    padding-left: 12px;
    border-left: 1px solid var(--line);
  }
  p {
    margin: 2px 0 6px;
  }
  .failure {
    color: var(--danger);
  }
  .foot {
    display: flex;
    justify-content: space-between;
    margin-top: 4px;
  }
  .origin {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }
  ul {
    max-height: 330px;
    overflow: auto;
  }
  li {
    display: flex;
    justify-content: space-between;
    gap: 8px;
    line-height: 22px;
  }
  .type {
    flex: none;
    max-width: 50%;
    color: var(--muted);
    font-size: 11px;
  }
</style>
