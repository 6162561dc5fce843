import { SEGMENT_BYTES, SEGMENT_ROWS } from '../../segments/limits';
import { ZONE_ROWS } from '../../segments/stripe';
import type { RowSpan } from './column-reader';
import type { Chunk, RowGroup } from './footer';

interface Piece extends RowSpan {
  readonly chunks: readonly Chunk[];
}

/** What a leaf decodes at once: several small row groups, or some or all of a large one. */
export interface Portion {
  readonly pieces: readonly Piece[];
  readonly segmentCount: number;
}

/** Each piece of a row group reads all of its pages, so pieces are larger than segments, and never very many. */
const SEGMENTS_PER_PIECE = 8;
const MOST_PIECES = 32;
/** A row group that is only this much too large stays whole. */
const SLACK = 1.25;

const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

/** Rows enough for a segment, given how wide they are and that every leaf should have one. */
export function rowsPerSegment(groups: readonly RowGroup[], leafCount: number): number {
  const rowCount = sum(groups.map((group) => group.rowCount));
  const bytes = sum(groups.flatMap((group) => group.chunks.map((chunk) => chunk.decodedBytes + 8 * group.rowCount)));
  const shared = Math.max(2 * ZONE_ROWS, rowCount / leafCount);
  return Math.ceil(Math.min(SEGMENT_ROWS, shared, bytes ? (SEGMENT_BYTES * rowCount) / bytes : Infinity));
}

/** The portions themselves where they have no more rows than `limit`, and otherwise one of their first rows. */
export function firstRows(portions: Portion[], limit: number): Portion[] {
  const pieces = portions.flatMap((portion) => portion.pieces);
  if (sum(pieces.map(({ count }) => count)) <= limit) return portions;
  const taken = pieces.flatMap((piece) => {
    const count = Math.min(piece.count, limit);
    limit -= count;
    return count > 0 ? { ...piece, count } : [];
  });
  return [{ pieces: taken, segmentCount: 1 }];
}

/** Divides the rows, in their order. */
export function portionsOf(groups: readonly RowGroup[], segmentRows: number, leafCount: number): Portion[] {
  const share = sum(groups.map((group) => group.rowCount)) / leafCount;
  const pieceRows = Math.max(segmentRows * SLACK, Math.min(segmentRows * SEGMENTS_PER_PIECE, share));
  const portions: { pieces: Piece[]; rowCount: number }[] = [];
  for (const { rowCount: groupRows, chunks } of groups) {
    const step = Math.ceil(groupRows / Math.min(MOST_PIECES, Math.ceil(groupRows / pieceRows)));
    for (let offset = 0; offset < groupRows; offset += step) {
      const piece = { chunks, groupRows, offset, count: Math.min(step, groupRows - offset) };
      const last = portions.at(-1);
      if (last && last.rowCount + piece.count <= segmentRows) {
        last.pieces.push(piece);
        last.rowCount += piece.count;
      } else portions.push({ pieces: [piece], rowCount: piece.count });
    }
  }
  return portions.map(({ pieces, rowCount }) => ({
    pieces,
    segmentCount: rowCount <= segmentRows * SLACK ? 1 : Math.ceil(rowCount / segmentRows),
  }));
}
