const TAB = 9;
export const LF = 10;
export const CR = 13;
const SPACE = 32;

export interface Dialect {
  readonly delimiter: number;
  /** -1 where cells are never quoted. */
  readonly quote: number;
  /** A space follows each delimiter, and is no part of the cell. */
  readonly spaced: boolean;
}

/** The text ends inside a quoted cell. */
export const UNCLOSED = -1;
/** Text follows the quote that closes a cell with a delimiter or a line break in it. */
export const MISQUOTED = -2;

export const isLineBreak = (byte: number): boolean => byte === LF || byte === CR;
export const isSpace = (byte: number): boolean => byte === SPACE || byte === TAB;

/** Where the line after the one at `at` starts, or the end of the bytes. */
export function nextLine(bytes: Uint8Array, at: number): number {
  while (at < bytes.length && !isLineBreak(bytes[at])) at++;
  return Math.min(bytes.length, at + (bytes[at] === CR && bytes[at + 1] === LF ? 2 : 1));
}

/**
 * Splits UTF-8 into rows of cells. A cell is a pair of offsets, and an empty one without quotes is (0, 0). The text
 * must end with a line break. Doubled quotes are undone in place, so it can be read only once.
 */
export class RowReader {
  /** Where the next row starts. It stays put when a row is faulty. */
  at = 0;
  private cellStart = 0;
  private cellEnd = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly dialect: Dialect,
  ) {}

  /**
   * Puts a row's first `width` cells into `cells` from `index` on. Returns how many cells the row has, not counting
   * empty ones at its end beyond `width`, or else UNCLOSED or MISQUOTED.
   */
  read(cells: Int32Array, index: number, width: number): number {
    const { bytes } = this;
    const { delimiter, quote, spaced } = this.dialect;
    let at = this.at;
    let count = 0;
    for (let cell = 0; ; cell++) {
      if (spaced && cell > 0 && bytes[at] === SPACE) at++;
      let start = at;
      let end: number;
      let byte = bytes[at];
      const after = byte === quote ? this.readQuoted(at) : 0;
      if (after < 0) return after;
      if (after > 0) {
        start = this.cellStart;
        end = this.cellEnd;
        byte = bytes[(at = after)];
      } else {
        while (byte !== delimiter && (byte > CR || (byte !== LF && byte !== CR))) byte = bytes[++at];
        end = at;
        if (start === end) start = end = 0;
      }
      if (cell < width) {
        cells[index++] = start;
        cells[index++] = end;
        count++;
      } else if (!isBlank(bytes, start, end)) count = cell + 1;
      at++;
      if (byte === delimiter) continue;
      this.at = byte === CR && at < bytes.length && bytes[at] === LF ? at + 1 : at;
      return count;
    }
  }

  /** Returns where the delimiter or line break after the cell is, a fault, or 0 if the quotes are just text. */
  private readQuoted(opening: number): number {
    const { bytes } = this;
    const { delimiter, quote } = this.dialect;
    let closing = opening + 1;
    let hasDoubled = false;
    for (; ; closing += 2, hasDoubled = true) {
      while (closing < bytes.length && bytes[closing] !== quote) closing++;
      if (closing >= bytes.length) return UNCLOSED;
      if (bytes[closing + 1] !== quote) break;
    }
    let after = closing + 1;
    while (bytes[after] === SPACE && delimiter !== SPACE) after++;
    if (bytes[after] !== delimiter && !isLineBreak(bytes[after])) {
      const isPlain = bytes.subarray(opening, closing).every((byte) => byte !== delimiter && !isLineBreak(byte));
      return isPlain ? 0 : MISQUOTED;
    }
    this.cellStart = opening + 1;
    this.cellEnd = hasDoubled ? undouble(bytes, opening + 1, closing, quote) : closing;
    return after;
  }
}

function undouble(bytes: Uint8Array, start: number, end: number, quote: number): number {
  let to = start;
  for (let from = start; from < end; from++) {
    if (bytes[from] === quote) from++;
    bytes[to++] = bytes[from];
  }
  return to;
}

export function isBlank(bytes: Uint8Array, start: number, end: number): boolean {
  while (start < end && isSpace(bytes[start])) start++;
  return start === end;
}
