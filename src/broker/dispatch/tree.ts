import { present } from '../../core/errors';
import type { Batch } from '../../core/vector';
import type { Partials, Progress, Report } from '../../exec/protocol';
import type { Plan } from '../../plan/logical';
import { planPhysical } from '../../plan/physical';
import type { PhysicalPlan } from '../../plan/physical/operators';
import { splitPlan, type Split } from '../../plan/physical/splitting';
import { isVolatile } from '../../plan/properties';
import { expressionsOf, nodesOf } from '../../plan/traversal';
import { LeavesLost, MOST_LOSSES, type Leaves } from '../leaves';
import type { TreeTask } from '../profile';
import { runTask } from './feeds';
import { answersBelow, nodesOver, type Node } from './nodes';
import { totalOf, type DispatchOptions } from './options';
import { RunningResults } from './running-results';

/** One computes while the other waits for its segments. */
const RUNNING_PER_LEAF = 2;
/** A task straggles once it has taken this many times the usual, and at least so long. */
const STRAGGLING = 3;
const LEAST_STRAGGLING_MILLIS = 50;
/** Every task sends all of its groups, so a tree is for few. */
const MOST_GROUPS = 50_000;
const MOST_HELD_BYTES = 1 << 26;

interface Attempt {
  readonly node: Node;
  readonly leaf: number;
  readonly began: number;
  readonly controller: AbortController;
}

/**
 * Dremel's serving tree. Tasks go to the leaves as they come free, and one that straggles is given to a second leaf.
 * Only the first answer to a task counts. The broker holds the answers, so a leaf that dies loses only its task.
 */
export class ServingTree {
  readonly #nodes: readonly Node[];
  readonly #root: Node;
  readonly #attempts = new Set<Attempt>();
  /** Of the scans that have answered. */
  readonly #scans: { readonly progress: Progress; readonly millis: number }[] = [];
  readonly #losses = new Set<unknown>();
  readonly #began = performance.now();
  #segmentsDone = 0;
  /** The last to answer without having straggled. */
  #quickLeaf = 0;
  #failure?: { readonly error: unknown };
  #hasTooManyGroups = false;
  #wake = (): void => undefined;

  static plan(leaves: Leaves, logical: Plan, options: DispatchOptions): ServingTree | undefined {
    // Every task must find the same rows on the other side of a join.
    if (nodesOf(logical).flatMap(expressionsOf).some(isVolatile)) return undefined;
    const split = splitPlan(planPhysical(logical, 1));
    const mayStopEarly = (options.leniency?.minScanFraction ?? 1) < 1;
    return split && (mayStopEarly || split.aggregate.estimatedGroups <= MOST_GROUPS)
      ? new ServingTree(leaves, split, options)
      : undefined;
  }

  private constructor(
    private readonly leaves: Leaves,
    private readonly split: Split,
    private readonly options: DispatchOptions,
  ) {
    this.#nodes = nodesOver(split.segments, leaves.runners.length);
    this.#root = this.#nodes[this.#nodes.length - 1];
  }

  /** Runs the tasks below the root. Gives false if they have too many groups, and the query must run otherwise. */
  async grow(): Promise<boolean> {
    const { signal, leniency, execution } = this.options;
    const needed = Math.ceil(this.split.segments.length * (leniency?.minScanFraction ?? 1) - 1e-9);
    const wake = (): void => this.#wake();
    const timer = setInterval(wake, LEAST_STRAGGLING_MILLIS / 2);
    const resultSoFar = (stop: AbortSignal): AsyncGenerator<Batch> =>
      this.#run(this.split.root, answersBelow(this.#root), this.#quickLeaf, stop, () => undefined);
    const running = leniency?.onRunningResult && new RunningResults(resultSoFar, leniency.onRunningResult);
    execution.begin();
    signal.addEventListener('abort', wake);
    try {
      for (;;) {
        signal.throwIfAborted();
        if (this.#failure) throw this.#failure.error;
        if (this.#hasTooManyGroups) return false;
        const awaitsMerges =
          leniency?.wholeTree && this.#fraction === 1 && this.#root.children.some(({ isDone }) => !isDone);
        if (this.#segmentsDone >= Math.max(1, needed) && !awaitsMerges) break;
        this.#assign();
        if (this.#segmentsDone > 0) running?.showIfDue();
        await new Promise<void>((resolve) => (this.#wake = resolve));
      }
    } finally {
      clearInterval(timer);
      signal.removeEventListener('abort', wake);
      running?.stop();
      for (const attempt of this.#attempts) this.#end(attempt, 'unneeded');
    }
    if (this.#fraction < 1) leniency?.onPartial(this.#fraction);
    return true;
  }

  async *result(): AsyncGenerator<Batch> {
    const { signal, execution } = this.options;
    const [leaf, began] = [this.#quickLeaf, performance.now()];
    let last: Report | undefined;
    yield* this.#run(this.split.root, answersBelow(this.#root), leaf, signal, (report) => {
      execution.addStretches(leaf, (last = report).figures, began);
      this.options.onProgress(totalOf([...this.#scans.map(({ progress }) => progress), report.progress]));
    });
    if (last) execution.addTallies(leaf, last.figures);
    this.#note({ node: this.#root, leaf, began }, 'used');
  }

  get #fraction(): number {
    return this.#segmentsDone / this.split.segments.length;
  }

  #run(
    plan: PhysicalPlan,
    partials: Partials,
    leaf: number,
    signal: AbortSignal,
    onReport: (report: Report) => void,
  ): AsyncGenerator<Batch> {
    const { session, tuning, isBackground, leniency } = this.options;
    const servedMillis = isBackground ? Infinity : performance.now() - this.#began;
    const delayMillis = leniency?.slowLeaf?.leaf === leaf ? leniency.slowLeaf.delayMillis : undefined;
    const task = { plan, session, tuning, servedMillis, partials, delayMillis, isSolo: true };
    return runTask([this.leaves.runners[leaf]], task, signal, (_, report) => {
      if (report.modules) this.options.execution.modules.push(...report.modules);
      onReport(report);
    });
  }

  #assign(): void {
    for (let round = 0; round < RUNNING_PER_LEAF; round++) {
      for (const leaf of this.leaves.runners.keys()) {
        const isFree = [...this.#attempts].filter((attempt) => attempt.leaf === leaf).length <= round;
        const node = isFree ? this.#choose(leaf) : undefined;
        if (node) void this.#attempt({ node, leaf, began: performance.now(), controller: new AbortController() });
      }
    }
  }

  #choose(leaf: number): Node | undefined {
    const attempts = [...this.#attempts];
    const ready = this.#nodes.filter(
      (node) =>
        node !== this.#root &&
        !node.isDone &&
        node.children.every(({ isDone }) => isDone) &&
        !attempts.some((attempt) => attempt.node === node),
    );
    const times = this.#scans.map(({ millis }) => millis).sort((a, b) => a - b);
    const patience = Math.max(LEAST_STRAGGLING_MILLIS, STRAGGLING * (times[times.length >> 1] ?? Infinity));
    const isStraggling = ({ node, began }: Attempt): boolean =>
      performance.now() - began > patience &&
      !attempts.some((other) => other.node === node && (other.leaf === leaf || other.began > began));
    return (
      (leaf === this.#quickLeaf ? ready.find(({ home }) => home === undefined) : undefined) ??
      ready.find(({ home }) => home === leaf) ??
      ready.findLast(({ home }) => home !== undefined) ??
      attempts.find(isStraggling)?.node
    );
  }

  async #attempt(attempt: Attempt): Promise<void> {
    const { node, leaf, controller } = attempt;
    const plan = node.segments.length > 0 ? this.split.scan(node.segments) : this.split.merge;
    const reports: Report[] = [];
    this.#attempts.add(attempt);
    try {
      await this.#run(plan, answersBelow(node), leaf, controller.signal, (report) => reports.push(report)).next();
      if (this.#attempts.has(attempt)) this.#accept(attempt, reports);
    } catch (error) {
      if (error === controller.signal.reason) return;
      if (this.#attempts.has(attempt)) this.#end(attempt, 'lost');
      if (!(error instanceof LeavesLost) || this.#losses.add(error).size > MOST_LOSSES) this.#failure ??= { error };
    }
    this.#wake();
  }

  #accept(attempt: Attempt, reports: readonly Report[]): void {
    const { node, leaf, began } = attempt;
    const { execution, onProgress } = this.options;
    const { partials, progress, figures } = present(reports.at(-1), "a task's last report");
    [node.partials, node.isDone] = [partials, true];
    if (![...this.#attempts].some((rival) => rival.node === node && rival.began > began)) this.#quickLeaf = leaf;
    for (const child of node.children) child.partials = undefined;
    this.#end(attempt, 'used');
    for (const rival of this.#attempts) if (rival.node === node) this.#end(rival, 'overtaken');
    const held = answersBelow(this.#root).reduce((sum, { bytes }) => sum + bytes.length, 0);
    this.#hasTooManyGroups ||= !partials || held > MOST_HELD_BYTES;

    for (const report of reports) execution.addStretches(leaf, report.figures, began);
    execution.addTallies(leaf, figures, this.#scans.length > 0 ? this.split.repeated : undefined);
    if (node.segments.length === 0) return;
    this.#segmentsDone += node.segments.length;
    this.#scans.push({ progress, millis: performance.now() - began });
    onProgress(totalOf(this.#scans.map((scan) => scan.progress)), this.#fraction);
  }

  #end(attempt: Attempt, outcome: TreeTask['outcome']): void {
    this.#attempts.delete(attempt);
    attempt.controller.abort();
    this.#note(attempt, outcome);
  }

  #note({ node, leaf, began }: Omit<Attempt, 'controller'>, outcome: TreeTask['outcome']): void {
    const { execution } = this.options;
    execution.tasks.push({
      id: node.id,
      parent: node.parent?.id,
      leaf,
      start: began - execution.began,
      millis: performance.now() - began,
      segments: node.segments.map(({ place }) => place + 1),
      groups:
        outcome === 'used'
          ? node.partials?.flatMap(({ runs }) => runs).reduce((sum, { count }) => sum + count, 0)
          : undefined,
      outcome,
    });
  }
}
