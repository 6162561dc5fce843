import { LochanError } from '../core/errors';
import type { Segment } from '../segments/segment';
import { tableVersion, type Dataset, type StoredTable } from './dataset';
import { withVersions, type RetentionRule, type TimedSegment } from './datasource';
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
  const now = draft.datasets.get(seen.id) ?? draft.snapshot.datasets.get(seen.id);
  if (now?.kind !== 'table' || !compatible(now)) throw conflict(seen);
  return now;
}

/** Keys were checked against the rows that were seen, so a table with keys must have just those. */
const keysHold = (seen: StoredTable, now: StoredTable): boolean => !now.keys.length || now.version === seen.version;

const checksHold = (seen: StoredTable, now: StoredTable): boolean =>
  !now.checks?.length || now.rewrittenAt === seen.rewrittenAt;

const sameColumns = (a: StoredTable, b: StoredTable): boolean =>
  a.table.columns === b.table.columns || JSON.stringify(a.table.columns) === JSON.stringify(b.table.columns);

const layoutOf = ({ datasource }: StoredTable): string => JSON.stringify({ ...datasource, retention: undefined });

/** Whether the segments that a change claims are still just those that it saw. */
function claimHolds(seen: StoredTable, now: StoredTable, claims?: (segment: Segment) => boolean): boolean {
  if (!claims || now.table.segments === seen.table.segments) return true;
  const known = new Set(seen.table.segments.map(({ id }) => id));
  return now.table.segments.every((segment) => known.has(segment.id) || !claims(segment));
}

function revised(draft: Draft, dataset: StoredTable, contents: Partial<TableContents>): StoredTable {
  const { columns = dataset.table.columns, keys = dataset.keys } = contents;
  const layout = contents.datasource ?? dataset.datasource;
  const datasource = layout && { ...layout, retention: dataset.datasource?.retention };
  const listed = contents.segments ?? dataset.table.segments;
  const segments = datasource ? withVersions(listed, dataset.table.segments, datasource) : listed;
  const version = tableVersion(draft.commit, segments);
  const nextField = columns.reduce((next, { field }) => Math.max(next, field + 1), dataset.nextField);
  const checks = contents.checks ?? dataset.checks;
  const table = { ...dataset.table, version, columns, segments };
  return { ...dataset, version, keys, checks, nextField, table, datasource };
}

function replaced(dataset: StoredTable, replacements: readonly Replacement[]): readonly Segment[] {
  return replacements.reduce((segments, { before, after }) => {
    const start = segments.findIndex(({ id }) => id === before[0].id);
    if (start < 0 || before.some(({ id }, i) => segments[start + i]?.id !== id)) throw conflict(dataset);
    return segments.slice(0, start).concat(after, segments.slice(start + before.length));
  }, dataset.table.segments);
}

/** `contents` may add columns after those that were seen. */
export function appendSegments(
  draft: Draft,
  seen: StoredTable,
  segments: readonly Segment[],
  { columns = seen.table.columns, datasource }: Partial<TableContents> = {},
  claims?: (segment: Segment) => boolean,
): StoredTable {
  const widens = columns.length > seen.table.columns.length;
  const fits = (now: StoredTable): boolean =>
    sameColumns(seen, now) && layoutOf(seen) === layoutOf(now) && (!widens || now.nextField === seen.nextField);
  const now = current(
    draft,
    seen,
    (now) => fits(now) && keysHold(seen, now) && checksHold(seen, now) && claimHolds(seen, now, claims),
  );
  const contents = {
    segments: [...now.table.segments, ...segments],
    columns: widens ? columns : undefined,
    datasource,
  };
  return draft.put({ ...revised(draft, now, contents), rewrittenAt: widens ? draft.commit : now.rewrittenAt });
}

interface Exchange {
  readonly removed: readonly Segment[];
  readonly added: readonly Segment[];
  /** Whether a segment that was added meanwhile should have been among those removed. */
  readonly claims: (segment: Segment) => boolean;
  /** It changes what the rows say, and not only how they are stored. */
  readonly isEdit: boolean;
}

/**
 * For a datasource's overwrites, retention and compaction. These move rows, so no earlier version is still the table's
 * first rows, and the segments may as well be put in the order of time.
 */
export function replaceSegments(
  draft: Draft,
  seen: StoredTable,
  { removed, added, claims, isEdit }: Exchange,
  contents: Partial<TableContents> = {},
): void {
  const now = current(
    draft,
    seen,
    (now) => now.rewrittenAt === seen.rewrittenAt && keysHold(seen, now) && claimHolds(seen, now, claims),
  );
  const gone = new Set(removed.map(({ id }) => id));
  const kept = now.table.segments.filter(({ id }) => !gone.has(id));
  if (kept.length + gone.size !== now.table.segments.length) throw conflict(seen);
  const startOf = ({ interval }: TimedSegment): number => Math.max(interval?.start ?? 0, -Number.MAX_VALUE);
  const segments = [...kept, ...added].sort((a, b) => startOf(a) - startOf(b));
  const editedAt = isEdit ? draft.commit : now.editedAt;
  draft.put({ ...revised(draft, now, { ...contents, segments }), rewrittenAt: draft.commit, editedAt });
}

export function setRetention(draft: Draft, seen: StoredTable, retention?: readonly RetentionRule[]): StoredTable {
  const now = current(draft, seen, ({ datasource }) => datasource !== undefined);
  return draft.put({ ...now, datasource: now.datasource && { ...now.datasource, retention } });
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
