import { rangeOfType } from '../../core/facts';
import type { Value } from '../../core/values';
import { usesColumns } from '../analysis/scope';
import { columnRef, mapArgs, type ColumnId, type Expr } from '../expression';
import { factsOf, periodOf } from '../properties';

/** A table, stored or computed. Its columns may form a key together. */
export interface Origin {
  readonly rows: number;
}

/** What is guessed of the values of a column or an expression. */
export interface Spread {
  /** At least 1. */
  readonly distinct: number;
  /** How many values those are drawn from: a filter on other columns lowers `distinct` and leaves this. */
  readonly domain: number;
  readonly nullShare: number;
  readonly min?: number;
  readonly max?: number;
  /** The tables that the values come from or were matched with, the column's own first. */
  readonly origins: readonly Origin[];
}

export type SpreadOfColumn = (id: ColumnId) => Spread;

export const spreadOver = (distinct: number): Spread => {
  const count = Math.max(1, distinct);
  return { distinct: count, domain: count, nullShare: 0, origins: [] };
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
  if (varying.length === 1) return throughFunction(expr, varying[0]);
  return spreadOver(
    Math.min(
      varying.reduce((product, { distinct }) => product * distinct, 1),
      Number.MAX_SAFE_INTEGER,
    ),
  );
}

const fewerThan = (spread: Spread, count: number): Spread => ({
  ...spread,
  distinct: Math.min(spread.distinct, count),
  domain: Math.min(spread.domain, count),
});

/** A function of one column, such as `year(day)`, has no more values than lie within the bounds that it gives. */
function throughFunction(expr: Expr, operand: Spread): Spread {
  const { min, max } = operand;
  const varying = expr.args.filter(usesColumns);
  if (min === undefined || max === undefined || min > max || varying.length !== 1)
    return { ...operand, min: undefined, max: undefined };
  const period = periodOf(expr);
  const unbounded = {
    ...(period ? fewerThan(operand, (max - min) / Number(period) + 1) : operand),
    min: undefined,
    max: undefined,
  };
  const [{ type }] = varying;
  if (!rangeOfType(type)) return unbounded;
  const overOperand = mapArgs(expr, (arg) => (arg === varying[0] ? columnRef({ id: 0, type }) : arg));
  const { range } = factsOf(overOperand, () => ({
    type,
    nullable: false,
    range: [BigInt(Math.floor(min)), BigInt(Math.ceil(max))],
  }));
  if (!range || range[0] === rangeOfType(expr.type)?.[0]) return unbounded;
  const [low, high] = range.map(Number);
  return { ...fewerThan(unbounded, high - low + 1), min: low, max: high };
}

type KeyPair = readonly [Spread, Spread];

const valuesOf = ([a, b]: KeyPair): number => Math.max(a.distinct, b.distinct, Math.min(a.domain, b.domain));

/** The rows of the largest table that all these columns come from, or 0 if there is none. */
const sharedOriginRows = ([first, ...others]: readonly Spread[]): number =>
  first.origins.reduce(
    (most, origin) =>
      origin.rows > most && others.every(({ origins }) => origins.includes(origin)) ? origin.rows : most,
    0,
  );

const mostCombinations = (keys: readonly KeyPair[]): number =>
  Math.min(sharedOriginRows(keys.map(([a]) => a)), sharedOriginRows(keys.map(([, b]) => b)));

/**
 * The share of all pairs of rows that agree on these keys. The side with fewer values is taken to have only values of the
 * other. Keys that come from the same two tables are seldom independent: together they have no more values than the
 * smaller table has rows.
 */
export function keySelectivity(keys: readonly KeyPair[]): number {
  if (keys.length === 1) return 1 / valuesOf(keys[0]);
  const composites: KeyPair[][] = [];
  for (const key of keys) {
    const composite = composites.find((others) => mostCombinations([...others, key]) > 0);
    if (composite) composite.push(key);
    else composites.push([key]);
  }
  return composites.reduce((share, composite) => {
    const counts = composite.map(valuesOf);
    const independent = counts.reduce((product, count) => product * count);
    return share / Math.max(...counts, Math.min(independent, mostCombinations(composite)));
  }, 1);
}

/** What is left of a key after a join with another. */
export const matchedSpread = (own: Spread, other: Spread): Spread => ({
  ...own,
  distinct: Math.min(own.distinct, other.distinct),
  domain: Math.min(own.domain, other.domain),
  nullShare: 0,
  origins: [...own.origins, ...other.origins.slice(0, 2)],
});
