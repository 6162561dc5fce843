import { LochanError } from '../../core/errors';
import { decodeText } from '../../core/utf8';
import { readBlob, type ByteRange } from '../bytes';
import { uniqueNames } from '../names';
import type { CsvOptions } from '../options';
import { findDialect } from './dialect';
import { findHeading } from './header';
import { isLineBreak, nextLine, type Dialect } from './rows';
import { isFilled, MOST_COLUMNS, sampleRows } from './sample';
import { linesAt } from './text';

/** Where the table lies in a CSV file, and how it is written. */
export interface Layout {
  /** The file up to the end of its table, which is a line break. */
  readonly text: Blob;
  /** Where the rows start. */
  readonly start: number;
  readonly dialect: Dialect;
  readonly names: readonly string[];
  readonly hasHeader: boolean;
  /** The line that the header, or else the first row, is in. */
  readonly firstLine: number;
  /** An estimate. */
  readonly rowBytes: number;
  readonly notes: readonly string[];
}

const HEAD_BYTES = 256 * 1024;
const WINDOW_BYTES = 64 * 1024;
const SAMPLE_ROWS = 1000;
export const LONGEST_ROW_BYTES = 64 * 1024 * 1024;

/** Enough of the text from `start` on to hold two lines. */
async function readHead(text: Blob, start: number): Promise<Uint8Array> {
  for (let size = HEAD_BYTES; ; size *= 16) {
    const head = await readBlob(text, start, start + size);
    if (head.length < size || size >= LONGEST_ROW_BYTES || nextLine(head, nextLine(head, 0)) < size) return head;
  }
}

async function skipLines(text: Blob, count: number): Promise<number> {
  let start = 0;
  while (count > 0 && start < text.size) {
    const head = await readHead(text, start);
    let at = nextLine(head, 0);
    // A block's last line may go on in the next block.
    for (count--; count > 0 && nextLine(head, at) < head.length; count--) at = nextLine(head, at);
    start += at;
  }
  return start;
}

/** Cuts off blank lines at the end, and `footerRows` others. Also gives the last line that is left. */
async function trimEnd(file: Blob, footerRows: number): Promise<{ text: Blob; lastLine: string }> {
  const start = Math.max(0, file.size - WINDOW_BYTES * (1 + footerRows));
  const tail = await readBlob(file, start, file.size);
  for (let end = tail.length; ;) {
    const lineStart = tail.subarray(0, end).findLastIndex(isLineBreak) + 1;
    const line = decodeText(tail.subarray(lineStart, end));
    // Old DOS programs end a file with Ctrl-Z.
    const isBlank = footerRows > 0 ? /^[\s,;|]*$/.test(line) : line.trim() === '' || line === '\x1a';
    const isKept = !isBlank && footerRows-- <= 0;
    if (isKept || lineStart === 0) {
      return { text: new Blob([file.slice(0, start + (isKept ? end : 0)), '\n']), lastLine: line };
    }
    end = lineStart - 1;
  }
}

/** `preferred` is the delimiter that the file's name or format suggests. */
export async function findLayout(file: Blob, name: string, options: CsvOptions, preferred: string): Promise<Layout> {
  const { text, lastLine } = await trimEnd(file, options.footerRows ?? 0);
  let top = await skipLines(text, options.skipRows ?? 0);
  let head = await readHead(text, top);
  const declared = /^"?sep=(.)"?[\r\n]/i.exec(decodeText(head.subarray(0, 8)))?.[1];
  if (declared) {
    top += nextLine(head, 0);
    head = head.subarray(nextLine(head, 0));
  }
  const dialect = findDialect(head, { ...options, delimiter: options.delimiter ?? declared }, preferred);
  const rows = sampleRows(head, dialect, SAMPLE_ROWS);
  const heading = findHeading(rows, dialect, { header: options.header, isPlaced: options.skipRows !== undefined });
  const misquoted = rows.find((row) => row.cells.length === 0 && row.start < (heading?.first.start ?? Infinity));
  if (misquoted) {
    const [line] = await linesAt(text, [top + misquoted.start]);
    const advice = `Mend it, or set the option skipRows, or quote to '' if quotes are just text.`;
    throw new LochanError('bad_file', `${name} has a quote that is not closed properly in line ${line}. ${advice}`);
  }
  if (!heading) throw new LochanError('bad_file', `${name} has no rows and no column names: it is empty or blank.`);
  const { first, isHeader, names } = heading;
  if (first.cells.length > MOST_COLUMNS) {
    throw new LochanError('limit_exceeded', `${name} has more than ${MOST_COLUMNS} columns, which is the limit.`);
  }

  const notes: string[] = [];
  const given = options.names ?? [];
  if (given.length > names.length)
    throw new LochanError(
      'invalid_argument',
      `There are ${given.length} names for the ${names.length} columns of ${name}.`,
    );
  const [line] = await linesAt(text, [top + first.start]);
  if (rows.some((row) => row.start < first.start && isFilled(row))) {
    notes.push(`The table starts in line ${line}; the lines above it were left out. The option skipRows sets that.`);
  }
  if (!isHeader && options.header === undefined) {
    notes.push('The first row looks like data, so the columns are numbered. If it holds names, set the option header.');
  }
  if (/^[\s,;|"]*(grand )?(totals?|sum)\b/i.test(lastLine) && rows.length > 2) {
    notes.push('The last row looks like a total, and was read as data. Set the option footerRows to leave it out.');
  }
  return {
    text,
    start: top + (isHeader ? first.end : first.start),
    dialect,
    names: uniqueNames([...given, ...names.slice(given.length)]),
    firstLine: line,
    hasHeader: isHeader,
    rowBytes: rows[rows.length - 1].end / rows.length,
    notes,
  };
}

const GUESSES = 50;

/**
 * A place at or after `offset` where a row seems to start. A line break may lie inside quotes, which only the scan of
 * all that comes before can tell; a wrong guess costs a second scan of one chunk.
 */
async function guessRowStart({ text, dialect, names }: Layout, offset: number): Promise<number> {
  for (; offset < text.size; offset += WINDOW_BYTES - 1) {
    const window = await readBlob(text, offset, offset + WINDOW_BYTES);
    const first = nextLine(window, 0);
    if (first === window.length) continue;
    for (let at = first, guess = 0; at < window.length && guess < GUESSES; at = nextLine(window, at), guess++) {
      const rows = sampleRows(window.subarray(at), dialect, 3);
      if (rows.every(({ cells }) => cells.length === names.length)) return offset + at;
    }
    return offset + first;
  }
  return text.size;
}

/** Cuts the rows into about `count` chunks, each of which ends with a line break. */
export async function cutChunks(layout: Layout, count: number): Promise<ByteRange[]> {
  const { start, text } = layout;
  const cuts = [start];
  for (let i = 1; i <= count; i++) {
    const aim = Math.floor(start + ((text.size - start) * i) / count);
    const cut = i === count ? text.size : await guessRowStart(layout, Math.max(aim, cuts[cuts.length - 1]));
    if (cut > cuts[cuts.length - 1]) cuts.push(cut);
  }
  return cuts.slice(1).map((end, i) => ({ start: cuts[i], end }));
}
