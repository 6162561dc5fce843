import type { Memory } from './memory';

/** The blocks that one query, or one step of it, has taken. They are given back together. */
export class Arena {
  readonly #blocks = new Set<number>();
  readonly #children = new Set<Arena>();

  constructor(
    readonly memory: Memory,
    private readonly parent?: Arena,
  ) {}

  get byteCount(): number {
    let sum = 0;
    for (const address of this.#blocks) sum += this.memory.sizeOf(address);
    for (const child of this.#children) sum += child.byteCount;
    return sum;
  }

  /** An arena that may be released early, and is released with this one at the latest. */
  child(): Arena {
    const child = new Arena(this.memory, this);
    this.#children.add(child);
    return child;
  }

  allocate(byteCount: number): number {
    const address = this.memory.allocate(byteCount);
    this.#blocks.add(address);
    return address;
  }

  zeroed(byteCount: number): number {
    const address = this.allocate(byteCount);
    this.memory.bytes.fill(0, address, address + byteCount);
    return address;
  }

  /** `bytes` must lie outside the memory. */
  copyIn(bytes: Uint8Array): number {
    const address = this.allocate(bytes.length);
    this.memory.bytes.set(bytes, address);
    return address;
  }

  free(address: number): void {
    if (this.#blocks.delete(address)) this.memory.free(address);
  }

  release(): void {
    for (const child of this.#children) child.release();
    for (const address of this.#blocks) this.free(address);
    if (this.parent) this.parent.#children.delete(this);
  }
}

const FIRST_CHUNK = 4096;
export const LARGEST_CHUNK = 1 << 20;

/** Where a heap keeps its next free address and the end of its chunk. */
export const CURSOR = 0;
export const LIMIT = 4;

/** Small pieces of an arena, such as text, which compiled code takes by moving a cursor. */
export class Heap {
  readonly address: number;
  /** How often it was reset. */
  generation = 0;
  #chunks: number[] = [];
  /** The chunks that hold one piece each. */
  readonly #wholes = new Set<number>();
  #chunkSize = FIRST_CHUNK / 2;

  constructor(private readonly arena: Arena) {
    this.address = arena.zeroed(8);
  }

  allocate(byteCount: number): number {
    const { memory } = this.arena;
    let start = memory.view.getUint32(this.address + CURSOR, true);
    if (start + byteCount >= memory.view.getUint32(this.address + LIMIT, true)) start = this.refill(byteCount);
    memory.view.setUint32(this.address + CURSOR, start + byteCount, true);
    return start;
  }

  /** Returns the part of the last allocation from `address` on. */
  giveBack(address: number): void {
    this.arena.memory.view.setUint32(this.address + CURSOR, address, true);
  }

  /** Moves on to a new chunk with room for `byteCount`, and gives its start. */
  refill(byteCount: number): number {
    this.#chunkSize = Math.min(this.#chunkSize * 2, LARGEST_CHUNK);
    const size = Math.max(byteCount + 1, this.#chunkSize);
    const start = this.arena.allocate(size);
    this.#chunks.push(start);
    if (byteCount >= LARGEST_CHUNK) this.#wholes.add(start);
    this.arena.memory.view.setUint32(this.address + LIMIT, start + size, true);
    return start;
  }

  /** Frees a piece if it was so large that it got a chunk to itself. It must not be the latest piece. */
  freeWhole(address: number): void {
    if (!this.#wholes.delete(address)) return;
    this.#chunks.splice(this.#chunks.lastIndexOf(address), 1);
    this.arena.free(address);
  }

  /** Forgets all that was allocated, and keeps the newest chunk to start over in. */
  reset(): void {
    this.generation++;
    if (this.#wholes.size > 0) this.#wholes.clear();
    const newest = this.#chunks.pop();
    if (newest === undefined) return;
    for (const chunk of this.#chunks) this.arena.free(chunk);
    this.#chunks = [newest];
    this.arena.memory.view.setUint32(this.address + CURSOR, newest, true);
  }
}
