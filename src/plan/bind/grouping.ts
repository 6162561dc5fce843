import { LochanError, present } from '../../core/errors';
import { INTEGER } from '../../core/types';
import type { Call, Expression, GroupingItem } from '../../sql/ast';
import { choose } from '../compose';
import { columnRef, columnsIn, compare, literal, mapArgs, type Expr } from '../expression';
import { fingerprint } from '../fingerprint';
import type { Plan } from '../logical';
import { isVolatile } from '../properties';
import { expressionsOf, outputOf } from '../traversal';
import { allowsAggregates } from './aggregates';
import { invalid, type Binder, type Block, type Item, type Site } from './binder';
import { hasColumns } from './constants';
import { attach, columnsBehind, type Lift } from './deferred';
import { bindExpression, textOf } from './expressions';
import { aliasedItem, bindItem, ownColumn } from './names';
import { bigint } from './operators';
import { itemAtPosition } from './ordering';
import { eachOf } from './paths';
import { usesUnnest } from './unnests';

const MAX_GROUPING_SETS = 4096;

type GroupingSet = readonly number[];

/** The index of the group for `expr`, which is added unless it is there. */
function addGroup(site: Site, block: Block, expr: Expr, node: Expression, item?: Item): number {
  if (node.kind === 'column' && site.repetitions?.isRepeated(expr)) {
    // The groups are the field's elements, and so is whatever names it.
    expr = bindExpression(site, eachOf(node));
    for (const same of block.items) if (textOf(same.node) === textOf(node)) block.groupedItems.set(same, expr);
    block.groupsByText.set(textOf(node), expr);
  }
  const key = fingerprint(expr);
  let index = block.groups.findIndex((group) => fingerprint(group.expr) === key);
  if (index < 0) {
    const name = item?.name ?? (node.kind === 'column' ? node.path[node.path.length - 1] : 'group');
    index = block.groups.push({ column: site.binder.context.newColumn(name, expr.type), expr }) - 1;
  }
  if (node.kind !== 'column' && hasColumns(expr)) block.groupsByText.set(textOf(node), block.groups[index].expr);
  if (item) block.groupedItems.set(item, block.groups[index].expr);
  return index;
}

export function bindGroupBy(site: Site, block: Block, items: readonly GroupingItem[]): void {
  const groupsOf = (node: GroupingItem): GroupingSet => {
    if (node.kind === 'grouping') throw invalid('ROLLUP and CUBE take only expressions and lists of them.', node.span);
    if (node.kind === 'row') return node.items.flatMap(groupsOf);
    const isAlias = node.kind === 'column' && !ownColumn(site, node);
    const item = isAlias ? aliasedItem(site, node) : itemAtPosition(site, block.items, node);
    const expr = item ? bindItem(site, item) : bindExpression(site, node);
    return [addGroup(site, block, expr, item?.node ?? node, item)];
  };
  const setsOf = (node: GroupingItem): GroupingSet[] => {
    if (node.kind !== 'grouping') return [groupsOf(node)];
    if (node.form === 'sets') return node.items.flatMap(setsOf);
    const parts = node.items.map(groupsOf);
    if (node.form === 'cube') return product(parts.map((part) => [part, []]));
    return [...parts.map((_, i) => parts.slice(0, parts.length - i).flat()), []];
  };
  const sets = product(items.map(setsOf)).map((set) => [...new Set(set)].sort((a, b) => a - b));
  if (sets.length > 1) block.grouping = { sets, column: site.binder.context.newColumn('grouping set', INTEGER) };
}

function product(factors: readonly (readonly GroupingSet[])[]): GroupingSet[] {
  return factors.reduce<GroupingSet[]>(
    (sets, factor) => {
      if (sets.length * factor.length > MAX_GROUPING_SETS)
        throw new LochanError('limit_exceeded', `A query can have at most ${MAX_GROUPING_SETS} grouping sets.`);
      return sets.flatMap((set) => factor.map((other) => [...set, ...other]));
    },
    [[]],
  );
}

/** GROUP BY ALL groups by the items that read the input, and hold no aggregate or window function. */
export function groupByAll(site: Site, block: Block, outputs: readonly Expr[]): void {
  const computed = [...block.aggregates.values(), ...[...block.windows.values()].flatMap(({ calls }) => calls)];
  const input = columnsIn(site.scope.columns.map(({ expr }) => expr));
  block.items.forEach((item, i) => {
    const used = columnsBehind(site.binder, [outputs[i]]);
    const varies =
      [...used].some((id) => input.has(id)) ||
      isVolatile(outputs[i]) ||
      Boolean(site.repetitions?.chainOf([outputs[i]]).length);
    if (usesUnnest(site, outputs[i]))
      throw invalid('GROUP BY ALL cannot group by an UNNEST. Put it in the FROM clause.', item.node.span);
    if (varies && !computed.some(({ column }) => used.has(column.id)))
      addGroup(site, block, outputs[i], item.node, item);
  });
}

/** `GROUPING(a, b)` has a bit for each argument, set where the row's grouping set lacks it. */
export function bindGroupingCall(site: Site, { args }: Call): Expr {
  if (!allowsAggregates(site) || site.within === 'aggregate') throw invalid('GROUPING cannot stand here.');
  const { groups, grouping } = present(site.block, 'a SELECT around GROUPING');
  if (args.length === 0 || args.length > 63) throw invalid('GROUPING takes from 1 to 63 expressions.');
  const indexes = args.map((arg) => {
    const key = fingerprint(bindExpression({ ...site, prefersAliases: true, visibleItems: undefined }, arg));
    const index = groups.findIndex(({ expr }) => fingerprint(expr) === key);
    if (index < 0) throw invalid('GROUPING takes only expressions of the GROUP BY clause.', arg.span);
    return index;
  });
  if (!grouping) return bigint(0);
  const masks = grouping.sets.map((set) =>
    indexes.reduce((mask, index) => 2n * mask + BigInt(!set.includes(index)), 0n),
  );
  const flagged = [...masks.keys()].filter((set) => masks[set] !== 0n);
  const tests = flagged.map((set) => compare('=', columnRef(grouping.column), literal(set, INTEGER)));
  return choose(
    tests,
    flagged.map((set) => bigint(masks[set])),
    bigint(0),
  );
}

/** The aggregate of a SELECT, and how to restate its later clauses over the aggregate's output. */
export function aggregate(binder: Binder, block: Block, below: Plan): { plan: Plan; lift: Lift } {
  const { groups, grouping } = block;
  const node = {
    kind: 'aggregate',
    input: below,
    groups,
    aggregates: [...block.aggregates.values()],
    grouping,
  } as const;
  const input = attach(binder, below, expressionsOf(node));
  const dropped = new Map(outputOf(input).map((column) => [column.id, column]));

  // A constant group stands only for the item that GROUP BY named, not for every equal constant.
  const groupColumns = new Map(
    groups.map(({ expr, column }) => [hasColumns(expr) || isVolatile(expr) ? fingerprint(expr) : expr, column]),
  );
  const lift: Lift = (expr) => {
    const group = groupColumns.get(expr) ?? groupColumns.get(fingerprint(expr));
    if (group) return columnRef(group);
    const name = expr.kind === 'column' ? dropped.get(expr.id)?.name : undefined;
    if (name === undefined) return mapArgs(expr, lift);
    const message = `The column "${name}" must be in the GROUP BY clause, or within an aggregate such as any_value().`;
    throw invalid(message, binder.mentions.get(expr));
  };
  return { plan: { ...node, input }, lift };
}
