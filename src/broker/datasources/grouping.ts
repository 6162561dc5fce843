/** Druid's way to ask for rollup in SQL: a GROUP BY whose aggregates can be merged. */
import { findGranularity, type Granularity } from '../../core/granularity';
import type { Field, SqlType } from '../../core/types';
import { findFunction } from '../../functions/registry';
import type { Expression, Query, Select } from '../../sql/ast';
import { walk } from '../../sql/traversal';

const TRUNCATIONS = ['time_floor', 'date_trunc', 'datetrunc'];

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

/** The aggregate that combines results of the one that is named, which have this type. */
export function mergeOf(name: string, type: SqlType): string | undefined {
  const entry = findFunction(name);
  if (entry?.kind !== 'aggregate') return undefined;
  // Druid's names for sketches stand for other aggregates.
  const isBuilder = type.sketch && entry.name.startsWith('ds_');
  return entry.rollUp?.name ?? (isBuilder ? `${type.sketch}_merge` : undefined);
}

function itemOf(expr: Expression, type: SqlType): Grouping['items'][number] | undefined {
  if (expr.kind === 'star' || expr.kind === 'columns') return undefined;
  if (expr.kind !== 'call') return spansRows(expr) ? undefined : {};
  const merge = mergeOf(expr.name, type);
  if (merge && !expr.distinct && !expr.over && !expr.orderBy?.length) return { merge };
  if (spansRows(expr)) return undefined;
  const unit =
    TRUNCATIONS.includes(expr.name) && expr.args.length === 2 && expr.args.find((arg) => arg.kind === 'string');
  return { granularity: unit ? findGranularity(unit.value) : undefined };
}

/** `fields` are the query's columns. */
export function groupingOf(query: Query, fields: readonly Field[]): Grouping | undefined {
  const own = groupedSelect(query)?.items;
  const items = own?.length === fields.length ? own.map(({ expr }, i) => itemOf(expr, fields[i].type)) : undefined;
  return items?.every((item) => item !== undefined) ? { items } : undefined;
}

/** A grouped query with one more column: the number of rows in each group. */
export function withRowCounts(query: Query): Query | undefined {
  const select = groupedSelect(query);
  const { span } = query;
  const count: Expression = { kind: 'call', name: 'count', args: [], span };
  return select && { ...query, body: { ...select, items: [...select.items, { expr: count }] } };
}
