import { rewriteSegments, type Replacement } from '../../catalog/changes';
import type { StoredColumn, StoredTable } from '../../catalog/dataset';
import { inheritEvents } from '../../catalog/datasource';
import { assert } from '../../core/errors';
import { BIGINT } from '../../core/types';
import type { Batch } from '../../core/vector';
import { call, choose } from '../../plan/compose';
import { columnRef, compare, isNull, literal } from '../../plan/expression';
import type { Plan } from '../../plan/logical';
import { SEGMENT_ROWS } from '../../segments/limits';
import type { Segment } from '../../segments/segment';
import { countRows } from '../../segments/statistics';
import { ZONE_ROWS } from '../../segments/stripe';
import type { StatementContext } from '../context';
import { floorTime, inParts } from '../datasources/shape';
import { runChecks } from './checks';
import { compact, isSmall } from './compaction';
import { checkKeys, checkNotNull } from './constraints';
import { filter, join, project, runDirectly, scan, sortBy, type Numbered } from './plans';
import type { Returned } from './returning';
import { withStaged } from './staging';
import { writeTableRows } from './table-rows';
import { commit } from './target';

/** What becomes of the rows that a statement picks: they are deleted, or get new values in some columns. */
type Effect = 'delete' | readonly StoredColumn[];

const BRIDGED_SEGMENTS = 32;

/** A segment, and its part in a statement. */
interface Stretch {
  readonly segment: Segment;
  readonly firstRow: number;
  changedRows: number;
}

export interface Rewrite {
  readonly rowCount: number;
  readonly replacements: readonly Replacement[];
}

function stretchesOf(segments: readonly Segment[]): Stretch[] {
  let end = 0;
  return segments.map((segment) => ({
    segment,
    firstRow: (end += segment.rowCount) - segment.rowCount,
    changedRows: 0,
  }));
}

function stretchAt(stretches: readonly Stretch[], row: number): Stretch {
  let [low, high] = [0, stretches.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (stretches[middle].firstRow <= row) low = middle;
    else high = middle - 1;
  }
  return stretches[low];
}

/** Passes changes on, and counts them by segment. */
async function* tally(changes: AsyncIterable<Batch>, stretches: readonly Stretch[]): AsyncGenerator<Batch> {
  for await (const batch of changes) {
    const [rowNumbers] = batch.vectors;
    assert(rowNumbers.layout === 'i64', 'row numbers first');
    for (let i = 0; i < batch.rowCount; i++) stretchAt(stretches, Number(rowNumbers.values[i])).changedRows++;
    yield batch;
  }
}

/** With `bridges`, a few tiny segments between changed ones are written anew too, which is quicker than going around them. */
function adjacentRuns(stretches: readonly Stretch[], bridges: boolean): Stretch[][] {
  const runs: Stretch[][] = [];
  let end = -Infinity;
  stretches.forEach((stretch, i) => {
    if (!stretch.changedRows) return;
    const isNear = i - end <= BRIDGED_SEGMENTS && stretch.firstRow - stretches[end].firstRow <= ZONE_ROWS;
    if (i === end || (bridges && isNear)) runs[runs.length - 1].push(...stretches.slice(end, i + 1));
    else runs.push([stretch]);
    end = i + 1;
  });
  return runs;
}

/** The rows of some adjacent segments after the changes, in their order; or just the `picked` ones, deleted or not. */
function changedRows(
  table: StoredTable,
  group: readonly Stretch[],
  effect: Effect,
  changes: Numbered,
  context: StatementContext,
  picked = false,
): Plan {
  const segments = group.map(({ segment }) => segment);
  const rows = scan(table.table.columns, segments, context);
  const [changed, ...values] = changes.columns.map(columnRef);
  const [start, end] = [0, countRows(segments)].map((offset) => literal(BigInt(group[0].firstRow + offset), BIGINT));
  const relevant = filter(changes.plan, compare('>=', changed, start), compare('<', changed, end));
  const matches = compare('=', columnRef(rows.rowNumber), call('-', [changed, start]));
  const joined = join(picked ? 'inner' : effect === 'delete' ? 'anti' : 'left', rows.plan, relevant, [matches]);
  const exprs = table.table.columns.map((column, i) => {
    const [old, position] = [columnRef(rows.columns[i]), effect === 'delete' ? -1 : effect.indexOf(column)];
    if (position < 0) return old;
    const cut = column.field === table.datasource?.time ? table.datasource.rollup?.granularity : undefined;
    return choose([isNull(changed)], [old], floorTime(values[position], cut ?? 'none'));
  });
  return project(sortBy(joined, rows.rowNumber), exprs, context);
}

/**
 * Writes anew the segments that have a changed row. `changes` gives each such row once: its row number, and for an
 * update its new values.
 */
export function rewriteRows(
  table: StoredTable,
  changes: Plan,
  effect: Effect,
  context: StatementContext,
  returned?: Returned,
): Promise<Rewrite> {
  const stretches = stretchesOf(table.table.segments);
  const fields = [{ name: 'changed', type: BIGINT }, ...(effect === 'delete' ? [] : effect)];
  const survives = ({ segment, changedRows }: Stretch): boolean =>
    effect !== 'delete' || changedRows < segment.rowCount;

  return withStaged(fields, tally(runDirectly(changes, context), stretches), context, async (read) => {
    // A full segment for each leaf at a time, so that no sort grows with the table.
    async function* rowsOf(run: readonly Stretch[]): AsyncGenerator<Batch> {
      const segmentRows = context.options.segmentRows ?? SEGMENT_ROWS;
      for (const group of inParts(
        run,
        ({ segment }) => (isSmall(segment, segmentRows) ? segment.rowCount : segmentRows),
        context.leaves.length * segmentRows,
      )) {
        await returned?.add(changedRows(table, group, effect, read(), context, true));
        if (group.some(survives)) yield* runDirectly(changedRows(table, group, effect, read(), context), context);
      }
    }
    const replacements: Replacement[] = [];
    for (const run of adjacentRuns(stretches, Boolean(table.datasource) && stretches.length > 4 * BRIDGED_SEGMENTS)) {
      const before = run.map(({ segment }) => segment);
      replacements.push({ before, after: inheritEvents(await writeTableRows(table, rowsOf(run), context), before) });
    }
    return { rowCount: stretches.reduce((count, stretch) => count + stretch.changedRows, 0), replacements };
  });
}

/** Checks what an update of some columns may have broken, and commits. */
export async function commitRewrite(
  table: StoredTable,
  { replacements }: Rewrite,
  updated: readonly StoredColumn[],
  context: StatementContext,
  appended: readonly Segment[] = [],
): Promise<void> {
  if (replacements.length === 0) return;
  const added = [...replacements.flatMap(({ after }) => after), ...appended];
  const replaced = new Set(replacements.flatMap(({ before }) => before));
  const kept = table.table.segments.filter((segment) => !replaced.has(segment));
  const keys = table.keys.filter(
    ({ fields }) => appended.length || updated.some(({ field }) => fields.includes(field)),
  );
  checkNotNull(table, table.table.columns, added);
  if (updated.length || appended.length) await runChecks(table, added, context);
  await checkKeys(table, keys, { kept, added }, context);
  await commit(context, (draft) => rewriteSegments(draft, table, replacements, appended));
  await compact(table, context);
}
