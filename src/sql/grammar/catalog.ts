/** The statements that arrange and describe what is in the catalog. */
import { LochanError } from '../../core/errors';
import type { CatalogKind, DatasetName, Statement } from '../ast';
import type { Cursor } from '../cursor';
import type { Token } from '../lexer';
import { datasetName } from './tables';

interface Altered {
  readonly what: CatalogKind;
  readonly name: DatasetName;
  readonly ifExists: boolean;
}

function text(cursor: Cursor): string {
  if (cursor.token.kind !== 'string') throw cursor.fail('text in single quotes');
  return cursor.next().text;
}

/** What may follow ALTER and the name of a dataset, a space or a folder alike. */
export function catalogAction(cursor: Cursor, first: Token, { what, name, ifExists }: Altered): Statement | undefined {
  const action = cursor.acceptOne(['rename to', 'move to', 'set schema', 'set tags']);
  if (!action) return undefined;
  if (action !== 'set tags') {
    const to = datasetName(cursor);
    return { kind: 'move', what, name, ifExists, to, into: action !== 'rename to', span: cursor.since(first) };
  }
  const tags = cursor.accept('(', ')') ? [] : cursor.parenthesizedList(text);
  return { kind: 'annotate', what, name, note: { tags }, span: cursor.since(first) };
}

export function comment(cursor: Cursor, kindOf: (cursor: Cursor, verb: string) => CatalogKind): Statement {
  const first = cursor.next();
  cursor.expect('on');
  const what = cursor.accept('column') ? 'column' : kindOf(cursor, 'COMMENT ON');
  const name = datasetName(cursor);
  if (what === 'column' && name.path.length < 2)
    throw new LochanError('syntax', 'Name the column with its dataset, as in sales.amount.', name.span);
  cursor.expect('is');
  const description = cursor.accept('null') ? '' : text(cursor);
  return { kind: 'annotate', what, name, note: { description }, span: cursor.since(first) };
}
