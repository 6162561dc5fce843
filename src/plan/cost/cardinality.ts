import { countRows, summarize } from '../../segments/statistics';
import { definitionOf } from '../analysis/definitions';
import { memoized } from '../analysis/memo';
import { idsOf, joinKey, usesColumns, usesOnly } from '../analysis/scope';
import type { ColumnId, Expr } from '../expression';
import { ROW_NUMBER_FIELD, type Plan, type PlanOf } from '../logical';
import { outputOf } from '../traversal';
import {
  asNumber,
  atMost,
  keySelectivity,
  matchedSpread,
  type Origin,
  spreadOf,
  spreadOver,
  type Spread,
  type SpreadOfColumn,
} from './columns';
import { narrowed, selectivity } from './selectivity';

/** What stands in where nothing is known. */
const UNKNOWN_ROWS = 1000;
const ROUNDS_OF_RECURSION = 10;
const ROWS_FOR_EACH_VALUE = 10;
/** Keeps products of many tables finite. */
export const MOST_ROWS = 1e100;

const origins = new WeakMap<Plan, Origin>();

function originOf(plan: Plan): Origin {
  let origin = origins.get(plan);
  if (!origin) origins.set(plan, (origin = { rows: Math.min(deriveRows(plan), MOST_ROWS) }));
  return origin;
}

/** How many rows a plan is expected to give. Only a plan that is known to give none gets less than 1. */
export const estimateRows = (plan: Plan): number => originOf(plan).rows;

/** How many combinations of values the expressions are expected to take over a plan's rows. */
export function estimateDistinct(plan: Plan, exprs: readonly Expr[]): number {
  const byOrigin = new Map<Origin, number>();
  for (const expr of exprs) {
    const spread = spreadOf(expr, columnsOf(plan));
    const [origin = { rows: spread.distinct }] = spread.origins;
    byOrigin.set(
      origin,
      Math.min((byOrigin.get(origin) ?? 1) * spread.distinct, Math.max(origin.rows, spread.distinct)),
    );
  }
  return Math.min(
    estimateRows(plan),
    [...byOrigin.values()].reduce((product, count) => product * count, 1),
  );
}

/** Looks columns up in whichever of the plans has them. */
export const columnsOf =
  (...plans: readonly Plan[]): SpreadOfColumn =>
  (id) => {
    const plan = plans.find((candidate) => idsOf(candidate).has(id));
    return plan ? columnSpread(plan, id) : spreadOver(1);
  };

const scaled = (rows: number, share: number): number => Math.max(rows * share, Math.min(rows, 1));

/** A guess. */
const LIST_LENGTH = 4;

function deriveRows(plan: Plan): number {
  switch (plan.kind) {
    case 'scan':
      return countRows(plan.table.segments);
    case 'values':
      return plan.rows.length;
    case 'range':
      return plan.count;
    case 'filter':
      return scaled(estimateRows(plan.input), selectivity(plan.conditions, columnsOf(plan.input)));
    case 'project':
    case 'window':
    case 'sort':
      return estimateRows(plan.input);
    case 'unnest':
      return estimateRows(plan.input) * LIST_LENGTH;
    case 'join':
      return joinRows(plan);
    case 'aggregate': {
      const sets = plan.grouping?.sets.map((set) => set.map((i) => plan.groups[i])) ?? [plan.groups];
      return sets.reduce(
        (sum, set) =>
          sum +
          (set.length
            ? estimateDistinct(
                plan.input,
                set.map(({ expr }) => expr),
              )
            : 1),
        0,
      );
    }
    case 'limit':
      return Math.min(plan.count, Math.max(estimateRows(plan.input) - plan.offset, 1));
    case 'union':
      return plan.inputs.reduce((sum, input) => sum + estimateRows(input), 0);
    case 'with':
      return estimateRows(plan.body);
    case 'reference': {
      const definition = definitionOf(plan);
      return definition ? estimateRows(definition) : UNKNOWN_ROWS;
    }
    case 'recursion':
      return estimateRows(plan.base) + ROUNDS_OF_RECURSION * estimateRows(plan.step);
  }
}

function joinRows({ type, left, right, conditions }: PlanOf<'join'>): number {
  const [leftRows, rightRows] = [estimateRows(left), estimateRows(right)];
  if (type === 'mark' || type === 'single') return leftRows;
  const ofColumn = columnsOf(left, right);
  const keys: (readonly [Spread, Spread])[] = [];
  const residual: Expr[] = [];
  for (const condition of conditions) {
    const key = joinKey(condition, left, right);
    if (key) keys.push([spreadOf(key[0], ofColumn), spreadOf(key[1], ofColumn)]);
    else residual.push(condition);
  }
  const passing = selectivity(residual, ofColumn);
  const pairs = scaled(leftRows * rightRows, keySelectivity(keys) * passing);
  if (type === 'semi' || type === 'anti') {
    const covered = keys.reduce((share, key) => Math.min(share, key[1].distinct * keySelectivity([key])), 1);
    const matched = Math.min(covered * Math.sqrt(passing), pairs / Math.max(leftRows, 1));
    // People seldom ask for what is missing where nothing is.
    return scaled(leftRows, type === 'semi' ? matched : Math.max(1 - matched, 0.1));
  }
  return Math.max(
    pairs,
    type === 'left' || type === 'full' ? leftRows : 0,
    type === 'right' || type === 'full' ? rightRows : 0,
  );
}

function scanSpread(plan: PlanOf<'scan'>, position: number): Spread {
  const rows = Math.max(estimateRows(plan), 1);
  const { field } = plan.columns[position];
  if (field === ROW_NUMBER_FIELD) return spreadOver(rows);
  const {
    min,
    max,
    nullCount = 0,
    distinctCount = Math.max(rows / ROWS_FOR_EACH_VALUE, Math.min(rows, 100)),
  } = summarize(plan.table.segments, field);
  return {
    ...spreadOver(distinctCount),
    nullShare: nullCount / rows,
    min: asNumber(min),
    max: asNumber(max),
    origins: [originOf(plan)],
  };
}

function filteredSpread(plan: PlanOf<'filter'>, id: ColumnId): Spread {
  const before = columnSpread(plan.input, id);
  const only = new Set([id]);
  const own = plan.conditions.filter((condition) => usesColumns(condition) && usesOnly(condition, only));
  const ownShare = selectivity(own, () => before);
  const rows = Math.max(estimateRows(plan.input) * ownShare, 1);
  const candidates = Math.max(before.distinct * ownShare, 1);
  // A value survives the other conditions if any of its rows does.
  const surviving = 1 - (1 - Math.min(estimateRows(plan) / rows, 1)) ** Math.max(rows / candidates, 1);
  return {
    ...own.reduce((spread, condition) => narrowed(spread, condition) ?? spread, before),
    distinct: Math.max(candidates * surviving, 1),
    domain: Math.max(before.domain * ownShare, 1),
    nullShare: own.length ? 0 : before.nullShare,
  };
}

function joinedSpread({ type, left, right, conditions }: PlanOf<'join'>, id: ColumnId): Spread {
  const ofColumn = columnsOf(left, right);
  let spread = ofColumn(id);
  if (type === 'left' && idsOf(right).has(id)) return { ...spread, nullShare: Math.max(spread.nullShare, 0.1) };
  if (type !== 'inner' && type !== 'semi') return spread;
  for (const condition of conditions) {
    const key = joinKey(condition, left, right);
    const own = key?.findIndex((side) => side.kind === 'column' && side.id === id) ?? -1;
    if (key && own >= 0) spread = matchedSpread(spread, spreadOf(key[1 - own], ofColumn));
  }
  return spread;
}

const RANKS = new Set(['row_number', 'rank', 'dense_rank']);

function windowSpread(plan: PlanOf<'window'>, id: ColumnId): Spread {
  const rows = estimateRows(plan);
  if (!plan.calls.some(({ column, name }) => column.id === id && RANKS.has(name))) return spreadOver(rows);
  const size = Math.ceil(rows / Math.max(estimateDistinct(plan.input, plan.partitionBy), 1));
  return { ...spreadOver(size), min: 1, max: size };
}

const spreadAt = (plan: Plan, position: number): Spread => columnSpread(plan, outputOf(plan)[position].id);

function deriveSpread(plan: Plan, id: ColumnId): Spread {
  const position = outputOf(plan).findIndex((column) => column.id === id);
  switch (plan.kind) {
    case 'scan':
      return scanSpread(plan, position);
    case 'filter':
      return filteredSpread(plan, id);
    case 'project':
      return spreadOf(plan.assignments[position].expr, columnsOf(plan.input));
    case 'join':
      return joinedSpread(plan, id);
    case 'aggregate':
      return position < plan.groups.length
        ? spreadOf(plan.groups[position].expr, columnsOf(plan.input))
        : spreadOver(estimateRows(plan));
    case 'unnest':
      return idsOf(plan.input).has(id) ? columnSpread(plan.input, id) : spreadOver(estimateRows(plan));
    case 'window':
      return idsOf(plan.input).has(id) ? columnSpread(plan.input, id) : windowSpread(plan, id);
    case 'sort':
    case 'limit':
      return columnSpread(plan.input, id);
    case 'union': {
      // Branches that each give a constant differ in it; others mostly draw on the same values.
      const parts = plan.inputs.map((input) => spreadAt(input, position));
      const most = (count: (part: Spread) => number): number =>
        parts.reduce((max, part) => Math.max(max, count(part)), parts.length);
      return {
        ...spreadOver(most(({ distinct }) => distinct)),
        domain: most(({ domain }) => domain),
        origins: [originOf(plan)],
      };
    }
    case 'with':
      return columnSpread(plan.body, id);
    case 'reference': {
      const definition = definitionOf(plan);
      const spread = definition ? spreadAt(definition, position) : spreadOver(UNKNOWN_ROWS);
      return { ...spread, origins: [...spread.origins, originOf(plan)] };
    }
    default:
      return spreadOver(estimateRows(plan));
  }
}

const columnSpread = memoized((plan: Plan, id: ColumnId): Spread => atMost(deriveSpread(plan, id), estimateRows(plan)));
