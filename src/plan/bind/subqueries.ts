import { BOOLEAN } from '../../core/types';
import type { ExpressionOf } from '../../sql/ast';
import { compose } from '../compose';
import { and, not, type Expr } from '../expression';
import { outputOf } from '../traversal';
import { invalid, type Site } from './binder';
import { defer } from './deferred';
import { refsOf } from './operators';
import { bindFields, checkWidths, compareFields } from './predicates';
import { bindRelation } from './queries';

const opposites = { '=': '<>', '<>': '=', '<': '>=', '<=': '>', '>': '<=', '>=': '<' } as const;

export function bindSubquery(site: Site, node: ExpressionOf<'subquery' | 'exists' | 'quantified'>): Expr {
  const { binder, commonTables, views } = site;
  if (site.clause === 'a constant') throw invalid('A subquery cannot stand where a constant is needed.');
  const { plan } = bindRelation({ binder, commonTables, views, outer: site }, node.query);
  if (node.kind === 'subquery') {
    const columns = outputOf(plan);
    if (columns.length > 1)
      throw invalid(`A subquery that stands for a value must have one column, not ${columns.length}.`);
    return defer(binder, { kind: 'single', column: columns[0], plan, conditions: [] });
  }
  const mark = (test?: Expr): Expr =>
    defer(binder, { kind: 'mark', column: binder.context.newColumn('matched', BOOLEAN), plan, conditions: [], test });
  if (node.kind === 'exists') return mark();

  // `x > ALL (…)` is `NOT x <= ANY (…)`.
  const op = node.quantifier === 'all' ? opposites[node.op] : node.op;
  const [fields, outputs] = [bindFields(site, node.operand), refsOf(plan)];
  checkWidths(fields, outputs);
  const found = mark(
    op === '='
      ? and(fields.map((field, i) => compose.compare(op, field, outputs[i])))
      : compareFields(op, fields, outputs),
  );
  return node.quantifier === 'all' ? not(found) : found;
}
