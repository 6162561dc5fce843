/** Aggregates of repeated fields: within a record or a group, and across records. */
import { listType } from '../../core/nested';
import type { AggregateFunction } from '../../functions/definition';
import type { Call } from '../../sql/ast';
import { cast, coalesce, expandAggregate, requireFunction, summary, summaryOf, type ResolvedCall } from '../compose';
import { literal, TRUE, type Expr } from '../expression';
import { build, filtered, operation, rowOf } from '../nesting';
import { bindModifiers, countable, type Modifiers } from './aggregates';
import { invalid, type Site } from './binder';
import { bindArguments } from './calls';
import { bindExpression } from './expressions';
import { eachOf } from './paths';
import type { Level, Repetitions } from './repetitions';

/** The expressions that decide which level an aggregate runs over. */
export const inputsOf = (args: readonly Expr[], { filter, orderBy }: Modifiers): Expr[] => [
  ...args,
  ...orderBy.map(({ expr }) => expr),
  ...(filter ? [filter] : []),
];

function refuseOrder({ orderBy }: Modifiers): void {
  if (orderBy.length > 0)
    throw invalid('An aggregate of a repeated field takes no ORDER BY. Use UNNEST to make rows of the field.');
}

/** `COUNT(Name.Language.Code) WITHIN Name` is a value of each Name. */
export function bindWithin(site: Site, { name }: AggregateFunction, node: Call): Expr {
  const { repetitions } = site;
  if (!repetitions) throw invalid(`WITHIN cannot stand in ${site.clause}.`);
  const group = node.within && node.within !== 'record' ? node.within : undefined;
  const above = group ? repetitions.chainOf([bindExpression(site, eachOf(group))]) : [];
  const args = countable(node, bindArguments(site, requireFunction(name), { ...node, args: node.args.map(eachOf) }));
  const modifiers = bindModifiers(site, node);
  refuseOrder(modifiers);
  const chain = repetitions.chainOf(inputsOf(args, modifiers));
  if (group && above.some((level, i) => chain[i] !== level))
    throw invalid(`The argument of ${name} does not lie within "${group.path.join('.')}".`, group.span);
  const below = chain.slice(above.length);
  const nest = (row: Expr): Expr =>
    below.length
      ? repetitions.nest(below, row, modifiers.filter)
      : filtered(build(listType(row.type), [row]), [], modifiers.filter ?? TRUE);
  return summary(name, args, nest, below.length || 1, modifiers.distinct);
}

/**
 * An aggregate of the elements of all a group's records. It is taken within each record and rolled up, or else the
 * records' lists are collected, so that each aggregate can follow a path of its own and none multiplies the rows.
 */
export function acrossRecords(
  repetitions: Repetitions,
  chain: readonly Level[],
  call: ResolvedCall,
  modifiers: Modifiers,
  define: (call: ResolvedCall) => Expr,
): Expr {
  refuseOrder(modifiers);
  const entry = requireFunction(call.name) as AggregateFunction;
  const rows = repetitions.nest(chain, rowOf(call.args), modifiers.filter);
  const distinct = modifiers.distinct && !entry.ignoresDuplicates;
  if (!entry.rollUp || distinct || entry.ordered)
    return summaryOf(call, operation('orEmpty', expandAggregate('list', [rows], define)), chain.length + 1, distinct);
  const total = cast(
    expandAggregate(entry.rollUp.name, [summaryOf(call, rows, chain.length, false)], define),
    call.type,
  );
  return coalesce([total, literal(entry.rollUp.empty ?? null, call.type)]);
}
