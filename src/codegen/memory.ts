import { LochanError } from '../core/errors';

const PAGE = 65_536;
/** Compiled code reads and writes whole vectors, so it may touch this many bytes past the end of any block. */
const SLACK = 256;
/** Address 0 stands for no row, and no block starts below this. */
const FIRST_ADDRESS = 64;
const MOST_BYTES = 2 ** 32 - PAGE;

interface Gap {
  start: number;
  end: number;
}

/** One Wasm memory and the blocks that are taken from it. Addresses are unsigned here, and 16-byte aligned. */
export class Memory {
  readonly wasm = new WebAssembly.Memory({ initial: 2 });
  /** Views of the whole memory. Allocating may replace them, so none is kept across an allocation. */
  bytes = new Uint8Array(this.wasm.buffer);
  view = new DataView(this.wasm.buffer);
  /** Frees something that can be loaded again, the least recently used or the lowest, and tells whether there was any. */
  evict: (which: 'oldest' | 'lowest') => boolean = () => false;

  readonly limit: number;
  /** The bytes of all blocks together. */
  used = 0;
  /** In order of address, and never adjacent. */
  readonly #gaps: Gap[] = [{ start: FIRST_ADDRESS, end: this.bytes.length }];
  readonly #sizes = new Map<number, number>();

  constructor(limit: number) {
    this.limit = Math.min(limit, MOST_BYTES);
  }

  /**
   * The block's bytes are whatever was there before. A `cached` block is taken from the top of the memory and any other
   * from the bottom, so that a full cache cannot scatter a query's blocks and leave no room for a large one.
   */
  allocate(byteCount: number, cached = false): number {
    for (;;) {
      const address = this.#find(byteCount, cached);
      if (address !== undefined) return address;
      if (!this.evict(cached ? 'oldest' : 'lowest')) throw this.#exhausted(byteCount);
    }
  }

  /** For what is only nice to have in the cache: gives nothing unless half of the memory stays free. */
  allocateSpare(byteCount: number): number | undefined {
    return this.used + byteCount > this.limit / 2 ? undefined : this.#find(byteCount, true);
  }

  sizeOf(address: number): number {
    return this.#sizes.get(address) ?? 0;
  }

  free(address: number): void {
    const size = this.sizeOf(address);
    this.used -= size;
    this.#addGap(address, address + size);
    this.#sizes.delete(address);
  }

  /** Views of a block, good until the next allocation. */
  words(address: number, count: number): Uint32Array {
    return new Uint32Array(this.wasm.buffer, address, count);
  }

  #find(byteCount: number, fromTop: boolean): number | undefined {
    const size = Math.ceil((byteCount + SLACK) / 16) * 16;
    const fits = (gap: Gap): boolean => gap.end - gap.start >= size;
    do {
      const index = fromTop ? this.#gaps.findLastIndex(fits) : this.#gaps.findIndex(fits);
      if (index >= 0) return this.#take(index, size, fromTop);
    } while (this.#grow(size));
    return undefined;
  }

  #take(index: number, size: number, fromTop: boolean): number {
    const gap = this.#gaps[index];
    const address = fromTop ? (gap.end -= size) : (gap.start += size) - size;
    if (gap.start === gap.end) this.#gaps.splice(index, 1);
    this.#sizes.set(address, size);
    this.used += size;
    return address;
  }

  #addGap(start: number, end: number): void {
    const gaps = this.#gaps;
    let index = gaps.findIndex((gap) => gap.start >= end);
    if (index < 0) index = gaps.length;
    if (gaps[index]?.start === end) end = gaps.splice(index, 1)[0].end;
    if (gaps[index - 1]?.end === start) gaps[index - 1].end = end;
    else gaps.splice(index, 0, { start, end });
  }

  #grow(size: number): boolean {
    const end = this.bytes.length;
    const last = this.#gaps.at(-1);
    const needed = Math.ceil((size - (last?.end === end ? end - last.start : 0)) / PAGE);
    const allowed = Math.floor((this.limit - end) / PAGE);
    if (needed > allowed) return false;
    try {
      // Growing is slow whatever the amount, and pages cost nothing until they are touched.
      this.wasm.grow(Math.min(allowed, Math.max(needed, end / PAGE)));
    } catch (error) {
      if (error instanceof RangeError) return false;
      throw error;
    }
    this.bytes = new Uint8Array(this.wasm.buffer);
    this.view = new DataView(this.wasm.buffer);
    this.#addGap(end, this.bytes.length);
    return true;
  }

  #exhausted(byteCount: number): LochanError {
    const megabytes = (bytes: number): string => `${Math.ceil(bytes / 1e6).toLocaleString('en')} MB`;
    return new LochanError(
      'out_of_memory',
      `Out of memory: the query needs another ${megabytes(byteCount)}, and a worker's share of memoryLimit is ` +
        `${megabytes(this.limit)}. Filter or aggregate earlier, select fewer columns, or raise memoryLimit.`,
    );
  }
}
