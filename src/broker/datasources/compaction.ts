/** Compaction by interval. It moves rows and may merge them, so it makes a new version of the table. */
import { replaceSegments } from '../../catalog/changes';
import type { StoredTable } from '../../catalog/dataset';
import { hullOf, type TimedSegment } from '../../catalog/datasource';
import { intervalAround } from '../../core/granularity';
import { groupBy } from '../../core/lists';
import { countRows } from '../../segments/statistics';
import type { StatementContext } from '../context';
import { balancedPart, isSmall, segmentRowsOf } from '../writes/compaction';
import { commit } from '../writes/target';
import type { Enclosed } from '../writes/writer';
import { byInterval, merged, repartitioned } from './rewrite';
import { inParts, shapeOf, sortRows, type Shape } from './shape';

/** So many segments that merging would spare are worth a new version. Reflections must then be built again. */
const SPARE_SEGMENTS = { plain: 64, reflected: 256 };
/** In idle time, an interval is written anew once this share of its rows is out of place. */
const STRAY_SHARE = 1 / 10;

/** Picks the segments to merge among those of one interval. */
type Choice = (own: readonly TimedSegment[]) => readonly TimedSegment[];

function spansIntervals(segment: TimedSegment, { datasource }: Shape): boolean {
  const { start, end } = hullOf(segment, datasource);
  return intervalAround(start, datasource.granularity).end !== end;
}

/** It was written by another granularity than the datasource's. */
function isMisplaced(segment: TimedSegment, shape: Shape): boolean {
  const { start, end } = hullOf(segment, shape.datasource);
  return segment.interval?.start !== start || segment.interval.end !== end || spansIntervals(segment, shape);
}

/** The rows of an interval that were not rolled up and sorted with most of the others. */
const strayRows = (own: readonly TimedSegment[]): number =>
  countRows(own) -
  [...groupBy(own, ({ run }) => run)].reduce((most, [run, part]) => Math.max(most, run ? countRows(part) : 0), 0);

/** With `thorough`, all that would change. Otherwise only what is worth the work. */
function untidy(shape: Shape, segmentRows: number, thorough: boolean): Choice {
  const { rollup, clusteredBy } = shape.datasource;
  const fields = new Set(shape.columns.map(({ field }) => String(field)));
  const hasDropped = ({ statistics }: TimedSegment): boolean => Object.keys(statistics).some((id) => !fields.has(id));
  return (own) => {
    if (own.some((segment) => isMisplaced(segment, shape) || (thorough && hasDropped(segment)))) return own;
    const small = own.filter((segment) => isSmall(segment, segmentRows));
    if (rollup || clusteredBy.length > 0) {
      const [rowCount, strays] = [countRows(own), strayRows(own)];
      if (strays > 0 && (thorough || rowCount <= segmentRows || strays >= rowCount * STRAY_SHARE)) return own;
    }
    return small.length > 1 && !(small[0].run && small.every(({ run }) => run === small[0].run)) ? small : [];
  };
}

/** Rewrites the chosen segments in one commit, after which the table has the shape `next`. */
async function rewrite(
  table: StoredTable,
  segments: readonly TimedSegment[],
  choose: Choice,
  context: StatementContext,
  next?: Shape,
): Promise<void> {
  const shape = next ?? shapeOf(table);
  const wide = new Set(segments.filter((segment) => spansIntervals(segment, shape)));
  const split = await repartitioned(shape, [...wide], context);
  const placed = [...segments.filter((segment) => !wide.has(segment)), ...split];
  const chosen = new Set([...byInterval(placed, shape.datasource).values()].flatMap(choose));
  const enclosed: Enclosed = new Map();
  const added = [
    ...split.filter((segment) => !chosen.has(segment)),
    ...(await merged(shape, [...chosen], context, enclosed)),
  ];
  const removed = segments.filter((segment) => wide.has(segment) || chosen.has(segment));
  if (removed.length === 0 && !next) return;
  const change = { removed, added, claims: () => Boolean(next), isEdit: false };
  await commit(context, (draft) => replaceSegments(draft, table, change, next), enclosed);
  context.catalog.discard(split.filter((segment) => chosen.has(segment)));
}

/** ALTER TABLE … COMPACT. */
export const compactWhole = (table: StoredTable, shape: Shape, context: StatementContext): Promise<void> =>
  rewrite(table, table.table.segments, untidy(shape, segmentRowsOf(context), true), context);

/** Writes all rows anew in another layout. */
export const reshape = (table: StoredTable, next: Shape, context: StatementContext): Promise<void> =>
  rewrite(table, table.table.segments, (own) => own, context, next);

/** The next step of compaction in idle time, newest first, if there is any to take. */
export function idleStep(
  table: StoredTable,
  options: StatementContext['options'],
): ((context: StatementContext) => Promise<void>) | undefined {
  const shape = shapeOf(table);
  const choose = untidy(shape, segmentRowsOf({ options }), false);
  const due = [...byInterval(table.table.segments, shape.datasource)]
    .sort(([a], [b]) => b - a)
    .map(([, own]) => choose(own))
    .filter((chosen) => chosen.length > 0);
  if (due.length === 0) return undefined;
  return (context) => rewrite(table, inParts(due, countRows, sortRows(context))[0].flat(), (own) => own, context);
}

/** Late events leave the small segments of an interval apart, where merging neighbours does not reach them. */
function scattered({ id, table: { segments } }: StoredTable, context: StatementContext): TimedSegment[] {
  const isReflected = [...context.catalog.snapshot.reflections.values()].some(({ materialization }) =>
    materialization?.inputs.some((input) => input.id === id),
  );
  const most = SPARE_SEGMENTS[isReflected ? 'reflected' : 'plain'];
  if (segments.length <= most) return [];
  const segmentRows = segmentRowsOf(context);
  const small: TimedSegment[] = segments.filter((segment) => isSmall(segment, segmentRows));
  const parts = [...groupBy(small, ({ interval }) => interval?.start).values()]
    .map((own) => own.sort((a, b) => b.rowCount - a.rowCount))
    .map((own) => balancedPart(own, segmentRows) ?? []);
  return parts.reduce((spare, part) => spare + Math.max(0, part.length - 1), 0) > most ? parts.flat() : [];
}

/** The intervals that have doubled since they were last rolled up whole, so that a row is rewritten only a few times. */
function outgrown({ table, datasource }: StoredTable, context: StatementContext): TimedSegment[] {
  if (!datasource?.rollup) return [];
  const hasDoubled = (own: readonly TimedSegment[]): boolean =>
    own.length > 1 &&
    countRows(own) <= sortRows(context) &&
    2 * strayRows(own) >= Math.max(countRows(own), segmentRowsOf(context));
  return [...byInterval(table.segments, datasource).values()].filter(hasDoubled).flat();
}

/** Does after a write what cannot wait, since a stream may leave no idle time. */
export async function compactOverdue(table: StoredTable, context: StatementContext): Promise<void> {
  const due = new Set([...scattered(table, context), ...outgrown(table, context)]);
  if (due.size > 0) await context.catalog.writing(() => rewrite(table, [...due], (own) => own, context));
}
