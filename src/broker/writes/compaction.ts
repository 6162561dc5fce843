import { compactSegments } from '../../catalog/changes';
import { rowsKeptSince, type StoredTable } from '../../catalog/dataset';
import { inheritEvents, type TimedSegment } from '../../catalog/datasource';
import type { Snapshot } from '../../catalog/snapshot';
import { LochanError } from '../../core/errors';
import { columnRef } from '../../plan/expression';
import { SEGMENT_ROWS } from '../../segments/limits';
import type { StatementContext } from '../context';
import { LeavesLost, MOST_LOSSES } from '../leaves';
import { project, runDirectly, scan } from './plans';
import { commit } from './target';
import { writeSegments, type WrittenSegment } from './writer';

/** The fewest segments that are worth a merge. */
const MERGED_AT_ONCE = 8;
/** Below this share of a full segment, rewriting one costs about the same whatever its size. */
const LEAST_WEIGHT = 1 / 32;

/** The row positions where a materialization's rows end. Merging across one would hide which rows it lacks. */
function boundariesIn(table: StoredTable, snapshot: Snapshot): Set<number | undefined> {
  const inputs = [...snapshot.reflections.values()].flatMap(({ materialization }) => materialization?.inputs ?? []);
  return new Set(inputs.filter(({ id }) => id === table.id).map(({ version }) => rowsKeptSince(table, version)));
}

export const segmentRowsOf = ({ options }: Pick<StatementContext, 'options'>): number =>
  options.segmentRows ?? SEGMENT_ROWS;

export const isSmall = ({ wide, rowCount }: WrittenSegment, segmentRows: number): boolean =>
  !wide && rowCount <= segmentRows / 2;

const sameInterval = ({ interval: a }: TimedSegment, { interval: b }: TimedSegment): boolean =>
  a?.start === b?.start && a?.end === b?.end;

/** The stretches of adjacent segments that are less than half full, and of one interval. */
function smallRuns(
  segments: readonly WrittenSegment[],
  boundaries: ReadonlySet<number | undefined>,
  segmentRows: number,
) {
  const runs: WrittenSegment[][] = [[]];
  let position = 0;
  for (const [i, segment] of segments.entries()) {
    const small = isSmall(segment, segmentRows);
    if (!small || boundaries.has(position) || (i > 0 && !sameInterval(segments[i - 1], segment))) runs.push([]);
    if (small) runs[runs.length - 1].push(segment);
    position += segment.rowCount;
  }
  return runs;
}

/**
 * The longest part of a run in which no segment has over half of the rows. A merged row thus lands in a segment at
 * least twice as large, and is rewritten only a few times in all.
 */
export function balancedPart(
  run: readonly WrittenSegment[],
  segmentRows: number,
): readonly WrittenSegment[] | undefined {
  if (run.length < MERGED_AT_ONCE) return undefined;
  const weights = run.map(({ rowCount }) => Math.max(rowCount, segmentRows * LEAST_WEIGHT));
  const largest = weights.reduce((best, weight, i) => (weight > weights[best] ? i : best), 0);
  if (2 * weights[largest] <= weights.reduce((a, b) => a + b)) return run;
  return balancedPart(run.slice(largest + 1), segmentRows) ?? balancedPart(run.slice(0, largest), segmentRows);
}

async function merge(table: StoredTable, before: readonly TimedSegment[], context: StatementContext): Promise<void> {
  const rows = scan(table.table.columns, before, context);
  const batches = runDirectly(project(rows.plan, rows.columns.map(columnRef), context), context);
  const enclosed = new Map<string, ArrayBuffer>();
  const written = await writeSegments(table.table.columns, batches, context, enclosed);
  const [{ interval, version }] = before;
  const after = inheritEvents(
    interval ? written.map((segment) => ({ ...segment, interval, version })) : written,
    before,
  );
  await commit(context, (draft) => compactSegments(draft, table, { before, after }), enclosed);
}

/** Merges the small segments that a statement has left. The statement is committed by now, so this never fails it. */
export async function compact({ id }: StoredTable, context: StatementContext, losses = 0): Promise<void> {
  const { catalog, signal } = context;
  const table = catalog.snapshot.datasets.get(id);
  if (table?.kind !== 'table') return;
  const segmentRows = segmentRowsOf(context);
  try {
    for (const run of smallRuns(table.table.segments, boundariesIn(table, catalog.snapshot), segmentRows)) {
      const part = balancedPart(run, segmentRows);
      if (part) await catalog.writing(() => merge(table, part, context));
    }
    const now = catalog.snapshot.datasets.get(id);
    if (now?.kind === 'table' && now.datasource)
      await (await import('../datasources/compaction')).compactOverdue(now, context);
  } catch (error) {
    if (error instanceof LeavesLost && losses < MOST_LOSSES) return compact(table, context, losses + 1);
    const overtaken = signal.aborted || (error instanceof LochanError && error.code === 'conflict');
    if (!overtaken) console.warn('Lochan could not compact a table, and will try again at its next change.', error);
  }
}
