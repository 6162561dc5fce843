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
  sorted(): number[] {
    const { bytes, offsets } = this;
    return Array.from({ length: this.size }, (_, entry) => entry).sort((a, b) => compareEntries(bytes, offsets, a, b));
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
