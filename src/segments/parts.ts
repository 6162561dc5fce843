import type { ColumnStatistics } from './segment';
import { ZONE_ROWS, type Encoding } from './stripe';

/** The rows of one column, to be encoded. */
export interface ColumnRows {
  readonly rowCount: number;
  readonly nullCount: number;
  /** One byte a row; absent where no row is NULL. */
  readonly nulls?: Uint8Array;
}

/** What an encoder makes of a column. */
export interface Encoded extends Pick<ColumnStatistics, 'min' | 'max'> {
  readonly encoding: Encoding;
  readonly bytes: Uint8Array;
  readonly sketch: Uint8Array;
  /** Absent unless it was counted exactly. */
  readonly distinctCount?: number;
}

export const MAX_CODES = 2 ** 31 - 1;

export const align = (offset: number): number => Math.ceil(offset / 16) * 16;

export const zoneCount = (rowCount: number): number => Math.ceil(rowCount / ZONE_ROWS);

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export function codeWidth(codeCount: number, { nullCount }: ColumnRows): 1 | 2 | 4 {
  const needed = codeCount + Number(nullCount > 0);
  return needed <= 1 << 8 ? 1 : needed <= 1 << 16 ? 2 : 4;
}

/** Gives NULLs their code, and lays the codes out at the start of a stripe that has `spare` bytes after them. */
export function layOutCodes(codes: Int32Array, codeCount: number, rows: ColumnRows, spare = 0) {
  const { rowCount, nulls } = rows;
  if (nulls) for (let row = 0; row < rowCount; row++) if (nulls[row]) codes[row] = codeCount;
  const zones = new Uint32Array(2 * zoneCount(rowCount));
  for (let zone = 0, row = 0; row < rowCount; zone += 2) {
    let least = codes[row];
    let greatest = least;
    for (const end = Math.min(row + ZONE_ROWS, rowCount); row < end; row++) {
      const code = codes[row];
      if (code < least) least = code;
      if (code > greatest) greatest = code;
    }
    zones[zone] = least;
    zones[zone + 1] = greatest;
  }
  const width = codeWidth(codeCount, rows);
  const end = align(rowCount * width);
  const bytes = new Uint8Array(end + align(spare));
  new { 1: Uint8Array, 2: Uint16Array, 4: Int32Array }[width](bytes.buffer, 0, rowCount).set(codes);
  return { coded: { width, codeCount, zones }, bytes, end };
}

/** A stripe with `size` bytes left empty at its start, and then the bitmap of its NULLs. */
export function layOutMask(size: number, { rowCount, nulls }: ColumnRows): { bytes: Uint8Array; nullsAt: number } {
  const nullsAt = align(size);
  const bytes = new Uint8Array(nullsAt + (nulls ? align(Math.ceil(rowCount / 8)) : 0));
  if (nulls) for (let row = 0; row < rowCount; row++) if (nulls[row]) bytes[nullsAt + (row >> 3)] |= 1 << (row & 7);
  return { bytes, nullsAt };
}
