import type { Statement } from '../ast';
import type { Cursor } from '../cursor';
import type { Token } from '../lexer';
import { option } from './copy';
import { datasetName } from './tables';

function createStream(cursor: Cursor, first: Token, orReplace: boolean): Statement {
  const ifNotExists = !orReplace && cursor.accept('if', 'not', 'exists');
  const name = cursor.name('a name for the stream');
  cursor.expect('into');
  const table = datasetName(cursor);
  cursor.expect('from');
  const connector = cursor.expectOne(['websocket', 'sse', 'poll', 'generator']);
  if (connector !== 'generator' && cursor.token.kind !== 'string') throw cursor.fail('a URL in single quotes');
  const written = connector === 'generator' ? undefined : cursor.next();
  const url = written && { text: written.text, span: cursor.since(written) };
  const options = cursor.accept('with') || cursor.at('(') ? cursor.parenthesizedList(option) : [];
  return {
    kind: 'createStream',
    name,
    orReplace,
    ifNotExists,
    table,
    connector,
    url,
    options,
    span: cursor.since(first),
  };
}

/** CREATE, ALTER and DROP STREAM. */
export function streamStatement(cursor: Cursor): Statement | undefined {
  const first = cursor.token;
  const verb = cursor.acceptOne(['create stream', 'create or replace stream', 'alter stream', 'drop stream']);
  if (!verb) return undefined;
  if (first.key === 'create') return createStream(cursor, first, verb !== 'create stream');
  const ifExists = cursor.accept('if', 'exists');
  const name = cursor.name('a stream');
  const action = verb === 'drop stream' ? 'drop' : cursor.expectOne(['pause', 'resume']);
  return { kind: 'controlStream', name, ifExists, action, span: cursor.since(first) };
}
