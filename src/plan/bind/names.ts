/** A name is a column, or else an alias of the select list, of this query or else of the nearest one around it. */
import { LochanError, type Span } from '../../core/errors';
import { isNested } from '../../core/nested';
import { didYouMean } from '../../core/suggest';
import type { SqlType } from '../../core/types';
import { findFunction } from '../../functions/registry';
import type { ColumnName } from '../../sql/ast';
import { quotePath } from '../../sql/names';
import { call } from '../compose';
import { fingerprint } from '../fingerprint';
import type { Expr } from '../expression';
import { structOf } from '../nesting';
import { isVolatile } from '../properties';
import { invalid, type Item, type Site } from './binder';
import { bindExpression } from './expressions';
import { bindField, finishPath } from './paths';
import { isOfTable, sameName, type ScopeColumn } from './scope';

/** A name that a star was expanded to. It needs no lookup, which could find another column of that name. */
interface ResolvedName extends ColumnName {
  readonly resolved: ScopeColumn;
}

export const nameOf = (resolved: ScopeColumn, span: Span): ResolvedName => ({
  kind: 'column',
  path: [resolved.name],
  span,
  resolved,
});

const isResolved = (node: ColumnName): node is ResolvedName => 'resolved' in node;

/** The column of this query's own FROM clause that a name means. */
export const ownColumn = (site: Site, node: ColumnName): ScopeColumn | undefined =>
  isResolved(node) ? node.resolved : site.binder.at(node.span, 0, () => site.scope.find(node.path));

export function aliasedItem({ block, visibleItems = Infinity }: Site, node: ColumnName): Item | undefined {
  if (node.path.length > 1 || isResolved(node)) return undefined;
  return block?.items.findLast((item, i) => item.aliased && i < visibleItems && sameName(item.name, node.path[0]));
}

export function bindItem(site: Site, item: Item): Expr {
  const visibleItems = site.block?.items.indexOf(item);
  return (
    site.block?.groupedItems.get(item) ?? bindExpression({ ...site, visibleItems, prefersAliases: false }, item.node)
  );
}

function bindAlias(site: Site, item: Item): Expr {
  site.binder.countExpansion();
  const expr = bindItem(site, item);
  if (!isVolatile(expr) || site.block?.groupedItems.has(item)) return expr;
  throw invalid(
    `The alias "${item.name}" would have another value each time that it is used. Compute it in a subquery.`,
  );
}

const isGroup = ({ block }: Site, { expr }: ScopeColumn): boolean =>
  block?.groups.some((group) => fingerprint(group.expr) === fingerprint(expr)) ?? false;

const BARE_FUNCTION = /^(current_(date|time|timestamp)|localtime(stamp)?)$/i;

/** What a whole name means in one query. */
function lookUp(site: Site, node: ColumnName): Expr | undefined {
  const parameter = node.path.length === 1 && !isResolved(node) && site.parameters?.get(node.path[0].toLowerCase());
  if (parameter) return parameter;
  const column = ownColumn(site, node);
  const item = !column || (site.prefersAliases && !isGroup(site, column)) ? aliasedItem(site, node) : undefined;
  if (item) return bindAlias({ ...site, parameters: undefined }, item);
  if (!column) return undefined;
  const expr = { ...column.expr };
  site.binder.mentions.set(expr, node.span);
  return expr;
}

/** The longest start of a path that is a name; the rest are fields. A table's name alone is its row, as a struct. */
function lookUpStart(site: Site, node: ColumnName): [start: Expr, fields: readonly string[]] | undefined {
  const { path } = node;
  const longest = site.parameters?.has(path[0].toLowerCase()) ? 1 : path.length;
  for (let length = longest; length > 0; length--) {
    const start = lookUp(site, length === path.length ? node : { ...node, path: path.slice(0, length) });
    if (start) return [start, path.slice(length)];
  }
  const row = site.scope.star(path.slice(0, 1));
  if (row.length > 0 && path.length === 1) return [structOf(row), []];
  // After `UNNEST(Name) AS n`, `n.Url` is a field of the element.
  return row.at(0)?.name === 'unnest' && isNested(row[0].expr.type) ? [row[0].expr, path.slice(1)] : undefined;
}

/** Whether DuckDB would go on from this value along the path. */
const leadsOn = ({ type }: Expr, field: string | undefined): boolean =>
  field === undefined ||
  type.kind === 'map' ||
  type.isJson === true ||
  (type.kind === 'struct' && type.fields.some(({ name }) => sameName(name, field)));

export function bindName(start: Site, node: ColumnName): Expr {
  let best: { site: Site; value: Expr; fields: readonly string[] } | undefined;
  for (let site: Site | undefined = start; site; site = site.outer) {
    const [value, fields = []] = lookUpStart(site, node) ?? [];
    if (!value) continue;
    // A column that lacks the field does not hide an outer table of its name.
    const isSure = leadsOn(value, fields[0]);
    if (isSure || !best) best = { site, value, fields };
    if (isSure) break;
  }
  if (best) {
    // A subquery has no place for the elements of an outer query's list, unless it is an UNNEST of them.
    const place = best.site === start || start.clause === 'FROM' ? start : { ...start, repetitions: undefined };
    return finishPath(
      place,
      node,
      best.fields.reduce((value, name) => bindField(place, value, name), best.value),
    );
  }
  const name = node.path.join('.');
  if (BARE_FUNCTION.test(name) && findFunction(name.toLowerCase())) return call(name.toLowerCase(), []);
  throw unknownColumn(start, node);
}

export function unknownTable(columns: readonly ScopeColumn[], path: readonly string[], span: Span): LochanError {
  const name = path.join('.');
  const suggestion = didYouMean(name, new Set(columns.flatMap(({ table }) => table?.at(-1) ?? [])));
  return new LochanError('not_found', `There is no table named "${name}" in the FROM clause.${suggestion}`, span);
}

/** The paths of the fields of that name, at any depth of a value. */
const pathsTo = (name: string, type: SqlType, path: readonly string[]): string[] =>
  type.kind === 'list'
    ? pathsTo(name, type.element, path)
    : (type.kind === 'struct' ? type.fields : []).flatMap((field) =>
        sameName(field.name, name)
          ? quotePath([...path, field.name])
          : pathsTo(name, field.type, [...path, field.name]),
      );

export function unknownColumn(start: Site, node: ColumnName): LochanError {
  const { path, span } = node;
  const sites = [];
  for (let site: Site | undefined = start; site; site = site.outer) sites.push(site);
  const columns = sites.flatMap(({ scope }) => scope.columns);
  const qualifier = path.slice(0, -1);
  const name = path[qualifier.length];
  const candidates = qualifier.length ? columns.filter((column) => isOfTable(column, qualifier)) : columns;

  if (qualifier.length && candidates.length === 0) {
    const isTable = columns.some((column) => isOfTable(column, path.slice(0, 1)));
    const isNear = didYouMean(
      path[0],
      columns.flatMap((column) => (isNested(column.expr.type) ? column.name : [])),
    );
    if (isTable || isNear) return unknownColumn(start, { ...node, path: path.slice(0, isTable ? 2 : 1) });
    return unknownTable(columns, qualifier, span);
  }
  if (
    aliasedItem({ ...start, visibleItems: undefined }, node) &&
    !didYouMean(
      name,
      columns.map((column) => column.name),
    )
  )
    return new LochanError(
      'not_found',
      `There is no column named "${name}", and the alias is only defined later.`,
      span,
    );

  const aliases = qualifier.length
    ? []
    : (start.block?.items ?? []).slice(0, start.visibleItems).filter((item) => item.aliased);
  const names = [...candidates.filter((column) => column.visibility !== 'implicit'), ...aliases].map(
    (known) => known.name,
  );
  const listing = names.length
    ? ` The columns are ${names.slice(0, 8).join(', ')}${names.length > 8 ? ' and more' : ''}.`
    : '';
  const place = qualifier.length ? ` in "${qualifier.join('.')}"` : '';
  const fields = candidates.flatMap((column) => pathsTo(name, column.expr.type, [column.name])).slice(0, 3);
  const advice = fields.length ? ` Did you mean the field ${fields.join(' or ')}?` : didYouMean(name, names);
  return new LochanError('not_found', `There is no column named "${name}"${place}.${advice || listing}`, span);
}
