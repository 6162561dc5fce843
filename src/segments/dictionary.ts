import { viewOf } from './parts';
import { hashBytes } from './sketch';

/** Below this length, a loop copies sooner than a view of the source is made. */
const SHORT_COPY = 48;

export function copyBytes(source: Uint8Array, start: number, end: number, target: Uint8Array, at: number): void {
  if (end - start > SHORT_COPY) target.set(source.subarray(start, end), at);
  else for (let from = start, to = at; from < end;) target[to++] = source[from++];
}

/** Orders two of the entries that `offsets` marks off in `bytes`. */
export function compareEntries(bytes: Uint8Array, offsets: Int32Array, a: number, b: number): number {
  const startA = offsets[a];
  const startB = offsets[b];
  const lengthA = offsets[a + 1] - startA;
  const lengthB = offsets[b + 1] - startB;
  for (let i = 0, end = Math.min(lengthA, lengthB); i < end; i++) {
    const difference = bytes[startA + i] - bytes[startB + i];
    if (difference !== 0) return difference;
  }
  return lengthA - lengthB;
}

/** No dictionary has this many entries, and the rest of a double's 53 bits hold a digit. */
const ENTRY_SPAN = 2 ** 27;
const DIGIT_BYTES = 3;
const FEW_ENTRIES = 16;
const DEEPEST = 256;

/**
 * Sorts distinct entries that agree in their first `depth` bytes. The next few bytes and the entry make one number, so
 * that the typed array's own sort does the work without a call for each comparison.
 */
function sortEntries(bytes: Uint8Array, offsets: Int32Array, order: Int32Array, depth: number): void {
  if (order.length <= FEW_ENTRIES || depth > DEEPEST) {
    order.sort((a, b) => compareEntries(bytes, offsets, a, b));
    return;
  }
  const keys = new Float64Array(order.length);
  for (let i = 0; i < order.length; i++) {
    const start = offsets[order[i]] + depth;
    const length = Math.min(offsets[order[i] + 1] - start, DIGIT_BYTES);
    let digit = 0;
    for (let at = 0; at < DIGIT_BYTES; at++) digit = (digit << 8) | (at < length ? bytes[start + at] : 0);
    keys[i] = (4 * digit + length) * ENTRY_SPAN + order[i];
  }
  keys.sort();
  for (let start = 0, end = 0; start < keys.length; start = end) {
    const least = Math.floor(keys[start] / ENTRY_SPAN) * ENTRY_SPAN;
    for (; end < keys.length && keys[end] < least + ENTRY_SPAN; end++) order[end] = keys[end] - least;
    if (end - start > 1) sortEntries(bytes, offsets, order.subarray(start, end), depth + DIGIT_BYTES);
  }
}

/** Numbers distinct strings of bytes in the order that they come, up to a limit. */
export class Dictionary {
  size = 0;
  bytes = new Uint8Array(1024);
  readonly offsets: Int32Array;
  readonly hashes: Int32Array;
  #view = viewOf(this.bytes);
  /** Open addressing, at most half full. A slot has its entry's number plus one. */
  readonly #slots: Int32Array;

  constructor(private readonly limit: number) {
    this.offsets = new Int32Array(limit + 1);
    this.hashes = new Int32Array(limit);
    this.#slots = new Int32Array(2 << (32 - Math.clz32(limit)));
  }

  /** The number of the entry with these bytes, or -1 if it would be one too many. `view` shows `source`. */
  add(source: Uint8Array, view: DataView, start: number, end: number): number {
    const hash = hashBytes(view, start, end);
    const slots = this.#slots;
    const mask = slots.length - 1;
    let slot = hash & mask;
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const entry = slots[slot] - 1;
      if (this.hashes[entry] === hash && this.#equals(entry, view, start, end)) return entry;
    }
    if (this.size === this.limit) return -1;
    const at = this.offsets[this.size];
    if (at + end - start > this.bytes.length) this.#grow(at + end - start);
    copyBytes(source, start, end, this.bytes, at);
    this.hashes[this.size] = hash;
    slots[slot] = ++this.size;
    this.offsets[this.size] = at + end - start;
    return this.size - 1;
  }

  /** The numbers of the entries, in the order of their bytes. */
  sorted(): Int32Array {
    const order = new Int32Array(this.size).map((_, entry) => entry);
    sortEntries(this.bytes, this.offsets, order, 0);
    return order;
  }

  #equals(entry: number, view: DataView, start: number, end: number): boolean {
    const own = this.#view;
    let at = this.offsets[entry];
    if (this.offsets[entry + 1] - at !== end - start) return false;
    let from = start;
    for (; from + 4 <= end; from += 4, at += 4) if (own.getInt32(at, true) !== view.getInt32(from, true)) return false;
    for (; from < end; from++, at++) if (own.getUint8(at) !== view.getUint8(from)) return false;
    return true;
  }

  #grow(needed: number): void {
    const bytes = new Uint8Array(2 * needed);
    bytes.set(this.bytes);
    this.bytes = bytes;
    this.#view = viewOf(bytes);
  }
}
