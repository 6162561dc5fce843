import type { SqlFunction } from '../../functions/definition';
import { findFunction } from '../../functions/registry';
import type { Call } from '../../sql/ast';
import { unsupported } from '../../sql/cursor';
import { call, requireFunction } from '../compose';
import type { Expr } from '../expression';
import { bindAggregate } from './aggregates';
import { invalid, type Site } from './binder';
import { folded } from './constants';
import { reusable } from './deferred';
import { bindExpression } from './expressions';
import { bindGroupingCall } from './grouping';
import { bindWindow } from './windows';

const NESTED_FUNCTION =
  /^((list|array|struct|map|json)(_.*)?|unnest|flatten|histogram|to_json|range|generate_series|(string|str|regexp)_(split|to_array|split_to_array|extract_all)|split)$/;

/** WITHIN GROUP gives these their first argument. */
const orderedSets = new Map([
  ['percentile_cont', 'quantile_cont'],
  ['percentile_disc', 'quantile_disc'],
  ['mode', 'mode'],
]);

export function bindCall(site: Site, written: Call): Expr {
  if (written.name === 'grouping' || written.name === 'grouping_id') return bindGroupingCall(site, written);
  const node = withoutOrderedSet(written);
  const { name, span } = node;
  if (!findFunction(name) && NESTED_FUNCTION.test(name))
    throw unsupported(`nested values, which ${name}() needs`, span);
  const nameSpan = { start: span.start, end: Math.min(span.start + name.length, span.end) };
  const isFirst = !node.qualified && node.args.every((arg) => arg.span.start > span.start);
  const entry = site.binder.at(isFirst ? nameSpan : span, 0, () => requireFunction(name));

  if (node.over) return bindWindow(site, entry, node, node.over);
  if (entry.kind === 'window') throw invalid(`The window function ${name} needs an OVER clause.`);
  if (node.ignoreNulls) throw invalid('IGNORE NULLS applies only to window functions.');
  if (entry.kind === 'aggregate') return bindAggregate(site, entry, node);
  if (node.distinct || node.filter || node.orderBy)
    throw invalid(`DISTINCT, FILTER and ORDER BY apply only to aggregates, and ${name} is not one.`);
  return call(name, bindArguments(site, entry, node));
}

/** Constants after the first argument are computed, since they may decide the result's type, as in `round(x, 1 + 1)`. */
export function bindArguments(site: Site, entry: SqlFunction, { args }: Call): Expr[] {
  const isFixed = entry.kind === 'scalar' && entry.overloads.every(({ signature }) => typeof signature !== 'function');
  return args.map((arg, i) => {
    const expr = bindExpression(site, arg);
    // A macro may use its first argument twice, as NULLIF does.
    if (i === 0) return entry.kind === 'macro' ? reusable(site.binder, expr) : expr;
    return isFixed ? expr : folded(site.binder, expr);
  });
}

/** `percentile_cont(0.9) WITHIN GROUP (ORDER BY x)` is `quantile_cont(x, 0.9)`. A negative fraction counts from the top. */
function withoutOrderedSet(node: Call): Call {
  const name = orderedSets.get(node.name);
  if (!name || !node.withinGroup) return node;
  if (node.orderBy?.length !== 1) throw invalid(`${node.name} takes one expression in WITHIN GROUP.`);
  const [{ expr, direction }] = node.orderBy;
  const fractions = node.args.map((operand) =>
    direction === 'desc' ? ({ kind: 'unary', op: '-', operand, span: operand.span } as const) : operand,
  );
  return { ...node, name, args: [expr, ...fractions], orderBy: undefined, withinGroup: false };
}
