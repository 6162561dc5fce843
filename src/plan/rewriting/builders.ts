import type { PlanContext } from '../context';
import { columnRef, substitute, type Column, type ColumnId, type Expr } from '../expression';
import { fingerprint } from '../fingerprint';
import type { Assignment, JoinType, Plan, PlanOf } from '../logical';
import { isVolatile } from '../properties';
import { mapExpressions, outputOf } from '../traversal';

export const passThrough = (column: Column): Assignment => ({ column, expr: columnRef(column) });
export const isPassThrough = ({ column, expr }: Assignment): boolean => expr.kind === 'column' && expr.id === column.id;

export const freshColumn = ({ name, type }: Column, context: PlanContext): Column => context.newColumn(name, type);

export const project = (input: Plan, assignments: readonly Assignment[]): Plan => ({
  kind: 'project',
  input,
  assignments,
});

/** Adds columns to those that `input` has. */
export const extend = (input: Plan, assignments: readonly Assignment[]): Plan =>
  assignments.length ? project(input, [...outputOf(input).map(passThrough), ...assignments]) : input;

/** Gives exactly `columns`, which `plan` has among others or in another order. */
export function projectTo(plan: Plan, columns: readonly Column[]): Plan {
  const output = outputOf(plan);
  const same =
    output.length === columns.length &&
    output.every(({ id, name }, i) => id === columns[i].id && name === columns[i].name);
  if (same) return plan;
  if (plan.kind !== 'project' || new Set(columns.map(({ id }) => id)).size < columns.length)
    return project(plan, columns.map(passThrough));
  const definitions = definitionsIn(plan.assignments);
  return project(
    plan.input,
    columns.map((column) => ({ column, expr: substitute(columnRef(column), definitions) })),
  );
}

/** Keeps the first of equal expressions. Two calls of `random()` are not equal. */
export function withoutRepeats(exprs: readonly Expr[]): readonly Expr[] {
  if (exprs.length < 2) return exprs;
  const seen = new Set<string>();
  const kept = exprs.filter((expr) => seen.size < seen.add(fingerprint(expr)).size || isVolatile(expr));
  return kept.length === exprs.length ? exprs : kept;
}

export const filter = (input: Plan, conditions: readonly Expr[]): Plan =>
  conditions.length ? { kind: 'filter', input, conditions } : input;

export const join = (type: JoinType, left: Plan, right: Plan, conditions: readonly Expr[] = []): PlanOf<'join'> => ({
  kind: 'join',
  type,
  left,
  right,
  conditions,
});

/** What a SELECT without FROM reads. */
export const ONE_ROW: Plan = { kind: 'values', columns: [], rows: [[]] };

export const noRows = (columns: readonly Column[]): Plan => ({ kind: 'values', columns, rows: [] });

export const definitionsIn = (assignments: readonly Assignment[]): Map<ColumnId, Expr> =>
  new Map(assignments.map(({ column, expr }) => [column.id, expr]));

/** Replaces each column of `from` with the one at its position in `to`. */
export const renaming = (from: readonly Column[], to: readonly Column[]): Map<ColumnId, Expr> =>
  new Map(from.map(({ id }, i) => [id, columnRef(to[i])]));

/** Substitutes in a node's own expressions. */
export const substituteIn = <Node extends Plan>(node: Node, replacements: ReadonlyMap<ColumnId, Expr>): Node =>
  mapExpressions(node, (expr) => substitute(expr, replacements)) as Node;
