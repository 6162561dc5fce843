import { LochanError, present } from '../../core/errors';
import { didYouMean } from '../../core/suggest';
import { BIGINT, isNumeric, typeName } from '../../core/types';
import type { SqlFunction } from '../../functions/definition';
import type { Call, Select, WindowBound, WindowFrame, WindowSpecification } from '../../sql/ast';
import { unsupported } from '../../sql/cursor';
import { rewrite, type SyntaxNode } from '../../sql/traversal';
import { call, cast, comparable, expandAggregate, requireFunction, resolveCall, type ResolvedCall } from '../compose';
import { columnRef, type Expr } from '../expression';
import { fingerprint } from '../fingerprint';
import type { Frame, FrameBound, SortKey, WindowCall } from '../logical';
import { allowsAggregates, bindModifiers, callFingerprint, modified, sortFingerprint } from './aggregates';
import { invalid, type Site } from './binder';
import { bindArguments } from './calls';
import { folded } from './constants';
import { bindExpression } from './expressions';
import { DEFAULT_FRAME } from './operators';
import { sortKey } from './ordering';
import { sameName } from './scope';

/** Puts the definitions of a WINDOW clause where they are named. Each may extend one before it. */
export function withNamedWindows<T>(tree: T, windows: Select['windows']): T {
  if (!windows) return tree;
  const known: { name: string; window: WindowSpecification }[] = [];
  const resolve = (window: WindowSpecification): WindowSpecification => {
    if (!window.base) return window;
    const { text, span } = window.base;
    const base = known.find(({ name }) => sameName(name, text))?.window;
    if (!base)
      throw unknownWindow(
        window.base,
        known.map(({ name }) => name),
      );
    const hasBoth = (clause: 'partitionBy' | 'orderBy'): boolean =>
      base[clause].length > 0 && window[clause].length > 0;
    if (hasBoth('partitionBy') || hasBoth('orderBy') || (base.frame && window.frame))
      throw invalid(`A window can add clauses to "${text}", but not replace them.`, span);
    const partitionBy = [...base.partitionBy, ...window.partitionBy];
    return { partitionBy, orderBy: [...base.orderBy, ...window.orderBy], frame: window.frame ?? base.frame };
  };
  for (const { name, window } of windows) known.push({ name: name.text, window: resolve(window) });
  const change = (node: SyntaxNode): Call | undefined =>
    node.kind === 'call' && node.over ? { ...node, over: resolve(node.over) } : undefined;
  return rewrite(tree, change);
}

const unknownWindow = (
  { text, span }: NonNullable<WindowSpecification['base']>,
  names: readonly string[],
): LochanError => new LochanError('not_found', `There is no window named "${text}".${didYouMean(text, names)}`, span);

export function bindWindow(site: Site, written: SqlFunction, node: Call, over: WindowSpecification): Expr {
  if (site.within)
    throw invalid(
      `A window function cannot stand within ${site.within === 'window' ? 'another' : 'an aggregate'}. Use a subquery.`,
    );
  if (!allowsAggregates(site) || site.clause === 'HAVING')
    throw invalid(`A window function cannot stand in ${site.clause}. To filter by one, use QUALIFY.`);
  if (over.base) throw unknownWindow(over.base, []);
  const hasModifiers = node.distinct ?? node.filter ?? node.orderBy;
  const isPick = (node.name === 'first' || node.name === 'last') && !hasModifiers;
  const entry = isPick ? requireFunction(`${node.name}_value`) : written;
  if (entry.kind !== 'aggregate' && entry.kind !== 'window')
    throw invalid(`${node.name} is not an aggregate or a window function.`);
  if (entry.kind === 'window' && hasModifiers)
    throw unsupported(`DISTINCT, FILTER or ORDER BY within ${node.name}()`, node.span);
  if (entry.kind === 'aggregate' && node.ignoreNulls)
    throw invalid(`IGNORE NULLS does not apply to the aggregate ${node.name}.`);

  const inner: Site = { ...site, within: 'window' };
  const args = bindArguments(inner, entry, node);
  const modifiers = bindModifiers(inner, node);
  const partitionBy = over.partitionBy.map((key) => bindExpression(inner, key));
  const keys = over.orderBy.map((ordering) => sortKey(bindExpression(inner, ordering.expr), ordering));
  const { frame, orderBy } = over.frame ? bindFrame(inner, over.frame, keys) : { frame: DEFAULT_FRAME, orderBy: keys };

  const { windows } = present(site.block, 'a SELECT around a window function');
  const key = `${partitionBy.map(fingerprint).join()} by ${sortFingerprint(orderBy)}`;
  const define = (resolved: ResolvedCall): Expr => {
    const wanted = { ...modified(resolved, modifiers), frame, ignoreNulls: node.ignoreNulls ?? false };
    const calls = windows.get(key)?.calls ?? [];
    const known = calls.find((other) => windowFingerprint(other) === windowFingerprint(wanted));
    if (known) return columnRef(known.column);
    const column = site.binder.context.newColumn(resolved.name, resolved.type);
    windows.set(key, { kind: 'window', partitionBy, orderBy, calls: [...calls, { ...wanted, column }] });
    return columnRef(column);
  };
  return entry.kind === 'window' ? define(resolveCall(entry, args)) : expandAggregate(entry.name, args, define);
}

function windowFingerprint(window: Omit<WindowCall, 'column'>): string {
  const { unit, start, end, exclude } = window.frame;
  const bounds = [start, end].map((bound) => bound.kind + ('offset' in bound ? fingerprint(bound.offset) : ''));
  return [callFingerprint(window), window.ignoreNulls, unit, ...bounds, exclude].join();
}

const boundOrder = ['unbounded preceding', 'preceding', 'current row', 'following', 'unbounded following'];

function bindFrame(
  site: Site,
  node: WindowFrame,
  keys: readonly SortKey[],
): { frame: Frame; orderBy: readonly SortKey[] } {
  const { unit, start, end } = node;
  const isEmpty = start.kind === 'unbounded following' || end.kind === 'unbounded preceding';
  if (isEmpty || boundOrder.indexOf(start.kind) > boundOrder.indexOf(end.kind))
    throw invalid(`A frame cannot run from ${start.kind.toUpperCase()} to ${end.kind.toUpperCase()}.`);
  let bounds = [start, end].map((bound) => bindBound(site, bound, unit, keys));
  let orderBy = keys;
  const offsets = bounds.flatMap((bound) => ('offset' in bound ? [bound.offset] : []));
  if (unit === 'range' && offsets.length) {
    // A DATE less an INTERVAL is a TIMESTAMP, so the key may have to become one as well.
    const [expr] = comparable([keys[0].expr, ...offsets], '<');
    orderBy = [{ ...keys[0], expr }];
    bounds = bounds.map((bound) => ('offset' in bound ? { ...bound, offset: cast(bound.offset, expr.type) } : bound));
  }
  const exclude = node.exclude === 'current row' ? 'current' : (node.exclude ?? 'none');
  return { frame: { unit, start: bounds[0], end: bounds[1], exclude }, orderBy };
}

function bindBound(site: Site, bound: WindowBound, unit: Frame['unit'], keys: readonly SortKey[]): FrameBound {
  if (!('offset' in bound)) return { kind: bound.kind === 'current row' ? 'current' : 'unbounded' };
  const { kind, offset } = bound;
  const distance = folded(site.binder, bindExpression(site, offset));
  if (distance.kind === 'literal' && isNumeric(distance.type) && Number(distance.value) < 0)
    throw invalid(`The distance before ${kind.toUpperCase()} cannot be negative.`, offset.span);
  if (unit !== 'range') return { kind, offset: cast(distance, BIGINT) };
  if (keys.length !== 1) throw invalid('A RANGE with a distance needs exactly one ORDER BY expression.', offset.span);
  const [{ expr, descending }] = keys;
  if (expr.type.kind === 'varchar' || expr.type.kind === 'boolean')
    throw invalid(`A RANGE with a distance cannot be ordered by ${typeName(expr.type)}.`, offset.span);
  return { kind, offset: call((kind === 'preceding') === descending ? '+' : '-', [expr, distance]) };
}
