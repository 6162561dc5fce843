import { Program } from '../../codegen/program';
import { loadField } from '../../codegen/slots';
import { i32 } from '../../wasm/expressions';
import { inBatches } from '../pipeline/batches';
import type { Query } from '../query';
import { emitOrder, type SortField } from '../sort/order';

const TIES = 0;
const NEW_PEERS = 1;
const NEW_PARTITION = 2;

/** For each of some sorted rows, how it differs from the row before it. */
export async function findBoundaries(
  query: Query,
  address: number,
  count: number,
  stride: number,
  partitionBy: readonly SortField[],
  orderBy: readonly SortField[],
): Promise<Uint8Array> {
  const program = new Program(query);
  const marks = program.arena.allocate(count);
  const mark = program.define('boundaries', (emitter, from, to) => {
    const { f } = emitter;
    const [rows, target] = [emitter.parameter(address), emitter.parameter(marks)];
    f.for(from, to, 1, (index, next) => {
      const row = f.let(rows.add(index.mul(stride)));
      const previous = f.let(row.sub(stride));
      const stopIfDiffers = (keys: readonly SortField[]): void =>
        f.jumpIf(
          emitOrder(
            emitter,
            keys,
            (i) => loadField(f, row, keys[i].field),
            (i) => loadField(f, previous, keys[i].field),
          ),
          next,
        );
      f.storeNarrow(target.add(index), i32(NEW_PARTITION), 1);
      f.jumpIf(index.isZero(), next);
      stopIfDiffers(partitionBy);
      f.storeNarrow(target.add(index), i32(NEW_PEERS), 1);
      stopIfDiffers(orderBy);
      f.storeNarrow(target.add(index), i32(TIES), 1);
    });
  });
  await inBatches(query, count, mark);
  const boundaries = query.runtime.memory.bytes.slice(marks, marks + count);
  program.release();
  return boundaries;
}

/** Walks sorted rows, and knows the partition and the peers of the current one. Its rows count from the partition's start. */
export class Position {
  size = 0;
  row = -1;
  peerGroup = 0;
  peersStart = 0;
  peersEnd = 0;
  #groupStarts?: number[];
  #first = 0;

  constructor(
    private readonly boundaries: Uint8Array,
    private readonly address: number,
    readonly stride: number,
  ) {}

  /** Where each set of peers starts, and after the last, the partition's size. */
  get groupStarts(): readonly number[] {
    if (this.#groupStarts) return this.#groupStarts;
    const starts = (this.#groupStarts = [0]);
    for (let start = 0; start < this.size;) starts.push((start = this.#endOfPeers(start)));
    return starts;
  }

  addressOf(row: number): number {
    return this.address + (this.#first + row) * this.stride;
  }

  advance(): void {
    if (++this.row === this.size) this.#enterPartition();
    if (this.row !== this.peersEnd) return;
    this.peersStart = this.row;
    this.peersEnd = this.#endOfPeers(this.row);
    this.peerGroup++;
  }

  #endOfPeers(start: number): number {
    let end = start + 1;
    while (end < this.size && this.boundaries[this.#first + end] === TIES) end++;
    return end;
  }

  #enterPartition(): void {
    const { boundaries } = this;
    const first = (this.#first += this.size);
    let end = first + 1;
    while (end < boundaries.length && boundaries[end] !== NEW_PARTITION) end++;
    this.size = end - first;
    this.#groupStarts = undefined;
    this.row = this.peersEnd = 0;
    this.peerGroup = -1;
  }
}
