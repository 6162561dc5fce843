import type { Dataset, Reflection } from '../catalog/items';
import { freeName } from '../names';
import type { Place } from './slot.svelte';

export const placeOf = (dataset: Dataset, reflection: Reflection): Place => ({
  dataset,
  type: reflection.type,
  name: reflection.reflection_name,
  reflection,
});

export function newPlace(dataset: Dataset, type: Place['type'], alsoTaken: readonly string[] = []): Place {
  const taken = [...dataset.reflections.map(({ reflection_name }) => reflection_name), ...alsoTaken];
  return { dataset, type, name: freeName(`${dataset.name}_${type.toLowerCase()}`, taken) };
}

/** The user's own reflections of one type, or else the place for a first one. */
export function placesOf(dataset: Dataset, type: Place['type']): Place[] {
  const existing = dataset.reflections.filter((reflection) => reflection.type === type && !reflection.automatic);
  return existing.length > 0 ? existing.map((reflection) => placeOf(dataset, reflection)) : [newPlace(dataset, type)];
}
