import { present } from '../../core/errors';
import { isNested } from '../../core/nested';
import { BIGINT, BOOLEAN } from '../../core/types';
import type { AggregateFunction, SqlFunction } from '../../functions/definition';
import type { Call } from '../../sql/ast';
import { compose, expandAggregate, requireFunction, type ResolvedCall } from '../compose';
import { columnRef, columnsIn, isNull, literal, someNode, TRUE, type Expr } from '../expression';
import { fingerprint } from '../fingerprint';
import type { AggregateCall, SortKey } from '../logical';
import { isVariable } from '../nesting';
import { acrossRecords } from './across';
import { invalid, type Site } from './binder';
import { bindArguments } from './calls';
import { columnsBehind, defer } from './deferred';
import { bindCondition, bindExpression } from './expressions';
import { sortKey } from './ordering';
import { eachOf } from './paths';
import { usesUnnest } from './unnests';
import { bindWithin, inputsOf } from './within';

export type Modifiers = Pick<AggregateCall, 'distinct' | 'filter' | 'orderBy'>;

export const allowsAggregates = ({ clause, block }: Site): boolean =>
  block !== undefined && (clause === 'SELECT' || clause === 'HAVING' || clause === 'QUALIFY' || clause === 'ORDER BY');

export const bindModifiers = (site: Site, { distinct = false, filter, orderBy = [] }: Call): Modifiers => ({
  distinct,
  filter: filter && bindCondition(site, filter),
  orderBy: orderBy.map((ordering) => sortKey(bindExpression(site, ordering.expr), ordering)),
});

/** A call without its column, and without the modifiers that cannot change its result. */
export function modified({ name, overload, args }: ResolvedCall, modifiers: Modifiers): Omit<AggregateCall, 'column'> {
  const entry: SqlFunction = requireFunction(name);
  const { ordered = false, ignoresDuplicates = false } = entry.kind === 'aggregate' ? entry : {};
  const { distinct, filter, orderBy } = modifiers;
  return { name, overload, args, filter, distinct: distinct && !ignoresDuplicates, orderBy: ordered ? orderBy : [] };
}

export const sortFingerprint = (keys: readonly SortKey[]): string =>
  keys.map(({ expr, descending, nullsFirst }) => `${fingerprint(expr)} ${descending} ${nullsFirst}`).join();

export const callFingerprint = ({ name, args, distinct, filter, orderBy }: Omit<AggregateCall, 'column'>): string =>
  `${name}(${args.map(fingerprint).join()}) ${distinct} ${filter && fingerprint(filter)} ${sortFingerprint(orderBy)}`;

/** COUNT asks only whether a nested value is there, so it reads none of its fields. */
export const countable = ({ name, distinct }: Call, args: Expr[]): Expr[] =>
  name === 'count' && !distinct
    ? args.map((arg) => (isNested(arg.type) ? compose.when(isNull(arg), literal(null, BOOLEAN), TRUE) : arg))
    : args;

export function bindAggregate(site: Site, entry: AggregateFunction, node: Call): Expr {
  if (node.within || site.clause === 'OMIT') return bindWithin(site, entry, node);
  const inner: Site = { ...site, within: 'aggregate', prefersAliases: false };
  const { repetitions } = site;
  let args = countedRow(inner, node) ?? bindArguments(inner, entry, node);
  if (args.some((arg) => repetitions?.isRepeated(arg))) {
    site.binder.countExpansion();
    args = bindArguments(inner, entry, { ...node, args: node.args.map(eachOf) });
  }
  args = countable(node, args);
  const modifiers = bindModifiers(inner, node);
  const inputs = inputsOf(args, modifiers);
  if (inputs.some((input) => someNode(input, isVariable) || usesUnnest(site, input)))
    throw invalid('An aggregate cannot take a parameter of a lambda, or an UNNEST. Use list_aggregate, or a subquery.');
  const chain = repetitions?.unflattened(inputs) ?? [];
  const owner = chain.length ? site : ownerOf(site, inputs);
  if (owner.within === 'aggregate')
    throw invalid('An aggregate cannot stand within another. Compute the inner one in a subquery.');
  if (!allowsAggregates(owner))
    throw invalid(`An aggregate cannot stand in ${owner.clause}.${owner.clause === 'WHERE' ? ' Use HAVING.' : ''}`);

  const block = present(owner.block, 'a SELECT around an aggregate');
  const { aggregates } = block;
  const define = (resolved: ResolvedCall, own: Modifiers = { distinct: false, orderBy: [] }): Expr => {
    const call = modified(resolved, own);
    const key = callFingerprint(call);
    const known = aggregates.get(key) ?? { ...call, column: site.binder.context.newColumn(call.name, resolved.type) };
    aggregates.set(key, known);
    return columnRef(known.column);
  };
  return expandAggregate(entry.name, args, (resolved) =>
    repetitions && chain.length
      ? acrossRecords({ binder: site.binder, block, repetitions }, chain, resolved, modifiers, define)
      : define(resolved, modifiers),
  );
}

/** In `count(DISTINCT (a, b))`, a number stands for the row value. */
function countedRow(site: Site, { name, args }: Call): Expr[] | undefined {
  const [row] = args;
  if (name !== 'count' || args.length !== 1 || row.kind !== 'row') return undefined;
  const keys = row.items.map((item) => bindExpression(site, item));
  return [defer(site.binder, { kind: 'identity', column: site.binder.context.newColumn('row', BIGINT), keys })];
}

/** An aggregate belongs to the innermost query whose columns it reads. */
function ownerOf(start: Site, exprs: readonly Expr[]): Site {
  if (!start.outer) return start;
  const used = columnsBehind(start.binder, exprs);
  for (let site: Site | undefined = start; site; site = site.outer) {
    const own = columnsIn(site.scope.columns.map(({ expr }) => expr));
    if ([...used].some((id) => own.has(id))) return site.clause === 'FROM' ? start : site;
  }
  return start;
}
