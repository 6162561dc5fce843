import { FAN_IN, operatorsIn, type Operator } from '../../plan/physical/operators';
import type { LeafProfile, TreeTask } from '../profile';
import type { Execution } from './execution';

const gathersGroups = (root: Operator): boolean =>
  operatorsIn(root).some((operator) => operator.kind === 'aggregate' && operator.merge === 'gather');

/** The tree of a plan that all leaves ran together: each leaf's share is one task, and the first leaf is the root too. */
export function tasksTogether({ physical }: Execution, leaves: readonly LeafProfile[]): TreeTask[] {
  const count = leaves.length;
  const hasLevels = count > FAN_IN && physical !== undefined && gathersGroups(physical.root);
  const root = count + (hasLevels ? Math.ceil(count / FAN_IN) : 0);
  const endOf = (leaf: number): number => Math.max(0, ...leaves[leaf].spans.map(({ start, millis }) => start + millis));
  const scans = leaves.map(({ spans }, leaf): TreeTask => {
    const visits = spans.filter(({ segment }) => segment);
    return {
      id: leaf,
      parent: hasLevels ? count + Math.floor(leaf / FAN_IN) : root,
      leaf,
      start: 0,
      millis: Math.max(0, ...visits.map(({ start, millis }) => start + millis)),
      segments: visits.flatMap(({ segment }) => segment?.number ?? []),
      outcome: 'used',
    };
  });
  const merging = (id: number, leaf: number, parent?: number): TreeTask => {
    const start = scans[leaf].millis;
    return { id, parent, leaf, start, millis: endOf(leaf) - start, segments: [], outcome: 'used' };
  };
  const merges = Array.from({ length: root - count }, (_, i) => merging(count + i, i * FAN_IN, root));
  return count > 0 ? [...scans, ...merges, merging(root, 0)] : [];
}
