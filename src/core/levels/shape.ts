import { childrenOf } from '../nested';
import type { SqlType } from '../types';

/**
 * A part of a nested type, with its levels (Melnik and others, 2010). Each list on the way down adds a repetition level,
 * and a definition level for having an element. Each part that is not `required` adds a definition level for not being
 * NULL.
 */
export interface Node {
  readonly name: string;
  readonly type: SqlType;
  readonly children: readonly Node[];
  /** From the root down to this node. */
  readonly lineage: readonly Node[];
  /** How many lists it lies in. */
  readonly repetition: number;
  /** The least definition level at which the innermost of those lists has an element, so that this node has a slot. */
  readonly slotLevel: number;
  /** The least definition level at which it is not NULL. */
  readonly definition: number;
}

export const isList = ({ type }: Pick<Node, 'type'>): boolean => type.kind === 'list' || type.kind === 'map';

export function shapeOf(type: SqlType, name = '', parent?: Node): Node {
  const isElement = parent !== undefined && isList(parent);
  const reached = (parent?.definition ?? 0) + Number(isElement);
  const [children, lineage]: Node[][] = [[], [...(parent?.lineage ?? [])]];
  const node: Node = {
    name,
    type,
    children,
    lineage,
    repetition: (parent?.repetition ?? 0) + Number(isElement),
    slotLevel: isElement ? reached : (parent?.slotLevel ?? 0),
    definition: reached + Number(!type.required),
  };
  lineage.push(node);
  for (const child of childrenOf(type)) children.push(shapeOf(child.type, child.name, node));
  return node;
}

/** In the order of the schema. A struct without fields is a leaf that has levels and no values. */
export const leavesOf = (node: Node): Node[] => (node.children.length ? node.children.flatMap(leavesOf) : [node]);

/** The struct fields on the way from the root to a node. */
export const pathOf = ({ lineage }: Node): string[] =>
  lineage.filter((_, depth) => lineage[depth - 1]?.type.kind === 'struct').map(({ name }) => name);

/** The node's children that those of a pruned type stand for; `undefined` for a field that it lacks. */
export function childrenAsked(node: Node | undefined, pruned: SqlType): (Node | undefined)[] {
  const children = node?.children ?? [];
  let byName: Map<string, Node> | undefined;
  return childrenOf(pruned).map(({ name }, i) =>
    children[i]?.name === name ? children[i] : (byName ??= new Map(children.map((c) => [c.name, c]))).get(name),
  );
}

export interface Need {
  readonly leaf: Node;
  /** False where only its levels are needed, to tell which groups above it are there. */
  readonly values: boolean;
}

/** The leaves from which a pruned type is assembled. */
export function needsOf(node: Node | undefined, pruned: SqlType): Need[] {
  if (!node || pruned.kind === 'null') return [];
  if (node.children.length === 0) return [{ leaf: node, values: true }];
  const asked = childrenAsked(node, pruned);
  const needs = childrenOf(pruned).flatMap(({ type }, i) => needsOf(asked[i], type));
  if (needs.length) return needs;
  return [{ leaf: leavesOf(node).reduce((a, b) => (b.repetition < a.repetition ? b : a)), values: false }];
}
