import type { SqlType } from '../../core/types';
import { decodeText } from '../../core/utf8';
import { layoutOf } from '../../core/values';
import type { Vector } from '../../core/vector';
import { isSpace } from './rows';
import { Slots, type CellParser } from './slots';

/** A cell to show in a message. */
export interface Sighting {
  readonly text: string;
  /** A byte offset. */
  readonly at: number;
}

const LONGEST_SHOWN_BYTES = 80;
/** Text is copied a word at a time, and the next cell overwrites what was too much. */
const WORD_BYTES = 4;

/** One column of some rows that `RowReader` has split, on its way to being a vector. */
export class Cells {
  /** What `parse` has made so far. */
  private slots = new Slots(0);
  private readonly blanks: Uint8Array;
  /** What `copyText` has made so far. */
  private offsets = new Int32Array(1);
  private text = new DataView(new ArrayBuffer(0));
  private copied = 0;
  private readonly source: DataView;

  constructor(
    private readonly bytes: Uint8Array,
    /** Row `r` has its start at `r * stride` and its end after that. */
    private readonly bounds: Int32Array,
    private readonly stride: number,
    readonly count: number,
  ) {
    this.blanks = new Uint8Array(count);
    this.source = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** Makes NULL of the cells that, apart from spaces around them, are one of these words. */
  blankOut(words: readonly Uint8Array[]): void {
    const { bytes, bounds, stride } = this;
    for (let index = 0; index < this.count * stride; index += stride) {
      let [start, end] = [bounds[index], bounds[index + 1]];
      while (start < end && isSpace(bytes[start])) start++;
      while (start < end && isSpace(bytes[end - 1])) end--;
      if (words.some((word) => word.length === end - start && word.every((byte, i) => byte === bytes[start + i]))) {
        bounds[index] = bounds[index + 1] = 0;
      }
    }
  }

  /** Parses the rows from `from` to `to`, and returns the first that fails, or `to`. A blank cell is NULL. */
  parse(parser: CellParser, type: SqlType, from = 0, to = this.count): number {
    const room = layoutOf(type) === 'i128' ? 2 * this.count : this.count;
    if (this.slots.longs.length < room) this.slots = new Slots(room);
    const { bytes, bounds, stride, slots, blanks } = this;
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

  /** Lays the text of the rows up to `to` end to end, as far as that is not done yet. */
  copyText(to: number): void {
    if (this.offsets.length <= this.count) this.offsets = new Int32Array(this.count + 1);
    const { bounds, stride, offsets, source, copied } = this;
    let size = offsets[copied];
    for (let row = copied, index = copied * stride; row < to; row++, index += stride) {
      offsets[row + 1] = size += bounds[index + 1] - bounds[index];
    }
    if (size + WORD_BYTES > this.text.byteLength) this.growText(size, to);
    const { text } = this;
    const lastWord = source.byteLength - WORD_BYTES;
    for (let row = copied, index = copied * stride; row < to; row++, index += stride) {
      const end = bounds[index + 1];
      let at = bounds[index];
      let out = offsets[row];
      for (; at < end && at <= lastWord; at += WORD_BYTES, out += WORD_BYTES)
        text.setInt32(out, source.getInt32(at, true), true);
      while (at < end) text.setUint8(out++, source.getUint8(at++));
    }
    this.copied = to;
  }

  /** Makes room for all rows, if they are like the `rows` that take `size` bytes. */
  private growText(size: number, rows: number): void {
    const expected = Math.min(this.bytes.length, Math.ceil((1.2 * size * this.count) / Math.max(1, rows)));
    const larger = new Uint8Array(expected + WORD_BYTES);
    larger.set(new Uint8Array(this.text.buffer));
    this.text = new DataView(larger.buffer);
  }

  /** The values that were parsed last, which must be all, or else the text. */
  toVector(type: SqlType): Vector {
    const { count: length } = this;
    const layout = layoutOf(type);
    if (layout === 'bytes') {
      this.copyText(length);
      const bytes = new Uint8Array(this.text.buffer, 0, this.offsets[length]);
      return { type, length, nulls: this.missing(), layout, offsets: this.offsets, bytes };
    }
    const nulls = this.blanks.includes(1) ? this.blanks : undefined;
    const { words, doubles, longs } = this.slots;
    if (layout === 'i32') return { type, length, nulls, layout, values: words.subarray(0, length) };
    if (layout === 'f64') return { type, length, nulls, layout, values: doubles.subarray(0, length) };
    return { type, length, nulls, layout, values: layout === 'i64' ? longs.subarray(0, length) : longs };
  }

  /** As text, only a cell with nothing in it, not even quotes, is NULL. */
  private missing(): Uint8Array | undefined {
    const { bounds, stride, offsets, count } = this;
    const nulls = new Uint8Array(count);
    for (let row = 0; row < count; row++) {
      if (offsets[row] === offsets[row + 1] && bounds[row * stride + 1] === 0) nulls[row] = 1;
    }
    return nulls.includes(1) ? nulls : undefined;
  }

  sight(row: number): Sighting {
    const [start, end] = this.bounds.subarray(row * this.stride);
    const text = decodeText(this.bytes.subarray(start, Math.min(end, start + LONGEST_SHOWN_BYTES)));
    return { text: text.trim() + (end - start > LONGEST_SHOWN_BYTES ? '…' : ''), at: start };
  }
}
