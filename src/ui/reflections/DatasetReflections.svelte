<script lang="ts">
  import type { Dataset } from '../catalog/items';
  import { freeName } from '../names';
  import ReflectionSwitch from './ReflectionSwitch.svelte';
  import type { Place } from './slot.svelte';

  const { dataset }: { dataset: Dataset } = $props();

  function placesOf(type: Place['type']): Place[] {
    const existing = dataset.reflections
      .filter((reflection) => reflection.type === type && !reflection.automatic)
      .map((reflection) => ({ dataset, type, name: reflection.reflection_name, reflection }));
    if (existing.length > 0) return existing;
    const taken = dataset.reflections.map((reflection) => reflection.reflection_name);
    return [{ dataset, type, name: freeName(`${dataset.name}_${type.toLowerCase()}`, taken) }];
  }

  const automatic = $derived(
    dataset.reflections
      .filter((reflection) => reflection.automatic)
      .map((reflection) => ({ dataset, type: reflection.type, name: reflection.reflection_name, reflection })),
  );
</script>

<h3 class="caption">Reflections</h3>
{#each [...placesOf('RAW'), ...placesOf('AGGREGATION'), ...automatic] as place (place.type + place.name)}
  <ReflectionSwitch {place} />
{/each}

<style>
  h3 {
    margin-top: 10px;
  }
</style>
