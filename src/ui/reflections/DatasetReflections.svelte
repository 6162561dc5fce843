<script lang="ts">
  import type { Dataset } from '../catalog/items';
  import { placeOf, placesOf } from './places';
  import ReflectionSwitch from './ReflectionSwitch.svelte';

  const { dataset }: { dataset: Dataset } = $props();

  const automatic = $derived(
    dataset.reflections.flatMap((reflection) => (reflection.automatic ? placeOf(dataset, reflection) : [])),
  );
</script>

<h3 class="caption">Reflections</h3>
{#each [...placesOf(dataset, 'RAW'), ...placesOf(dataset, 'AGGREGATION'), ...automatic] as place (place.type + place.name)}
  <ReflectionSwitch {place} />
{/each}

<style>
  h3 {
    margin-top: 10px;
  }
</style>
