import { childrenOf, isNested } from '../../core/nested';
import { compareValues } from '../../core/values';
import { leafKey, type ColumnStatistics, type Segment } from '../../segments/segment';
import { pathOf, type Expr } from '../expression';
import { ROW_NUMBER_FIELD, type PlanOf } from '../logical';

/** The segments whose statistics leave open that some row passes all the conditions. */
export const survivingSegments = (scan: PlanOf<'scan'>, conditions: readonly Expr[]): readonly Segment[] =>
  scan.table.segments.filter((segment) => conditions.every((condition) => mayPass(condition, segment, scan)));

/** Those of a column, or of a leaf within structs. */
function statisticsOf(subject: Expr, segment: Segment, scan: PlanOf<'scan'>): ColumnStatistics | undefined {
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
