import { Heap, type Arena } from '../../codegen/arena';
import { copyBytes } from '../../codegen/bytes';
import { hash } from '../../codegen/hash';
import { rowLayout, type RowLayout } from '../../codegen/layout';
import { Program } from '../../codegen/program';
import { loadField } from '../../codegen/slots';
import type { ColumnId } from '../../plan/expression';
import type { Kept } from '../../plan/physical/operators';
import { i32 } from '../../wasm/expressions';
import { inParcels, loadOf, ownerOf, Partitions, trade, type Load } from '../exchange';
import { inBatches } from '../pipeline/batches';
import type { Sink } from '../pipeline/pipeline';
import type { Query } from '../query';
import { packRuns, unpackRuns } from '../rows/packing';
import { Rows, storeColumns, type Run } from '../rows/rows';
import { idsOf } from '../rows/source';
import { BlockReader, type Block, type Spilled } from '../spill';

/** Groups that keep their rows take up to this many times the rows' bytes, as their buffers double. */
const GROWTH = 3;
/** A part's rows, and the rows that are dealt into parts at once, take about this share of the memory. */
const PART_SHARE = 1 / 16;
const MOST_PARTS = 1024;
/** A product's high bits say nothing of the hash's own, by which a table of groups goes. */
const MULTIPLIER = 0x85eb_ca6b;

const sequenceOf = (block: Block): number => ('address' in block ? block : block.runs[0]).sequence;

/**
 * The input of an aggregation whose groups cannot be merged. Each group's rows come to one leaf, in their order. If
 * they outgrow its memory they are cut into parts by hash, each of which has whole groups.
 */
export class Parts {
  readonly layout: RowLayout;
  readonly sink: Sink;
  readonly #arena: Arena;
  readonly #heap: Heap;
  readonly #byOwner: Partitions;
  readonly #received: Rows;
  /** What has been spilled of each owner's rows, a run to a block. */
  readonly #spills: Spilled[][];

  /** Where it `isRouted`, the leaves share out the groups. Otherwise each has whole groups already. */
  constructor(
    private readonly query: Query,
    private readonly columns: readonly Kept[],
    private readonly keys: readonly ColumnId[],
    private readonly isRouted: boolean,
  ) {
    const layout = (this.layout = rowLayout(columns));
    const arena = (this.#arena = query.arena.child());
    const heap = (this.#heap = new Heap(arena));
    const byOwner = (this.#byOwner = new Partitions(query, layout, { arena, count: isRouted ? query.leafCount : 1 }));
    this.#received = new Rows(arena, layout);
    this.#spills = byOwner.lists.map(() => []);
    this.sink = {
      emit({ emitter, scope }) {
        const values = keys.map((id) => scope.column(id));
        const owner = isRouted ? ownerOf(query, hash(emitter, values)) : i32(0);
        storeColumns(scope, idsOf(columns), byOwner.emitAppend(emitter, owner), layout, heap);
      },
      begin: (sequence) => byOwner.lists.forEach((rows) => rows.begin(sequence)),
      rest: () => (this.#isShort ? this.#spill() : undefined),
    };
  }

  /** Gives this leaf's rows as they lie in memory, or else the blocks of each part. */
  async finish(): Promise<{ readonly runs: Iterable<Run> } | { readonly parts: Spilled[][] }> {
    const { query } = this;
    const ownBlocks = (owner: number): Block[] => [...this.#spills[owner], ...this.#byOwner.lists[owner].runs];
    const bySender = this.isRouted ? await this.#trade(ownBlocks(query.leafIndex)) : [ownBlocks(0)];
    const blocks = bySender.flat().sort((a, b) => sequenceOf(a) - sequenceOf(b));
    if (blocks.every((block) => 'address' in block)) return { runs: this.#readOnce(blocks) };
    const parts = await this.#cut(blocks);
    this.#arena.release();
    return { parts };
  }

  /** Frees the rows afterwards. Their text stays, since groups may point at it. */
  *#readOnce(runs: readonly Run[]): Generator<Run> {
    yield* runs;
    for (const rows of [...this.#byOwner.lists, this.#received]) rows.release();
  }

  get #isShort(): boolean {
    return this.query.spill.isDue(this.#arena, () => GROWTH * this.#arena.byteCount);
  }

  async #store(runs: readonly Run[]): Promise<Spilled> {
    const { query } = this;
    await query.pause();
    return query.spill.put(packRuns(query.runtime, this.layout, runs));
  }

  async #spill(): Promise<void> {
    for (const [owner, rows] of this.#byOwner.lists.entries()) {
      for (const run of rows.runs) this.#spills[owner].push(await this.#store([run]));
      rows.clear();
    }
    this.#heap.reset();
  }

  async #trade(own: Block[]): Promise<Block[][]> {
    const { query, layout } = this;
    const { lists } = this.#byOwner;
    const loadsFor = (leaf: number): Load[] => [
      ...this.#spills[leaf].map((block) => () => query.spill.get(block)),
      ...inParcels(lists[leaf].runs, layout.stride).map((runs) => loadOf(query, layout, runs)),
    ];
    const bySender = lists.map((_, leaf): Block[] => (leaf === query.leafIndex ? own : []));
    const kept = this.#received;
    const [passing, passingHeap] = [new Rows(this.#arena, layout), new Heap(this.#arena)];
    await trade(query, loadsFor, async (packed, from) => {
      if (!this.#isShort) {
        unpackRuns(query.runtime, kept, this.#heap, packed);
        for (const run of kept.runs.slice(-packed.runs.length)) bySender[from].push(run);
        return;
      }
      unpackRuns(query.runtime, passing, passingHeap, packed);
      for (const run of passing.runs) bySender[from].push(await this.#store([run]));
      passing.clear();
      passingHeap.reset();
    });
    for (const [leaf, rows] of lists.entries()) if (leaf !== query.leafIndex) rows.release();
    return bySender;
  }

  /** Deals the blocks' rows into parts in storage, and keeps their order within each. */
  async #cut(blocks: readonly Block[]): Promise<Spilled[][]> {
    const { query, layout } = this;
    const { stride } = layout;
    const partBytes = PART_SHARE * query.runtime.memory.limit;
    const total = blocks.reduce(
      (sum, block) => sum + ('address' in block ? 0 : block.byteCount),
      this.#arena.byteCount,
    );
    const count = Math.min(MOST_PARTS, 1 + Math.ceil(total / partBytes));
    const arena = this.#arena.child();
    const partitions = new Partitions(query, layout, { arena, count });
    const parts = partitions.lists.map((): Spilled[] => []);
    const deal = new Program({ ...query, arena }).define('deal', (emitter, from, to) => {
      const { f } = emitter;
      f.for(from, to, stride, (row) => {
        const values = this.keys.map((id) => loadField(f, row, layout.fields[idsOf(this.columns).indexOf(id)]));
        const part = f.let(hash(emitter, values).mul(MULTIPLIER).shrU(16).mul(emitter.parameter(count)).shrU(16));
        copyBytes(f, partitions.emitAppend(emitter, part), row, i32(stride));
      });
    });
    const reader = new BlockReader(query, arena, layout);
    for (const [i, block] of blocks.entries()) {
      const { address, count } = await reader.read(block);
      await inBatches(query, count, (from, to) => deal(address + from * stride, address + to * stride));
      if (arena.byteCount < 2 * partBytes && i + 1 < blocks.length) continue;
      for (const [part, rows] of partitions.lists.entries()) {
        for (const runs of inParcels(rows.runs, stride)) parts[part].push(await this.#store(runs));
        rows.clear();
      }
      reader.clear();
    }
    return parts;
  }
}
