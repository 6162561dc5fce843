/** The times that a REPLACE overwrites. */
import { intervalOf, type TimedSegment } from '../../catalog/datasource';
import { INFINITE_TIMESTAMP } from '../../core/calendar';
import { formatValue } from '../../core/format';
import type { TimeInterval } from '../../core/granularity';
import { bindConstant } from '../../plan/bind';
import { and, columnRef, compare, literal, not, or, type Expr } from '../../plan/expression';
import type { Expression } from '../../sql/ast';
import type { StatementContext } from '../context';
import { filter, firstRow, scan } from '../writes/plans';
import type { Enclosed } from '../writes/writer';
import { invalid } from './layout';
import { repartitioned } from './rewrite';
import { timePosition, type Shape } from './shape';

/** In microseconds, without its end. In a list they are in order, and do not touch. */
interface Range {
  readonly start: bigint;
  readonly end: bigint;
}

const ALL_TIME: Range = { start: -INFINITE_TIMESTAMP, end: INFINITE_TIMESTAMP };

function union(ranges: readonly Range[]): Range[] {
  const joined: Range[] = [];
  for (const range of ranges.filter(({ start, end }) => start < end).sort((a, b) => Number(a.start - b.start))) {
    const last = joined.at(-1);
    if (!last || range.start > last.end) joined.push(range);
    else if (range.end > last.end) joined[joined.length - 1] = { start: last.start, end: range.end };
  }
  return joined;
}

const intersection = (these: readonly Range[], those: readonly Range[]): Range[] =>
  union(
    these.flatMap((a) =>
      those.map((b) => ({ start: a.start > b.start ? a.start : b.start, end: a.end < b.end ? a.end : b.end })),
    ),
  );

const rangeOf = ({ start, end }: TimeInterval): Range =>
  Number.isFinite(start) ? { start: BigInt(start), end: BigInt(end) } : ALL_TIME;

export const touchedRanges = (segments: readonly TimedSegment[], { datasource }: Shape): Range[] =>
  union(segments.map((segment) => rangeOf(intervalOf(segment, datasource))));

/** The times that pass the condition of OVERWRITE WHERE. */
export function rangesWhere(condition: Expression, shape: Shape, context: StatementContext): Range[] {
  const { name, type } = shape.columns[timePosition(shape)];
  const isTime = (expr: Expression): boolean =>
    expr.kind === 'column' && expr.path.join('.').toLowerCase() === name.toLowerCase();
  const constant = (expr: Expression): bigint => {
    const { value } = bindConstant(expr, context.environment, type);
    if (typeof value === 'bigint') return value;
    throw invalid('A bound of OVERWRITE WHERE cannot be NULL.', expr.span);
  };
  function rangesOf(expr: Expression): Range[] {
    if (expr.kind === 'junction') {
      const terms = expr.terms.map(rangesOf);
      return expr.op === 'or' ? union(terms.flat()) : terms.reduce(intersection);
    }
    if (expr.kind === 'between' && !expr.negated && isTime(expr.operand))
      return union([{ start: constant(expr.low), end: constant(expr.high) + 1n }]);
    if (expr.kind === 'binary' && /^[<>]=?$/.test(expr.op) && isTime(expr.left) !== isTime(expr.right)) {
      const bound = constant(isTime(expr.left) ? expr.right : expr.left);
      const included = expr.op.endsWith('=');
      return expr.op.startsWith('<') === isTime(expr.left)
        ? [{ ...ALL_TIME, end: included ? bound + 1n : bound }]
        : [{ ...ALL_TIME, start: included ? bound : bound + 1n }];
    }
    throw invalid(`OVERWRITE WHERE takes only bounds on "${name}", joined by AND and OR.`, expr.span);
  }
  return rangesOf(condition);
}

/** The first range that ends after a time. */
function rangeAfter(ranges: readonly Range[], time: bigint): Range | undefined {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ranges[middle].end > time) high = middle;
    else low = middle + 1;
  }
  return ranges.at(low);
}

/** How many of a segment's rows can lie in the ranges, by its first and last time. */
export function overlapOf(
  segment: TimedSegment,
  { datasource }: Shape,
  ranges: readonly Range[],
): 'none' | 'some' | 'all' {
  const { min, max } = segment.statistics[datasource.time] as { min: bigint; max: bigint };
  const range = rangeAfter(ranges, min);
  if (!range || range.start > max) return 'none';
  return range.start <= min && max < range.end ? 'all' : 'some';
}

function isOutside(ranges: readonly Range[], time: Expr): Expr {
  const bound = (op: '>=' | '<', value: bigint): Expr[] =>
    value > ALL_TIME.start && value < ALL_TIME.end ? [compare(op, time, literal(value, time.type))] : [];
  return not(or(ranges.map(({ start, end }) => and([...bound('>=', start), ...bound('<', end)]))));
}

/** A row outside the ranges would be added again each time that the statement runs. */
export async function refuseOutside(
  segments: readonly TimedSegment[],
  shape: Shape,
  ranges: readonly Range[],
  context: StatementContext,
  enclosed?: Enclosed,
): Promise<void> {
  const doubtful = segments.filter((segment) => overlapOf(segment, shape, ranges) !== 'all');
  if (doubtful.length === 0) return;
  // Leaves can read only what is stored.
  for (const { id } of doubtful) {
    const chunk = enclosed?.get(id);
    if (chunk && enclosed?.delete(id)) await context.store.chunks.write(id, [chunk]);
  }
  const time = shape.columns[timePosition(shape)];
  const { plan, columns } = scan([time], doubtful, context);
  const row = await firstRow(filter(plan, isOutside(ranges, columnRef(columns[0]))), context);
  if (!row) return;
  const shown = formatValue(row[0], time.type, context.session.timeZone);
  throw invalid(
    `A new row has the time ${shown}, which OVERWRITE WHERE does not cover. Widen that, or filter the rows.`,
  );
}

/** The rows of the overwritten segments that lie outside the ranges, in new segments. */
export const remainderOf = (
  overwritten: readonly TimedSegment[],
  shape: Shape,
  ranges: readonly Range[],
  context: StatementContext,
): Promise<TimedSegment[]> =>
  repartitioned(
    shape,
    overwritten.filter((segment) => overlapOf(segment, shape, ranges) === 'some'),
    context,
    (time) => isOutside(ranges, time),
  );
