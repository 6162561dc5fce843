import type { Query, SelectItem, Statement } from '../ast';
import type { Cursor } from '../cursor';
import type { NamedOption } from '../named-options';
import { expression } from './expressions';
import { query, selectAll } from './queries';
import { datasetName } from './tables';

/** An option without a value is true. */
export function option(cursor: Cursor): NamedOption {
  const name = cursor.label('an option');
  if (cursor.at(',') || cursor.at(')')) return { name, value: { kind: 'boolean', value: true, span: name.span } };
  cursor.accept('as');
  return { name, value: expression(cursor) };
}

function source(cursor: Cursor): Query {
  if (cursor.at('(')) return cursor.parenthesized(query);
  const name = datasetName(cursor);
  const { span } = name;
  const body = selectAll({ kind: 'table', name, span });
  if (!cursor.at('(')) return { kind: 'query', body, span };
  const items = cursor.names().map(({ text, span }): SelectItem => ({ expr: { kind: 'column', path: [text], span } }));
  return { kind: 'query', body: { ...body, items }, span };
}

export function copy(cursor: Cursor): Statement {
  const first = cursor.next();
  const query = source(cursor);
  cursor.refuse('from', "COPY … FROM; use INSERT INTO t FROM 'https://…', or add a file with the option append");
  cursor.expect('to');
  if (cursor.token.kind !== 'string') throw cursor.fail("a file's name in single quotes");
  const name = cursor.next();
  const target = { text: name.text, span: cursor.since(name) };
  cursor.accept('with');
  const options = cursor.at('(') ? cursor.parenthesizedList(option) : [];
  return { kind: 'copy', query, target, options, span: cursor.since(first) };
}
