/** Function calls, with the forms that have keywords between their arguments, and windows. */
import type { Call, Expression, Name, Ordering, WindowBound, WindowFrame, WindowSpecification } from '../ast';
import type { Cursor } from '../cursor';
import { MAX_KEYS } from '../limits';
import { expression, operand } from './expressions';
import { arrowLambda, takesLambda } from './nested';
import { columnName } from './primaries';

type Arguments = Omit<Call, 'kind' | 'span'>;

function word(cursor: Cursor): Expression {
  const { text, span } = cursor.label();
  return { kind: 'string', value: text.toLowerCase(), span };
}

/** `, a, b` to the closing parenthesis. */
const rest = (cursor: Cursor): Expression[] => (cursor.accept(',') ? cursor.list(expression) : []);

function extract(cursor: Cursor): Arguments {
  const part = cursor.token.kind === 'string' ? operand(cursor) : word(cursor);
  cursor.expect('from');
  return { name: 'date_part', args: [part, expression(cursor)] };
}

function substring(cursor: Cursor): Arguments {
  const text = expression(cursor);
  let start = cursor.accept('from') ? expression(cursor) : undefined;
  const length = cursor.accept('for') ? expression(cursor) : undefined;
  if (!start && !length) return { name: 'substring', args: [text, ...rest(cursor)] };
  start ??= cursor.accept('from') ? expression(cursor) : { kind: 'number', text: '1', span: text.span };
  return { name: 'substring', args: length ? [text, start, length] : [text, start] };
}

function position(cursor: Cursor): Arguments {
  const sought = operand(cursor);
  return { name: 'position', args: cursor.accept('in') ? [expression(cursor), sought] : [sought, ...rest(cursor)] };
}

function trim(cursor: Cursor): Arguments {
  const side = cursor.acceptOne(['both', 'leading', 'trailing']);
  const name = side === 'leading' ? 'ltrim' : side === 'trailing' ? 'rtrim' : 'trim';
  if (cursor.accept('from')) return { name, args: cursor.list(expression) };
  const first = expression(cursor);
  return { name, args: cursor.accept('from') ? [expression(cursor), first] : [first, ...rest(cursor)] };
}

function overlay(cursor: Cursor): Arguments {
  const args = [expression(cursor)];
  for (const keyword of ['placing', 'from', 'for']) if (cursor.accept(keyword)) args.push(expression(cursor));
  return { name: 'overlay', args: [...args, ...rest(cursor)] };
}

/** Dremio's functions whose first argument is a bare unit. */
const withUnit =
  (name: string) =>
  (cursor: Cursor): Arguments => ({
    name,
    args: [cursor.token.kind === 'word' ? word(cursor) : expression(cursor), ...rest(cursor)],
  });

const specialForms = new Map([
  ['extract', extract],
  ['substring', substring],
  ['position', position],
  ['trim', trim],
  ['overlay', overlay],
  ['timestampadd', withUnit('timestampadd')],
  ['timestampdiff', withUnit('timestampdiff')],
]);

/** `position` is that of the first argument between the parentheses. */
function argumentList(cursor: Cursor, name: string, position: number): Pick<Call, 'args' | 'named'> {
  const args: Expression[] = [];
  const named: { name: Name; value: Expression }[] = [];
  if (cursor.at(')') || cursor.at('order')) return { args };
  cursor.list(() => {
    if ([':=', '=>'].includes(cursor.peek(1).key))
      named.push({ name: cursor.label(), value: (cursor.next(), expression(cursor)) });
    else args.push((position + args.length === 1 && takesLambda(name) && arrowLambda(cursor)) || expression(cursor));
  });
  return named.length > 0 ? { args, named } : { args };
}

function ignoresNulls(cursor: Cursor): true | undefined {
  return cursor.acceptOne(['ignore nulls', 'respect nulls']) === 'ignore nulls' || undefined;
}

/** Druid's functions for `floor(time TO unit)` and its like. */
const timeRoundings = new Map([
  ['floor', 'time_floor'],
  ['ceil', 'time_ceil'],
  ['ceiling', 'time_ceil'],
]);

function plainArguments(cursor: Cursor, name: string, position: number): Arguments {
  if (name === 'count_star') return { name: 'count', args: [] };
  const distinct = cursor.acceptOne(['distinct', 'all']) === 'distinct' || undefined;
  const { args, named } = argumentList(cursor, name, position);
  const rounding = args.length === 1 && timeRoundings.get(name);
  if (rounding && cursor.accept('to')) return { name: rounding, args: [args[0], word(cursor)] };
  const countsRows = name === 'count' && !distinct && args.length === 1 && args[0].kind === 'star';
  return {
    name,
    args: countsRows ? [] : args,
    named,
    distinct,
    orderBy: orderBy(cursor),
    ignoreNulls: ignoresNulls(cursor),
  };
}

/** `receiver` is what stands before the dot in `text.upper()`, and becomes the first argument. */
export const functionCall = (cursor: Cursor, receiver?: Expression): Call =>
  cursor.nested(1, () => callWithClauses(cursor, receiver));

function callWithClauses(cursor: Cursor, receiver?: Expression): Call {
  const first = cursor.token;
  const name = cursor.label().text.toLowerCase();
  const form = receiver ? undefined : specialForms.get(first.key);
  const call = cursor.parenthesized(() =>
    form ? { ...form(cursor), qualified: true } : plainArguments(cursor, name, receiver ? 1 : 0),
  );
  const withinGroup =
    cursor.at('within', 'group', '(') && cursor.accept('within', 'group') ? cursor.parenthesized(orderBy) : undefined;
  return {
    kind: 'call',
    ...call,
    ...(receiver && { args: [receiver, ...call.args] }),
    ...(withinGroup && { orderBy: withinGroup, withinGroup: true }),
    filter: cursor.accept('filter', '(') ? filter(cursor) : undefined,
    within: !cursor.accept('within')
      ? undefined
      : cursor.peek(1).key !== '.' && cursor.accept('record')
        ? 'record'
        : columnName(cursor),
    ignoreNulls: ignoresNulls(cursor) ?? call.ignoreNulls,
    over: cursor.accept('over') ? over(cursor) : undefined,
    span: cursor.since(first),
  };
}

function filter(cursor: Cursor): Expression {
  cursor.accept('where');
  const condition = expression(cursor);
  cursor.expect(')');
  return condition;
}

function ordering(cursor: Cursor): Ordering {
  const expr: Expression = cursor.at('all') ? { kind: 'star', span: cursor.since(cursor.next()) } : expression(cursor);
  const direction = cursor.acceptOne(['asc', 'desc']);
  return { expr, direction, nulls: cursor.accept('nulls') ? cursor.expectOne(['first', 'last']) : undefined };
}

export function orderBy(cursor: Cursor): Ordering[] | undefined {
  if (!cursor.accept('order')) return undefined;
  cursor.expect('by');
  return cursor.list(ordering, MAX_KEYS);
}

const over = (cursor: Cursor): WindowSpecification =>
  cursor.at('(') ? windowSpecification(cursor) : { base: cursor.name('a window'), partitionBy: [], orderBy: [] };

export function windowSpecification(cursor: Cursor): WindowSpecification {
  return cursor.parenthesized(() => {
    const isClause = ['partition', 'rows', 'range', 'groups'].includes(cursor.token.key);
    const base = cursor.atName() && !isClause && cursor.peek(1).key !== 'by' ? cursor.name() : undefined;
    const partitionBy = cursor.accept('partition', 'by') ? cursor.list(expression, MAX_KEYS) : [];
    return { base, partitionBy, orderBy: orderBy(cursor) ?? [], frame: frame(cursor) };
  });
}

function frame(cursor: Cursor): WindowFrame | undefined {
  const unit = cursor.acceptOne(['rows', 'range', 'groups']);
  if (!unit) return undefined;
  const hasEnd = cursor.accept('between');
  const start = bound(cursor);
  if (hasEnd) cursor.expect('and');
  const end: WindowBound = hasEnd ? bound(cursor) : { kind: 'current row' };
  const exclude = cursor.accept('exclude')
    ? cursor.expectOne(['current row', 'group', 'ties', 'no others'])
    : undefined;
  return { unit, start, end, exclude: exclude === 'no others' ? undefined : exclude };
}

function bound(cursor: Cursor): WindowBound {
  const kind = cursor.acceptOne(['unbounded preceding', 'current row', 'unbounded following']);
  if (kind) return { kind };
  const offset = operand(cursor);
  return { kind: cursor.expectOne(['preceding', 'following']), offset };
}
