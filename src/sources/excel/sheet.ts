/** A sheet as CSV, so that one reader finds titles, names and types for both. */
import { formatValue } from '../../core/format';
import { INTERVAL, TIMESTAMP } from '../../core/types';
import type { ReadOptions } from '../options';
import { readWorkbook, type Cell, type Sheet } from './workbook';

export interface SheetText extends Pick<Sheet, 'sheet' | 'sheets'> {
  readonly text: Blob;
  /** The line that each row starts in. A cell may have several. */
  readonly lines: Int32Array;
  /** What the workbook knows of a column, and its text does not show. */
  readonly kinds: readonly ('digits' | 'durations' | undefined)[];
}

const DAY = 86_400_000;
/** Excel counts a 29 February 1900, so the reader puts the days before it one too early. */
const MARCH_1900 = Date.UTC(1900, 2, 1);
const DIGITS = /^\s*[-+]?(\d+|\d{1,3}([,.' ]\d{3})+)([.,]\d+)?(e[-+]?\d+)?\s*$/i;

/** The reader rounds down, which leaves many a whole second a millisecond short. */
const millisOf = (date: Date): number => date.getTime() + Number((date.getTime() + 1) % 1000 === 0);

function dateText(millis: number): string {
  const text = formatValue(BigInt(millis < MARCH_1900 ? millis + DAY : millis) * 1000n, TIMESTAMP);
  return millis % DAY === 0 ? text.split(' ')[0] : text;
}

const quoted = (text: string): string => `"${text.replaceAll('"', '""')}"`;

/** How to write the cells of one column. */
function columnOf(cells: readonly Cell[], epoch: number, { decimal }: ReadOptions) {
  const times = cells.flatMap((cell) => (cell instanceof Date ? millisOf(cell) - epoch : []));
  // A time of day or a duration is a date in the workbook's first days.
  const isClock = times.every((time) => Math.abs(time) < 366 * DAY) && times.some((time) => time < DAY || time % DAY);
  const texts = cells.filter((cell) => typeof cell === 'string');
  const isDigits =
    !decimal && texts.length === cells.length && 2 * texts.filter((text) => DIGITS.test(text)).length >= texts.length;
  const isDurations = isClock && times.some((time) => time < 0 || time >= DAY);
  return {
    kind: isDigits ? ('digits' as const) : isDurations ? ('durations' as const) : undefined,
    write(cell: Cell): string {
      if (typeof cell === 'string') return quoted(cell);
      if (typeof cell === 'number' && decimal === ',') return quoted(String(cell).replace('.', ','));
      if (!(cell instanceof Date)) return String(cell ?? '');
      if (!isClock) return dateText(millisOf(cell));
      return formatValue({ months: 0, days: 0, micros: BigInt(millisOf(cell) - epoch) * 1000n }, INTERVAL);
    },
  };
}

/** Columns that nothing is in below the skipped rows are left out. */
export async function sheetAsText(task: { blob: Blob; name: string; options: ReadOptions }): Promise<SheetText> {
  const { blob, name, options } = task;
  const { rows, epoch, ...names } = await readWorkbook(blob, name, options.sheet);
  const table = rows.slice(options.skipRows ?? 0);
  const columns = rows[0].flatMap((_, index) => {
    const cells = table.map((row) => row[index]).filter((cell) => cell !== null);
    return cells.length > 0 ? { index, ...columnOf(cells, epoch, options) } : [];
  });
  const lines = new Int32Array(rows.length + 1).fill(1);
  const texts = rows.map((row, i) => {
    const isBlank = row.every((cell) => cell === null);
    const text = `${isBlank ? '' : columns.map(({ index, write }) => write(row[index])).join(',')}\n`;
    lines[i + 1] = lines[i] + (text.match(/\r\n?|\n/g)?.length ?? 0);
    return text;
  });
  return { ...names, text: new Blob([texts.join('')]), lines, kinds: columns.map(({ kind }) => kind) };
}
