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

/** One column of some rows that `RowReader` has split. */
export class Cells {
  /** What `parse` has made so far. */
  private slots?: Slots;
  private nulls?: Uint8Array;

  constructor(
    private readonly bytes: Uint8Array,
    /** Row `r` has its start at `r * stride` and its end after that. */
    private readonly bounds: Int32Array,
    private readonly stride: number,
    readonly count: number,
  ) {}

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

  /** Parses the rows from `from` on, and returns the first that fails, or `count`. A blank cell is NULL. */
  parse(parser: CellParser, type: SqlType, from = 0): number {
    const { bytes, bounds, stride, count } = this;
    const room = layoutOf(type) === 'i128' ? 2 * count : count;
    const slots = this.slots && this.slots.longs.length >= room ? this.slots : (this.slots = new Slots(room));
    for (let row = from, index = from * stride; row < count; row++, index += stride) {
      let start = bounds[index];
      let end = bounds[index + 1];
      while (start < end && isSpace(bytes[start])) start++;
      if (start === end) {
        (this.nulls ??= new Uint8Array(count))[row] = 1;
        continue;
      }
      while (isSpace(bytes[end - 1])) end--;
      if (!parser(bytes, start, end, slots, row)) return row;
    }
    return count;
  }

  /** The values of the last `parse`, which held for all rows, or else the text. */
  toVector(type: SqlType): Vector {
    const { count: length, nulls } = this;
    const layout = layoutOf(type);
    if (layout === 'bytes' || !this.slots) return this.toText(type);
    const { words, doubles, longs } = this.slots;
    if (layout === 'i32') return { type, length, nulls, layout, values: words.subarray(0, length) };
    if (layout === 'f64') return { type, length, nulls, layout, values: doubles.subarray(0, length) };
    return { type, length, nulls, layout, values: layout === 'i64' ? longs.subarray(0, length) : longs };
  }

  private toText(type: SqlType): Vector {
    const { bytes: source, bounds, stride, count: length } = this;
    const offsets = new Int32Array(length + 1);
    let nulls: Uint8Array | undefined;
    for (let row = 0, index = 0; row < length; row++, index += stride) {
      offsets[row + 1] = offsets[row] + bounds[index + 1] - bounds[index];
      if (bounds[index + 1] === 0) (nulls ??= new Uint8Array(length))[row] = 1;
    }
    // Four bytes are copied at a time, and the next cell overwrites what was too much.
    const bytes = new Uint8Array(offsets[length] + 3);
    const [from, to] = [new DataView(source.buffer, source.byteOffset), new DataView(bytes.buffer)];
    const lastWord = source.length - 4;
    for (let row = 0, index = 0; row < length; row++, index += stride) {
      const end = bounds[index + 1];
      let at = bounds[index];
      let out = offsets[row];
      for (; at < end && at <= lastWord; at += 4, out += 4) to.setInt32(out, from.getInt32(at, true), true);
      while (at < end) bytes[out++] = source[at++];
    }
    return { type, length, nulls, layout: 'bytes', offsets, bytes: bytes.subarray(0, offsets[length]) };
  }

  sight(row: number): Sighting {
    const [start, end] = this.bounds.subarray(row * this.stride);
    const text = decodeText(this.bytes.subarray(start, Math.min(end, start + LONGEST_SHOWN_BYTES)));
    return { text: text.trim() + (end - start > LONGEST_SHOWN_BYTES ? '…' : ''), at: start };
  }
}
