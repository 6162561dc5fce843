/** The expressions that operators apply to. */
import type { ColumnName, Expression, ExpressionOf, Name } from '../ast';
import type { Cursor } from '../cursor';
import { reservedWords } from '../keywords';
import { functionCall } from './calls';
import { expression } from './expressions';
import { arrowLambda, lambda, list, map, struct } from './nested';
import { atParenthesizedQuery, query } from './queries';
import { atTypedLiteral, typeName } from './types';

export function primary(cursor: Cursor): Expression {
  const first = cursor.token;
  switch (first.kind) {
    case 'number':
      return { kind: 'number', text: cursor.next().text, span: cursor.since(first) };
    case 'string':
      return string(cursor);
    case 'parameter': {
      const name = cursor.next().text || String(cursor.parameterCount + 1);
      cursor.parameterCount = Math.max(cursor.parameterCount, Number(name) || 0);
      return { kind: 'parameter', name, span: cursor.since(first) };
    }
    default:
      return keywordForm(cursor) ?? lambda(cursor) ?? named(cursor);
  }
}

/** Strings with a line break between them are one. */
function string(cursor: Cursor): Expression {
  const first = cursor.next();
  let value = first.text;
  while (cursor.token.kind === 'string' && cursor.sql.slice(cursor.since(first).end, cursor.token.start).includes('\n'))
    value += cursor.next().text;
  return { kind: 'string', value, span: cursor.since(first) };
}

function keywordForm(cursor: Cursor): Expression | undefined {
  const first = cursor.token;
  const { key } = first;
  switch (key) {
    case '(':
      return parenthesized(cursor);
    case '*':
      return star(cursor, first);
    case '[':
    case 'array':
      return list(cursor);
    case '{':
      return struct(cursor);
    case '#':
      cursor.next();
      return { kind: 'position', position: cursor.number(), span: cursor.since(first) };
    case 'null':
    case 'default':
      return { kind: key, span: cursor.since(cursor.next()) };
    case 'true':
    case 'false':
      return { kind: 'boolean', value: key === 'true', span: cursor.since(cursor.next()) };
    case 'case':
      return caseForm(cursor);
    case 'interval':
      return interval(cursor);
  }
  if (cursor.at('map', '{')) return map(cursor);
  if (cursor.at('some', '(')) return functionCall(cursor);
  if (cursor.accept('exists', '(')) return closed(cursor, first, { kind: 'exists', query: query(cursor) });
  if (cursor.accept('columns', '('))
    return closed(cursor, first, { kind: 'columns', selector: arrowLambda(cursor) ?? expression(cursor) });
  if (cursor.accept('row', '(')) return closed(cursor, first, { kind: 'row', items: cursor.list(expression) });
  if (!cursor.accept('cast', '(') && !cursor.accept('try_cast', '(')) return undefined;
  const operand = expression(cursor);
  cursor.expect('as');
  return closed(cursor, first, { kind: 'cast', operand, type: typeName(cursor), orNull: key === 'try_cast' });
}

function closed<const T>(cursor: Cursor, first: Expression['span'], node: T): T & Pick<Expression, 'span'> {
  cursor.expect(')');
  return { ...node, span: cursor.since(first) };
}

function parenthesized(cursor: Cursor): Expression {
  const first = cursor.token;
  if (atParenthesizedQuery(cursor))
    return { kind: 'subquery', query: cursor.parenthesized(query), span: cursor.since(first) };
  const items = cursor.parenthesizedList(expression);
  return items.length === 1 ? items[0] : { kind: 'row', items, span: cursor.since(first) };
}

function caseForm(cursor: Cursor): Expression {
  const first = cursor.next();
  const operand = cursor.at('when') ? undefined : expression(cursor);
  const branches = [];
  do {
    cursor.expect('when');
    const when = expression(cursor);
    cursor.expect('then');
    branches.push({ when, then: expression(cursor) });
  } while (cursor.at('when'));
  const otherwise = cursor.accept('else') ? expression(cursor) : undefined;
  cursor.expect('end');
  return { kind: 'case', operand, branches, otherwise, span: cursor.since(first) };
}

const UNIT = /^(year|quarter|month|week|day|hour|minute|(?:milli|micro)?second|decade|century|millennium)s?$/;

function unitOf(key: string): string | undefined {
  return key === 'centuries' ? 'century' : key === 'millennia' ? 'millennium' : UNIT.exec(key)?.[1];
}

function interval(cursor: Cursor): Expression | undefined {
  const { kind, key } = cursor.peek(1);
  const isNegative = key === '-' && unitOf(cursor.peek(3).key) !== undefined;
  if (kind !== 'string' && kind !== 'number' && kind !== 'parameter' && key !== '(' && !isNegative) return undefined;
  const first = cursor.next();
  const amount: Expression = cursor.accept('-')
    ? { kind: 'unary', op: '-', operand: primary(cursor), span: cursor.since(first) }
    : primary(cursor);
  const unit = unitOf(cursor.token.key);
  if (!unit) {
    if (amount.kind !== 'string') throw cursor.fail('a unit such as DAY');
    const span = cursor.since(first);
    return { kind: 'cast', operand: amount, type: { name: 'interval', modifiers: [], span }, orNull: false, span };
  }
  cursor.next();
  cursor.refuse('to', "intervals of the form DAY TO SECOND; write INTERVAL '1 day 02:03:04'");
  return { kind: 'interval', amount, unit, span: cursor.since(first) };
}

/** A column, a call, a typed literal or a table's star. */
function named(cursor: Cursor): Expression {
  const first = cursor.token;
  const isName = first.kind === 'quoted' || (first.kind === 'word' && !reservedWords.has(first.key));
  if (!isName) throw cursor.fail('an expression');
  if (atTypedLiteral(cursor) && typeWords.test(first.key)) {
    const type = typeName(cursor);
    if (cursor.token.kind !== 'string') throw cursor.fail('a string');
    return { kind: 'cast', type, operand: string(cursor), orNull: false, span: cursor.since(first) };
  }
  if (cursor.peek(1).key === '(') return functionCall(cursor);
  const path = [cursor.next().text];
  while (cursor.accept('.')) {
    if (cursor.at('*')) return star(cursor, first, path);
    if (cursor.peek(1).key === '(') {
      const span = cursor.since(first);
      const isSchema = path.length === 1 && (first.key === 'main' || first.key === 'pg_catalog');
      const call = functionCall(cursor, isSchema ? undefined : { kind: 'column', path, span });
      if (isSchema && call.name === 'list_value') return { kind: 'list', items: call.args, span: cursor.since(first) };
      return { ...call, ...(isSchema && { qualified: true }), span: cursor.since(first) };
    }
    cursor.extend(path);
  }
  return { kind: 'column', path, span: cursor.since(first) };
}

/** The types that a string can follow. After any other word, the string is the mistake. */
const typeWords =
  /^(date(time)?|time(stamp)?(tz)?|timestamp_.s?|u?(tiny|small|big|huge)?int(eger|\d)?|decimal|numeric|float\d?|double|real|bool(ean)?|(var)?char|text|string|blob|bytea|uuid|json)$/;

export function columnName(cursor: Cursor): ColumnName {
  const first = cursor.token;
  const path = [cursor.name('a column name').text];
  while (cursor.accept('.')) cursor.extend(path);
  return { kind: 'column', path, span: cursor.since(first) };
}

function star(cursor: Cursor, first: Expression['span'], table?: readonly string[]): Expression {
  cursor.expect('*');
  if (!table && cursor.at('columns', '('))
    return { ...(primary(cursor) as ExpressionOf<'columns'>), kind: 'unpack', span: cursor.since(first) };
  const modifier = <T>(word: string, item: () => T): T[] | undefined =>
    !cursor.accept(word) ? undefined : cursor.at('(') ? cursor.parenthesizedList(item) : [item()];
  const newName = (): Name => (cursor.expect('as'), cursor.label());
  return {
    kind: 'star',
    table,
    exclude: modifier('exclude', () => columnName(cursor)),
    replace: modifier('replace', () => ({ expr: expression(cursor), name: newName() })),
    rename: modifier('rename', () => ({ column: columnName(cursor), name: newName() })),
    span: cursor.since(first),
  };
}
