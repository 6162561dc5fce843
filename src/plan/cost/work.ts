import { isLightExport } from '../../segments/segment';
import { countRows } from '../../segments/statistics';
import { ZONE_ROWS } from '../../segments/stripe';
import { joinKey } from '../analysis/scope';
import type { Expr } from '../expression';
import type { Plan, PlanOf } from '../logical';
import { expressionsOf, inputsOf, outputOf } from '../traversal';
import { estimateRows } from './cardinality';
import { survivingSegments } from './pruning';

/** Nanoseconds for each row. A join's table is built on every leaf, and a probe slows as the table outgrows the caches. */
const BUILD = 15;
const CACHED_PROBE = 1;
const UNCACHED_PROBE = 5;
const CACHED_ROWS = 500_000;
const JOINED_ROW = 2;
const READ_VALUE = 0.5;
const OPERATION = 0.5;
const NEW_GROUP = 40;
const KEEP_VALUE = 3;
const COMPARISON = 4;
/** A file read in place counts as never cached: each value is fetched and decoded, and each row group asked for. */
const FETCH_VALUE = 100;
const REQUEST = 1_000_000;
/** A small export needs no decoder to be downloaded, so it beats its dataset even where it has as many rows. */
const LIGHT_SHARE = 0.01;

/** The work of a join itself, which builds on the smaller side. Without keys it tries every pair. */
export function joinCost(leftRows: number, rightRows: number, rows: number, hashes: boolean): number {
  const [built, probing] = leftRows < rightRows ? [leftRows, rightRows] : [rightRows, leftRows];
  const probe = hashes ? CACHED_PROBE + (UNCACHED_PROBE - CACHED_PROBE) * Math.min(built / CACHED_ROWS, 1) : built;
  return built * BUILD + probing * probe + rows * JOINED_ROW;
}

/** A filter on the column that a table is sorted by reads its own rows, and in each segment about a zone of others. */
function rowsInZones(scan: PlanOf<'scan'>, conditions: readonly Expr[], segmentCount: number): number {
  const sorted = scan.columns.find(({ field }) => field === scan.table.sortedBy);
  const isBound = ({ kind, args }: Expr): boolean =>
    (kind === 'in' || (kind === 'compare' && args[1].kind === 'literal')) &&
    args[0].kind === 'column' &&
    args[0].id === sorted?.id;
  const bounds = sorted ? conditions.filter(isBound) : [];
  return bounds.length
    ? estimateRows({ kind: 'filter', input: scan, conditions: bounds }) + segmentCount * ZONE_ROWS
    : Infinity;
}

function scanCost(scan: PlanOf<'scan'>, conditions: readonly Expr[]): number {
  const segments = survivingSegments(scan, conditions);
  const rows = Math.min(countRows(segments), rowsInZones(scan, conditions, segments.length));
  const values = rows * (scan.columns.length + 1);
  const share = scan.table.stored ? 0 : isLightExport(scan.table.segments.at(0)?.provenance) ? LIGHT_SHARE : 1;
  const fetching = share * (values * FETCH_VALUE + (segments.length + 1) * REQUEST);
  return values * READ_VALUE + rows * operationsIn(conditions) * OPERATION + fetching;
}

const operationsIn = (exprs: readonly Expr[]): number =>
  exprs.reduce((count, { args }) => count + (args.length ? 1 + operationsIn(args) : 0), 0);

function ownCost(plan: Plan): number {
  const rows = estimateRows(plan);
  const inputRows = 'input' in plan ? estimateRows(plan.input) : rows;
  const computing = inputRows * operationsIn(expressionsOf(plan)) * OPERATION;
  const keeping = (kept: Plan): number => estimateRows(kept) * outputOf(kept).length * KEEP_VALUE;
  switch (plan.kind) {
    case 'join': {
      const { left, right, conditions } = plan;
      return joinCost(
        estimateRows(left),
        estimateRows(right),
        rows,
        conditions.some((condition) => joinKey(condition, left, right)),
      );
    }
    case 'aggregate':
      return (
        computing +
        inputRows * (plan.groups.length * JOINED_ROW + plan.aggregates.length * OPERATION) +
        rows * NEW_GROUP
      );
    case 'sort':
    case 'window':
      return computing + keeping(plan) + rows * Math.log2(rows + 1) * COMPARISON;
    case 'with':
      return keeping(plan.definition);
    case 'recursion':
      return keeping(plan);
    case 'values':
    case 'range':
    case 'reference':
      return rows * READ_VALUE;
    default:
      return computing;
  }
}

/** About how many nanoseconds of one core a plan takes. It is meant for comparing plans that give the same rows. */
export function estimateCost(plan: Plan): number {
  if (plan.kind === 'scan') return scanCost(plan, []);
  if (plan.kind === 'filter' && plan.input.kind === 'scan') return scanCost(plan.input, plan.conditions);
  return inputsOf(plan).reduce((sum, input) => sum + estimateCost(input), ownCost(plan));
}
