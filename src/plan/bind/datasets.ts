import type { TableExpression } from '../../sql/ast';
import { walk, type SyntaxNode } from '../../sql/traversal';
import type { DatasetReference } from './environment';
import { filesRead } from './readers';

/** The dataset that a part of a FROM clause names, if it names one. */
export function referenceOf(table: TableExpression): DatasetReference | undefined {
  const { span } = table;
  if (table.kind === 'table') return { kind: 'path', path: table.name.path, span };
  if (table.kind === 'url') return { kind: 'url', url: table.url, span };
  const files = table.kind === 'function' ? filesRead(table) : undefined;
  if (!files) return undefined;
  const { urls, options } = files;
  return { kind: 'url', url: urls[0], urls: urls.length > 1 ? urls : undefined, options, span };
}

export const inspectors = new Set(['stripes', 'assembly_machine']);

/** The dataset that a call such as `stripes(t)` looks into. */
export function inspectedBy(table: TableExpression): DatasetReference | undefined {
  const name = table.kind === 'function' && inspectors.has(table.name) ? table.args.at(0) : undefined;
  if (name?.kind === 'string') return { kind: 'path', path: name.value.split('.'), span: name.span };
  return name?.kind === 'column' ? { kind: 'path', path: name.path, span: name.span } : undefined;
}

/** The datasets that the queries in a tree read by name, common tables aside. Views are not looked into. */
export function datasetsRead(tree: SyntaxNode): DatasetReference[] {
  const found: DatasetReference[] = [];
  const search = (part: unknown, hidden: ReadonlySet<string>): void =>
    walk(part, (node) => {
      if ('with' in node && node.with) {
        const names = new Set(hidden);
        for (const { name, query } of node.with.tables) {
          if (node.with.recursive) names.add(name.text.toLowerCase());
          search(query, names);
          names.add(name.text.toLowerCase());
        }
        search({ ...node, with: undefined }, names);
        return false;
      }
      const reference =
        node.kind === 'table' || node.kind === 'url' || node.kind === 'function'
          ? (referenceOf(node) ?? inspectedBy(node))
          : undefined;
      const isHidden =
        reference?.kind === 'path' && reference.path.length === 1 && hidden.has(reference.path[0].toLowerCase());
      if (reference && !isHidden) found.push(reference);
      return true;
    });
  search(tree, new Set());
  return found;
}
