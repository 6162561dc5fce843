/** Operators, by precedence climbing. */
import type { BinaryOperator, ComparisonOperator, Expression, ExpressionOf } from '../ast';
import { unsupported, type Cursor } from '../cursor';
import { functionCall } from './calls';
import { primary } from './primaries';
import { atParenthesizedQuery, query } from './queries';
import { typeName } from './types';

/** From the loosest binding to the tightest, as in PostgreSQL. */
const [OR, AND, NOT, IS, COMPARE, MATCH, OTHER, ADD, MULTIPLY, POWER, ZONE, SIGN, SUFFIX] = Array(13).keys();

const precedences = new Map(
  (
    [
      [OR, 'or'],
      [AND, 'and'],
      [IS, 'is isnull notnull'],
      [COMPARE, '= == <> != < <= > >='],
      [MATCH, 'between in like ilike similar glob'],
      [OTHER, '|| & | << >> ^@ ~ !~ ~* !~* ~~ !~~ ~~* !~~* ~~~ -> ->> && @> <@'],
      [ADD, '+ -'],
      [MULTIPLY, '* / // %'],
      [POWER, '^ **'],
      [ZONE, 'at collate'],
      [SUFFIX, ':: [ . !'],
    ] as const
  ).flatMap(([precedence, keys]) => keys.split(' ').map((key) => [key, precedence] as const)),
);

const matchOperators = new Map<string, ExpressionOf<'match'>['op']>([
  ['like', 'like'],
  ['~~', 'like'],
  ['ilike', 'ilike'],
  ['~~*', 'ilike'],
  ['similar', 'similar to'],
  ['~', 'similar to'],
  ['glob', 'glob'],
  ['~~~', 'glob'],
]);

export const expression = (cursor: Cursor): Expression => binding(cursor, OR);

/** An expression that stops before IN, LIKE and whatever binds more loosely. */
export const operand = (cursor: Cursor): Expression => binding(cursor, OTHER);

function precedenceAt(cursor: Cursor): number {
  const { key } = cursor.token;
  const following = cursor.peek(1).key;
  if (key === 'not') return following === 'null' ? IS : precedences.get(following) === MATCH ? MATCH : -1;
  // Dremel's CONTAINS is no keyword, so it is an operator only where it cannot be an alias.
  if (key === 'contains' && cursor.peek(1).kind === 'string') return MATCH;
  // A percentage, as in `LIMIT 10%`, is no remainder.
  if (key === '%' && (cursor.peek(1).kind === 'end' || [')', ';', 'offset'].includes(following))) return -1;
  return precedences.get(key) ?? -1;
}

/** An expression of the operators that bind at least as tightly as `least`. */
function binding(cursor: Cursor, least: number): Expression {
  return cursor.nested(1, () => {
    const first = cursor.token;
    let left = prefixed(cursor);
    for (let count = 0, precedence; (precedence = precedenceAt(cursor)) >= least; count++) {
      cursor.deepen();
      const isLong = count >= RUN_LENGTH && (cursor.at('+') || cursor.at('||'));
      left = { ...(isLong ? withRun(cursor, left) : infix(cursor, left, precedence)), span: cursor.since(first) };
    }
    return left;
  });
}

/** A sum or a concatenation goes on in runs of this many operators, as if in parentheses, so that its tree stays low. */
const RUN_LENGTH = 120;

function withRun(cursor: Cursor, left: Expression): Unspanned {
  const op = cursor.expectOne(['+', '||']);
  const [precedence, members] = op === '+' ? [ADD, ['+', '-']] : [OTHER, ['||']];
  const right = cursor.nested(1, () => {
    const first = cursor.token;
    let run = binding(cursor, precedence + 1);
    for (let count = 0; count < RUN_LENGTH && members.includes(cursor.token.key); count++) {
      cursor.deepen();
      run = { ...infix(cursor, run, precedence), span: cursor.since(first) };
    }
    return run;
  });
  return { kind: 'binary', op, left, right };
}

function prefixed(cursor: Cursor): Expression {
  const first = cursor.token;
  const op = first.key;
  if (op !== '-' && op !== '+' && op !== '~' && op !== '@' && op !== 'not') return primary(cursor);
  cursor.next();
  const inner = binding(cursor, op === 'not' ? NOT : op === '~' || op === '@' ? ADD : SIGN);
  const span = cursor.since(first);
  if (op !== '-' || inner.kind !== 'number') return { kind: 'unary', op, operand: inner, span };
  return { kind: 'number', text: negative(inner.text), span };
}

const negative = (text: string): string =>
  text.startsWith('-') ? text.slice(1) : /^[0.]+$/.test(text) ? text : `-${text}`;

/** The caller knows where the whole starts, and adds the span. */
type Unspanned<T = Expression> = T extends Expression ? Omit<T, 'span'> : never;

function infix(cursor: Cursor, left: Expression, precedence: number): Unspanned {
  let negated = cursor.accept('not');
  const token = cursor.next();
  let { key } = token;
  if (key.startsWith('!~')) [key, negated] = [key.slice(1), true];
  const match = matchOperators.get(key);
  if (match) {
    if (key === 'similar') cursor.expect('to');
    const pattern = binding(cursor, precedence + 1);
    const escape = cursor.accept('escape') ? operand(cursor) : undefined;
    return { kind: 'match', op: match, operand: left, pattern, escape, negated };
  }
  switch (key) {
    case 'and':
    case 'or': {
      const terms = [left];
      do terms.push(binding(cursor, precedence + 1));
      while (cursor.accept(key));
      return { kind: 'junction', op: key, terms };
    }
    case 'is':
      return isTest(cursor, left);
    case 'null':
    case 'isnull':
    case 'notnull':
      return { kind: 'is', operand: left, value: null, negated: key !== 'isnull' };
    case 'between': {
      cursor.refuse('symmetric', 'BETWEEN SYMMETRIC');
      const low = binding(cursor, IS);
      cursor.expect('and');
      return { kind: 'between', operand: left, low, high: operand(cursor), negated };
    }
    case 'in':
      return membership(cursor, left, negated);
    case 'at':
      cursor.expect('time', 'zone');
      return { kind: 'binary', op: 'at time zone', left, right: binding(cursor, SIGN) };
    case '::':
      return { kind: 'cast', operand: left, type: typeName(cursor), orNull: false };
    case '[':
      return subscript(cursor, left);
    case '.':
      if (cursor.peek(1).key !== '(')
        return { kind: 'field', operand: left, name: cursor.label('the name of a field').text };
      return functionCall(cursor, left);
    case '!':
      return { kind: 'call', name: 'factorial', args: [left] };
    case '~*':
      throw unsupported("the operator ~*; use regexp_matches(text, pattern, 'i')", token);
    case 'collate':
      throw unsupported('COLLATE', token);
    case '&&':
    case '@>':
      return { kind: 'call', name: key === '&&' ? 'list_has_any' : 'list_has_all', args: [left, binding(cursor, ADD)] };
    case '<@':
      return { kind: 'call', name: 'list_has_all', args: [binding(cursor, ADD), left] };
    case 'contains':
      return { kind: 'call', name: 'text_contains', args: [left, operand(cursor)] };
  }
  const op = key === '==' ? '=' : key === '!=' ? '<>' : key;
  if (precedence === COMPARE) return comparison(cursor, left, op as ComparisonOperator);
  return { kind: 'binary', op: op as BinaryOperator, left, right: binding(cursor, precedence + 1) };
}

function isTest(cursor: Cursor, left: Expression): Unspanned {
  const negated = cursor.accept('not');
  const word = cursor.expectOne(['null', 'true', 'false', 'unknown', 'distinct from']);
  if (word === 'distinct from')
    return { kind: 'binary', op: `is ${negated ? 'not ' : ''}distinct from`, left, right: binding(cursor, COMPARE) };
  return { kind: 'is', operand: left, value: word === 'true' || (word === 'false' ? false : null), negated };
}

function membership(cursor: Cursor, left: Expression, negated: boolean): Unspanned {
  if (atParenthesizedQuery(cursor)) {
    const [op, quantifier] = negated ? (['<>', 'all'] as const) : (['=', 'any'] as const);
    return { kind: 'quantified', op, quantifier, operand: left, query: cursor.parenthesized(query) };
  }
  if (cursor.at('('))
    return { kind: 'in', operand: left, items: cursor.parenthesizedList(expression, Infinity), negated };
  const container = operand(cursor);
  if (container.kind === 'list') return { kind: 'in', operand: left, items: container.items, negated };
  const test: Expression = { kind: 'call', name: 'contains', args: [container, left], span: container.span };
  return negated ? { kind: 'unary', op: 'not', operand: test } : test;
}

function comparison(cursor: Cursor, left: Expression, op: ComparisonOperator): Unspanned {
  const word = cursor.acceptOne(['any', 'some', 'all']);
  if (!word) return { kind: 'binary', op, left, right: binding(cursor, MATCH) };
  const quantifier = word === 'all' ? 'all' : 'any';
  if (atParenthesizedQuery(cursor))
    return { kind: 'quantified', op, quantifier, operand: left, query: cursor.parenthesized(query) };
  const list = cursor.parenthesized(expression);
  if (list.kind !== 'list' || op !== (quantifier === 'any' ? '=' : '<>'))
    return { kind: 'quantifiedList', op, quantifier, operand: left, list };
  return { kind: 'in', operand: left, items: list.items, negated: quantifier === 'all' };
}

function subscript(cursor: Cursor, left: Expression): Unspanned {
  const from = cursor.at(':') ? undefined : expression(cursor);
  const slice = cursor.accept(':');
  // Before a step, a minus stands for the end that is left out.
  if (slice && cursor.at('-', ':')) cursor.next();
  const to = slice && !cursor.at(']') && !cursor.at(':') ? expression(cursor) : undefined;
  const step = slice && cursor.accept(':') && !cursor.at(']') ? expression(cursor) : undefined;
  cursor.expect(']');
  return { kind: 'subscript', operand: left, slice, from, to, step };
}
