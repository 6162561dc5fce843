/** Formulas come from links and from stored documents, so nothing in one is trusted. */
import { LochanError } from '../../../client';
import type { Expression } from '../../../sql/ast';
import { parseExpression } from '../../../sql/parser';
import { walk, type SyntaxNode } from '../../../sql/traversal';

/** Only a query can name a table, a file or a host. The others do not stand for one value of the rows at hand. */
const REFUSED: Partial<Record<SyntaxNode['kind'], string>> = {
  query: 'a query',
  parameter: 'a parameter',
  star: '*',
  columns: 'COLUMNS',
  unpack: 'COLUMNS',
  position: 'a column number',
};

export interface Formula {
  /** Can stand wherever a value can, and cannot affect the text around it. */
  readonly sql: string;
  readonly tree: Expression;
}

export function readFormula(text: string): Formula {
  const tree = parseExpression(text);
  walk(tree, (node) => {
    const refused = node.kind === 'call' && node.over ? 'OVER' : REFUSED[node.kind];
    if (refused) throw new LochanError('invalid_query', `A formula cannot contain ${refused}.`);
  });
  const enclosed = `(${text.trim()}${text.includes('--') ? '\n' : ''})`;
  // This refuses a closing semicolon, which the first reading lets pass.
  parseExpression(enclosed);
  const isBare = (tree.kind === 'column' || tree.kind === 'call') && !/--|\/\*/.test(text);
  return { sql: isBare ? text.trim() : enclosed, tree };
}
