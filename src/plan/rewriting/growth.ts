import type { Expr } from '../expression';

/** Expressions are walked by recursion, and a worker's stack is small. No rule builds one taller than this. */
export const TALLEST = 200;

/** Substituting the definitions of nested projections can double an expression at each level. */
const MOST_ADDED_NODES = 500;

export const heightOf = (exprs: readonly Expr[]): number =>
  exprs.reduce((height, { args }) => Math.max(height, 1 + heightOf(args)), 0);

const sizeOf = (expr: Expr): number => expr.args.reduce((size, arg) => size + sizeOf(arg), 1);

export const grewTooMuch = (before: Expr, after: Expr): boolean =>
  after !== before &&
  (sizeOf(after) > sizeOf(before) + MOST_ADDED_NODES || heightOf([after]) > Math.max(heightOf([before]), TALLEST));
