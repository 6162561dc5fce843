/** Takes a query apart. What does not come back whole from its parts is kept as it is, in a common table. */
import { LochanError } from '../../core/errors';
import type { Expression, Query, Select, SelectItem, Star } from '../../sql/ast';
import { tokenize, type Token } from '../../sql/lexer';
import { spellName, quotePath } from '../../sql/names';
import { parseExpression, parseQuery } from '../../sql/parser';
import { print, printExpression } from '../../sql/printer';
import { walk } from '../../sql/traversal';
import { columnPathOf, namesIn, sameName } from './expressions';
import { columnItem, printShape, selectFrom, type Item, type Shape, type Term } from './shape';

const CLAUSES = new Set(['select', 'from', 'where', 'group', 'having', 'order', 'limit', 'offset']);

/** Cuts before each token outside all brackets for which `isCut` holds. */
function cut(tokens: readonly Token[], isCut: (token: Token, index: number) => boolean): Token[][] {
  const runs: Token[][] = [[]];
  let depth = 0;
  tokens.forEach((token, index) => {
    if (depth === 0 && isCut(token, index)) runs.push([]);
    runs[runs.length - 1].push(token);
    depth += Number(['(', '[', '{'].includes(token.key)) - Number([')', ']', '}'].includes(token.key));
  });
  return runs;
}

const listIn = (tokens: readonly Token[]): Token[][] =>
  tokens.length > 0 ? cut(tokens, ({ key }) => key === ',').map((run, index) => run.slice(Math.min(index, 1))) : [];

/** The clauses as they stand, with stars and positions still in them. */
function clausesOf(sql: string, query: Query, select: Select): Shape | undefined {
  const text = (tokens: readonly Token[] = []): string => sql.slice(tokens[0]?.start ?? 0, tokens.at(-1)?.end ?? 0);
  const tokens = tokenize(sql).filter(({ kind }) => kind !== 'end');
  const [head, ...runs] = cut(tokens, ({ key }, index) => {
    const [before, after] = [tokens[index - 1]?.key, tokens[index + 1]?.key];
    const isPart =
      before === '.' ||
      before === 'as' ||
      (before === 'distinct' && key === 'from') ||
      (key === 'group' && after !== 'by');
    return CLAUSES.has(key) && !isPart;
  });
  const hasComments = tokens
    .slice(Math.max(head.length, 1))
    .some((token, index, rest) => sql.slice((rest[index - 1] ?? head.at(-1) ?? tokens[0]).end, token.start).trim());
  if (hasComments) return undefined;
  const clause = (word: string, length = 1): Token[] => runs.find(([{ key }]) => key === word)?.slice(length) ?? [];
  const listed = listIn(clause('select', select.distinct ? 2 : 1));
  const items = select.items.map(({ alias }, index): Item => {
    const own = (listed[index] ?? []).filter(({ start }) => !alias || start < alias.span.start);
    const expression = text(alias && own.at(-1)?.key === 'as' ? own.slice(0, -1) : own);
    return { name: alias?.text ?? '', sql: expression || '*', isUnnamed: !alias };
  });
  const terms = listIn(clause('order', 2));
  const orderBy = (query.orderBy ?? []).map(({ direction, nulls }, index): Term => {
    const own = terms[index] ?? [];
    const end = own.length - (direction ? 1 : 0) - (nulls ? 2 : 0);
    return { sql: text(own.slice(0, end)), suffix: text(own.slice(end)) };
  });
  return {
    with: text(head),
    distinct: select.distinct === true,
    items,
    from: text(clause('from')),
    where: text(clause('where')),
    groupBy: text(clause('group', 2)),
    having: text(clause('having')),
    orderBy,
    limit: [text(clause('limit', 0)), text(clause('offset', 0))].filter(Boolean).join(' '),
  };
}

/** A span may leave out parentheses, so the text is checked. */
function textOf(expr: Expression, sql: string): string {
  const [text, printed] = [sql.slice(expr.span.start, expr.span.end), printExpression(expr)];
  return printExpression(parseExpression(text)) === printed ? text : printed;
}

function starItems(
  { table, exclude = [], replace = [], rename = [] }: Star,
  names: readonly string[],
  sql: string,
): Pick<Shape, 'items' | 'star'> {
  const qualifier = table ? `${quotePath(table)}.` : '';
  const items = names.map((name): Item => {
    const origin = rename.find((one) => one.name.text === name)?.column.path.at(-1) ?? name;
    const replaced = replace.find((one) => sameName(one.name.text, origin))?.expr;
    const plain = columnItem(origin, qualifier);
    return { ...plain, name, sql: replaced ? textOf(replaced, sql) : plain.sql, isUnnamed: false };
  });
  const columns = [...items.map(({ origin = '' }) => origin), ...exclude.map(({ path }) => path[path.length - 1])];
  return { items, star: { qualifier, columns } };
}

/** Gives each of the result's columns an item. */
function expanded(shape: Shape, { items, from }: Select, names: readonly string[], sql: string): Shape | undefined {
  const [star, ...others] = items.filter((item): item is SelectItem & { expr: Star } => item.expr.kind === 'star');
  const [at, width] = [items.indexOf(star), names.length - items.length + 1];
  // Only a single table's star is sure to have the result's names.
  if (others.length > 0 || (star ? from?.kind === 'join' && !star.expr.table : width !== 1)) return undefined;
  const named = shape.items.map((item, index) => ({
    ...item,
    name: names[star && index > at ? index + width - 1 : index],
  }));
  const isRenamed = ({ name, sql }: Item, index: number): boolean =>
    index !== at && !sameName(name, shape.items[index].name || (columnPathOf(sql)?.at(-1) ?? name));
  const hasTwins =
    star && names.some((name) => named.some((item, index) => index !== at && sameName(`${item.name}_1`, name)));
  if (named.some(isRenamed) || hasTwins || new Set(names.map((name) => name.toLowerCase())).size < names.length)
    return undefined;
  if (!star) return { ...shape, items: named };
  const own = starItems(star.expr, names.slice(at, at + width), sql);
  return { ...shape, star: own.star, items: named.toSpliced(at, 1, ...own.items) };
}

const itemAt = (sql: string, items: readonly Item[]): Item | undefined =>
  /^\d+$/.test(sql) ? items[Number(sql) - 1] : undefined;

/** Positions are spelled out, since columns will come and go. */
function resolved(shape: Shape, groups: readonly string[]): Shape {
  const { items } = shape;
  const orderBy = shape.orderBy.map((term): Term => {
    const path = columnPathOf(term.sql);
    const item =
      itemAt(term.sql, items) ??
      items.find(({ name, sql, isUnnamed }) =>
        path?.length === 1 ? sameName(name, path[0]) : !isUnnamed && sql === term.sql,
      );
    return item ? { ...term, name: item.name, sql: item.isUnnamed ? item.sql : spellName(item.name) } : term;
  });
  const aliased = items.filter(
    ({ name, sql, isUnnamed }) => !isUnnamed && !sameName(columnPathOf(sql)?.at(-1) ?? '', name),
  );
  const later = new Set(
    [shape.having, ...orderBy.filter(({ name }) => name === undefined).map(({ sql }) => sql)].flatMap((sql) =>
      namesIn(sql),
    ),
  );
  const earlier = new Set([shape.where, shape.groupBy, ...items.map(({ sql }) => sql)].flatMap((sql) => namesIn(sql)));
  // A name that its own expression uses is a column of the table, which comes before an alias.
  const isLeanedOn = ({ name, sql }: Item, key = name.toLowerCase()): boolean =>
    later.has(key) || (earlier.has(key) && !namesIn(sql).includes(key));
  const spelled = groups.map((sql) => itemAt(sql, items)?.sql ?? sql);
  const isClosed = aliased.some((item) => isLeanedOn(item)) || spelled.some((sql) => /^\d+$/.test(sql));
  return isClosed ? { ...shape, orderBy, isClosed } : { ...shape, orderBy, groupBy: spelled.join(', ') };
}

function isPlain(query: Query): query is Query & { body: Select } {
  const { body } = query;
  if (
    body.kind !== 'select' ||
    Array.isArray(body.distinct) ||
    (body.omit ?? body.windows ?? body.qualify ?? body.sample)
  )
    return false;
  let plain = !query.orderBy?.some(({ expr }) => expr.kind === 'star');
  walk([body.items, body.groupBy, query.orderBy], ({ kind }) => {
    if (kind === 'columns' || kind === 'grouping' || kind === 'position') plain = false;
  });
  return plain;
}

function takeApart(sql: string, names: readonly string[]): Shape | undefined {
  const query = parseQuery(sql);
  if (!isPlain(query)) return undefined;
  const clauses = clausesOf(sql, query, query.body);
  const isSame = (shape: Shape): boolean => print(parseQuery(printShape(shape))) === print(query);
  const shape = clauses && isSame(clauses) ? expanded(clauses, query.body, names, sql) : undefined;
  if (!shape) return undefined;
  const groupBy = shape.groupBy ?? '';
  const groups = listIn(tokenize(groupBy).slice(0, -1)).map((run) =>
    groupBy.slice(run[0].start, run[run.length - 1].end),
  );
  return resolved(shape, groups);
}

/** `names` are those of the query's result. */
export function readShape(sql: string, names: readonly string[]): Shape {
  try {
    const shape = takeApart(sql, names);
    if (shape) return shape;
  } catch (error) {
    // A part that does not parse by itself was cut in the wrong place.
    if (!(error instanceof LochanError)) throw error;
  }
  return selectFrom(sql, names, 'original');
}
