/** Which datasets read which. It all follows from the views' text, so nothing is stored and nothing can go stale. */
import type { Dataset, View } from '../../catalog/dataset';
import type { Snapshot } from '../../catalog/snapshot';
import { datasetsIn, type DatasetReference } from '../../plan/bind';
import { parse } from '../../sql/parser';

const viewReferences = new WeakMap<View, readonly DatasetReference[]>();

export function referencesOf(view: View): readonly DatasetReference[] {
  let references = viewReferences.get(view);
  if (!references) viewReferences.set(view, (references = parse(view.sql).flatMap(datasetsIn)));
  return references;
}

/** The datasets of the catalog that a view names. */
function parentsOf(dataset: Dataset, snapshot: Snapshot): Dataset[] {
  if (dataset.kind !== 'view') return [];
  return referencesOf(dataset).flatMap(
    (reference) => (reference.kind === 'path' && snapshot.find(reference.path)) || [],
  );
}

/** All that is reached from `start` in one step or more, nearest first, each with its least number of steps. */
function reach(start: readonly Dataset[], step: (dataset: Dataset) => readonly Dataset[]): Map<Dataset, number> {
  const depths = new Map(start.map((dataset) => [dataset, 0]));
  for (const [dataset, depth] of depths) {
    for (const next of step(dataset)) if (!depths.has(next)) depths.set(next, depth + 1);
  }
  for (const dataset of start) depths.delete(dataset);
  return depths;
}

export const ancestorsOf = (dataset: Dataset, snapshot: Snapshot): Map<Dataset, number> =>
  reach([dataset], (child) => parentsOf(child, snapshot));

/** The other views that read any of these datasets, through views too. */
export function dependentsOf(datasets: readonly Dataset[], snapshot: Snapshot): View[] {
  const children = new Map<string, Dataset[]>();
  for (const child of snapshot.datasets.values()) {
    for (const { id } of parentsOf(child, snapshot)) children.set(id, [...(children.get(id) ?? []), child]);
  }
  return [...reach(datasets, ({ id }) => children.get(id) ?? []).keys()].filter((dataset) => dataset.kind === 'view');
}
