/** One traversal for the whole syntax tree. A node is any object with a `kind`; other objects only hold nodes. */
import type { Expression, GroupingItem, QueryBody, Statement, TableExpression } from './ast';

export type SyntaxNode = Expression | GroupingItem | QueryBody | Statement | TableExpression;

const isNode = (value: object): value is SyntaxNode => 'kind' in value && 'span' in value;

/** Visits the nodes in `tree` from the top. The children of a node are skipped where `visit` gives false. */
export function walk(tree: unknown, visit: (node: SyntaxNode) => boolean | void): void {
  if (typeof tree !== 'object' || tree === null || (isNode(tree) && visit(tree) === false)) return;
  for (const child of Array.isArray(tree) ? tree : Object.values(tree)) walk(child, visit);
}

/** Copies `tree` with the expressions replaced for which `change` gives another. Queries within it stay as they are. */
export function rewrite<T>(tree: T, change: (node: SyntaxNode) => Expression | undefined): T {
  if (typeof tree !== 'object' || tree === null) return tree;
  if (Array.isArray(tree)) return tree.map((child: unknown) => rewrite(child, change)) as T;
  const changed = isNode(tree) && (tree.kind === 'query' ? tree : change(tree));
  const members = (): unknown =>
    Object.fromEntries(Object.entries(tree).map(([key, child]) => [key, rewrite(child, change)]));
  return (changed || members()) as T;
}
