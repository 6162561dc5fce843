import { ZONE_ROWS } from './stripe';

/** The rows at which a segment is cut: 122,880, which is also the usual size of a Parquet row group. */
export const SEGMENT_ROWS = 15 * ZONE_ROWS;

/** The size of its vectors at which a segment of wide rows is cut sooner. */
export const SEGMENT_BYTES = 48 << 20;
