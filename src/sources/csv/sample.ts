import { decodeText } from '../../core/utf8';
import { isLineBreak, nextLine, RowReader, UNCLOSED, type Dialect } from './rows';

export interface SampleRow {
  /** Trimmed. None for a row whose quotes are faulty. */
  readonly cells: readonly string[];
  readonly start: number;
  readonly end: number;
}

export const MOST_COLUMNS = 10_000;

const bounds = new Int32Array(2 * MOST_COLUMNS);

/** The first whole rows of some bytes, as text. A row of too many cells has one more than `MOST_COLUMNS`. */
export function sampleRows(head: Uint8Array, dialect: Dialect, limit: number): SampleRow[] {
  const bytes = head.slice(0, head.findLastIndex(isLineBreak) + 1);
  const reader = new RowReader(bytes, dialect);
  const rows: SampleRow[] = [];
  while (reader.at < bytes.length && rows.length < limit) {
    const start = reader.at;
    const count = reader.read(bounds, 0, MOST_COLUMNS);
    if (count === UNCLOSED && rows.length > 0) break;
    if (count < 0) reader.at = nextLine(bytes, start);
    const cells = Array.from({ length: Math.min(count, MOST_COLUMNS + 1) }, (_, i) =>
      i < MOST_COLUMNS ? decodeText(bytes.subarray(bounds[2 * i], bounds[2 * i + 1])).trim() : '',
    );
    rows.push({ cells, start, end: reader.at });
  }
  return rows;
}

export const isFilled = (row: SampleRow): boolean => row.cells.some(Boolean);

/** The commonest number of cells, the greater one of a tie, and the share of rows that have it. */
export function usualWidth(rows: readonly SampleRow[]): { width: number; share: number } {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  const [[width, count] = [0, 0]] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0]);
  return { width, share: count / Math.max(1, rows.length) };
}
