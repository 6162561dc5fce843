import { copyRows } from '../../core/slice';
import { sizeOf, type Batch } from '../../core/vector';
import { SEGMENT_BYTES, SEGMENT_ROWS } from '../../segments/limits';
import type { Segment, StripeRequest } from '../../segments/segment';
import { buildSegment, storeSegment } from '../../store/segments';
import type { LeafContext } from '../chores';
import type { Rows, StatementContext } from '../context';

export interface WrittenSegment extends Segment {
  /** It was cut for the size of its rows, so compaction cannot make it larger. */
  readonly wide?: true;
}

/** Rows of about this size are encoded in less time than it takes to hand them to a leaf and to store them apart. */
const ENCLOSED_BYTES = 256 << 10;
/** After a write's first segment, so many more are enclosed if they are this small, as those of late events are. */
const [TINY_ENCLOSED, TINY_BYTES] = [16, 32 << 10];
/** Short segments wait for the store more than for a leaf, so many may be under way at once. */
const [AHEAD_SEGMENTS, AHEAD_BYTES] = [256, 8 << 20];

/** The bytes of small segments that their commit is to store, by segment id. */
export type Enclosed = Map<string, ArrayBuffer>;

export interface RowsToStore extends Batch {
  /** No segment is to hold both these rows and earlier ones. */
  readonly startsSegment?: boolean;
}

interface Cut {
  readonly batches: Batch[];
  rowCount: number;
  byteCount: number;
}

/** A leaf's part in `writeSegments`. */
export const storeBatches = (
  { columns, batches }: { readonly columns: readonly StripeRequest[]; readonly batches: readonly Batch[] },
  { store, signal }: LeafContext,
): Promise<Segment> => storeSegment(store, columns, batches, signal);

export async function* cutSegments(
  batches: AsyncIterable<RowsToStore> | Iterable<RowsToStore>,
  segmentRows: number,
): AsyncGenerator<Cut> {
  let cut: Cut = { batches: [], rowCount: 0, byteCount: 0 };
  for await (const batch of batches) {
    if (batch.startsSegment && cut.rowCount) {
      yield cut;
      cut = { batches: [], rowCount: 0, byteCount: 0 };
    }
    const rowBytes = batch.vectors.reduce((size, vector) => size + sizeOf(vector), 0) / batch.rowCount;
    for (let start = 0; start < batch.rowCount;) {
      const room = Math.min(segmentRows - cut.rowCount, Math.ceil((SEGMENT_BYTES - cut.byteCount) / rowBytes));
      const count = Math.min(room, batch.rowCount - start);
      cut.batches.push(...(count === batch.rowCount ? [batch] : copyRows([batch], start, count)));
      cut.rowCount += count;
      cut.byteCount += count * rowBytes;
      start += count;
      if (count < room) continue;
      yield cut;
      cut = { batches: [], rowCount: 0, byteCount: 0 };
    }
  }
  if (cut.rowCount) yield cut;
}

/**
 * Stores rows as segments, in order, on all leaves at once. It reads no further ahead than a full segment for each leaf.
 * Call it within `catalog.writing`. Given `enclosed`, a few rows are put there instead, for the commit to store.
 */
export async function writeSegments(
  columns: readonly StripeRequest[],
  batches: Rows['batches'],
  { leaves, options, signal }: Pick<StatementContext, 'leaves' | 'options' | 'signal'>,
  enclosed?: Enclosed,
): Promise<WrittenSegment[]> {
  const segmentRows = options.segmentRows ?? SEGMENT_ROWS;
  const writes: Promise<WrittenSegment>[] = [];

  async function write({ batches, rowCount, byteCount }: Cut, index: number): Promise<WrittenSegment> {
    const isFew = index === 0 ? byteCount <= ENCLOSED_BYTES : index < TINY_ENCLOSED && byteCount <= TINY_BYTES;
    if (enclosed && isFew && rowCount < segmentRows) {
      const { segment, chunks } = buildSegment(columns, batches);
      if (chunks.length === 1) {
        enclosed.set(segment.id, chunks[0]);
        return segment;
      }
    }
    const segment = await leaves[index % leaves.length].perform('storeSegment', { columns, batches });
    return byteCount >= SEGMENT_BYTES / 2 ? { ...segment, wide: true } : segment;
  }

  const sizes: number[] = [];
  let [ended, bytesAhead] = [0, 0];
  // Every write is waited for, also after a failure: one that ended after the sweep would leave an orphan.
  const endings: Promise<unknown>[] = [];
  try {
    for await (const cut of cutSegments(batches, segmentRows)) {
      const isFarAhead = (ahead: number): boolean =>
        ahead > AHEAD_SEGMENTS || (ahead > leaves.length && bytesAhead >= AHEAD_BYTES);
      for (; isFarAhead(writes.length - ended); bytesAhead -= sizes[ended++]) await writes[ended];
      signal.throwIfAborted();
      writes.push(write(cut, writes.length));
      sizes.push(cut.rowCount < segmentRows ? cut.byteCount : AHEAD_BYTES);
      bytesAhead += sizes[sizes.length - 1];
      endings.push(Promise.allSettled(writes.slice(-1)));
    }
    return await Promise.all(writes);
  } finally {
    await Promise.all(endings);
  }
}
