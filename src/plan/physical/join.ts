import { assert } from '../../core/errors';
import { factsOfType } from '../../core/facts';
import { countRows } from '../../segments/statistics';
import { estimateRows } from '../cost';
import { columnsIn, conjuncts, type ColumnId, type Expr } from '../expression';
import type { JoinType, Plan, PlanOf } from '../logical';
import { isVolatile } from '../properties';
import { expressionsOf, nodesOf, outputOf } from '../traversal';
import { alsoLive, MOST_ROWS, type Lower, type Lowered, type Lowering } from './lowering';
import type { OperatorOf, Route } from './operators';

type Gives = [OperatorOf<'join'>['probeGives'], OperatorOf<'join'>['buildGives']];

/** What each side gives when the table is built from the right input, and when it is built from the left. */
const roles: Record<JoinType, { right: Gives; left?: Gives }> = {
  inner: { right: ['pairs', 'nothing'], left: ['pairs', 'nothing'] },
  left: { right: ['outer', 'nothing'], left: ['pairs', 'unmatched'] },
  right: { right: ['pairs', 'unmatched'], left: ['outer', 'nothing'] },
  full: { right: ['outer', 'unmatched'], left: ['outer', 'unmatched'] },
  semi: { right: ['matched', 'nothing'], left: ['nothing', 'matched'] },
  anti: { right: ['unmatched', 'nothing'], left: ['nothing', 'unmatched'] },
  mark: { right: ['marked', 'nothing'], left: ['nothing', 'marked'] },
  single: { right: ['single', 'nothing'] },
};

/** A build side with more rows than this is partitioned among the leaves, and not copied to each. */
const MOST_BROADCAST_ROWS = 2_000_000;
/** Each leaf reads a build side of up to this many rows for itself, which is quicker than an exchange. */
export const MOST_REPEATED_ROWS = 50_000;
/** Inputs below this size keep the order of the left one, which is worth more than the time saved. */
const LEAST_ROWS_TO_SWAP = 100;

interface Equality {
  readonly left: Expr;
  readonly right: Expr;
  readonly nullsMatch: boolean;
}

function asEquality(condition: Expr, leftIds: ReadonlySet<ColumnId>): Equality | undefined {
  if (condition.kind !== 'compare' || (condition.op !== '=' && condition.op !== 'is') || isVolatile(condition))
    return undefined;
  const sideOf = (expr: Expr): 'left' | 'right' | undefined => {
    const sides = new Set([...columnsIn([expr])].map((id) => (leftIds.has(id) ? 'left' : 'right')));
    return sides.size === 1 ? [...sides][0] : undefined;
  };
  const [a, b] = condition.args;
  if (!sideOf(a) || !sideOf(b) || sideOf(a) === sideOf(b)) return undefined;
  const [left, right] = sideOf(a) === 'left' ? [a, b] : [b, a];
  return { left, right, nullsMatch: condition.op === 'is' };
}

function buildsLeft({ type, left, right }: PlanOf<'join'>, hasKeys: boolean, changing: ReadonlySet<number>): boolean {
  if (!roles[type].left) return false;
  // A table that holds nothing of a recursion's last round serves all of its rounds.
  const changes = (side: Plan): boolean =>
    changing.size > 0 && nodesOf(side).some((node) => node.kind === 'reference' && changing.has(node.relation));
  if (changes(left) !== changes(right)) return changes(right) && roles[type].left[1] === 'nothing';
  const [leftRows, rightRows] = [estimateRows(left), estimateRows(right)];
  if (type === 'inner') return leftRows < rightRows && rightRows > LEAST_ROWS_TO_SWAP;
  return hasKeys && 1.5 * leftRows < rightRows && rightRows > LEAST_ROWS_TO_SWAP;
}

/** Whether a plan is small, and gives every leaf the same rows without downloading anything twice. */
function isCheapToRepeat(plan: Plan): boolean {
  const rowsRead = (node: Plan): number => {
    if (node.kind === 'reference' || expressionsOf(node).some(isVolatile)) return Infinity;
    if (node.kind === 'scan') return node.table.stored ? countRows(node.table.segments) : Infinity;
    return node.kind === 'range' ? node.count : node.kind === 'join' ? estimateRows(node) : 0;
  };
  return nodesOf(plan).reduce((sum, node) => sum + rowsRead(node), 0) <= MOST_REPEATED_ROWS;
}

/** `changing` holds the relations of the recursions that this join lies in. */
export function lowerJoin(
  lowering: Lowering,
  lower: Lower,
  plan: PlanOf<'join'>,
  live: ReadonlySet<ColumnId>,
  changing: ReadonlySet<number>,
): Lowered {
  assert(!plan.dependent && !plan.test, 'the optimizer to have removed subqueries');
  const leftIds = new Set(outputOf(plan.left).map(({ id }) => id));
  const conditions = plan.conditions.flatMap(conjuncts);
  const found = conditions.map((condition) => asEquality(condition, leftIds));
  const equalities = found.filter((equality) => equality !== undefined);
  const residual = conditions.filter((_, i) => !found[i]);
  // Forced spreading is for tests, whose tables are too small to reach the other side's roles by size.
  const swapped =
    lowering.forced === 'partition' && changing.size === 0
      ? roles[plan.type].left !== undefined
      : buildsLeft(plan, equalities.length > 0, changing);
  const [buildSide, probeSide] = swapped ? (['left', 'right'] as const) : (['right', 'left'] as const);
  const [probeGives, buildGives] = roles[plan.type][buildSide] as Gives;

  const used = alsoLive(live, conditions);
  const isRepeated = lowering.leafCount === 1 || (!lowering.forced && isCheapToRepeat(plan[buildSide]));
  const lowerBuild = (): Lowered => lower(plan[buildSide], used);
  const build = lowering.naming(isRepeated ? lowering.alone(lowerBuild) : lowerBuild());
  let probe = lower(plan[probeSide], used);
  const keys = equalities.map((equality) => ({
    probe: equality[probeSide],
    build: build.name(equality[buildSide]),
    nullsMatch: equality.nullsMatch,
  }));
  const buildColumns = lowering.keptOf(plan[buildSide], alsoLive(live, residual), build.ids);
  const probeColumns = lowering.keptOf(plan[probeSide], live);

  let route: Route | undefined = isRepeated ? undefined : { kind: 'broadcast' };
  if (
    route &&
    keys.length > 0 &&
    (lowering.forced === 'partition' || estimateRows(plan[buildSide]) > MOST_BROADCAST_ROWS)
  ) {
    const naming = lowering.naming(probe);
    const ids = keys.map((key) => naming.name(key.probe));
    keys.forEach((key, i) => (key.probe = { kind: 'column', id: ids[i], type: key.probe.type, args: [] }));
    probe = lowering.exchange(naming.input(), lowering.keptOf(plan[probeSide], alsoLive(live, residual), ids), {
      kind: 'hash',
      keys: ids,
    });
    route = { kind: 'hash', keys: build.ids };
  }

  const built = build.input();
  const pads = [
    ...(probeGives === 'outer' || probeGives === 'single' ? buildColumns : []),
    ...(buildGives === 'unmatched' ? probeColumns : []),
  ];
  for (const column of pads) lowering.define(column.id, { ...column, nullable: true });
  if (plan.mark) lowering.define(plan.mark.id, factsOfType(plan.mark.type, false));
  const keepsCount = !['inner', 'left', 'right', 'full'].includes(plan.type);
  return {
    operator: {
      kind: 'join',
      probe: probe.operator,
      build: built.operator,
      buildColumns,
      probeColumns,
      route,
      keys,
      residual,
      probeGives,
      buildGives,
      mark: plan.mark?.id,
    },
    spread: probe.spread || (lowering.leafCount > 1 && buildGives !== 'nothing'),
    maxRows: keepsCount
      ? (swapped ? built : probe).maxRows
      : Math.min(MOST_ROWS, (probe.maxRows + 1) * (built.maxRows + 1)),
  };
}
