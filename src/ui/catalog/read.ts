import type { Lochan } from '../../client';
import { quoteName } from '../../sql/names';
import {
  HIDING,
  type Column,
  type Contents,
  type Dataset,
  type Folder,
  type Link,
  type Reflection,
  type SavedQuery,
  type Source,
} from './items';

/** Gives the rows that have a key. */
function indexed<Row>(rows: readonly Row[], keyOf: (row: Row) => string | null): (key: string | null) => Row[] {
  const groups = new Map<string | null, Row[]>(rows.map((row) => [keyOf(row), []]));
  for (const row of rows) groups.get(keyOf(row))?.push(row);
  return (key) => groups.get(key) ?? [];
}

/** Joins the system tables into what the page shows. */
export async function readCatalog(db: Lochan): Promise<Contents> {
  const read = <Row>(from: string) => db.rows<Row & { dataset_id: string | null }>(`FROM ${from}`);
  const [datasets, columns, reflections, folders, tags, lineage, sources, queries, settings] = await Promise.all([
    read<Dataset>('sys.datasets'),
    read<Column & { position: number }>('sys.columns'),
    read<Reflection>('sys.reflections'),
    read<Folder>('sys.folders'),
    read<{ path: string; tag: string }>('sys.tags'),
    read<Link & { upstream_id: string | null; upstream_path: string }>('sys.lineage'),
    read<Source>('sys.sources'),
    db.documents.list<SavedQuery['value']>('query'),
    db.documents.list(HIDING.kind),
  ]);
  const hidden = new Set(settings.map(({ name, dataset }) => name === HIDING.name && dataset?.id));
  const byName = (a: { name: string }, b: { name: string }): number => a.name.localeCompare(b.name);
  const ofDataset = <Row extends { dataset_id: string | null }>(rows: readonly Row[]) =>
    indexed(rows, (row) => row.dataset_id);
  const [columnsOf, reflectionsOf, tagsOf] = [ofDataset(columns), ofDataset(reflections), ofDataset(tags)];
  const [hostsOf, upstreamOf] = [ofDataset(sources), ofDataset(lineage)];
  const downstreamOf = indexed(lineage, (row) => row.upstream_id);
  return {
    // A program may have put anything there.
    queries: queries.filter(({ value, dataset }) => typeof value?.sql === 'string' && !dataset),
    datasets: datasets.sort(byName).map((dataset) => {
      const id = dataset.dataset_id;
      return {
        ...dataset,
        columns: columnsOf(id).sort((a, b) => a.position - b.position),
        reflections: reflectionsOf(id),
        tags: tagsOf(id).map(({ tag }) => tag),
        hidden: hidden.has(id),
        health: hostsOf(id).at(0),
        upstream: upstreamOf(id).map(({ upstream_path, depth }) => ({ path: upstream_path, depth })),
        downstream: downstreamOf(id),
      };
    }),
    folders: folders.sort(byName).map((folder) => ({
      ...folder,
      tags: tagsOf(null).flatMap(({ path, tag }) => (path === folder.path ? tag : [])),
    })),
    sources: hostsOf(null)
      .sort(byName)
      .map((source) => ({ ...source, path: quoteName(source.name) })),
  };
}

/** By path in lower case, both with the home space and without it. */
export const byPath = (datasets: readonly Dataset[]): ReadonlyMap<string, Dataset> =>
  new Map(
    datasets.flatMap((dataset) =>
      [dataset.path, `${dataset.folder}.${quoteName(dataset.short_name)}`].map((path) => [path.toLowerCase(), dataset]),
    ),
  );
