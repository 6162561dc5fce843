import type { Scratchpad } from '../../codegen/scratchpad';
import type { SqlType } from '../../core/types';
import { decodeText } from '../../core/utf8';
import { layoutOf } from '../../core/values';
import type { Vector } from '../../core/vector';
import { copyText } from './plain-cells';
import { isSpace } from './rows';
import { Slots, type CellParser } from './slots';

/** A cell to show in a message. */
export interface Sighting {
  readonly text: string;
  /** A byte offset. */
  readonly at: number;
}

/** Some text in a scratchpad, split into rows of cells. A cell is two offsets, as `RowReader` gives them. */
export interface Grid {
  readonly pad: Scratchpad;
  readonly text: number;
  readonly size: number;
  readonly cells: number;
  readonly width: number;
  readonly rowCount: number;
  /** Where the next column of text goes. All of them together fit in `size`. */
  spare: number;
}

export const CELL_BYTES = 8;
const LONGEST_SHOWN_BYTES = 80;
const WIDEST_VALUE = 16;

/** One column of a grid, on its way to being a vector. Nothing may be allocated once the first of them is used. */
export class Cells {
  readonly count: number;
  readonly #first: number;
  readonly #stride: number;
  readonly #values: number;
  readonly #blanks: number;
  #views?: { bytes: Uint8Array; bounds: Int32Array; slots: Slots; blanks: Uint8Array };

  constructor(
    private readonly grid: Grid,
    column: number,
  ) {
    this.count = grid.rowCount;
    this.#first = grid.cells + column * CELL_BYTES;
    this.#stride = grid.width * CELL_BYTES;
    this.#values = grid.pad.allocate(WIDEST_VALUE * this.count);
    this.#blanks = grid.pad.zeroed(this.count);
  }

  /** Row `r` has its start at `r * 2 * grid.width` of `bounds`, and its end after that. */
  get #arrays(): { bytes: Uint8Array; bounds: Int32Array; slots: Slots; blanks: Uint8Array } {
    const { pad, text, size, cells } = this.grid;
    return (this.#views ??= {
      bytes: pad.view(Uint8Array, text, size),
      bounds: pad.view(Int32Array, cells, (this.count * this.#stride) / 4).subarray((this.#first - cells) / 4),
      slots: new Slots(pad.view(Float64Array, this.#values, 2 * this.count)),
      blanks: pad.view(Uint8Array, this.#blanks, this.count),
    });
  }

  /** Makes NULL of the cells that, apart from spaces around them, are one of these words. */
  blankOut(words: readonly Uint8Array[]): void {
    const { bytes, bounds } = this.#arrays;
    for (let index = 0; index < bounds.length; index += 2 * this.grid.width) {
      let [start, end] = [bounds[index], bounds[index + 1]];
      while (start < end && isSpace(bytes[start])) start++;
      while (start < end && isSpace(bytes[end - 1])) end--;
      if (words.some((word) => word.length === end - start && word.every((byte, i) => byte === bytes[start + i]))) {
        bounds[index] = bounds[index + 1] = 0;
      }
    }
  }

  /** Parses the rows from `from` to `to`, and returns the first that fails, or `to`. A blank cell is NULL. */
  parse(parser: CellParser, from = 0, to = this.count): number {
    const { pad, text } = this.grid;
    for (let row = from; row < to;) {
      const odd = parser.plain
        ? pad.call(parser.plain, row, to, this.#first, this.#stride, text, this.#values, this.#blanks)
        : row;
      // After two odd cells in a row, the rest are probably odd too.
      const end = odd === row ? to : Math.min(to, odd + 1);
      if ((row = this.#parseEach(parser, odd, end)) < end) return row;
    }
    return to;
  }

  #parseEach(parser: CellParser, from: number, to: number): number {
    const { bytes, bounds, slots, blanks } = this.#arrays;
    const stride = 2 * this.grid.width;
    for (let row = from, index = from * stride; row < to; row++, index += stride) {
      let start = bounds[index];
      let end = bounds[index + 1];
      while (start < end && isSpace(bytes[start])) start++;
      if (start === end) {
        blanks[row] = 1;
        continue;
      }
      while (isSpace(bytes[end - 1])) end--;
      if (!parser(bytes, start, end, slots, row)) return row;
    }
    return to;
  }

  /** The values that were parsed last, which must be all, or else the text. It lies in the scratchpad. */
  toVector(type: SqlType): Vector {
    const { grid, count: length } = this;
    const { slots, blanks } = this.#arrays;
    const layout = layoutOf(type);
    const start = grid.spare;
    if (layout === 'bytes')
      grid.spare += grid.pad.call(
        copyText,
        length,
        this.#first,
        this.#stride,
        grid.text,
        this.#values,
        this.#blanks,
        start,
      );
    const base = { type, length, nulls: blanks.includes(1) ? blanks : undefined };
    if (layout === 'bytes')
      return {
        ...base,
        layout,
        offsets: slots.words.subarray(0, length + 1),
        bytes: grid.pad.view(Uint8Array, start, grid.spare - start),
      };
    if (layout === 'i32') return { ...base, layout, values: slots.words.subarray(0, length) };
    if (layout === 'f64') return { ...base, layout, values: slots.doubles.subarray(0, length) };
    return { ...base, layout, values: layout === 'i64' ? slots.longs.subarray(0, length) : slots.longs };
  }

  sight(row: number): Sighting {
    const { bytes, bounds } = this.#arrays;
    const [start, end] = bounds.subarray(row * 2 * this.grid.width);
    const text = decodeText(bytes.subarray(start, Math.min(end, start + LONGEST_SHOWN_BYTES)));
    return { text: text.trim() + (end - start > LONGEST_SHOWN_BYTES ? '…' : ''), at: start };
  }
}
