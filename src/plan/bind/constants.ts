import { LochanError } from '../../core/errors';
import { literal, someNode, type Expr } from '../expression';
import { isFleeting } from '../properties';
import type { Binder } from './binder';

export const hasColumns = (expr: Expr): boolean => someNode(expr, (node) => node.kind === 'column');

/** Has the same value for all time. */
export const isConstant = (expr: Expr): boolean => !hasColumns(expr) && !isFleeting(expr);

export const evaluated = (binder: Binder, expr: Expr): Expr & { kind: 'literal' } =>
  expr.kind === 'literal' ? expr : { kind: 'literal', value: binder.context.evaluate(expr), type: expr.type, args: [] };

/** A constant as a literal. One that fails is left as it is, to fail only if a row comes to it. */
export function folded(binder: Binder, expr: Expr): Expr {
  if (expr.kind === 'literal' || !isConstant(expr)) return expr;
  try {
    return literal(binder.context.evaluate(expr), expr.type);
  } catch (error) {
    if (error instanceof LochanError) return expr;
    throw error;
  }
}
