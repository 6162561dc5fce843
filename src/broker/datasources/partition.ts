/** Stores rows so that each segment lies in one interval. */
import { hullOf, withEvents, type TimedSegment } from '../../catalog/datasource';
import { present } from '../../core/errors';
import { groupBy } from '../../core/lists';
import { sizeOf, type Batch } from '../../core/vector';
import { columnRef, compare, literal } from '../../plan/expression';
import type { Rows, StatementContext } from '../context';
import { filter, project, runDirectly, sortBy, type Numbered } from '../writes/plans';
import { withStaged } from '../writes/staging';
import { writeSegments, type Enclosed, type RowsToStore } from '../writes/writer';
import { gatherRows } from './gather';
import { inParts, sortRows, timePosition, type Shape } from './shape';
import { Tally, type Run, type Share } from './tally';

/** Rows that are out of order are regrouped in memory up to this size. More wait in the store, and are sorted. */
const GATHERED_BYTES = 16 << 20;

interface Tallied {
  readonly batch: Batch;
  readonly runs: readonly Run[];
}

/** Some rows of one interval. */
type Piece = readonly [Share, Batch];

const newTally = (shape: Shape): Tally =>
  new Tally(shape.columns[timePosition(shape)].name, shape.datasource.granularity);

async function* tallied(shape: Shape, batches: Rows['batches'], tally: Tally): AsyncGenerator<Tallied> {
  const width = shape.columns.length;
  for await (const { rowCount, vectors } of batches) {
    const runs = tally.add(vectors[timePosition(shape)], vectors.at(width));
    yield { batch: { rowCount, vectors: vectors.slice(0, width) }, runs };
  }
}

function* piecesOf({ batch, runs }: Tallied): Generator<Piece> {
  for (const [share, own] of groupBy(runs, (run) => run.share)) yield [share, gatherRows(batch, own)];
}

async function* cutBetweenIntervals(pieces: AsyncIterable<Piece>): AsyncGenerator<RowsToStore> {
  let last: number | undefined;
  for await (const [{ start }, batch] of pieces) {
    yield { ...batch, startsSegment: start !== last };
    last = start;
  }
}

/** Reads staged rows a few intervals at a time, so that no sort grows with the data. */
async function* inTimeOrder(
  shape: Shape,
  shares: Iterable<Share>,
  read: () => Numbered,
  context: StatementContext,
): AsyncGenerator<Piece> {
  const intervals = [...shares].sort((a, b) => a.start - b.start);
  for (const part of inParts(intervals, ({ rowCount }) => rowCount, sortRows(context))) {
    const { plan, columns } = read();
    const time = columns[timePosition(shape)];
    const [start, end] = [part[0].start, part[part.length - 1].end].map((bound) => literal(BigInt(bound), time.type));
    const rows = filter(plan, compare('>=', columnRef(time), start), compare('<', columnRef(time), end));
    const ordered = project(part.length > 1 ? sortBy(rows, time) : rows, columns.map(columnRef), context);
    for await (const next of tallied(shape, runDirectly(ordered, context), newTally(shape))) yield* piecesOf(next);
  }
}

/**
 * Gives the segments in the order of their intervals. Batches may have a vector after the shape's: the number of events
 * in each row. Rows that come an interval at a time are stored as they come.
 */
export async function writePartitioned(
  shape: Shape,
  batches: Rows['batches'],
  context: StatementContext,
  enclosed?: Enclosed,
): Promise<TimedSegment[]> {
  const { columns, datasource } = shape;
  const tally = newTally(shape);
  const source = tallied(shape, batches, tally);
  const held: Tallied[] = [];
  const write = (pieces: AsyncIterable<Piece>): Promise<TimedSegment[]> =>
    writeSegments(columns, cutBetweenIntervals(pieces), context, enclosed);

  async function* withoutSorting(): AsyncGenerator<Piece> {
    for (let bytes = 0, next; !(next = await source.next()).done;) {
      if (tally.isGrouped) {
        yield* piecesOf(next.value);
        continue;
      }
      held.push(next.value);
      bytes += next.value.batch.vectors.reduce((size, vector) => size + sizeOf(vector), 0);
      if (bytes > GATHERED_BYTES || held.length * tally.shares.size > sortRows(context)) return;
    }
    yield* held
      .splice(0)
      .flatMap((rows) => [...piecesOf(rows)])
      .sort(([a], [b]) => a.start - b.start);
  }

  async function* rest(): AsyncGenerator<Batch> {
    for (const { batch } of held.splice(0)) yield batch;
    for await (const { batch } of source) yield batch;
  }

  const segments: TimedSegment[] = [];
  try {
    segments.push(...(await write(withoutSorting())));
    if (held.length > 0) {
      const writeSorted = (read: () => Numbered): Promise<TimedSegment[]> =>
        write(inTimeOrder(shape, tally.shares.values(), read, context));
      segments.push(...(await withStaged(columns, rest(), context, writeSorted)));
    }
  } finally {
    await source.return(undefined);
  }
  const timed = segments.map((segment) => ({ ...segment, interval: hullOf(segment, datasource) }));
  return [...groupBy(timed, ({ interval }) => interval.start)]
    .sort(([a], [b]) => a - b)
    .flatMap(([start, own]) => {
      const { eventCount } = present(tally.shares.get(start), 'a tallied interval');
      return eventCount ? withEvents(own, eventCount) : own;
    });
}
