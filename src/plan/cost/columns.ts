import type { Value } from '../../core/values';
import type { ColumnId, Expr } from '../expression';

/** What is guessed of the values of a column or an expression. */
export interface Spread {
  /** At least 1. */
  readonly distinct: number;
  /** How many values those are drawn from: a filter on other columns lowers `distinct` and leaves this. */
  readonly domain: number;
  readonly nullShare: number;
  readonly min?: number;
  readonly max?: number;
  /** The table or operator that the values come from, and its rows. Columns of one origin may form a key together. */
  readonly origin?: object;
  readonly originRows: number;
}

export type SpreadOfColumn = (id: ColumnId) => Spread;

export const spreadOver = (distinct: number): Spread => {
  const count = Math.max(1, distinct);
  return { distinct: count, domain: count, nullShare: 0, originRows: count };
};

export const atMost = (spread: Spread, rows: number): Spread =>
  spread.distinct <= rows ? spread : { ...spread, distinct: Math.max(1, rows) };

export const asNumber = (value: Value | undefined): number | undefined =>
  (typeof value === 'number' || typeof value === 'bigint') && Number.isFinite(Number(value))
    ? Number(value)
    : undefined;

/** An expression has no more values than its operands have combinations. */
export function spreadOf(expr: Expr, ofColumn: SpreadOfColumn): Spread {
  if (expr.kind === 'column') return ofColumn(expr.id);
  if (expr.kind === 'literal') return { ...spreadOver(1), nullShare: Number(expr.value === null) };
  if (expr.type.kind === 'boolean') return spreadOver(2);
  const results =
    expr.kind === 'case' ? expr.args.filter((_, i) => i % 2 === 1 || i === expr.args.length - 1) : expr.args;
  const parts = results.map((arg) => spreadOf(arg, ofColumn));
  if (expr.kind === 'case' || expr.kind === 'coalesce')
    return spreadOver(parts.reduce((sum, { distinct }) => sum + distinct, 0));
  const varying = parts.filter(({ domain }) => domain > 1);
  if (varying.length === 1) return { ...varying[0], min: undefined, max: undefined };
  return spreadOver(
    Math.min(
      varying.reduce((product, { distinct }) => product * distinct, 1),
      Number.MAX_SAFE_INTEGER,
    ),
  );
}

/**
 * The share of all pairs of rows that agree on these keys. The side with fewer values is taken to have only values of the
 * other. Keys that come from the same two tables are seldom independent: together they have no more values than the
 * smaller table has rows.
 */
export function keySelectivity(keys: readonly (readonly [Spread, Spread])[]): number {
  const valuesOf = ([a, b]: readonly [Spread, Spread]): number =>
    Math.max(a.distinct, b.distinct, Math.min(a.domain, b.domain));
  if (keys.length === 1) return 1 / valuesOf(keys[0]);
  let selectivity = 1;
  for (const key of keys) {
    const [a, b] = key;
    const together = keys.filter(
      (other) =>
        other === key || (a.origin && b.origin && other[0].origin === a.origin && other[1].origin === b.origin),
    );
    if (together[0] !== key) continue;
    const counts = together.map(valuesOf);
    selectivity /= Math.max(
      ...counts,
      Math.min(
        counts.reduce((x, y) => x * y),
        a.originRows,
        b.originRows,
      ),
    );
  }
  return selectivity;
}
