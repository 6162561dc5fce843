import { encodeText } from '../../core/utf8';
import { readingsOf } from './readings';
import type { Dialect } from './rows';
import { isFilled, usualWidth, type SampleRow } from './sample';
import { Slots } from './slots';

export interface Heading {
  /** As the file has them, or empty where it has no header. */
  readonly names: readonly string[];
  /** The table's first row. Any above it are titles. */
  readonly first: SampleRow;
  readonly isHeader: boolean;
}

const MOST_TITLE_ROWS = 50;
const ROWS_COMPARED = 30;

const filledIn = (row: SampleRow): number => row.cells.filter(Boolean).length;
const extentOf = (row: SampleRow): number => row.cells.findLastIndex(Boolean) + 1;
const isPeriod = (cell: string): boolean => /^(1[89]|20)\d\d([-/]\d\d?){0,2}$|^\d\d?([-/.])\d\d?\3\d{2,4}$/.test(cell);

class Sample {
  private readonly parsers;
  private readonly slots = new Slots(2);
  /** The rows that are not blank. */
  readonly rows: readonly SampleRow[];
  readonly width: number;
  /** The width without the columns at the end that nothing is in. */
  readonly extent: number;

  constructor(all: readonly SampleRow[], { delimiter }: Dialect) {
    this.parsers = readingsOf(undefined, { delimiter, timeZone: 'UTC' }).flatMap(({ parse }) => parse ?? []);
    this.rows = all.filter(isFilled);
    this.width = usualWidth(this.rows).width;
    this.extent = Math.max(...this.rows.filter(({ cells }) => cells.length === this.width).map(extentOf));
  }

  /** Whether a cell is a number, a date or the like, and so hardly a name. */
  isValue(cell = ''): boolean {
    const bytes = encodeText(cell);
    return (
      /^\d+$/.test(cell) || (cell !== '' && this.parsers.some((parse) => parse(bytes, 0, bytes.length, this.slots, 0)))
    );
  }

  /** The columns that are mostly values under row `i`. */
  valueColumnsUnder(i: number): number[] {
    const rows = this.rows.slice(i + 1, i + 1 + ROWS_COMPARED);
    return [...this.rows[i].cells.keys()].filter((column) => {
      const cells = rows.map((row) => row.cells[column]).filter(Boolean);
      return 2 * cells.filter((cell) => this.isValue(cell)).length > cells.length;
    });
  }

  namesValues(i: number): boolean {
    const { cells } = this.rows[i];
    return this.valueColumnsUnder(i).some((column) => cells[column] !== '' && !this.isValue(cells[column]));
  }

  isHeader(i: number): boolean {
    const { cells } = this.rows[i];
    const values = cells.filter((cell) => this.isValue(cell));
    if (values.length === 0 || this.namesValues(i)) return true;
    // A table with a column for each year or day, whose cells are something else.
    const next = this.rows[i + 1]?.cells ?? [];
    return (
      values.every(isPeriod) && cells.some((cell, column) => isPeriod(cell) && next[column] && !isPeriod(next[column]))
    );
  }

  followsGap(i: number): boolean {
    return i > 0 && this.rows[i - 1].end < this.rows[i].start;
  }

  /** The row that the table starts with. Rows are only passed over where they clearly are no part of it. */
  findStart(): number {
    const { rows, extent } = this;
    const isFull = (row: SampleRow): boolean => row.cells.length >= extent && 2 * filledIn(row) > extent;
    const isNames = (i: number): boolean => isFull(rows[i]) && !rows[i].cells.some((cell) => this.isValue(cell));
    const last = Math.min(rows.length - 1, MOST_TITLE_ROWS);
    if (extent < 2 || isNames(0)) return 0;
    // Export details as pairs of a label and a value, and then a blank line.
    const gap = rows.slice(0, last).findIndex((_, i) => this.followsGap(i));
    const arePairs = rows.slice(0, gap).every((row) => filledIn(row) <= 2 && !this.isValue(row.cells[0]));
    if (gap > 0 && arePairs && isNames(gap) && this.namesValues(gap)) return gap;
    const full = rows.slice(0, last + 1).findIndex(isFull);
    if (full <= 0) return 0;
    const above = rows.slice(0, full);
    const areTitles = above.every((row) => row.cells.length < extent || (filledIn(row) === 1 && row.cells[0] !== ''));
    const isTextAlone = this.valueColumnsUnder(full).length === 0;
    if (this.isHeader(full) && (!isTextAlone || this.followsGap(full) || (areTitles && extent > 2))) return full;
    if (areTitles && this.followsGap(full)) return full;
    return Math.max(
      0,
      above.findIndex((row) => filledIn(row) > 1),
    );
  }
}

/** Finds a table's first row and its names. `header` is the option. Gives nothing where all rows are blank. */
export function findHeading(
  all: readonly SampleRow[],
  dialect: Dialect,
  { header, isPlaced }: { header?: boolean; isPlaced: boolean },
): Heading | undefined {
  const sample = new Sample(all, dialect);
  if (sample.rows.length === 0) return undefined;
  const start = isPlaced || header === false ? 0 : sample.findStart();
  const first = sample.rows[start];
  const isHeader = header ?? sample.isHeader(start);
  // A delimiter at the end of every line makes no column.
  const extent = Math.max(...sample.rows.slice(start).map(extentOf));
  const names = first.cells.slice(0, extent).map((cell) => (isHeader ? cell : ''));
  return { names, first, isHeader };
}
