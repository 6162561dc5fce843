import type { Partials } from '../../exec/protocol';
import { FAN_IN, type ScanSegment } from '../../plan/physical/operators';

const TASKS_PER_LEAF = 24;

/** A task of a serving tree: one that scans some segments, or one that merges the groups of others. */
export interface Node {
  readonly id: number;
  readonly segments: readonly ScanSegment[];
  readonly children: readonly Node[];
  /** The leaf that has its segments cached. */
  readonly home?: number;
  parent?: Node;
  /** Its answer, until its parent has one. */
  partials?: Partials;
  isDone: boolean;
}

const inGroups = <T>(items: readonly T[], size: number): T[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));

/** All nodes of a tree over some segments, with the root last. */
export function nodesOver(all: readonly ScanSegment[], leafCount: number): Node[] {
  const nodes: Node[] = [];
  const add = (segments: Node['segments'], children: Node['children'], home?: number): Node => {
    const node: Node = { id: nodes.length, segments, children, home, isDone: false };
    for (const child of children) child.parent = node;
    nodes.push(node);
    return node;
  };
  const stretch = leafCount * Math.ceil(all.length / leafCount / TASKS_PER_LEAF);
  let level = inGroups(all, stretch).flatMap((segments) =>
    [...Array(leafCount).keys()].flatMap((leaf) => {
      const own = segments.filter(({ place }) => place % leafCount === leaf);
      return own.length > 0 ? [add(own, [], leaf)] : [];
    }),
  );
  while (level.length > FAN_IN) level = inGroups(level, FAN_IN).map((children) => add([], children));
  add([], level);
  return nodes;
}

/** The answers that together stand for all finished work under a node. */
export const answersBelow = (node: Node): Partials => node.partials ?? node.children.flatMap(answersBelow);
