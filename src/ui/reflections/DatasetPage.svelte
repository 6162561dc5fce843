<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import type { Dataset } from '../catalog/items';
  import BackLink from '../controls/BackLink.svelte';
  import Choice from '../controls/Choice.svelte';
  import { link } from '../router.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import { newPlace, placeOf, placesOf } from './places';
  import Policy from './Policy.svelte';
  import ReflectionCard from './ReflectionCard.svelte';
  import type { Place } from './slot.svelte';
  import { TYPE_NAMES } from './wording';

  const TYPES = ['RAW', 'AGGREGATION'] as const;

  const { dataset, advanced }: { dataset: Dataset; advanced: boolean } = $props();
  const { router } = getWorkbench();

  const basic = $derived(TYPES.map((type) => placesOf(dataset, type)[0]));
  const otherCount = $derived(dataset.reflections.length - basic.filter(({ reflection }) => reflection).length);
  // A reflection that is built anew keeps its place.
  const existing = $derived(
    dataset.reflections.toSorted(
      (a, b) => b.type.localeCompare(a.type) || a.reflection_name.localeCompare(b.reflection_name),
    ),
  );
  let drafts = $state.raw<readonly Place[]>([]);

  const viewAt = (view: string): string => link(['reflections', dataset.path], { view: view === 'basic' ? '' : view });
  const draft = (type: Place['type']): Place =>
    newPlace(
      dataset,
      type,
      drafts.map(({ name }) => name),
    );
</script>

<header>
  <BackLink href={link(['reflections'])} label="All reflections" />
  <h2 class="title">Reflections of <a href={link(['catalog', dataset.path])}>{dataset.name}</a></h2>
  <Choice
    label="View"
    choices={{ basic: 'Basic', advanced: 'Advanced' }}
    bind:value={() => (advanced ? 'advanced' : 'basic'), (view) => router.go(viewAt(view))}
  />
</header>

{#if advanced}
  <div class="new">
    {#each TYPES as type (type)}
      <button onclick={() => (drafts = [draft(type), ...drafts])}>
        <Plus size={14} />New {TYPE_NAMES[type].toLowerCase()} reflection
      </button>
    {/each}
  </div>
  {#each drafts as place (place)}
    <ReflectionCard
      place={{ ...place, dataset }}
      advanced
      ondone={() => (drafts = drafts.filter((other) => other !== place))}
    />
  {/each}
  {#each existing as reflection (reflection.reflection_name)}
    <ReflectionCard place={placeOf(dataset, reflection)} advanced />
  {:else}
    {#if drafts.length === 0}<p class="empty">
        It has no reflections yet. A new one starts from suggested fields.
      </p>{/if}
  {/each}
{:else}
  {#each basic as place (place.type)}<ReflectionCard {place} />{/each}
  {#if otherCount > 0}<p><a href={viewAt('advanced')}>{otherCount} more in the advanced view</a></p>{/if}
{/if}

<Policy {dataset} />

<style>
  header,
  .new {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 8px;
  }
  .title {
    margin-right: auto;

    & a {
      color: inherit;
      text-decoration-color: var(--edge);
      text-underline-offset: 3px;
    }
  }
</style>
