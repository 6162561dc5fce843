import type { Snapshot } from '../../catalog/catalog';
import { appendedSince } from '../../catalog/dataset';
import type { DatasetVersion, Materialization } from '../../catalog/reflection';
import type { Segment } from '../../segments/segment';

export const sameVersions = (a: readonly DatasetVersion[], b: readonly DatasetVersion[]): boolean =>
  a.length === b.length && a.every(({ id, version }, i) => id === b[i].id && version === b[i].version);

/** What a materialization read, as the catalog has it now. A file named by URL is checked only when a query names it. */
export const versionsNow = ({ inputs }: Materialization, snapshot: Snapshot): DatasetVersion[] =>
  inputs.flatMap((input) => (input.url ? input : (snapshot.datasets.get(input.id) ?? [])));

/**
 * The rows that must be combined with a materialization for it to answer for these versions: none while it is current.
 * Gives nothing where it cannot answer.
 */
export function rowsToAdd(
  { inputs, takesAppends }: Materialization,
  now: readonly DatasetVersion[],
  snapshot: Snapshot,
): readonly Segment[] | undefined {
  if (inputs.length !== now.length || inputs.some(({ id }, i) => id !== now[i].id)) return undefined;
  const changed = inputs.filter(({ version }, i) => version !== now[i].version);
  if (changed.length === 0) return [];
  const dataset = takesAppends && changed.length === 1 && snapshot.datasets.get(changed[0].id);
  return dataset ? appendedSince(dataset, changed[0].version) : undefined;
}
