/** One SELECT: FROM, WHERE, GROUP BY, HAVING, windows, QUALIFY, the select list, DISTINCT, ORDER BY and LIMIT. */
import type { Expression, Query, Select } from '../../sql/ast';
import { and, type Expr } from '../expression';
import type { Plan } from '../logical';
import { expressionsOf, mapExpressions } from '../traversal';
import { invalid, type Block, type Clause, type Place, type Relation, type Site, type Source } from './binder';
import { attach, type Lift } from './deferred';
import type { Target } from './environment';
import { bindCondition } from './expressions';
import { aggregate, bindGroupBy, groupByAll } from './grouping';
import { bindItem } from './names';
import { filter, ONE_ROW, project } from './operators';
import { arranged, bindOrder } from './ordering';
import { sampled } from './sampling';
import { Scope } from './scope';
import { expandColumns, expandItem } from './stars';
import { bindTable } from './tables';
import { orDefault } from './values';
import { withNamedWindows } from './windows';

/** The clauses of a query that follow its body, but may use the body's tables. */
export type Tail = Pick<Query, 'orderBy' | 'limit' | 'limitPercent' | 'offset'>;

export function bindSelect(place: Place, select: Select, tail: Tail, targets?: readonly Target[]): Relation {
  const source = select.from ? bindTable(place, select.from) : { plan: ONE_ROW, scope: Scope.empty };
  const items = select.items.map((item, i) => ({ ...item, expr: orDefault(item.expr, targets?.at(i)) }));
  return selectFrom(place, source, { ...select, items }, tail);
}

/** A SELECT over a source that is already bound. */
export function selectFrom(place: Place, source: Source, select: Select, tail: Tail = {}): Relation {
  const { binder } = place;
  const { groupBy, windows } = select;
  for (const hint of select.hints ?? []) binder.hints.add(hint);
  const base: Site = { ...place, scope: source.scope, clause: 'SELECT' };
  const items = withNamedWindows(select.items, windows).flatMap((item) => expandItem(base, item));
  if (items.length === 0) throw invalid('The select list has no columns left.', select.span);
  const block: Block = {
    items,
    groups: [],
    groupsByText: new Map(),
    groupedItems: new Map(),
    aggregates: new Map(),
    windows: new Map(),
  };
  const siteOf = (clause: Clause, prefersAliases = false): Site => ({ ...base, block, clause, prefersAliases });
  const condition = (site: Site, node: Expression | undefined): Expr | undefined =>
    node && and(expandColumns(site, withNamedWindows(node, windows)).map((term) => bindCondition(site, term)));

  let plan = sampled(binder, source.plan, select.sample);
  const where = condition(siteOf('WHERE'), select.where);
  if (where) plan = filter(attach(binder, plan, [where]), where);

  const attachGroups = (): Plan =>
    attach(
      binder,
      plan,
      block.groups.map(({ expr }) => expr),
    );
  if (groupBy && groupBy !== 'all') {
    bindGroupBy(siteOf('GROUP BY'), block, groupBy);
    plan = attachGroups();
  }
  const outputs = items.map((item) => bindItem(siteOf('SELECT'), item));
  if (groupBy === 'all') {
    groupByAll(base, block, outputs);
    plan = attachGroups();
  }
  const having = condition(siteOf('HAVING', true), select.having);
  const isGrouped = (): boolean =>
    block.groups.length + block.aggregates.size > 0 ||
    having !== undefined ||
    (groupBy !== undefined && groupBy !== 'all');
  const qualify = condition(siteOf('QUALIFY', isGrouped()), select.qualify);
  if (qualify && block.windows.size === 0)
    throw invalid(
      'QUALIFY needs a window function, in itself or in the select list. Use WHERE or HAVING.',
      select.qualify?.span,
    );
  const clauses = withNamedWindows({ orderBy: tail.orderBy, distinct: select.distinct }, windows);
  const order = bindOrder(siteOf('ORDER BY', isGrouped()), items, outputs, clauses);

  let lift: Lift | undefined;
  if (isGrouped()) ({ plan, lift } = aggregate(binder, block, plan));
  /** Puts an operator, whose expressions are over the FROM clause, on top of the plan. */
  const add = (written: Extract<Plan, { input: Plan }>): Plan => {
    const node = lift ? mapExpressions(written, lift) : written;
    return { ...node, input: attach(binder, plan, expressionsOf(node), lift) } as Plan;
  };
  if (having) plan = add(filter(plan, having));
  for (const window of block.windows.values()) plan = add({ ...window, input: plan });
  if (qualify) plan = add(filter(plan, qualify));
  const names = items.map(({ name }) => name);
  plan = add(project(binder, plan, order.exprs, names));
  return { plan: arranged(place, plan, names.length, order, tail), names };
}
