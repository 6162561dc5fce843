import { LochanError } from '../core/errors';
import type { Segment } from '../segments/segment';
import { tableVersion, type Dataset, type StoredTable } from './dataset';
import type { Draft, TableContents } from './draft';
import { pathName } from './path';

/*
 * A change is worked out on a table as some snapshot had it, `seen`, and is then applied to the table as the draft has
 * it. Each function here says which commits in between it can live with, and throws `conflict` for the others.
 */

/** Adjacent segments, and the ones that take their place. */
export interface Replacement {
  readonly before: readonly Segment[];
  readonly after: readonly Segment[];
}

const conflict = ({ path }: Dataset): LochanError =>
  new LochanError('conflict', `"${pathName(path)}" was changed by another statement or tab meanwhile. Try again.`);

function current(draft: Draft, seen: StoredTable, compatible: (now: StoredTable) => boolean): StoredTable {
  const now = draft.snapshot.datasets.get(seen.id);
  if (now?.kind !== 'table' || !compatible(now)) throw conflict(seen);
  return now;
}

/** Keys were checked against the rows that were seen, so a table with keys must have just those. */
const keysHold = (seen: StoredTable, now: StoredTable): boolean => !now.keys.length || now.version === seen.version;

const checksHold = (seen: StoredTable, now: StoredTable): boolean =>
  !now.checks?.length || now.rewrittenAt === seen.rewrittenAt;

const sameColumns = (a: StoredTable, b: StoredTable): boolean =>
  a.table.columns === b.table.columns || JSON.stringify(a.table.columns) === JSON.stringify(b.table.columns);

function revised(draft: Draft, dataset: StoredTable, contents: Partial<TableContents>): StoredTable {
  const { columns = dataset.table.columns, segments = dataset.table.segments, keys = dataset.keys } = contents;
  const version = tableVersion(draft.commit, segments);
  const nextField = columns.reduce((next, { field }) => Math.max(next, field + 1), dataset.nextField);
  const checks = contents.checks ?? dataset.checks;
  return { ...dataset, version, keys, checks, nextField, table: { ...dataset.table, version, columns, segments } };
}

function replaced(dataset: StoredTable, replacements: readonly Replacement[]): readonly Segment[] {
  return replacements.reduce((segments, { before, after }) => {
    const start = segments.findIndex(({ id }) => id === before[0].id);
    if (start < 0 || before.some(({ id }, i) => segments[start + i]?.id !== id)) throw conflict(dataset);
    return segments.slice(0, start).concat(after, segments.slice(start + before.length));
  }, dataset.table.segments);
}

export function appendSegments(draft: Draft, seen: StoredTable, segments: readonly Segment[]): StoredTable {
  const now = current(draft, seen, (now) => sameColumns(seen, now) && keysHold(seen, now) && checksHold(seen, now));
  return draft.put(revised(draft, now, { segments: [...now.table.segments, ...segments] }));
}

/** For UPDATE and DELETE. Rows that were appended meanwhile stay as they are. */
export function rewriteSegments(
  draft: Draft,
  seen: StoredTable,
  replacements: readonly Replacement[],
  appended: readonly Segment[],
): void {
  const now = current(draft, seen, (now) => now.rewrittenAt === seen.rewrittenAt && keysHold(seen, now));
  draft.put({
    ...revised(draft, now, { segments: [...replaced(now, replacements), ...appended] }),
    rewrittenAt: draft.commit,
    editedAt: draft.commit,
  });
}

/** The same rows in the same order, in other segments: the version stays. */
export function compactSegments(draft: Draft, seen: StoredTable, replacement: Replacement): void {
  const now = current(draft, seen, (now) => sameColumns(seen, now));
  draft.put({ ...now, table: { ...now.table, segments: replaced(now, [replacement]) } });
}

/** Changes columns, keys or all the rows. */
export function alterTable(draft: Draft, seen: StoredTable, contents: Partial<TableContents>): void {
  const now = current(draft, seen, (now) => now.version === seen.version);
  draft.put({ ...revised(draft, now, contents), rewrittenAt: draft.commit, editedAt: draft.commit });
}
