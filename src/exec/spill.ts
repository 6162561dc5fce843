import { Heap, type Arena } from '../codegen/arena';
import type { RowLayout } from '../codegen/layout';
import { LochanError, present } from '../core/errors';
import { checksum } from '../segments/checksum';
import type { OverflowFile } from '../store/overflow';
import type { Query, Resources } from './query';
import { unpackRuns, type Packed } from './rows/packing';
import { countOf, Rows, type Run } from './rows/rows';

/** Rows that are in storage. */
export interface Spilled {
  readonly runs: Packed['runs'];
  readonly number: number;
  readonly byteCount: number;
  readonly checksum: number;
}

/** Rows in memory or in storage. */
export type Block = Run | Spilled;

/** Blocks are written once this many bytes of them wait. */
const WRITE_BYTES = 1 << 23;
/** An operator spills when queries would fill this share of the leaf's memory, if it holds a share worth spilling. */
const FULL = 0.6;
const WORTH_SPILLING = 0.1;

/** Where one query's operators put the rows that outgrow a leaf's memory. */
export class Spill {
  /** While all leaves must come to the same rows in the same order. */
  isBarred = false;
  #file?: Promise<OverflowFile>;
  #waiting: ArrayBuffer[] = [];
  #waitingBytes = 0;
  #count = 0;
  #written: Promise<void> = Promise.resolve();

  /** `always` is for tests. */
  constructor(
    private readonly leaf: Resources,
    private readonly always = false,
  ) {}

  get isPossible(): boolean {
    return this.leaf.openOverflow !== undefined && !this.isBarred;
  }

  /** Whether the operator that holds `arena` must spill. `overhead` is what more it needs to grow or to finish. */
  isDue(arena: Arena, overhead: () => number = () => 0): boolean {
    if (!this.isPossible) return false;
    if (this.always) return true;
    const { used, limit } = arena.memory;
    const busy = used - this.leaf.stripes.byteCount;
    if (busy < limit * WORTH_SPILLING) return false;
    const more = overhead();
    return busy + more > limit * FULL && arena.byteCount + more > limit * WORTH_SPILLING;
  }

  async put({ runs, bytes }: Packed): Promise<Spilled> {
    // Checksums take whole vectors.
    const block = new Uint8Array(16 * Math.ceil(bytes.length / 16) || 16);
    block.set(bytes);
    const spilled = { runs, number: this.#count++, byteCount: bytes.length, checksum: checksum(block) };
    this.#waiting.push(block.buffer);
    if ((this.#waitingBytes += bytes.length) >= WRITE_BYTES) await this.#flush();
    return spilled;
  }

  async get({ runs, number, byteCount, checksum: expected }: Spilled): Promise<Packed> {
    if (number >= this.#count - this.#waiting.length) await this.#flush();
    await this.#written;
    const block = new Uint8Array(await (await present(this.#file, 'a file that was written')).read(number));
    if (checksum(block) !== expected)
      throw new LochanError('storage', "A query's temporary data was damaged in storage. Run the query again.");
    return { runs, bytes: block.subarray(0, byteCount) };
  }

  /** Nothing waits for this. What it fails to delete, the next sweep does. */
  close(): void {
    void Promise.allSettled([this.#written]).then(() =>
      Promise.allSettled([this.#file?.then((file) => file.discard())]),
    );
  }

  /** Waits only for the write before this one, so that the query goes on while storage works. */
  async #flush(): Promise<void> {
    const [blocks, before] = [this.#waiting.splice(0), this.#written];
    const file = (this.#file ??= present(this.leaf.openOverflow, 'storage to spill to')());
    this.#waitingBytes = 0;
    this.#written = before.then(async () => (await file).append(blocks));
    // A failure is thrown by the next write or read.
    this.#written.catch(() => undefined);
    await before;
  }
}

/** Brings blocks into memory, where they stay until it is cleared. */
export class BlockReader {
  readonly #rows: Rows;
  readonly #heap: Heap;

  constructor(
    private readonly query: Query,
    arena: Arena,
    layout: RowLayout,
  ) {
    [this.#rows, this.#heap] = [new Rows(arena, layout), new Heap(arena)];
  }

  async read(block: Block): Promise<Run> {
    if ('address' in block) return block;
    const first = this.#rows.runs.length;
    unpackRuns(this.query.runtime, this.#rows, this.#heap, await this.query.spill.get(block));
    return { ...this.#rows.runs[first], count: countOf(block.runs) };
  }

  /** Each is gone once the next is asked for. */
  async *stream(blocks: readonly Block[]): AsyncGenerator<Run, undefined> {
    for (const block of blocks) {
      yield await this.read(block);
      this.clear();
    }
  }

  clear(): void {
    this.#rows.clear();
    this.#heap.reset();
  }
}
