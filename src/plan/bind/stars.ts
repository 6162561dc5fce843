/** Turns a select list into one item for each output column. */
import { LochanError, type Span } from '../../core/errors';
import { BOOLEAN, VARCHAR } from '../../core/types';
import type { ColumnName, Expression, ExpressionOf, SelectItem, Star } from '../../sql/ast';
import { printExpression } from '../../sql/printer';
import { rewrite, walk } from '../../sql/traversal';
import { call, cast } from '../compose';
import { literal, type Expr } from '../expression';
import { invalid, type Item, type Site } from './binder';
import { evaluated, hasColumns } from './constants';
import { bindExpression } from './expressions';
import { nameOf, ownColumn, unknownColumn, unknownTable } from './names';
import { eachOf } from './paths';
import { sameName, Scope, type ScopeColumn } from './scope';
import { typeOfItem } from './unnests';

export function expandItem(site: Site, { expr: node, alias }: SelectItem): Item[] {
  if (node.kind === 'star') return expandStar(site, node);
  if (node.kind === 'match' && node.operand.kind === 'star')
    return matching(site, expandStar(site, node.operand), node, (value) =>
      constant(site, { ...node, operand: { kind: 'string', value, span: node.span } }),
    );
  const columns = findColumns(node);
  if (!columns) return [{ node, name: alias?.text ?? defaultName(site, node), aliased: alias !== undefined }];
  return selected(site, columns.selector).map((item) => ({
    node: rewrite(node, (part) => (part.kind === 'columns' ? item.node : undefined)),
    name:
      alias?.text.replace(/\\(\d)/g, (_, group: string) => captured(site, columns.selector, item.name, group)) ??
      item.name,
    aliased: alias !== undefined,
  }));
}

/** An expression once for each column of the COLUMNS in it. */
export const expandColumns = (site: Site, node: Expression): Expression[] =>
  findColumns(node) ? expandItem(site, { expr: node }).map((item) => item.node) : [node];

/** The arguments of a call or the items of a list, with the columns of each `*COLUMNS(…)` in its place. */
export const unpacked = (site: Site, items: readonly Expression[]): Expression[] =>
  items.flatMap((item) => (item.kind === 'unpack' ? selected(site, item.selector).map(({ node }) => node) : item));

function defaultName(site: Site, node: Expression): string {
  if (node.kind === 'column') return ownColumn(site, node)?.name ?? node.path[node.path.length - 1];
  return (
    (node.kind === 'position' ? site.scope.star().at(node.position - 1)?.name : undefined) ?? printExpression(node)
  );
}

/** The fields that `path.*` stands for. Only their names count: each is bound later, as a path. */
function fieldsAt(site: Site, path: readonly string[], span: Span): ScopeColumn[] {
  if (!path.some((_, i) => site.scope.find(path.slice(0, i + 1)))) return [];
  const type = typeOfItem(site, [], eachOf({ kind: 'column', path, span }));
  if (type.kind !== 'struct') throw invalid(`"${path.join('.')}" is no table or struct, so it has no star.`, span);
  return type.fields.map((field) => ({ name: field.name, expr: literal(null, field.type) }));
}

function expandStar(site: Site, { table, exclude = [], replace = [], rename = [], span }: Star): Item[] {
  const own = site.scope.star(table);
  const columns = table && own.length === 0 ? fieldsAt(site, table, span) : own;
  if (columns.length === 0)
    throw table ? unknownTable(site.scope.columns, table, span) : invalid('A star needs a FROM clause.', span);
  const isNamed = (column: ScopeColumn, { path }: ColumnName): boolean =>
    path.length === 1 ? sameName(column.name, path[0]) : site.scope.find(path)?.expr === column.expr;
  const replaced = replace.map(({ name }): ColumnName => ({ kind: 'column', path: [name.text], span: name.span }));
  for (const name of [...exclude, ...replaced, ...rename.map(({ column }) => column)])
    if (name.path.length > 1 ? !site.scope.find(name.path) : !columns.some((column) => isNamed(column, name)))
      throw unknownColumn({ ...site, scope: new Scope(columns), outer: undefined }, name);

  return columns
    .filter((column) => !exclude.some((name) => isNamed(column, name)))
    .map((column) => {
      const replacement = replace.find(({ name }) => sameName(name.text, column.name));
      const newName = (rename.find((renaming) => isNamed(column, renaming.column)) ?? replacement)?.name.text;
      return {
        node:
          replacement?.expr ??
          (table && own.length === 0 ? { kind: 'column', path: [...table, column.name], span } : nameOf(column, span)),
        name: newName ?? column.name,
        aliased: newName !== undefined,
      };
    });
}

function findColumns(tree: Expression): ExpressionOf<'columns'> | undefined {
  let found: ExpressionOf<'columns'> | undefined;
  walk(tree, (node) => {
    if (node.kind !== 'columns') return node.kind !== 'query';
    if (found && printExpression(found) !== printExpression(node))
      throw invalid('All the COLUMNS in one expression must be the same.', node.span);
    found = node;
    return false;
  });
  return found;
}

function constant(site: Site, node: Expression): Expr {
  const expr = bindExpression({ ...site, clause: 'a constant' }, node);
  if (hasColumns(expr)) throw invalid('Columns are chosen by a constant, not by other columns.', node.span);
  return expr;
}

function selected(site: Site, selector: Expression): Item[] {
  if (selector.kind === 'star' || selector.kind === 'match') return expandItem(site, { expr: selector });
  const all = expandStar(site, { kind: 'star', span: selector.span });
  if (selector.kind === 'lambda')
    return matching(site, all, selector, (name) => {
      const parameters = new Map([[selector.parameters[0].text.toLowerCase(), literal(name, VARCHAR)]]);
      return constant({ ...site, parameters }, selector.body);
    });
  if (selector.kind !== 'list')
    return matching(site, all, selector, (name) =>
      call('regexp_matches', [literal(name, VARCHAR), constant(site, selector)]),
    );
  const names = selector.items.map((item) => {
    const name = String(evaluated(site.binder, cast(constant(site, item), VARCHAR)).value);
    if (all.some((column) => sameName(column.name, name))) return name;
    throw unknownColumn(site, { kind: 'column', path: [name], span: item.span });
  });
  return all.filter((column) => names.some((name) => sameName(column.name, name)));
}

/** Patterns run on the executor, so that they mean what they mean in a query. */
function matching(site: Site, items: readonly Item[], pattern: Expression, test: (name: string) => Expr): Item[] {
  const kept = items.filter(({ name }) => evaluated(site.binder, cast(test(name), BOOLEAN)).value);
  if (kept.length === 0)
    throw new LochanError('not_found', 'No column has a name that matches this pattern.', pattern.span);
  return kept;
}

/** What `\1` stands for in the alias of COLUMNS with a pattern; `\0` is the whole name. */
function captured(site: Site, selector: Expression, name: string, group: string): string {
  if (group === '0') return name;
  const args = [
    literal(name, VARCHAR),
    constant(site, selector),
    constant(site, { kind: 'number', text: group, span: selector.span }),
  ];
  return String(evaluated(site.binder, call('regexp_extract', args)).value);
}
