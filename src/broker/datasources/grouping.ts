/** Druid's way to ask for rollup in SQL: a GROUP BY whose aggregates can be merged. */
import { findGranularity, type Granularity } from '../../core/granularity';
import { findFunction } from '../../functions/registry';
import type { Expression, Query, Select } from '../../sql/ast';
import { walk } from '../../sql/traversal';

const TRUNCATIONS = ['floor', 'time_floor', 'date_trunc', 'datetrunc'];

export interface Grouping {
  /** For each of the query's columns: the aggregate that merges it, or for a group the granularity that it is cut to. */
  readonly items: readonly { readonly merge?: string; readonly granularity?: Granularity }[];
}

/** Whether the value for a row depends on other rows, or one item may give several columns. */
export function spansRows(tree: unknown): boolean {
  let found = false;
  walk(tree, (node) => {
    found ||= node.kind === 'call' && (Boolean(node.over) || findFunction(node.name)?.kind === 'aggregate');
    return node.kind !== 'query';
  });
  return found;
}

/** A query's SELECT, if it gives exactly one row for each of its groups. */
function groupedSelect({ body, limit, offset }: Query): Select | undefined {
  if (body.kind !== 'select' || !body.groupBy || body.distinct || body.qualify || limit || offset) return undefined;
  return body.groupBy === 'all' || body.groupBy.every(({ kind }) => kind !== 'grouping') ? body : undefined;
}

function itemOf(expr: Expression): Grouping['items'][number] | undefined {
  if (expr.kind === 'star' || expr.kind === 'columns') return undefined;
  if (expr.kind !== 'call') return spansRows(expr) ? undefined : {};
  const entry = findFunction(expr.name);
  if (entry?.kind === 'aggregate' && entry.rollUp && !expr.distinct && !expr.over && !expr.orderBy?.length)
    return { merge: entry.rollUp.name };
  if (spansRows(expr)) return undefined;
  const unit =
    TRUNCATIONS.includes(expr.name) && expr.args.length === 2 && expr.args.find((arg) => arg.kind === 'string');
  return { granularity: unit ? findGranularity(unit.value) : undefined };
}

export function groupingOf(query: Query): Grouping | undefined {
  const items = groupedSelect(query)?.items.map(({ expr }) => itemOf(expr));
  return items?.every((item) => item !== undefined) ? { items } : undefined;
}

/** A grouped query with one more column: the number of rows in each group. */
export function withRowCounts(query: Query): Query | undefined {
  const select = groupedSelect(query);
  const { span } = query;
  const count: Expression = { kind: 'call', name: 'count', args: [], span };
  return select && { ...query, body: { ...select, items: [...select.items, { expr: count }] } };
}
