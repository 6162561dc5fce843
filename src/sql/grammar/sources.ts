import type { Statement } from '../ast';
import type { Cursor } from '../cursor';
import { datasetName } from './tables';

/** ALTER SOURCE, DROP SOURCE and SHOW FILES. */
export function sourceStatement(cursor: Cursor): Statement | undefined {
  const first = cursor.token;
  if (cursor.accept('show', 'files', 'in') || cursor.accept('show', 'files', 'from'))
    return { kind: 'source', action: 'show files', name: datasetName(cursor), span: cursor.since(first) };
  const isAbout =
    cursor.at('alter', 'source') &&
    ['refresh', 'forget'].includes(cursor.peek(3).key) &&
    cursor.peek(4).key !== 'reflections';
  if (!isAbout && !cursor.at('drop', 'source')) return undefined;
  cursor.next();
  cursor.next();
  const ifExists = !isAbout && cursor.accept('if', 'exists');
  const { text, span } = cursor.name('a source');
  const action = isAbout ? cursor.expectOne(['refresh metadata', 'refresh status', 'forget metadata']) : 'drop';
  const cascade = !isAbout && cursor.accept('cascade');
  return { kind: 'source', action, name: { path: [text], span }, ifExists, cascade, span: cursor.since(first) };
}
