/** One SELECT: FROM, WHERE, GROUP BY, HAVING, windows, QUALIFY, the select list, DISTINCT, ORDER BY and LIMIT. */
import type { Expression, Query, Select } from '../../sql/ast';
import { and, compare, TRUE, type Expr } from '../expression';
import type { Plan } from '../logical';
import { expressionsOf, mapExpressions } from '../traversal';
import { spreadOut } from './across';
import { invalid, newBlock, type Clause, type Item, type Place, type Relation, type Site, type Source } from './binder';
import { filterBranches } from './branches';
import { attach, type Lift } from './deferred';
import type { Target } from './environment';
import { bindCondition } from './expressions';
import { aggregate, bindGroupBy, groupByAll } from './grouping';
import { bindItem } from './names';
import { filter, ONE_ROW, project } from './operators';
import { arranged, bindOrder } from './ordering';
import { shapeRecord } from './records';
import { Repetitions } from './repetitions';
import { sampled } from './sampling';
import { Scope } from './scope';
import { expandColumns, expandItem } from './stars';
import { bindTable, ROW_NUMBER_NAME } from './tables';
import { expandUnnest } from './unnests';
import { orDefault } from './values';
import { withNamedWindows } from './windows';

/** The clauses of a query that follow its body, but may use the body's tables. */
export type Tail = Pick<Query, 'orderBy' | 'limit' | 'limitPercent' | 'offset'>;

export function bindSelect(place: Place, select: Select, tail: Tail, targets?: readonly Target[]): Relation {
  const source = select.from ? bindTable(place, select.from) : { plan: ONE_ROW, scope: Scope.empty };
  const items = select.items.map((item, i) => ({ ...item, expr: orDefault(item.expr, targets?.at(i)) }));
  return selectFrom(place, source, { ...select, items }, tail);
}

const isRowNumber = ({ node }: Item): boolean => node.kind === 'column' && node.path.at(-1) === ROW_NUMBER_NAME;

/** A SELECT over a source that is already bound. */
export function selectFrom(place: Place, source: Source, select: Select, tail: Tail = {}): Relation {
  const { binder } = place;
  const { groupBy, windows } = select;
  binder.hints.push(...(select.hints ?? []));
  const base: Site = { ...place, scope: source.scope, clause: 'SELECT' };
  const items: Item[] = [];
  for (const item of withNamedWindows(select.items, windows))
    items.push(...(expandUnnest(base, items, item.expr) ?? expandItem(base, item)));
  if (items.length === 0) throw invalid('The select list has no columns left.', select.span);
  const block = newBlock(items);
  const repetitions = new Repetitions(binder, source.scope);
  const siteOf = (clause: Clause, prefersAliases = false): Site => ({
    ...base,
    block,
    clause,
    prefersAliases,
    repetitions,
  });
  const condition = (site: Site, node: Expression | undefined): Expr | undefined =>
    node && and(expandColumns(site, withNamedWindows(node, windows)).map((term) => bindCondition(site, term)));

  let plan = sampled(binder, source.plan, select.sample);
  const omit = condition(siteOf('OMIT'), select.omit);
  if (omit) {
    if (repetitions.chainOf([omit]).length > 0)
      throw invalid(
        'OMIT RECORD IF needs one answer for each record. Use SOME(…), EVERY(…) or another aggregate.',
        select.omit?.span,
      );
    plan = filter(attach(binder, plan, [omit]), compare('is not', omit, TRUE));
  }
  const where = condition(siteOf('WHERE'), select.where);
  if (where)
    plan = binder.at(select.where?.span ?? select.span, 0, () =>
      filterBranches(binder, repetitions, plan, where, !items.some(isRowNumber)),
    );

  const attachGroups = (): Plan => {
    const keys = block.groups.map(({ expr }) => expr);
    return attach(binder, repetitions.flatten(plan, keys), keys);
  };
  if (groupBy && groupBy !== 'all') {
    bindGroupBy(siteOf('GROUP BY'), block, groupBy);
    plan = attachGroups();
  }
  const bindOutputs = (): Expr[] => items.map((item) => bindItem(siteOf('SELECT'), item));
  let outputs = bindOutputs();
  if (groupBy === 'all') {
    groupByAll(siteOf('GROUP BY'), block, outputs);
    plan = attachGroups();
    // Only now is it known which repeated fields have become rows.
    if (repetitions.isUsed) {
      binder.countExpansion();
      block.aggregates.clear();
      block.windows.clear();
      block.spread = undefined;
      outputs = bindOutputs();
    }
  }
  const having = condition(siteOf('HAVING', true), select.having);
  const isGrouped = (): boolean =>
    block.groups.length + block.aggregates.size > 0 ||
    // In Dremel's SQL, HAVING by itself filters on what WITHIN gave.
    (having !== undefined && !repetitions.isUsed) ||
    (groupBy !== undefined && groupBy !== 'all');
  const qualify = condition(siteOf('QUALIFY', isGrouped()), select.qualify);
  if (qualify && block.windows.size === 0)
    throw invalid(
      'QUALIFY needs a window function, in itself or in the select list. Use WHERE or HAVING.',
      select.qualify?.span,
    );
  const clauses = withNamedWindows({ orderBy: tail.orderBy, distinct: select.distinct }, windows);
  let order = bindOrder(siteOf('ORDER BY', isGrouped()), items, outputs, clauses);
  let names = items.map(({ name }) => name);
  if (repetitions.isUsed) {
    // Whatever compares rows needs one value for each, so it makes rows of the repeated fields that it uses.
    const keys = [...order.keys.map(({ index }) => index), ...(order.distinctOn ?? [])].map(
      (index) => order.exprs[index],
    );
    const windowed = [...block.windows.values()].flatMap((window) => expressionsOf({ ...window, input: plan }));
    plan = repetitions.flatten(plan, [...keys, ...windowed, ...[having, qualify].flatMap((test) => test ?? [])]);
    ({ names, order } = shapeRecord(binder, repetitions, items, order));
  }

  let lift: Lift | undefined;
  if (isGrouped()) ({ plan, lift } = aggregate(binder, block, spreadOut(binder, block, plan)));
  /** Puts an operator, whose expressions are over the FROM clause, on top of the plan. */
  const add = (written: Extract<Plan, { input: Plan }>): Plan => {
    const node = lift ? mapExpressions(written, lift) : written;
    return { ...node, input: attach(binder, plan, expressionsOf(node), lift) } as Plan;
  };
  if (having) plan = add(filter(plan, having));
  for (const window of block.windows.values()) plan = add({ ...window, input: plan });
  if (qualify) plan = add(filter(plan, qualify));
  for (const lists of block.unnests) plan = add({ kind: 'unnest', input: plan, lists, outer: false });
  plan = add(project(binder, plan, order.exprs, names));
  return { plan: arranged(place, plan, names.length, order, tail), names };
}
