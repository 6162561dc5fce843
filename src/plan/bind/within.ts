/** An aggregate of a repeated field, within a record or a group. */
import { listType } from '../../core/nested';
import type { AggregateFunction } from '../../functions/definition';
import type { Call } from '../../sql/ast';
import { requireFunction, summary } from '../compose';
import { TRUE, type Expr } from '../expression';
import { build, filtered } from '../nesting';
import { bindModifiers, countable, type Modifiers } from './aggregates';
import { invalid, type Site } from './binder';
import { bindArguments } from './calls';
import { bindExpression } from './expressions';
import { eachThroughout } from './paths';

/** The expressions that decide which level an aggregate runs over. */
export const inputsOf = (args: readonly Expr[], { filter, orderBy }: Modifiers): Expr[] => [
  ...args,
  ...orderBy.map(({ expr }) => expr),
  ...(filter ? [filter] : []),
];

/** `COUNT(Name.Language.Code) WITHIN Name` is a value of each Name. */
export function bindWithin(site: Site, { name }: AggregateFunction, node: Call): Expr {
  const { repetitions } = site;
  if (!repetitions) throw invalid(`WITHIN cannot stand in ${site.clause}.`);
  const group = node.within && node.within !== 'record' ? node.within : undefined;
  const scope = group && bindExpression(site, group);
  const above = scope ? repetitions.chainOf([scope.type.kind === 'list' ? repetitions.enter(scope) : scope]) : [];
  const args = countable(
    node,
    bindArguments(site, requireFunction(name), { ...node, args: node.args.map(eachThroughout) }),
  );
  const modifiers = bindModifiers(site, node);
  if (modifiers.orderBy.length > 0)
    throw invalid('An aggregate WITHIN takes no ORDER BY. Use UNNEST to make rows of the field.');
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
