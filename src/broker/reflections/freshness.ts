import type { Snapshot } from '../../catalog/catalog';
import { appendedSince } from '../../catalog/dataset';
import type { DatasetVersion, Materialization } from '../../catalog/reflection';
import type { Table } from '../../catalog/table';
import type { Segment } from '../../segments/segment';

type Files = NonNullable<Materialization['files']>;

export const sameVersions = (a: readonly DatasetVersion[], b: readonly DatasetVersion[]): boolean =>
  a.length === b.length && a.every(({ id, version }, i) => id === b[i].id && version === b[i].version);

/** What a build read, as the catalog has it now. A file named by URL is checked only when a query names it. */
export const versionsNow = ({ inputs }: Pick<Materialization, 'inputs'>, snapshot: Snapshot): DatasetVersion[] =>
  inputs.flatMap((input) => {
    const dataset = snapshot.datasets.get(input.id);
    return input.url ? input : dataset ? { id: dataset.id, version: dataset.version } : [];
  });

/** With `inOrder`, new files count as appended only where they come after all of these. */
export const filesRead = ({ segments, columns }: Table, inOrder: boolean): Files => ({
  segmentIds: segments.map(({ id }) => id),
  columns: JSON.stringify(columns),
  inOrder,
});

/** The row groups of new files, if all that were read are still there. A changed file's row groups have new ids. */
function newFiles(table: Table, { segmentIds, columns, inOrder }: Files): Segment[] | undefined {
  const read = new Set(segmentIds);
  const added = table.segments.filter(({ id }) => !read.has(id));
  const isKept = inOrder
    ? segmentIds.every((id, i) => table.segments[i]?.id === id)
    : table.segments.length - added.length === segmentIds.length;
  return isKept && JSON.stringify(table.columns) === columns ? added : undefined;
}

/**
 * The rows that must be combined with a materialization for it to answer for these versions: none while it is current.
 * Gives nothing where it cannot answer.
 */
export function rowsToAdd(
  { inputs, takesAppends, files }: Materialization,
  now: readonly DatasetVersion[],
  snapshot: Snapshot,
): readonly Segment[] | undefined {
  if (inputs.length !== now.length || inputs.some(({ id }, i) => id !== now[i].id)) return undefined;
  const changed = inputs.filter(({ version }, i) => version !== now[i].version);
  if (changed.length === 0) return [];
  const dataset = takesAppends && changed.length === 1 && snapshot.datasets.get(changed[0].id);
  if (!dataset) return undefined;
  return dataset.kind === 'file' && files ? newFiles(dataset.table, files) : appendedSince(dataset, changed[0].version);
}
