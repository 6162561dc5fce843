import type { Batch } from '../../core/vector';
import type { Progress } from '../../exec/protocol';
import type { Plan } from '../../plan/logical';
import { planPhysical } from '../../plan/physical';
import { operatorsIn, type PhysicalPlan } from '../../plan/physical/operators';
import { nodesOf } from '../../plan/traversal';
import { countRows } from '../../segments/statistics';
import type { Leaves } from '../leaves';
import { runTask } from './feeds';
import { totalOf, type DispatchOptions } from './options';
import { Pace } from './pace';
import type { ServingTree } from './tree';

/** A query's pace is first judged after this long, and then again as often. */
const JUDGED_MILLIS = 200;
const FEWEST_SEGMENTS = 4;
/** A download is too dear to start again, so a query of this many remote rows is a tree from the start. */
const MANY_REMOTE_ROWS = 20_000_000;

/** A repeated query comes with the very plan that it had before. */
const lowered = new WeakMap<Plan, PhysicalPlan>();

const treeFor = async (leaves: Leaves, logical: Plan, options: DispatchOptions): Promise<ServingTree | undefined> =>
  (await import('./tree')).ServingTree.plan(leaves, logical, options);

/**
 * Runs a plan, and gives its rows in order. All leaves run it together, each on its own segments. An aggregation that
 * turns out long or lopsided, or that may return early, runs as a serving tree of small tasks instead.
 */
export async function* dispatch(leaves: Leaves, logical: Plan, given: DispatchOptions): AsyncGenerator<Batch> {
  // Rows that are scanned again count once, but what was downloaded or read stays so.
  let before = totalOf([]);
  const options: DispatchOptions = {
    ...given,
    onProgress: (progress, fraction) => given.onProgress(totalOf([progress, before]), fraction),
  };
  const { session, tuning, isBackground, execution, onProgress, leniency } = options;
  const nodes = nodesOf(logical);
  const tables = nodes.flatMap((node) => (node.kind === 'scan' ? [node.table] : []));
  const plan = lowered.get(logical) ?? planPhysical(logical, leaves.runners.length, tuning.spread);
  lowered.set(logical, plan);
  const segments = operatorsIn(plan.root).flatMap((operator) => (operator.kind === 'scan' ? operator.segments : []));
  const isAsked =
    tuning.treeAlways || leniency?.wholeTree || leniency?.slowLeaf || (leniency?.minScanFraction ?? 1) < 1;
  const isRemote = tables.some(({ stored }) => !stored);
  const aggregates = nodes.some(({ kind }) => kind === 'aggregate');

  async function* together(signal: AbortSignal, progress: Progress[] = []): AsyncGenerator<Batch> {
    execution.begin(plan);
    const task = { plan, session, tuning, mayRecur: options.mayRecur, servedMillis: isBackground ? Infinity : 0 };
    yield* runTask(leaves.runners, task, signal, (leaf, report) => {
      progress[leaf] = report.progress;
      execution.note(leaf, report.figures);
      if (report.modules) execution.modules.push(...report.modules);
      const total = totalOf(progress.flat());
      onProgress(total, leniency && segments.length ? Math.min(1, total.segmentsScanned / segments.length) : undefined);
    });
  }

  let tree: ServingTree | undefined;
  if (aggregates && (isAsked || (isRemote && countRows(segments) >= MANY_REMOTE_ROWS)))
    tree = await treeFor(leaves, logical, options);
  else if (aggregates && segments.length >= FEWEST_SEGMENTS) {
    const [pace, restart] = [new Pace(segments, plan.leafCount, isRemote), new AbortController()];
    let mayRestart = true;
    const judge = async (): Promise<void> => {
      if (!mayRestart || !pace.isWorthRestarting()) return;
      clearInterval(timer);
      tree = await treeFor(leaves, logical, options);
      if (tree && mayRestart) restart.abort();
    };
    // Where the tree's code cannot be downloaded, the query just goes on.
    const timer = setInterval(() => void judge().catch(() => undefined), JUDGED_MILLIS);
    try {
      for await (const batch of together(AbortSignal.any([options.signal, restart.signal]), pace.progress)) {
        mayRestart = false;
        yield batch;
      }
      return;
    } catch (error) {
      if (error !== restart.signal.reason || !mayRestart) throw error;
      before = { ...totalOf(pace.progress.flat()), rowsScanned: 0, segmentsScanned: 0 };
    } finally {
      clearInterval(timer);
    }
  }
  yield* tree && (await tree.grow()) ? tree.result() : together(options.signal);
}
