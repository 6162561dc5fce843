/**
 * A subquery is a join, but is met while an expression is bound, when it is not yet known which plan it joins: that
 * below the aggregate, say, or that above. So the expression gets a column, and the join is deferred until an operator
 * is made that uses the column.
 */
import { columnRef, columnsIn, type Column, type ColumnId, type Expr } from '../expression';
import type { Plan } from '../logical';
import { isVolatile } from '../properties';
import { mapExpressions, transformPlan } from '../traversal';
import type { Binder } from './binder';
import { columnsUsedBy, hasAny, passThrough, windowed } from './operators';
import { checkedPlan } from './size';

export type Deferred = { readonly column: Column } & (
  | { readonly kind: 'value'; readonly expr: Expr }
  /** A number for each distinct row of `keys`. */
  | { readonly kind: 'identity'; readonly keys: readonly Expr[] }
  | {
      readonly kind: 'single' | 'mark';
      readonly plan: Plan;
      readonly conditions: readonly Expr[];
      readonly test?: Expr;
    }
);

/** Restates an expression over the columns of the plan that it is attached to. */
export type Lift = (expr: Expr) => Expr;

export function defer(binder: Binder, deferred: Deferred): Expr {
  binder.deferred.set(deferred.column.id, deferred);
  return columnRef(deferred.column);
}

/** `expr` in a form that can be used twice, as `random()` is in `random() BETWEEN a AND b`. */
export const reusable = (binder: Binder, expr: Expr): Expr =>
  isVolatile(expr)
    ? defer(binder, { kind: 'value', column: binder.context.newColumn('value', expr.type), expr })
    : expr;

const ownExpressions = (deferred: Deferred): readonly Expr[] =>
  deferred.kind === 'value'
    ? [deferred.expr]
    : deferred.kind === 'identity'
      ? deferred.keys
      : [...deferred.conditions, ...(deferred.test ? [deferred.test] : [])];

/** Gives `input` the deferred columns that `exprs` use. */
export function attach(binder: Binder, input: Plan, exprs: readonly Expr[], lift?: Lift): Plan {
  if (binder.deferred.size === 0) return input;
  for (const id of columnsIn(exprs)) {
    const found = binder.deferred.get(id);
    if (!found) continue;
    binder.deferred.delete(id);
    const deferred = lift ? lifted(found, lift) : found;
    input = checkedPlan(joined(binder, attach(binder, input, ownExpressions(deferred), lift), deferred));
  }
  return input;
}

function lifted(deferred: Deferred, lift: Lift): Deferred {
  if (deferred.kind === 'value') return { ...deferred, expr: lift(deferred.expr) };
  if (deferred.kind === 'identity') return { ...deferred, keys: deferred.keys.map(lift) };
  const plan = transformPlan(deferred.plan, (node) => mapExpressions(node, lift));
  return { ...deferred, plan, conditions: deferred.conditions.map(lift), test: deferred.test && lift(deferred.test) };
}

function joined(binder: Binder, left: Plan, deferred: Deferred): Plan {
  const { column } = deferred;
  if (deferred.kind === 'value')
    return { kind: 'project', input: left, assignments: [...passThrough(left), { column, expr: deferred.expr }] };
  if (deferred.kind === 'identity') {
    const orderBy = deferred.keys.map((expr) => ({ expr, descending: false, nullsFirst: false }));
    const [input, expr] = windowed(binder, left, 'dense_rank', [[]], { orderBy });
    return { kind: 'project', input, assignments: [...passThrough(left), { column, expr }] };
  }
  const { kind: type, plan: right, conditions, test } = deferred;
  const dependent = hasAny(left, columnsUsedBy(right));
  return { kind: 'join', type, left, right, conditions, dependent, ...(type === 'mark' && { mark: column, test }) };
}

/** The columns that `exprs` read, directly or through what is deferred. */
export function columnsBehind(binder: Binder, exprs: readonly Expr[]): Set<ColumnId> {
  const ids = columnsIn(exprs);
  // A set's iteration takes in what is added on the way.
  for (const id of ids) {
    const deferred = binder.deferred.get(id);
    if (!deferred) continue;
    columnsIn(ownExpressions(deferred), ids);
    if ('plan' in deferred) for (const used of columnsUsedBy(deferred.plan)) ids.add(used);
  }
  return ids;
}
