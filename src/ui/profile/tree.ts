import type { QueryProfile } from '../../client';
import { groupBy } from '../../core/lists';
import type { Edge } from '../graph/shape';

type Task = QueryProfile['tasks'][number];

/** With more scans than this, those of one merge share a box. */
const MOST_APART = 8;

export interface TreeNode {
  readonly id: string;
  readonly role: 'Root' | 'Merge' | 'Scan';
  readonly attempts: readonly Task[];
}

export function treeOf(tasks: readonly Task[]): { nodes: TreeNode[]; edges: Edge[] } {
  const parents = new Set(tasks.map(({ parent }) => parent));
  const roleOf = ({ id, parent, segments }: Task): TreeNode['role'] =>
    parent === undefined ? 'Root' : parents.has(id) && segments.length === 0 ? 'Merge' : 'Scan';
  const isCrowded = tasks.filter((task) => roleOf(task) === 'Scan').length > MOST_APART;
  const boxOf = (task: Task): string => (isCrowded && roleOf(task) === 'Scan' ? `below ${task.parent}` : `${task.id}`);
  const nodes = Array.from(groupBy(tasks, boxOf), ([id, attempts]) => ({ id, role: roleOf(attempts[0]), attempts }));
  // The root does not wait for a merge that has not begun, and takes its inputs itself.
  const above = (parent: number): TreeNode | undefined =>
    nodes.find(({ id }) => id === `${parent}`) ?? nodes.find(({ role }) => role === 'Root');
  const edges = nodes.flatMap(({ id, attempts: [{ parent }] }) => {
    const to = parent === undefined ? undefined : above(parent);
    return to ? { from: id, to: to.id } : [];
  });
  return { nodes, edges };
}
