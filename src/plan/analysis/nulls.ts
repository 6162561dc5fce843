import type { ColumnId, Expr } from '../expression';
import { overloadOf } from '../properties';

const common = ([first, ...others]: readonly ColumnId[][]): ColumnId[] =>
  first.filter((id) => others.every((ids) => ids.includes(id)));

/** The columns of which each, if it is NULL, makes `expr` NULL. */
export function nullifiers(expr: Expr): ColumnId[] {
  switch (expr.kind) {
    case 'column':
      return [expr.id];
    case 'call':
    case 'cast':
      return overloadOf(expr).takesNulls ? [] : expr.args.flatMap(nullifiers);
    case 'compare':
      return expr.op === 'is' || expr.op === 'is not' ? [] : expr.args.flatMap(nullifiers);
    case 'in':
    case 'not':
      return nullifiers(expr.args[0]);
    case 'nested':
      return expr.op === 'build' || expr.op === 'orEmpty' ? [] : nullifiers(expr.args[0]);
    case 'and':
    case 'or':
    case 'coalesce':
      return common(expr.args.map(nullifiers));
    default:
      return [];
  }
}

/** The columns that are not NULL in any row for which `condition` is true. */
export function rejectedNulls(condition: Expr): ColumnId[] {
  if (condition.kind === 'and') return condition.args.flatMap(rejectedNulls);
  if (condition.kind === 'or') return common(condition.args.map(rejectedNulls));
  const isNotNull = condition.kind === 'not' && condition.args[0].kind === 'isNull';
  return nullifiers(isNotNull ? condition.args[0].args[0] : condition);
}
