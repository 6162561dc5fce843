import type { Arena, Heap } from '../../codegen/arena';
import { copyBytes } from '../../codegen/bytes';
import type { Emitter } from '../../codegen/emitter';
import { hash } from '../../codegen/hash';
import { FAN_IN, type OperatorOf } from '../../plan/physical/operators';
import { i32, type I32 } from '../../wasm/expressions';
import type { Label } from '../../wasm/function';
import { inParcels, ownerOf, Partitions, tradeRows, type Overflowing } from '../exchange';
import { Runner } from '../pipeline/run';
import type { Scope } from '../pipeline/scope';
import type { Partials } from '../protocol';
import type { Query } from '../query';
import { packRuns, unpackRuns, type Packed } from '../rows/packing';
import { countOf, Rows, type Run } from '../rows/rows';
import { idsOf, rowSource, type Relation } from '../rows/source';
import type { Spilled } from '../spill';
import { HASH, MOST_INDEX_BYTES, type Groups } from './groups';
import { readHashed } from './staging';

/** Spilled groups are cut into this many partitions for each leaf, and a partition that is too large is cut again. */
const PARTITION_BITS = 5;
const PARTITIONS = 1 << PARTITION_BITS;
/** One for each round of cutting. A product's high bits say nothing of the hash's own, by which the index goes. */
const MULTIPLIERS = [0x85eb_ca6b, 0xc2b2_ae35, 0x27d4_eb2f];

const MOST_PARTIAL_BYTES = 1 << 24;

/** The groups of an aggregation, with the memory that they and their text lie in. */
export interface Table {
  readonly groups: Groups;
  readonly arena: Arena;
  readonly heap: Heap;
  /** Grows the indexes that are about to, in turns. */
  makeRoom(): Promise<void> | undefined;
  /** Emits the code that adds a partial group, whose keys are in scope, to its group. */
  emitMerge(scope: Scope, partial: I32, keyHash?: I32): void;
}

/** Spilled partial groups by partition. It has gaps, and is empty until something has spilled. */
type Spills = Spilled[][];

/** Brings together the parts of each group: those on other leaves, and those that were spilled to storage. */
export class Merging {
  readonly #spills: Spills = [];
  /** Partial groups on their way into the table. */
  #incoming: Rows;
  #merger?: Runner;
  /** Whether the other leaves have been sent their groups. */
  #hasTraded = false;

  constructor(
    private readonly query: Query,
    private readonly operator: OperatorOf<'aggregate'>,
    private readonly table: Table,
  ) {
    this.#incoming = new Rows(table.arena, table.groups.layout);
  }

  /** Empties the table into storage if memory is short. */
  relieve(spills = this.#spills, round = 0): Promise<void> | undefined {
    return this.#isShort() && round < MULTIPLIERS.length ? this.#spill(spills, round) : undefined;
  }

  emitIsOwn(emitter: Emitter, row: I32): I32 {
    return ownerOf(this.query, row.loadI32(HASH)).eq(emitter.parameter(this.query.leafIndex));
  }

  /** Gives the whole groups. With a merge by hash, those that are not this leaf's own may be among them. */
  async finish(): Promise<Relation> {
    const { query, operator } = this;
    const { groups } = this.table;
    if (operator.takesPartials) {
      for (const partial of query.partialsTaken) unpackRuns(query.runtime, this.#incoming, this.table.heap, partial);
      await this.#mergeIncoming();
    }
    if (operator.merge) await this.#trade();
    const isSpent = query.leafIndex > 0 && (operator.merge === 'gather' || operator.groups.length === 0);
    if (isSpent || this.#spills.length === 0) {
      groups.close();
      this.#merger?.release();
      return isSpent ? { layout: groups.layout, runs: [] } : groups.rows;
    }
    await this.#spill(this.#spills, 0);
    return { layout: groups.layout, runs: this.#partitionByPartition(this.#spills, 1), isFleeting: true };
  }

  /** The groups for the next level of a serving tree, unless there are too many. */
  async pack(): Promise<Partials | undefined> {
    const { layout, runs } = await this.finish();
    const partials: Packed[] = [];
    let size = 0;
    for await (const run of runs) {
      partials.push(packRuns(this.query.runtime, layout, [run]));
      if ((size += partials[partials.length - 1].bytes.length) > MOST_PARTIAL_BYTES) return undefined;
    }
    return partials;
  }

  /** `waiting` partial groups are yet to be merged, and each may be a new one. */
  #isShort(waiting = 0): boolean {
    const { groups, arena } = this.table;
    const { stride } = groups.layout;
    const overhead = (): number =>
      Math.max(groups.growthBytes, groups.rows.count * stride) + waiting * (stride + MOST_INDEX_BYTES);
    return this.operator.canMerge && this.operator.groups.length > 0 && this.query.spill.isDue(arena, overhead);
  }

  async #trade(): Promise<void> {
    const { query, operator } = this;
    const { groups, arena } = this.table;
    if (operator.merge === 'hash') {
      const partitions = new Partitions(query, groups.layout, { arena });
      await this.#deal(partitions, ({ emitter }, row, next) => {
        emitter.f.jumpIf(this.emitIsOwn(emitter, row), next);
        return ownerOf(query, row.loadI32(HASH));
      });
      return this.#receive(async (overflowing) => void (this.#incoming = await partitions.trade(overflowing)));
    }
    // At each level, the first of every few leaves that are left takes the groups of the others.
    for (let step = 1; step < query.leafCount; step *= FAN_IN) {
      const { leafIndex, leafCount } = query;
      const first = leafIndex - (leafIndex % (step * FAN_IN));
      const outgoing = new Array<Rows | undefined>(leafCount).fill(undefined);
      if (leafIndex % step === 0) outgoing[first] = leafIndex === first ? this.#incoming : groups.rows;
      const senders = Math.min(FAN_IN, Math.ceil((leafCount - first) / step)) - 1;
      await this.#receive((overflowing) => tradeRows(query, outgoing, this.#incoming, { ...overflowing, senders }));
    }
  }

  /** Runs a trade that fills `#incoming`, and merges what it brings. */
  async #receive(trade: (overflowing: Overflowing) => Promise<void>): Promise<void> {
    const { query, operator } = this;
    const backlog: Spilled[] = [];
    const spillsFor = (leaf: number): Spilled[] =>
      leaf === query.leafIndex ? [] : this.#takeSpills(operator.merge === 'hash' ? leaf : 0);
    let waiting = 0;
    const divert = (rows: Packed): Promise<unknown> | undefined => {
      const count = countOf(rows.runs);
      if (this.#isShort(waiting + count)) return query.spill.put(rows).then((block) => backlog.push(block));
      waiting += count;
      return undefined;
    };
    await trade({
      heap: this.table.heap,
      loadsFor: (leaf) => spillsFor(leaf).map((block) => () => query.spill.get(block)),
      divert,
    });
    this.#hasTraded = true;
    await this.#mergeIncoming();
    await this.#absorb(backlog, this.#spills, 0);
  }

  #takeSpills(leaf: number): Spilled[] {
    return this.#spills.slice(leaf * PARTITIONS, (leaf + 1) * PARTITIONS).flatMap((blocks) => blocks.splice(0));
  }

  async #mergeIncoming(): Promise<void> {
    const { query, operator, table } = this;
    const [incoming, keys] = [this.#incoming, idsOf(operator.groups)];
    this.#merger ??= query.aside(() => {
      const pipeline =
        operator.merge === 'hash'
          ? readHashed(query, incoming, keys, table.groups, (scope, row) =>
              table.emitMerge(scope, row, row.loadI32(HASH)),
            )
          : { source: rowSource(query, incoming, keys, (scope, row) => table.emitMerge(scope, row)), steps: [] };
      return new Runner(query, pipeline, { emit: () => undefined, settle: () => table.makeRoom(), heap: table.heap });
    });
    await this.#merger.run();
    incoming.clear();
  }

  async #absorb(blocks: readonly Spilled[], spills: Spills, round: number): Promise<void> {
    const { query } = this;
    for (const block of blocks) {
      await this.relieve(spills, round);
      unpackRuns(query.runtime, this.#incoming, this.table.heap, await query.spill.get(block));
      await this.#mergeIncoming();
    }
  }

  async *#partitionByPartition(spills: Spills, round: number): AsyncGenerator<Run> {
    for (const blocks of spills.filter((partition) => partition.length > 0)) {
      const finer: Spills = [];
      await this.#absorb(blocks, finer, round);
      if (finer.length > 0) {
        await this.#spill(finer, round);
        yield* this.#partitionByPartition(finer, round + 1);
      } else {
        yield* this.table.groups.rows.runs;
        this.table.groups.forget();
        this.#clear();
      }
    }
  }

  async #spill(spills: Spills, round: number): Promise<void> {
    const { query, operator } = this;
    const { groups, arena } = this.table;
    const { layout } = groups;
    if (groups.rows.count === 0) return;
    groups.forget();
    const isHashed = operator.merge === 'hash';
    const partitions = new Partitions(query, layout, { arena, count: PARTITIONS * (isHashed ? query.leafCount : 1) });
    await this.#deal(partitions, (scope, row, next) => {
      const { emitter } = scope;
      if (isHashed && this.#hasTraded) emitter.f.jumpIf(this.emitIsOwn(emitter, row).isZero(), next);
      const keys = (): I32 =>
        hash(
          emitter,
          operator.groups.map(({ id }) => scope.column(id)),
        );
      const keyHash = isHashed ? row.loadI32(HASH) : keys();
      const partition = keyHash.mul(emitter.parameter(MULTIPLIERS[round])).shrU(32 - PARTITION_BITS);
      return isHashed ? ownerOf(query, keyHash).mul(PARTITIONS).add(partition) : partition;
    });
    groups.rows.clear();
    for (const [partition, rows] of partitions.lists.entries()) {
      for (const runs of inParcels(rows.runs, layout.stride))
        (spills[partition] ??= []).push(await query.spill.put(packRuns(query.runtime, layout, runs)));
      rows.release();
      await query.pause();
    }
    this.#clear();
  }

  #clear(): void {
    this.table.groups.rows.clear();
    this.table.heap.reset();
  }

  /** Copies each group's row to the list that `choose` names. */
  async #deal(partitions: Partitions, choose: (scope: Scope, row: I32, next: Label) => I32): Promise<void> {
    const { query, operator } = this;
    const { rows, layout } = this.table.groups;
    const copy = (scope: Scope, row: I32, next: Label): void => {
      const { emitter } = scope;
      copyBytes(
        emitter.f,
        partitions.emitAppend(emitter, emitter.f.let(choose(scope, row, next))),
        row,
        i32(layout.stride),
      );
    };
    const source = query.aside(() => rowSource(query, rows, idsOf(operator.groups), copy));
    const runner = new Runner(query, { source, steps: [] }, { emit: () => undefined });
    await runner.run();
    runner.release();
  }
}
