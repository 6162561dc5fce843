/** Tells the page what commits have changed. */
import type { Catalog, Snapshot } from '../catalog/catalog';
import type { Dataset } from '../catalog/dataset';
import { dependentsOf } from './lineage/dependencies';
import type { Change } from './protocol';

const LEAST_GAP_MILLIS = 100;

/** What rows that come and go leave as it is. */
const outlineOf = (dataset: Dataset | undefined): string | undefined =>
  dataset &&
  JSON.stringify(
    dataset.kind === 'table'
      ? [dataset.path, dataset.table.columns, dataset.keys, dataset.checks]
      : [dataset.path, dataset.version],
  );

function changeBetween(before: Snapshot, after: Snapshot): Change | undefined {
  const changed: Dataset[] = [];
  let catalog = Object.entries(after).some(
    ([part, items]) =>
      items instanceof Map &&
      !['datasets', 'byPath', 'reflections', 'streams'].includes(part) &&
      items !== before[part as keyof Snapshot],
  );
  for (const id of new Set([...before.datasets.keys(), ...after.datasets.keys()])) {
    const [was, is] = [before.datasets.get(id), after.datasets.get(id)];
    if (was === is) continue;
    const isReshaped = outlineOf(was) !== outlineOf(is);
    catalog ||= isReshaped;
    if (isReshaped || was?.version !== is?.version) changed.push(...[is ?? was ?? []].flat());
  }
  const readers = (catalog ? [before, after] : [after]).flatMap((snapshot) => dependentsOf(changed, snapshot));
  const paths = new Map([...changed, ...readers].map(({ id, path }) => [id, after.datasets.get(id)?.path ?? path]));
  const datasets = Array.from(paths, ([id, path]) => ({ id, path }));
  const [reflections, streams] = [before.reflections !== after.reflections, before.streams !== after.streams];
  return datasets.length || catalog || reflections || streams ? { datasets, catalog, reflections, streams } : undefined;
}

/** The first change is told at once, and those that follow it closely are gathered. Returns the way to stop. */
export function watchChanges(catalog: Catalog, tell: (change: Change) => void): () => void {
  let told = catalog.snapshot;
  let timer: ReturnType<typeof setTimeout> | undefined;
  function look(): void {
    timer = undefined;
    const change = told === catalog.snapshot ? undefined : changeBetween(told, catalog.snapshot);
    told = catalog.snapshot;
    if (!change) return;
    timer = setTimeout(look, LEAST_GAP_MILLIS);
    tell(change);
  }
  const unsubscribe = catalog.subscribe(() => timer ?? look());
  return () => {
    unsubscribe();
    clearTimeout(timer);
  };
}
