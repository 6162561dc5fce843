import type { Batch } from '../../core/vector';
import type { Progress } from '../../exec/protocol';
import type { Plan } from '../../plan/logical';
import { planPhysical } from '../../plan/physical';
import { inputsOf, type Operator, type OperatorOf, type PhysicalPlan } from '../../plan/physical/operators';
import { nodesOf } from '../../plan/traversal';
import { countRows } from '../../segments/statistics';
import type { Leaves } from '../leaves';
import { runTask } from './feeds';
import { totalOf, type DispatchOptions } from './options';
import type { ServingTree } from './tree';

/** A query's pace is first judged after this long, and then again as often. */
const JUDGED_MILLIS = 200;
/** One that will take longer than this starts again as a tree, which costs it a small share of its time. */
const LONG_MILLIS = 1500;
const FEWEST_SEGMENTS = 4;
/** A download is too dear to start again, so a query of this many remote rows is a tree from the start. */
const MANY_REMOTE_ROWS = 20_000_000;

const scansIn = (operator: Operator): OperatorOf<'scan'>[] =>
  operator.kind === 'scan' ? [operator] : inputsOf(operator).flatMap(scansIn);

/** Whether the query is long, or waits for one leaf so much that all could do its work again sooner. */
function isWorthRestarting(plan: PhysicalPlan, progress: readonly (Progress | undefined)[], elapsed: number): boolean {
  const segments = scansIn(plan.root).flatMap((scan) => scan.segments);
  const shares = Array.from({ length: plan.leafCount }, (_, leaf) =>
    Math.min(
      1,
      ((progress[leaf]?.segmentsScanned ?? 0) + 1) / segments.filter((segment) => segment.leaf === leaf).length,
    ),
  );
  const [slowest, mean] = [Math.min(...shares), shares.reduce((sum, share) => sum + share) / shares.length];
  const isLong = elapsed < 2 * JUDGED_MILLIS && elapsed / slowest > LONG_MILLIS;
  return isLong || elapsed / slowest - elapsed > (2 * elapsed) / mean;
}

const treeFor = async (leaves: Leaves, logical: Plan, options: DispatchOptions): Promise<ServingTree | undefined> =>
  (await import('./tree')).ServingTree.plan(leaves, logical, options);

/**
 * Runs a plan, and gives its rows in order. All leaves run it together, each on its own segments. An aggregation that
 * turns out long or lopsided, or that may return early, runs as a serving tree of small tasks instead.
 */
export async function* dispatch(leaves: Leaves, logical: Plan, options: DispatchOptions): AsyncGenerator<Batch> {
  const { session, tuning, isBackground, execution, onProgress, leniency } = options;
  const nodes = nodesOf(logical);
  const tables = nodes.flatMap((node) => (node.kind === 'scan' ? [node.table] : []));
  const plan = planPhysical(logical, leaves.runners.length, tuning.spread);
  const segments = scansIn(plan.root).flatMap((scan) => scan.segments);
  const isAsked = tuning.treeAlways || leniency?.slowLeaf || (leniency?.minScanFraction ?? 1) < 1;
  const isRemote = tables.some(({ stored }) => !stored);
  const aggregates = nodes.some(({ kind }) => kind === 'aggregate');

  async function* together(signal: AbortSignal, progress: Progress[] = []): AsyncGenerator<Batch> {
    execution.begin(plan);
    const task = { plan, session, tuning, servedMillis: isBackground ? Infinity : 0 };
    yield* runTask(leaves.runners, task, signal, (leaf, report) => {
      progress[leaf] = report.progress;
      execution.note(leaf, report.figures);
      const total = totalOf(progress.flat());
      onProgress(total, leniency && segments.length ? Math.min(1, total.segmentsScanned / segments.length) : undefined);
    });
  }

  let tree: ServingTree | undefined;
  if (aggregates && (isAsked || (isRemote && countRows(segments) >= MANY_REMOTE_ROWS)))
    tree = await treeFor(leaves, logical, options);
  else if (aggregates && !isRemote && segments.length >= FEWEST_SEGMENTS) {
    const [began, progress, restart] = [performance.now(), new Array<Progress>(), new AbortController()];
    let mayRestart = true;
    const judge = async (): Promise<void> => {
      if (!mayRestart || !isWorthRestarting(plan, progress, performance.now() - began)) return;
      clearInterval(timer);
      tree = await treeFor(leaves, logical, options);
      if (tree && mayRestart) restart.abort();
    };
    // Where the tree's code cannot be downloaded, the query just goes on.
    const timer = setInterval(() => void judge().catch(() => undefined), JUDGED_MILLIS);
    try {
      for await (const batch of together(AbortSignal.any([options.signal, restart.signal]), progress)) {
        mayRestart = false;
        yield batch;
      }
      return;
    } catch (error) {
      if (error !== restart.signal.reason || !mayRestart) throw error;
    } finally {
      clearInterval(timer);
    }
  }
  yield* tree && (await tree.grow()) ? tree.result() : together(options.signal);
}
