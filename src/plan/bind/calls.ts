import type { SqlFunction } from '../../functions/definition';
import type { Call } from '../../sql/ast';
import { unsupported } from '../../sql/cursor';
import { takesLambda } from '../../sql/grammar/nested';
import { call, requireFunction } from '../compose';
import type { Expr } from '../expression';
import { bindAggregate } from './aggregates';
import { invalid, type Site } from './binder';
import { folded } from './constants';
import { reusable } from './deferred';
import { bindExpression } from './expressions';
import { bindGroupingCall } from './grouping';
import { bindLambdaCall, bindStruct } from './lambdas';
import { gathered } from './paths';
import { respelled } from './spellings';
import { unpacked } from './stars';
import { bindUnnest, unnestNames } from './unnests';
import { bindWindow } from './windows';

/** Dremel's names for functions. */
const dremelNames = new Map([
  ['regexp', 'regexp_matches'],
  ['regexp_like', 'regexp_matches'],
  ['ndv', 'approx_count_distinct'],
  ['regexp_match', 'regexp_matches'],
  ['some', 'bool_or'],
  ['every', 'bool_and'],
]);

/** WITHIN GROUP gives these their first argument. */
const orderedSets = new Map([
  ['percentile_cont', 'quantile_cont'],
  ['percentile_disc', 'quantile_disc'],
  ['mode', 'mode'],
]);

/** Whether a call of this name never reaches the registry. */
export const isBinderName = (name: string): boolean =>
  dremelNames.has(name) ||
  unnestNames.has(name) ||
  /^(top|grouping(_id)?|generate_subscripts|regexp_split_to_table)$/.test(name);

export function bindCall(site: Site, given: Call): Expr {
  const written = respelled({ ...given, args: unpacked(site, given.args) });
  if (written.name === 'grouping' || written.name === 'grouping_id') return bindGroupingCall(site, written);
  const node = withoutOrderedSet(written);
  const { span } = node;
  const name = dremelNames.get(node.name) ?? node.name;
  if (name === 'top') throw invalid('TOP can only be a whole item of the select list, and only once.');
  if (unnestNames.has(name) && node.args.length === 1) {
    const value = bindExpression(site, node.args[0]);
    // DuckDB's flatten joins a list of lists into one. Dremio's, which makes rows, gets whatever that does not take.
    const { type } = value;
    const joinsLists = type.kind === 'null' || (type.kind === 'list' && ['list', 'null'].includes(type.element.kind));
    return name === 'flatten' && joinsLists ? call(name, [value]) : bindUnnest(site, node, value);
  }
  const nameSpan = { start: span.start, end: Math.min(span.start + name.length, span.end) };
  const isFirst = !node.qualified && node.args.every((arg) => arg.span.start > span.start);
  const entry = site.binder.at(isFirst ? nameSpan : span, 0, () => requireFunction(name));

  if (['struct_pack', 'struct_insert', 'struct_update'].includes(entry.name)) return bindStruct(site, entry, node);
  if (node.named) throw unsupported('named arguments of this function', node.named[0].name.span);
  if (takesLambda(entry.name)) return bindLambdaCall(site, entry, node);
  if (node.within && (node.over || entry.kind !== 'aggregate'))
    throw invalid('WITHIN applies only to an aggregate without OVER.');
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
    const bound = bindExpression(site, arg);
    const expr = i === 0 && entry.usage.includes('(list') ? gathered(site, bound) : bound;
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
