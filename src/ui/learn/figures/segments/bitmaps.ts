/** What the figures of bitmaps share. */
import type { SegmentInspection } from '../../../../client';
import { formatCount } from '../../../figures';

/** As many as fit across a phone. */
export const ROWS_SHOWN = 20;

export const rowsIn = (bitmap: string): number[] => [...bitmap].flatMap((bit, row) => (bit === '1' ? row + 1 : []));

/** A strip's props for a bitmap. */
export const bits = (bitmap: string, color: string) => ({
  cells: [...bitmap],
  colorAt: (row: number): string | undefined => (bitmap[row] === '1' ? color : undefined),
  description: `Rows: ${rowsIn(bitmap).join(', ') || 'none'}`,
});

export const rowNumbers = ({ columns }: SegmentInspection): number[] => columns[0].values.map((_, row) => row + 1);

/** Says what is left out, if anything is. */
export const extentOf = ({ rowCount, segmentCount }: SegmentInspection): string =>
  [
    rowCount > ROWS_SHOWN && `These are the first ${ROWS_SHOWN} of the segment's ${formatCount(rowCount, 'row')}.`,
    segmentCount > 1 && `It is the first of ${formatCount(segmentCount, 'segment')}.`,
  ]
    .filter(Boolean)
    .join(' ');
