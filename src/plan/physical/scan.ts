import { compareValues } from '../../core/values';
import type { Segment } from '../../segments/segment';
import { factsOver } from '../analysis/facts';
import { survivingSegments } from '../cost/pruning';
import { columnRef, columnsIn, type ColumnId, type Expr } from '../expression';
import type { PlanOf } from '../logical';
import type { Lowered, Lowering } from './lowering';
import type { Operator, Ordering, ScanSegment } from './operators';

export function lowerScan(
  lowering: Lowering,
  scan: PlanOf<'scan'>,
  conditions: readonly Expr[],
  live: ReadonlySet<ColumnId>,
): Lowered {
  const surviving = new Set(survivingSegments(scan, conditions));
  const segments: ScanSegment[] = [];
  let firstRow = 0;
  scan.table.segments.forEach((segment, index) => {
    const { id, rowCount, rowGroup, held, adapter } = segment;
    // Even an absent property takes time to send to each leaf.
    const whereabouts = rowGroup || held || adapter ? { rowGroup, held, adapter } : undefined;
    if (surviving.has(segment))
      segments.push({ id, rowCount, firstRow, place: index, leaf: index % lowering.leafCount, ...whereabouts });
    firstRow += rowCount;
  });
  const read = columnsIn(conditions, new Set(live));
  const columns = scan.columns
    .filter(({ id }) => read.has(id))
    .map((column) => ({
      ...lowering.define(column.id, factsOver(columnRef(column), [scan])),
      field: column.field,
      reads: column.reads,
    }));
  return {
    operator: { kind: 'scan', segments, columns, conditions },
    spread: segments.some(({ leaf }) => leaf > 0),
    maxRows: firstRow,
  };
}

/** Rebuilds the scan that feeds an operator through steps that add no rows and, unless `filters`, drop none. */
function adjustScan(
  operator: Operator,
  filters: boolean,
  adjust: (scan: Extract<Operator, { kind: 'scan' }>) => readonly ScanSegment[],
): Operator {
  if (operator.kind === 'scan')
    return filters || operator.conditions.length === 0 ? { ...operator, segments: adjust(operator) } : operator;
  const passes = operator.kind === 'compute' || (filters && operator.kind === 'filter');
  return passes ? { ...operator, input: adjustScan(operator.input, filters, adjust) } : operator;
}

/** Under a LIMIT, an unfiltered scan needs only its first segments. */
export const firstRowsOf = (operator: Operator, count: number): Operator =>
  adjustScan(operator, false, ({ segments }) => segments.filter(({ firstRow }) => firstRow < count));

/** Under a top-N, the segment with the best key comes first, so that the rows kept from it rule out most others. */
export function bestFirst(
  operator: Operator,
  { id, descending }: Ordering,
  known: ReadonlyMap<string, Segment>,
): Operator {
  return adjustScan(operator, true, ({ segments, columns }) => {
    const column = columns.find((candidate) => candidate.id === id);
    const best = new Map(
      segments.map((segment) => [
        segment,
        column && known.get(segment.id)?.statistics[column.field]?.[descending ? 'max' : 'min'],
      ]),
    );
    if ([...best.values()].includes(undefined)) return segments;
    return segments.toSorted((a, b) => (descending ? -1 : 1) * compareValues(best.get(a) ?? null, best.get(b) ?? null));
  });
}
