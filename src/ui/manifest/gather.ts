/** Finds the definitions that shared queries and charts need. */
import type { Lochan } from '../../client';
import { LochanError } from '../../core/errors';
import { quotePath } from '../../sql/names';
import { parse } from '../../sql/parser';
import { walk } from '../../sql/traversal';
import type { Dataset } from '../catalog/items';
import { partsOf } from '../catalog/paths';
import { byPath, readCatalog } from '../catalog/read';
import type { ManifestInput } from './schema';

/** What is shared, without what it reads. */
export type Subject = Pick<ManifestInput, 'queries' | 'charts' | 'dashboards'>;

/** A row of `sys.origins`. */
interface Origin {
  readonly name: string;
  readonly dataset_id: string | null;
  readonly urls: string | null;
  readonly options: string | null;
}

function pathsIn(sql: string): string[] {
  const paths: string[] = [];
  walk(parse(sql), (node) => {
    if (node.kind === 'table') paths.push(quotePath(node.name.path));
  });
  return paths;
}

function sourceOf(name: string, origin: Origin | undefined): NonNullable<ManifestInput['sources']>[number] {
  if (!origin?.urls || !origin.options) {
    const cause = origin ? 'needs keys or a signed URL' : 'is stored only in this browser';
    throw new LochanError(
      'unsupported',
      `${name} ${cause}, and a link carries neither data nor secrets. For a link, put the file on a public host, and add it by its URL.`,
    );
  }
  return { name, url: JSON.parse(origin.urls), space: !origin.dataset_id, options: JSON.parse(origin.options) };
}

export async function gather(db: Lochan, subject: Subject): Promise<ManifestInput> {
  const [{ datasets }, origins] = await Promise.all([readCatalog(db), db.rows<Origin>('FROM sys.origins')]);
  const known = byPath(datasets);
  const needed = new Set<Dataset>();
  const spaces = new Set<Origin>();

  function need(path: string): void {
    const first = partsOf(path)[0].toLowerCase();
    const space = origins.find(({ name, dataset_id }) => !dataset_id && name.toLowerCase() === first);
    const dataset = known.get(path.toLowerCase());
    if (space) spaces.add(space);
    else if (dataset && !needed.has(dataset)) {
      needed.add(dataset);
      for (const upstream of dataset.upstream) need(upstream.path);
    }
  }
  subject.queries?.flatMap(({ sql }) => pathsIn(sql)).forEach(need);
  subject.charts?.forEach(({ dataset }) => need(dataset));

  // A view has more upstream than any that it reads.
  const ordered = [...needed].sort((a, b) => a.upstream.length - b.upstream.length);
  const originOf = (id: string): Origin | undefined => origins.find(({ dataset_id }) => dataset_id === id);
  return {
    sources: [
      ...Array.from(spaces, (space) => sourceOf(space.name, space)),
      ...ordered.flatMap(({ kind, path, dataset_id }) => (kind === 'view' ? [] : sourceOf(path, originOf(dataset_id)))),
    ],
    views: ordered.flatMap(({ path, sql, column_names }) =>
      sql === null ? [] : { name: path, sql, ...(column_names && { columns: JSON.parse(column_names) }) },
    ),
    ...subject,
  };
}
