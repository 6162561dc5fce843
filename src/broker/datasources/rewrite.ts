/** Writes a datasource's segments anew. Nothing here commits. */
import {
  countEvents,
  hullOf,
  inheritEvents,
  withEvents,
  type Datasource,
  type TimedSegment,
} from '../../catalog/datasource';
import { newId } from '../../core/ids';
import { groupBy } from '../../core/lists';
import type { Batch } from '../../core/vector';
import { columnRef, type Expr } from '../../plan/expression';
import { countRows } from '../../segments/statistics';
import type { StatementContext } from '../context';
import { filter, project, runDirectly, scan } from '../writes/plans';
import type { Enclosed } from '../writes/writer';
import { writePartitioned } from './partition';
import { inParts, rolledUp, sorted, sortRows, timePosition, type Relation, type Shape } from './shape';

/** Without the columns that none of the segments has. */
const narrowed = ({ columns, datasource }: Shape, segments: readonly TimedSegment[]): Shape => ({
  columns: columns.filter(({ field }) => segments.some(({ statistics }) => field in statistics)),
  datasource,
});

function read({ columns }: Shape, segments: readonly TimedSegment[], context: StatementContext): Relation {
  const rows = scan(columns, segments, context);
  return { plan: rows.plan, values: rows.columns.map(columnRef) };
}

const run = ({ plan, values }: Relation, context: StatementContext): AsyncGenerator<Batch> =>
  runDirectly(project(plan, values, context), context);

export const byInterval = (segments: readonly TimedSegment[], datasource: Datasource): Map<number, TimedSegment[]> =>
  groupBy(segments, (segment) => hullOf(segment, datasource).start);

/** The rows of some segments, or those whose time passes a test, in segments of the datasource's intervals. */
export async function repartitioned(
  whole: Shape,
  segments: readonly TimedSegment[],
  context: StatementContext,
  test?: (time: Expr) => Expr,
): Promise<TimedSegment[]> {
  if (segments.length === 0) return [];
  const shape = narrowed(whole, segments);
  const { plan, values } = read(shape, segments, context);
  const rows = test ? filter(plan, test(values[timePosition(shape)])) : plan;
  return inheritEvents(await writePartitioned(shape, run({ plan: rows, values }, context), context), segments);
}

/** Merges, rolls up and sorts segments that each lie in one interval. */
export async function merged(
  whole: Shape,
  segments: readonly TimedSegment[],
  context: StatementContext,
  enclosed?: Enclosed,
): Promise<TimedSegment[]> {
  if (segments.length === 0) return [];
  const shape = narrowed(whole, segments);
  const { datasource } = shape;
  const before = byInterval(segments, datasource);
  const intervals = [...before].sort(([a], [b]) => a - b).map(([, own]) => own);
  // Equal rows meet only where an interval is taken whole.
  const units = datasource.rollup ? intervals : intervals.flat().map((segment) => [segment]);
  async function* batches(): AsyncGenerator<Batch> {
    for (const part of inParts(units, countRows, sortRows(context)))
      yield* run(sorted(shape, rolledUp(shape, read(shape, part.flat(), context), context)), context);
  }
  const after = inOneRun(await writePartitioned(shape, batches(), context, enclosed));
  if (!datasource.rollup) return after;
  return [...byInterval(after, datasource)].flatMap(([start, own]) =>
    withEvents(own, countEvents(before.get(start) ?? own)),
  );
}

export function inOneRun(segments: readonly TimedSegment[]): TimedSegment[] {
  const run = newId();
  return segments.map((segment) => ({ ...segment, run }));
}
