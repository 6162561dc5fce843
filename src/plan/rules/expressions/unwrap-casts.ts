import { rangeOfType, signedRange, within, type Range } from '../../../core/facts';
import { isExact, type SqlType } from '../../../core/types';
import { fromInteger, MICROS_PER_DAY, toInteger, type Value } from '../../../core/values';
import { asDecimal } from '../../../functions/coercion';
import { compare, literal, type Comparison, type Expr, type ExprOf } from '../../expression';

/** A cast that keeps values apart and in order, and cannot fail. */
interface Widening {
  readonly source: Expr;
  readonly range: Range;
  /** The source's stored integers next below and above a value of the target type: one and the same where it has it. */
  readonly neighbours: (value: Value) => Range | undefined;
}

/** The quotient, rounded down and up. */
export function divide(integer: bigint, divisor: bigint): Range {
  const floor = integer / divisor - (integer % divisor < 0n ? 1n : 0n);
  return [floor, integer % divisor === 0n ? floor : floor + 1n];
}

const EXACT_IN_DOUBLE = signedRange(53);
/** Beyond this lie the infinite timestamps, which infinite dates become. */
export const FINITE_TIMESTAMPS = signedRange(63);

function neighboursIn(from: SqlType, range: Range, to: SqlType): Widening['neighbours'] | undefined {
  if (from.kind === 'date' && to.kind === 'timestamp')
    return (value) =>
      within([toInteger(value), toInteger(value)], FINITE_TIMESTAMPS)
        ? divide(toInteger(value), MICROS_PER_DAY)
        : undefined;
  if (from.kind === 'integer' && to.kind === 'double' && within(range, EXACT_IN_DOUBLE))
    return (value) =>
      Number.isFinite(value) ? [BigInt(Math.floor(Number(value))), BigInt(Math.ceil(Number(value)))] : undefined;
  if (!isExact(from) || !isExact(to) || asDecimal(to).scale < asDecimal(from).scale) return undefined;
  const factor = 10n ** BigInt(asDecimal(to).scale - asDecimal(from).scale);
  const limits = rangeOfType(to);
  return limits && within([range[0] * factor, range[1] * factor], limits)
    ? (value) => divide(toInteger(value), factor)
    : undefined;
}

function wideningOf(expr: Expr): Widening | undefined {
  if (expr.kind !== 'cast') return undefined;
  const [source] = expr.args;
  const range = rangeOfType(source.type);
  const neighbours = range && neighboursIn(source.type, range, expr.type);
  return neighbours && { source, range, neighbours };
}

/**
 * Moves a widening cast from a column onto the literal that it is compared with, so that a scan sees `column op literal`.
 * Where the column's type lacks the literal, the nearest value on the right side serves: `i < 2.5` is `i < 3`.
 */
export function unwrapComparison({ op, args: [left, right] }: ExprOf<'compare'>): Expr | undefined {
  if (right.kind !== 'literal' || right.value === null) return undefined;
  const widening = wideningOf(left);
  const neighbours = widening?.neighbours(right.value);
  if (!widening || !neighbours) return undefined;
  const { source, range } = widening;
  const [below, above] = neighbours;
  const against = (operator: Comparison, integer: bigint): Expr =>
    compare(operator, source, literal(fromInteger(integer, source.type), source.type));
  if (below === above && within(neighbours, range)) return against(op, below);
  // Unlike a literal, this stays NULL for a NULL.
  const constantly = (truth: boolean): Expr => against(truth ? '>=' : '<', range[0]);
  if (op === 'is' || op === 'is not') return undefined;
  if (op === '=' || op === '<>') return constantly(op === '<>');
  const wantsLess = op === '<' || op === '<=';
  if (!within(neighbours, range)) return constantly(wantsLess === above > range[1]);
  return wantsLess ? against('<', above) : against('>', below);
}

/** The same for IN, where a value that the column's type lacks matches nothing. */
export function unwrapList(expr: ExprOf<'in'>): Expr | undefined {
  const widening = wideningOf(expr.args[0]);
  if (!widening) return undefined;
  const values: Value[] = [];
  for (const value of expr.values) {
    const neighbours = widening.neighbours(value);
    if (!neighbours) return undefined;
    if (neighbours[0] === neighbours[1] && within(neighbours, widening.range))
      values.push(fromInteger(neighbours[0], widening.source.type));
  }
  return values.length ? { ...expr, args: [widening.source], values } : undefined;
}
