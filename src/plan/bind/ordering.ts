/** DISTINCT, ORDER BY and LIMIT. */
import { BIGINT, DOUBLE, type SqlType } from '../../core/types';
import type { Expression, Ordering, Select } from '../../sql/ast';
import { call, cast, compose } from '../compose';
import { and, literal, type Expr } from '../expression';
import { fingerprint } from '../fingerprint';
import type { Plan, SortKey } from '../logical';
import { invalid, type Item, type Place, type Site } from './binder';
import { evaluated, hasColumns } from './constants';
import { attach } from './deferred';
import { bindExpression } from './expressions';
import { aliasedItem } from './names';
import { bigint, distinct, filter, firstColumns, numbered, refsOf, windowed } from './operators';
import { sameName, Scope } from './scope';
import type { Tail } from './select';
import { expandColumns } from './stars';

/** NULLs come last in either direction, unless the query says otherwise. */
export const sortKey = (expr: Expr, { direction, nulls }: Omit<Ordering, 'expr'>): SortKey => ({
  expr,
  descending: direction === 'desc',
  nullsFirst: nulls === 'first',
});

export function itemAtPosition({ clause }: Site, items: readonly Item[], node: Expression): Item | undefined {
  if (node.kind !== 'number' || !/^-?\d+$/.test(node.text)) return undefined;
  if (Number(node.text) - 1 in items) return items[Number(node.text) - 1];
  throw invalid(`${clause} ${node.text} is out of range: the select list has ${items.length} columns.`, node.span);
}

export interface Order {
  /** The outputs, and after them whatever else the keys need. Keys are indexes into these. */
  readonly exprs: readonly Expr[];
  readonly keys: readonly (Omit<Ordering, 'expr'> & { readonly index: number })[];
  readonly distinctOn?: readonly number[];
}

export function bindOrder(
  site: Site,
  items: readonly Item[],
  outputs: readonly Expr[],
  clauses: Pick<Tail, 'orderBy'> & Pick<Select, 'distinct'>,
): Order {
  const exprs = [...outputs];
  const indexOf = (node: Expression): number => {
    const item = itemAtPosition(site, items, node) ?? namedItem(site, items, node);
    if (item) return items.indexOf(item);
    const expr = bindExpression(site, node);
    const index = exprs.findIndex((other) => fingerprint(other) === fingerprint(expr));
    return index >= 0 ? index : exprs.push(expr) - 1;
  };
  const indexesOf = (node: Expression): number[] => {
    if (node.kind === 'star') return [...items.keys()];
    if (node.kind === 'string')
      throw invalid(`Ordering by a string has no effect. Write a name in "double quotes".`, node.span);
    return node.kind === 'row' ? node.items.map(indexOf) : expandColumns(site, node).map(indexOf);
  };
  const keys = (clauses.orderBy ?? []).flatMap(({ expr, direction, nulls }) =>
    // Within a row value, NULL is above all else.
    indexesOf(expr).map((index) => ({
      index,
      direction,
      nulls: expr.kind !== 'row' ? nulls : direction === 'desc' ? ('first' as const) : undefined,
    })),
  );
  return {
    exprs,
    keys,
    distinctOn: clauses.distinct === true ? [...items.keys()] : clauses.distinct?.flatMap(indexesOf),
  };
}

/** A bare name means an output column before it means one of the FROM clause. */
function namedItem(site: Site, items: readonly Item[], node: Expression): Item | undefined {
  if (node.kind === 'position') return items.at(node.position - 1);
  if (node.kind !== 'column' || node.path.length > 1) return undefined;
  const columns = items.filter((item) => sameName(item.name, node.path[0]));
  return aliasedItem(site, node) ?? (columns.length === 1 && !('resolved' in node) ? columns[0] : undefined);
}

/** Removes duplicates from, sorts and cuts a plan that gives `order.exprs`, and keeps its first `width` columns. */
export function arranged(
  place: Place,
  input: Plan,
  width: number,
  { exprs, keys, distinctOn }: Order,
  tail: Tail,
): Plan {
  const { binder } = place;
  const sortKeys = (plan: Plan): SortKey[] => {
    const columns = refsOf(plan);
    return keys.map((key) => sortKey(columns[key.index], key));
  };
  let plan = input;
  if (distinctOn && new Set(distinctOn).size === exprs.length) plan = distinct(binder, plan);
  else if (distinctOn) {
    const columns = refsOf(plan);
    const [ranked, rank] = numbered(binder, plan, {
      partitionBy: distinctOn.map((i) => columns[i]),
      orderBy: sortKeys(plan),
    });
    plan = filter(ranked, compose.compare('=', rank, bigint(1)));
  }
  return firstColumns(limited(place, plan, sortKeys(plan), tail), width);
}

function limited(place: Place, input: Plan, keys: readonly SortKey[], tail: Tail): Plan {
  const { binder } = place;
  const sorted = (plan: Plan): Plan => (keys.length ? { kind: 'sort', input: plan, keys } : plan);
  if (!tail.limit && !tail.offset) return sorted(input);
  const limit = bindAmount(place, tail.limit, tail.limitPercent ? DOUBLE : BIGINT);
  const offset = bindAmount(place, tail.offset, BIGINT);
  if (limit.kind === 'literal' && offset.kind === 'literal' && !tail.limitPercent)
    return {
      kind: 'limit',
      input: sorted(input),
      count: Number(limit.value ?? Infinity),
      offset: Number(offset.value),
    };

  // The count is known only when the query runs, so rows are numbered and filtered.
  let plan = attach(binder, input, [limit, offset]);
  let count = limit;
  if (tail.limitPercent) {
    const [counted, total] = windowed(binder, plan, 'count', [[]], {});
    [plan, count] = [counted, call('*', [call('/', [limit, literal(100, DOUBLE)]), total])];
  }
  const [ranked, rank] = numbered(binder, plan, { orderBy: keys });
  const position = call('-', [rank, compose.coalesce(offset, bigint(0))]);
  const isKept = [
    compose.compare('>', position, bigint(0)),
    compose.compare('<=', position, compose.coalesce(count, position)),
  ];
  return sorted(filter(ranked, and(isKept)));
}

function bindAmount(place: Place, node: Expression | undefined, type: SqlType): Expr {
  if (!node) return literal(null, type);
  return place.binder.at(node.span, 0, () => {
    const expr = cast(bindExpression({ ...place, scope: Scope.empty, clause: 'LIMIT' }, node), type);
    if (hasColumns(expr)) return expr;
    const amount = evaluated(place.binder, expr);
    if (Number(amount.value) < 0) throw invalid('LIMIT and OFFSET cannot be negative.');
    if (type === DOUBLE && Number(amount.value) > 100) throw invalid('A LIMIT is at most 100%.');
    return amount;
  });
}
