import { within } from '../../core/facts';
import { childrenOf, isNested } from '../../core/nested';
import { DATE } from '../../core/types';
import { compareValues, fromInteger, MICROS_PER_DAY } from '../../core/values';
import { boundsOfTime } from '../../functions/druid/bounds';
import { leafKey, type ColumnStatistics, type Segment } from '../../segments/segment';
import { pathOf, type Expr, type ExprOf } from '../expression';
import { ROW_NUMBER_FIELD, type PlanOf } from '../logical';
import { divide, FINITE_TIMESTAMPS } from '../rules/expressions/unwrap-casts';

/** The segments whose statistics leave open that some row passes all the conditions. */
export const survivingSegments = (scan: PlanOf<'scan'>, conditions: readonly Expr[]): readonly Segment[] =>
  scan.table.segments.filter((segment) => conditions.every((condition) => mayPass(condition, segment, scan)));

/** Those of a function of one time, as far as they follow from that time's. */
function statisticsOfCall(
  { name, args }: ExprOf<'call'>,
  segment: Segment,
  scan: PlanOf<'scan'>,
): ColumnStatistics | undefined {
  const [time, ...others] = args.filter(({ kind }) => kind !== 'literal');
  if (time?.type.kind !== 'timestamp' || others.length) return undefined;
  const own = statisticsOf(time, segment, scan);
  if (typeof own?.min !== 'bigint' || typeof own.max !== 'bigint') return undefined;
  // Only where the time is the first that the function takes, and not an origin.
  if (args.find(({ type }) => type.kind === 'timestamp') !== time) return undefined;
  const constants = args.flatMap((arg) => (arg.kind === 'literal' ? [arg.value] : []));
  const bounds = boundsOfTime(name, constants, [own.min, own.max]);
  return bounds && { min: bounds[0], max: bounds[1], byteCount: 0 };
}

/** Those of the day of a time. */
function statisticsOfDay(own: ColumnStatistics | undefined): ColumnStatistics | undefined {
  if (typeof own?.min !== 'bigint' || typeof own.max !== 'bigint' || !within([own.min, own.max], FINITE_TIMESTAMPS))
    return undefined;
  const [min, max] = [own.min, own.max].map((time) => fromInteger(divide(time, MICROS_PER_DAY)[0], DATE));
  return { min, max, byteCount: 0 };
}

/** Those of a column, or of a leaf within structs. */
function statisticsOf(subject: Expr, segment: Segment, scan: PlanOf<'scan'>): ColumnStatistics | undefined {
  if (subject.kind === 'call') return statisticsOfCall(subject, segment, scan);
  if (subject.kind === 'cast' && subject.type.kind === 'date' && subject.args[0].type.kind === 'timestamp')
    return statisticsOfDay(statisticsOf(subject.args[0], segment, scan));
  const path = pathOf(subject);
  const column = path && scan.columns.find(({ id }) => id === path.id);
  if (!column || column.field === ROW_NUMBER_FIELD) return undefined;
  const whole = segment.statistics[column.field] ?? { nullCount: segment.rowCount, byteCount: 0 };
  if (path.fields.length === 0) return whole;
  let { type } = column;
  const names = path.fields.map((index) => {
    const field = childrenOf(type)[index];
    type = field.type;
    return field.name;
  });
  // The key of a list is that of its elements, and the fields of a row value share one.
  return isNested(type) || names.includes('') ? undefined : whole.leaves?.[leafKey(names)];
}

function mayPass(condition: Expr, segment: Segment, scan: PlanOf<'scan'>): boolean {
  if (condition.kind === 'and') return condition.args.every((term) => mayPass(term, segment, scan));
  if (condition.kind === 'or') return condition.args.some((term) => mayPass(term, segment, scan));
  const [subject] = condition.args;
  const statistics = subject && statisticsOf(subject, segment, scan);
  if (!statistics) return true;
  const { min, max, nullCount } = statistics;
  if (condition.kind === 'isNull') return nullCount !== 0;
  const isStrict =
    condition.kind === 'in' || (condition.kind === 'compare' && condition.op !== 'is' && condition.op !== 'is not');
  if (!isStrict) return true;
  if (nullCount === segment.rowCount) return false;
  if (min === undefined || max === undefined) return true;
  if (condition.kind === 'in')
    return condition.values.some((value) => compareValues(min, value) <= 0 && compareValues(max, value) >= 0);
  const [, bound] = condition.args;
  if (bound.kind !== 'literal' || bound.value === null) return true;
  const [low, high] = [compareValues(min, bound.value), compareValues(max, bound.value)];
  const outcomes = {
    '=': low <= 0 && high >= 0,
    '<>': low !== 0 || high !== 0,
    '<': low < 0,
    '<=': low <= 0,
    '>': high > 0,
    '>=': high >= 0,
    is: true,
    'is not': true,
  };
  return outcomes[condition.op];
}
