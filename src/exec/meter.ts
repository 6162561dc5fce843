import type { Arena } from '../codegen/arena';
import type { Memory } from '../codegen/memory';
import { packFigures, type PackedFigures } from './figures';
import type { Step } from './pipeline/pipeline';
import type { Progress, Stretch, Tally } from './protocol';

/** The timeline of a longer query ends early. Its operators' figures are whole. */
export const MOST_STRETCHES = 1000;
/** Browsers round their clocks to about this, so a shorter stretch is listed only for a segment. */
const SHORTEST_MILLIS = 0.05;

const COUNTS = ['rowsScanned', 'segmentsScanned', 'bytesFetched', 'bytesRead'] as const;

/** What a leaf is busy with. */
type Activity = Pick<Stretch, 'kind' | 'node'>;

/** A segment that is being loaded or scanned, with the query's counts from before it. */
interface Visit extends Pick<Progress, (typeof COUNTS)[number]> {
  readonly firstRow: number;
  loadedAt?: number;
}

/**
 * Keeps the account of one leaf's part in a query, for each node of the logical plan. The leaf does one thing at a
 * time, so the clock is read only when it turns to another, and all time since goes to what it did before.
 */
export class Meter {
  readonly #began = performance.now();
  readonly #tallies = new Map<number, Tally>();
  /** For each node, the rows that compiled code has counted, in 64 bits. It is 0 once the query has ended. */
  #counters: number;
  #stretches: Stretch[] = [];
  #stretchCount = 0;
  #activity: Activity = { kind: 'operator', node: -1 };
  #visit?: Visit;
  #since = 0;

  constructor(
    nodeCount: number,
    arena: Arena,
    private readonly memory: Memory,
    private readonly progress: Progress,
  ) {
    this.#counters = arena.zeroed(8 * nodeCount);
  }

  /** The node that is at work, or -1 for the result. */
  get node(): number {
    return this.#activity.node;
  }

  /** Gives the activity that ends, to turn back to. */
  turnTo(activity: Activity): Activity {
    const before = this.#activity;
    this.#settle();
    this.#activity = activity;
    return before;
  }

  /** Turns to a pipeline that starts at a node, and ends in the one at work. Any other is part of that one's work. */
  runPipeline(node: number | undefined): Activity {
    if (node === undefined) return this.turnTo(this.#activity);
    this.#tallyOf(node).sink = this.node;
    return this.turnTo({ kind: 'pipeline', node });
  }

  /** A segment lasts until the next one, or until its pipeline ends. */
  beginSegment(firstRow: number, mustLoad: boolean): void {
    this.#settle();
    const { rowsScanned, segmentsScanned, bytesFetched, bytesRead } = this.progress;
    const loadedAt = mustLoad ? undefined : this.#since;
    this.#visit = { rowsScanned, segmentsScanned, bytesFetched, bytesRead, firstRow, loadedAt };
  }

  segmentLoaded(): void {
    if (this.#visit) this.#visit.loadedAt = performance.now() - this.#began;
  }

  /** Counts the rows that pass, in a local variable. */
  countStep(node: number): Step {
    this.#tallyOf(node).rows ??= 0;
    return (stage, next, downstream) =>
      stage.count(stage.emitter.parameter(this.#counters + 8 * node), () => downstream(next));
  }

  addRows(node: number, count: number): void {
    const { view } = this.memory;
    const counter = this.#counters + 8 * node;
    view.setBigInt64(counter, view.getBigInt64(counter, true) + BigInt(count), true);
  }

  /** For a node that gives its rows anew. */
  recount(node: number): void {
    this.memory.view.setBigInt64(this.#counters + 8 * node, 0n);
  }

  /** The first leaf does the same work for this node, so its rows and segments must not be added up. */
  markRepeated(node: number): void {
    this.#tallyOf(node).isRepeated = true;
  }

  /** Comes before the query's memory is freed. */
  close(): void {
    this.#settle();
    this.#readCounters();
    this.#counters = 0;
  }

  /** The totals so far, and the stretches since the last time. */
  read(): PackedFigures {
    this.#readCounters();
    const stretches = this.#stretches;
    this.#stretches = [];
    return packFigures({ tallies: this.#tallies, stretches, isCut: this.#stretchCount > MOST_STRETCHES });
  }

  #readCounters(): void {
    if (!this.#counters) return;
    const { view } = this.memory;
    for (const [node, tally] of this.#tallies)
      if (tally.rows !== undefined) tally.rows = Number(view.getBigInt64(this.#counters + 8 * node, true));
  }

  #tallyOf(node: number): Tally {
    let tally = this.#tallies.get(node);
    if (!tally) this.#tallies.set(node, (tally = {}));
    return tally;
  }

  #settle(): void {
    const start = this.#since;
    const end = performance.now() - this.#began;
    const { kind, node } = this.#activity;
    const visit = this.#visit;
    this.#since = end;
    this.#visit = undefined;
    if (node < 0) return;
    const tally = this.#tallyOf(node);
    tally[kind] = (tally[kind] ?? 0) + end - start;
    if (!visit) {
      if (end - start >= SHORTEST_MILLIS) this.#list({ kind, node, start, end });
      return;
    }
    const { progress } = this;
    const segment = {
      firstRow: visit.firstRow,
      loadMillis: (visit.loadedAt ?? end) - start,
      rowsScanned: progress.rowsScanned - visit.rowsScanned,
      bytesFetched: progress.bytesFetched - visit.bytesFetched,
      bytesRead: progress.bytesRead - visit.bytesRead,
    };
    this.#list({ kind, node, start, end, segment });
    for (const count of COUNTS) tally[count] = (tally[count] ?? 0) + progress[count] - visit[count];
  }

  #list(stretch: Stretch): void {
    if (++this.#stretchCount <= MOST_STRETCHES) this.#stretches.push(stretch);
  }
}
