import { isNested } from '../../core/nested';
import { BOOLEAN } from '../../core/types';
import type { ExpressionOf } from '../../sql/ast';
import { aggregateCall, compose } from '../compose';
import { and, not, type Expr } from '../expression';
import type { Plan } from '../logical';
import { operation } from '../nesting';
import { exposeOrder } from '../rules/lowering/domain';
import { outputOf } from '../traversal';
import { invalid, type Binder, type Site } from './binder';
import { defer } from './deferred';
import { anyElement, bindAnyElement } from './lambdas';
import { refsOf } from './operators';
import { eachOf } from './paths';
import { bindFields, checkWidths, compareFields } from './predicates';
import { bindRelation } from './queries';

const opposites = { '=': '<>', '<>': '=', '<': '>=', '<=': '>', '>': '<=', '>=': '<' } as const;

/** A query's one column as a list, in the query's order. */
function collected(binder: Binder, query: Plan): Expr {
  const { plan: input, orderBy } = exposeOrder(query, binder.context);
  const list = { ...aggregateCall(binder.context, 'list', refsOf(query)), orderBy };
  const plan: Plan = { kind: 'aggregate', input, groups: [], aggregates: [list] };
  return operation('orEmpty', defer(binder, { kind: 'single', column: list.column, plan, conditions: [] }));
}

export function bindSubquery(
  site: Site,
  node: ExpressionOf<'subquery' | 'exists' | 'quantified' | 'quantifiedList'>,
): Expr {
  const { binder, commonTables, views } = site;
  if (node.kind === 'quantifiedList')
    return node.quantifier === 'all'
      ? not(bindAnyElement(site, opposites[node.op], node))
      : bindAnyElement(site, node.op, node);
  if (site.clause === 'a constant') throw invalid('A subquery cannot stand where a constant is needed.');
  const { plan } = bindRelation({ binder, commonTables, views, outer: site }, node.query);
  if (node.kind === 'subquery') {
    const columns = outputOf(plan);
    if (columns.length > 1)
      throw invalid(`A subquery that stands for a value must have one column, not ${columns.length}.`);
    if (node.asList) return collected(binder, plan);
    return defer(binder, { kind: 'single', column: columns[0], plan, conditions: [] });
  }
  const mark = (test?: Expr): Expr =>
    defer(binder, { kind: 'mark', column: binder.context.newColumn('matched', BOOLEAN), plan, conditions: [], test });
  if (node.kind === 'exists') return mark();

  // `x > ALL (…)` is `NOT x <= ANY (…)`.
  const op = node.quantifier === 'all' ? opposites[node.op] : node.op;
  const outputs = refsOf(plan);
  const isPlain = !outputs.some(({ type }) => type.kind === 'null' || isNested(type));
  const fields = bindFields(site, isPlain && site.repetitions ? eachOf(node.operand) : node.operand);
  checkWidths(fields, outputs);
  // An element is no row that a join could mark, so it is compared with the list of the query's values.
  if (fields.length === 1 && site.repetitions?.unflattened(fields).length) {
    const holds = anyElement(op, fields[0], collected(binder, plan));
    return node.quantifier === 'all' ? not(holds) : holds;
  }
  const found = mark(
    op === '='
      ? and(fields.map((field, i) => compose.compare(op, field, outputs[i])))
      : compareFields(op, fields, outputs),
  );
  return node.quantifier === 'all' ? not(found) : found;
}
