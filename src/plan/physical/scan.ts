import { BIGINT } from '../../core/types';
import { compareValues } from '../../core/values';
import type { Segment } from '../../segments/segment';
import { factsOver } from '../analysis/facts';
import { call } from '../compose';
import { survivingSegments } from '../cost/pruning';
import { columnRef, columnsIn, literal, type ColumnId, type Expr } from '../expression';
import { ROW_NUMBER_FIELD, type PlanOf } from '../logical';
import type { Lowered, Lowering } from './lowering';
import type { Operator, OperatorOf, Ordering, ScanSegment } from './operators';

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
    const { id, rowCount, rowGroup, held, adapter, unopened } = segment;
    // Even an absent property takes time to send to each leaf.
    const whereabouts = rowGroup || held || adapter || unopened ? { rowGroup, held, adapter, unopened } : undefined;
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
  adjust: (scan: OperatorOf<'scan'>) => Partial<OperatorOf<'scan'>>,
): Operator | undefined {
  if (operator.kind === 'scan')
    return filters || operator.conditions.length === 0 ? { ...operator, ...adjust(operator) } : undefined;
  if (operator.kind !== 'compute' && !(filters && operator.kind === 'filter')) return undefined;
  const input = adjustScan(operator.input, filters, adjust);
  return input && { ...operator, input };
}

/**
 * Only the rows from `start` up to `end`, if they come from an unfiltered scan. A file whose count of rows is a guess is
 * not passed over: it stays in the plan, so that it is opened before the plan that runs is made.
 */
export const pageOf = (operator: Operator, start: number, end: number): Operator | undefined =>
  adjustScan(operator, false, ({ segments }) => ({
    page: { start, end },
    segments: segments.filter(
      ({ firstRow, rowCount, unopened }) => firstRow < end && (unopened ?? firstRow + rowCount > start),
    ),
  }));

/** Adds columns that number the rows from 1, if they come from an unfiltered scan, which knows the place of each. */
export function numberedByScan(lowering: Lowering, input: Lowered, ids: readonly ColumnId[]): Lowered | undefined {
  const place = lowering.defineOwn({ type: BIGINT, nullable: false, range: [0n, BigInt(input.maxRows)] });
  const operator = adjustScan(input.operator, false, ({ columns }) => ({
    columns: [...columns, { ...place, field: ROW_NUMBER_FIELD }],
  }));
  if (!operator) return undefined;
  const expr = call('+', [{ kind: 'column', id: place.id, type: BIGINT, args: [] }, literal(1n, BIGINT)]);
  return lowering.compute(
    { ...input, operator },
    ids.map((id) => ({ id, expr })),
  );
}

/** Under a top-N, the segment with the best key comes first, so that the rows kept from it rule out most others. */
export function bestFirst(
  operator: Operator,
  { id, descending }: Ordering,
  known: ReadonlyMap<string, Segment>,
): Operator {
  const adjusted = adjustScan(operator, true, ({ segments, columns }) => {
    const column = columns.find((candidate) => candidate.id === id);
    const best = new Map(
      segments.map((segment) => [
        segment,
        column && known.get(segment.id)?.statistics[column.field]?.[descending ? 'max' : 'min'],
      ]),
    );
    if ([...best.values()].includes(undefined)) return {};
    const sign = descending ? -1 : 1;
    return { segments: segments.toSorted((a, b) => sign * compareValues(best.get(a) ?? null, best.get(b) ?? null)) };
  });
  return adjusted ?? operator;
}
