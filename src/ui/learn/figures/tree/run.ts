/** Runs an aggregation as a serving tree, and reads back what each task did. */
import { LochanError, type Job, type Lochan, type SubmitOptions, type TreeTask } from '../../../../client';
import { groupBy } from '../../../../core/lists';
import { isOneQuery } from '../../format/blocks';

export interface TreeNode {
  readonly id: number;
  readonly parent?: number;
  /** From 0 for a scan. */
  readonly level: number;
  /** Its middle, from 0 to 1 across the tree. */
  readonly across: number;
  /** Those that it covers, itself or through the nodes below it. */
  readonly segments: readonly number[];
  /** The attempt whose answer counted. */
  readonly task: TreeTask;
  /** The leaves that began it and were overtaken. */
  readonly overtaken: readonly number[];
}

export interface TreeRun {
  /** It holds the result, until the signal is aborted. */
  readonly job: Job;
  readonly tasks: readonly TreeTask[];
  readonly nodes: readonly TreeNode[];
  readonly root: TreeNode;
  readonly leafCount: number;
  readonly millis: number;
  /** Of the table. */
  readonly segmentCount: number;
}

function nodesOf(tasks: readonly TreeTask[]): TreeNode[] {
  const used = tasks.filter(({ outcome }) => outcome === 'used').sort((a, b) => a.id - b.id);
  const root = used[used.length - 1];
  // The root takes over the inputs of a merge that it did not wait for.
  const parentOf = (task: TreeTask): number | undefined =>
    task === root || used.some(({ id }) => id === task.parent) ? task.parent : root.id;
  const children = groupBy(used, parentOf);
  const scans = used.filter(({ segments }) => segments.length > 0);
  const nodes: TreeNode[] = [];
  for (const task of used) {
    const below = nodes.filter((node) => children.get(task.id)?.includes(node.task));
    const middle = (below.at(0)?.across ?? 0) / 2 + (below.at(-1)?.across ?? 0) / 2;
    nodes.push({
      id: task.id,
      parent: parentOf(task),
      level: Math.max(-1, ...below.map(({ level }) => level)) + 1,
      across: below.length > 0 ? middle : (scans.indexOf(task) + 0.5) / scans.length,
      segments: [...task.segments, ...below.flatMap(({ segments }) => segments)].sort((a, b) => a - b),
      task,
      overtaken: tasks.flatMap(({ id, leaf, outcome }) => (id === task.id && outcome === 'overtaken' ? leaf : [])),
    });
  }
  return nodes;
}

/** Each workspace's latest run. Runs take turns, or one would make stragglers of another's leaves. */
const latest = new WeakMap<Lochan, Promise<unknown>>();

export async function runTree(
  db: Lochan,
  sql: string,
  options: SubmitOptions & { signal: AbortSignal },
): Promise<TreeRun> {
  if (!isOneQuery(sql)) throw new LochanError('invalid_query', 'This figure takes one query.');
  const running = Promise.allSettled([latest.get(db)]).then(async () => {
    options.signal.throwIfAborted();
    const job = db.submit(sql, { wholeTree: true, reflections: false, ...options });
    options.signal.addEventListener('abort', () => job.release());
    await job.profile();
    return job;
  });
  latest.set(db, running);
  const job = await running;
  const profile = (await db.profile(job.id))?.queries?.at(-1);
  const tasks = profile?.tasks ?? [];
  if (!profile || tasks.every(({ groups }) => groups === undefined))
    throw new LochanError(
      'invalid_query',
      'This query does not run as a tree. It must aggregate a table of several segments, with functions whose parts can be merged, such as count, sum and avg.',
    );
  const nodes = nodesOf(tasks);
  const scan = profile.operators.flatMap(({ scan }) => scan ?? []).sort((a, b) => b.segments - a.segments)[0];
  return {
    job,
    tasks,
    nodes,
    root: nodes[nodes.length - 1],
    leafCount: Math.max(...tasks.map(({ leaf }) => leaf)) + 1,
    millis: Math.max(...tasks.map(({ start, millis }) => start + millis)),
    segmentCount: scan.segments,
  };
}
