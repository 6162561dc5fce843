import { Arena, Heap } from '../codegen/arena';
import type { Environment } from '../codegen/program';
import type { Runtime } from '../codegen/runtime';
import type { Session } from '../core/session';
import { nextTask, type Work } from '../core/work';
import type { OverflowFile } from '../store/overflow';
import type { Mailbox } from './mailbox';
import { Meter } from './meter';
import type { LinkedModule, Partials, Peer, Task, Tuning } from './protocol';
import type { Relation } from './rows/source';
import type { StripeCache } from './scan/cache';
import type { SpareBuffers } from './spare-buffers';
import { Spill } from './spill';
import type { Turns } from './turns';

/** What a leaf keeps from one query to the next. */
export interface Resources {
  readonly index: number;
  readonly runtime: Runtime;
  readonly stripes: StripeCache;
  readonly buffers: SpareBuffers;
  readonly turns: Turns;
  /** Absent where there is no storage. */
  readonly openOverflow?: () => Promise<OverflowFile>;
  readonly peers: readonly (Peer | undefined)[];
}

/** One leaf's state while it runs one query. */
export class Query implements Environment {
  readonly id: number;
  readonly signal: AbortSignal;
  readonly session: Session;
  readonly tuning: Tuning;
  readonly constantHash?: boolean;
  /** Where the tuning keeps them: those since the last report. */
  readonly modules?: LinkedModule[];
  readonly onLink: Environment['onLink'];
  readonly runtime: Runtime;
  readonly heap: Heap;
  readonly meter: Meter;
  readonly spill: Spill;
  readonly partialsTaken: Partials;
  partialsGiven?: Partials;
  arena: Arena;
  /** This leaf among those that run the plan. */
  readonly place: number;
  /** This leaf among those that share the work at hand. */
  leafIndex: number;
  leafCount: number;

  readonly progress = { rowsScanned: 0, bytesFetched: 0, bytesRead: 0, segmentsScanned: 0 };
  /** The rows of each `with`, and of the last round of each recursion. */
  readonly relations = new Map<number, Relation>();

  #sequence = 0;
  #exchange = 0;
  #sliceEnd: number;

  constructor(
    task: Task,
    readonly leaf: Resources,
    readonly mailbox: Mailbox,
    private readonly controller: AbortController,
  ) {
    this.signal = controller.signal;
    this.id = task.query;
    this.leafIndex = this.place = task.isSolo ? 0 : leaf.index;
    this.partialsTaken = task.partials ?? [];
    leaf.turns.join(this, task.servedMillis);
    this.#sliceEnd = leaf.turns.grant(this);
    this.leafCount = task.plan.leafCount;
    this.session = task.session;
    this.tuning = task.tuning;
    this.constantHash = task.tuning.constantHash;
    this.modules = task.tuning.keepsModules ? [] : undefined;
    this.onLink = this.modules && ((module) => this.modules?.push({ node: this.meter.node, bytes: module.finish() }));
    this.runtime = leaf.runtime;
    this.arena = new Arena(leaf.runtime.memory);
    this.heap = new Heap(this.arena);
    this.spill = new Spill(leaf, task.tuning.spillAlways);
    this.meter = new Meter(task.plan.nodeCount, this.arena, leaf.runtime.memory, this.progress);
  }

  // All leaves open the same operators in the same order, so these counters agree among them.

  /** A source numbers its morsels from this up to just below the next integer. */
  nextSequence(): number {
    return ++this.#sequence;
  }

  /** Makes sources that other leaves may not make, and whose order nothing keeps. */
  aside<T>(make: () => T): T {
    const sequence = this.#sequence;
    const made = make();
    this.#sequence = sequence;
    return made;
  }

  nextExchange(): number {
    return this.#exchange++;
  }

  /** Does work that every leaf does whole, as if it were the only one. Its rows count as scanned once. */
  async alone<T>(work: () => Promise<T>): Promise<T> {
    const { leafIndex, leafCount, progress, spill } = this;
    const wasBarred = spill.isBarred;
    spill.isBarred ||= leafCount > 1;
    const before = { ...progress };
    [this.leafIndex, this.leafCount] = [0, 1];
    const result = await work();
    [this.leafIndex, this.leafCount] = [leafIndex, leafCount];
    spill.isBarred = wasBarred;
    if (leafIndex > 0) Object.assign(progress, before);
    return result;
  }

  /** Stops all that the query is doing on this leaf. */
  fail(error: unknown): void {
    this.controller.abort(error);
  }

  get mustPause(): boolean {
    return performance.now() > this.#sliceEnd;
  }

  /** Does some work, and pauses it whenever the query's turn is over. */
  async inTurns<T>(work: Work<T>): Promise<T> {
    for (;;) {
      const { done, value } = work.next();
      if (done) return value;
      if (this.mustPause) await this.pause();
    }
  }

  /** Lets other work run if this query has had its turn, and throws if it was cancelled. */
  async pause(): Promise<void> {
    if (this.mustPause) {
      await nextTask();
      this.#sliceEnd = this.leaf.turns.grant(this);
    }
    this.signal.throwIfAborted();
  }
}
