import { LochanError } from '../../core/errors';
import { findFunction } from '../../functions/registry';
import { literal, someNode, type Expr } from '../expression';
import type { Binder } from './binder';

function changes(node: Expr): boolean {
  const entry = node.kind === 'call' ? findFunction(node.name) : undefined;
  return entry?.kind === 'scalar' && entry.changes !== undefined;
}

export const hasColumns = (expr: Expr): boolean => someNode(expr, (node) => node.kind === 'column');

/** Has the same value for all time. */
export const isConstant = (expr: Expr): boolean => !someNode(expr, (node) => node.kind === 'column' || changes(node));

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
