/** Lists, structs, maps and lambdas. As in DuckDB, most are other spellings of calls. */
import type { Span } from '../../core/errors';
import type { Call, Expression, Name } from '../ast';
import type { Cursor } from '../cursor';
import { expression, operand } from './expressions';
import { query } from './queries';

const call = (name: string, args: readonly Expression[], span: Span): Call => ({
  kind: 'call',
  name,
  args,
  qualified: true,
  span,
});

/** `[1, 2]`, `ARRAY[1, 2]`, `ARRAY(query)` or `[x + 1 FOR x IN list IF x > 0]`. */
export function list(cursor: Cursor): Expression {
  const first = cursor.token;
  if (cursor.accept('array') && cursor.at('('))
    return { kind: 'subquery', query: cursor.parenthesized(query), asList: true, span: cursor.since(first) };
  cursor.expect('[');
  const items = cursor.at(']') ? [] : cursor.list(expression);
  if (items.length === 1 && cursor.accept('for')) return comprehension(cursor, items[0], first);
  cursor.expect(']');
  return { kind: 'list', items, span: cursor.since(first) };
}

function comprehension(cursor: Cursor, result: Expression, first: Span): Expression {
  const parameters = cursor.list(() => cursor.name());
  cursor.expect('in');
  const source = operand(cursor);
  const condition = cursor.accept('if') ? expression(cursor) : undefined;
  cursor.expect(']');
  const span = cursor.since(first);
  const over = (name: string, input: Expression, body: Expression, names: readonly Name[] = parameters): Expression =>
    call(name, [input, { kind: 'lambda', parameters: names, body, span }], span);
  if (!condition) return over('list_apply', source, result);
  // The result sees each element's place in the list as it was before any was left out.
  const named = Object.entries({ filter: condition, result }).map(([text, value]) => ({ name: { text, span }, value }));
  const pairs = over('list_apply', source, { ...call('struct_pack', [], span), named });
  const part = (value: string): Expression =>
    call(
      'struct_extract',
      [
        { kind: 'column', path: ['elem'], span },
        { kind: 'string', value, span },
      ],
      span,
    );
  const pair = [{ text: 'elem', span }];
  return over('list_apply', over('list_filter', pairs, part('filter'), pair), part('result'), pair);
}

function entries<Key>(cursor: Cursor, key: () => Key): { name: Key; value: Expression }[] {
  cursor.expect('{');
  const found = cursor.at('}')
    ? []
    : cursor.list(() => ({ name: key(), value: (cursor.expect(':'), expression(cursor)) }));
  cursor.expect('}');
  return found;
}

/** `{a: 1, 'b': 2}`. */
export function struct(cursor: Cursor): Expression {
  const first = cursor.token;
  const named = entries(cursor, (): Name => {
    const { token } = cursor;
    return token.kind === 'string'
      ? { text: cursor.next().text, span: cursor.since(token) }
      : cursor.label('the name of a field');
  });
  return { ...call('struct_pack', [], cursor.since(first)), named };
}

/** `MAP {key: value}`. */
export function map(cursor: Cursor): Expression {
  const first = cursor.next();
  const found = entries(cursor, () => expression(cursor));
  const span = cursor.since(first);
  const lists = [found.map(({ name }) => name), found.map(({ value }) => value)];
  return call(
    'map',
    lists.map((items) => ({ kind: 'list', items, span })),
    span,
  );
}

/** `lambda x, i: body`, if that comes next. */
export function lambda(cursor: Cursor): Expression | undefined {
  const first = cursor.token;
  if (first.key !== 'lambda' || ![':', ','].includes(cursor.peek(2).key)) return undefined;
  if (cursor.peek(1).kind !== 'word' && cursor.peek(1).kind !== 'quoted') return undefined;
  cursor.next();
  const parameters = cursor.list(() => cursor.name());
  cursor.expect(':');
  return { kind: 'lambda', parameters, body: expression(cursor), span: cursor.since(first) };
}

/** The functions in whose arguments `->` makes a lambda, and does not look into JSON. */
export const takesLambda = (name: string): boolean => /^((list|array)_)?(transform|apply|filter|reduce)$/.test(name);

/** `x -> body` or `(x, i) -> body`, if that comes next. */
export function arrowLambda(cursor: Cursor): Expression | undefined {
  const first = cursor.token;
  const isList = cursor.at('(');
  if ((isList ? cursor.peekPast(0) : cursor.peek(1)).key !== '->') return undefined;
  const parameters = isList ? cursor.names() : [cursor.name()];
  cursor.expect('->');
  return { kind: 'lambda', parameters, body: expression(cursor), arrow: true, span: cursor.since(first) };
}
