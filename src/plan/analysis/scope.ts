import type { Column, ColumnId, Expr, ExprOf } from '../expression';
import type { Plan } from '../logical';
import { expressionsOf, inputsOf, outputOf } from '../traversal';

const idSets = new WeakMap<readonly Column[], ReadonlySet<ColumnId>>();

export function idsOf(plan: Plan): ReadonlySet<ColumnId> {
  const columns = outputOf(plan);
  let ids = idSets.get(columns);
  if (!ids) idSets.set(columns, (ids = new Set(columns.map(({ id }) => id))));
  return ids;
}

export const usesOnly = (expr: Expr, ids: ReadonlySet<ColumnId>): boolean =>
  expr.kind === 'column' ? ids.has(expr.id) : expr.args.every((arg) => usesOnly(arg, ids));

export const usesAny = (expr: Expr, ids: ReadonlySet<ColumnId>): boolean =>
  expr.kind === 'column' ? ids.has(expr.id) : expr.args.some((arg) => usesAny(arg, ids));

export const usesColumns = (expr: Expr): boolean => expr.kind === 'column' || expr.args.some(usesColumns);

/** Every mention of a column, repeats included. */
export function mentionsIn(exprs: readonly Expr[], found: ExprOf<'column'>[] = []): ExprOf<'column'>[] {
  for (const expr of exprs) {
    if (expr.kind === 'column') found.push(expr);
    else mentionsIn(expr.args, found);
  }
  return found;
}

const freeSets = new WeakMap<Plan, ReadonlySet<ColumnId>>();

/** The columns that a subquery takes from the queries around it. */
export function freeColumns(plan: Plan): ReadonlySet<ColumnId> {
  let free = freeSets.get(plan);
  if (!free) {
    const inputs = inputsOf(plan);
    const used = [
      ...mentionsIn(expressionsOf(plan)).map(({ id }) => id),
      ...inputs.flatMap((input) => [...freeColumns(input)]),
    ];
    free = new Set(used.filter((id) => !inputs.some((input) => idsOf(input).has(id))));
    freeSets.set(plan, free);
  }
  return free;
}

export const isEquality = (expr: Expr): expr is ExprOf<'compare'> =>
  expr.kind === 'compare' && (expr.op === '=' || expr.op === 'is');

/** The operands of a comparison that sets columns of `left` against columns of `right`, in that order. */
export function operandsAcross(
  expr: Expr,
  left: ReadonlySet<ColumnId>,
  right: ReadonlySet<ColumnId>,
): readonly [Expr, Expr] | undefined {
  if (expr.kind !== 'compare' || !expr.args.every(usesColumns)) return undefined;
  const [a, b] = expr.args;
  if (usesOnly(a, left) && usesOnly(b, right)) return [a, b];
  return usesOnly(b, left) && usesOnly(a, right) ? [b, a] : undefined;
}

/** The operands of a condition by which a join of these sides can hash. */
export const joinKey = (condition: Expr, left: Plan, right: Plan): readonly [Expr, Expr] | undefined =>
  isEquality(condition) ? operandsAcross(condition, idsOf(left), idsOf(right)) : undefined;
