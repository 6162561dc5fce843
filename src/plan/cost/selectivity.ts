import { usesColumns } from '../analysis/scope';
import type { ColumnId, Expr, ExprOf } from '../expression';
import { asNumber, spreadOf, type Spread, type SpreadOfColumn } from './columns';

/** The shares of rows that pass where statistics say nothing. */
const INEQUALITY = 1 / 3;
const OTHER_TEST = 1 / 8;
const MARK = 1 / 2;

const isRangeBound = (expr: Expr): expr is ExprOf<'compare'> =>
  expr.kind === 'compare' &&
  /^[<>]/.test(expr.op) &&
  expr.op !== '<>' &&
  expr.args[0].kind === 'column' &&
  expr.args[1].kind === 'literal';

/** A column's least and greatest values once it has passed `bound`, or nothing where they are unknown. */
export function narrowed(spread: Spread, bound: Expr): Spread | undefined {
  const { min, max } = spread;
  if (!isRangeBound(bound) || min === undefined || max === undefined) return undefined;
  const value = asNumber(bound.args[1].kind === 'literal' ? bound.args[1].value : undefined);
  if (value === undefined) return undefined;
  const gap = bound.op.endsWith('=') ? 0 : stepOf(spread);
  return bound.op.startsWith('<')
    ? { ...spread, max: Math.min(max, value - gap) }
    : { ...spread, min: Math.max(min, value + gap) };
}

const stepOf = ({ min = 0, max = 0, domain }: Spread): number => (max - min) / Math.max(domain - 1, 1) || 1;

function shareOfRange(whole: Spread, part: Spread): number {
  const width = ({ min = 0, max = 0 }: Spread): number => Math.max(max - min, 0) + stepOf(whole);
  return Math.min(1, width(part) / width(whole)) || INEQUALITY;
}

/** The share of rows that pass all the conditions. They count as independent, except for bounds on one column. */
export function selectivity(conditions: readonly Expr[], ofColumn: SpreadOfColumn): number {
  let share = 1;
  const ranges = new Map<ColumnId, Spread>();
  for (const condition of conditions) {
    const [subject] = condition.args;
    const range = subject?.kind === 'column' && narrowed(ranges.get(subject.id) ?? ofColumn(subject.id), condition);
    if (range) ranges.set(subject.id, range);
    else share *= shareOf(condition, ofColumn);
  }
  for (const [id, range] of ranges) share *= shareOfRange(ofColumn(id), range) * (1 - range.nullShare);
  return share;
}

function shareOf(condition: Expr, ofColumn: SpreadOfColumn): number {
  const [first] = condition.args;
  switch (condition.kind) {
    case 'literal':
      return Number(condition.value === true);
    case 'column':
      return MARK;
    case 'and':
      return selectivity(condition.args, ofColumn);
    case 'or':
      return 1 - condition.args.reduce((failing, branch) => failing * (1 - selectivity([branch], ofColumn)), 1);
    case 'not':
      return Math.max(1 - selectivity([first], ofColumn), 0.01);
    case 'isNull':
      return Math.max(spreadOf(first, ofColumn).nullShare, 0.001);
    case 'in':
      return Math.min(1, condition.values.length * shareOfOneValue(first, ofColumn));
    case 'compare': {
      const equal = Math.min(...condition.args.filter(usesColumns).map((side) => shareOfOneValue(side, ofColumn)), 1);
      if (condition.op === '=' || condition.op === 'is') return equal;
      return condition.op === '<>' || condition.op === 'is not' ? Math.max(1 - equal, MARK) : INEQUALITY;
    }
    default:
      return OTHER_TEST;
  }
}

/** A function that is compared with a constant, such as `year(day)`, tends to have few values. */
const FEW_VALUES = 25;

function shareOfOneValue(expr: Expr, ofColumn: SpreadOfColumn): number {
  const { distinct, nullShare } = spreadOf(expr, ofColumn);
  return (1 - nullShare) / (expr.kind === 'call' ? Math.min(distinct, FEW_VALUES) : distinct);
}
