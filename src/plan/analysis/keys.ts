import type { ColumnId } from '../expression';
import type { Assignment, Plan, PlanOf } from '../logical';
import { outputOf } from '../traversal';
import { definitionOf } from './definitions';
import { joinKey } from './scope';

export function hasExactlyOneRow(plan: Plan): boolean {
  switch (plan.kind) {
    case 'values':
      return plan.rows.length === 1;
    case 'aggregate':
      return plan.groups.length === 0 && !plan.grouping;
    case 'project':
    case 'sort':
    case 'window':
      return hasExactlyOneRow(plan.input);
    case 'join':
      if (plan.type === 'mark' || plan.type === 'single') return hasExactlyOneRow(plan.left);
      return (
        plan.type === 'inner' &&
        plan.conditions.length === 0 &&
        hasExactlyOneRow(plan.left) &&
        hasExactlyOneRow(plan.right)
      );
    default:
      return false;
  }
}

const sourcesOf = (assignments: readonly Assignment[], ids: readonly ColumnId[]): ColumnId[] =>
  assignments.flatMap(({ column, expr }) => (expr.kind === 'column' && ids.includes(column.id) ? [expr.id] : []));

/** Whether it is proven that no two rows agree on all of `ids`. With no ids: whether there is at most one row. */
function isUniqueOn(plan: Plan, ids: readonly ColumnId[]): boolean {
  switch (plan.kind) {
    case 'values':
      return plan.rows.length <= 1;
    case 'range':
      return plan.count <= 1 || ids.includes(plan.column.id);
    case 'aggregate':
      return !plan.grouping && plan.groups.every(({ column }) => ids.includes(column.id));
    case 'project':
      return isUniqueOn(plan.input, sourcesOf(plan.assignments, ids));
    case 'limit':
      return plan.count <= 1 || isUniqueOn(plan.input, ids);
    case 'filter':
    case 'sort':
    case 'window':
      return isUniqueOn(plan.input, ids);
    case 'join':
      if (plan.type === 'right' || plan.type === 'full') return false;
      return isUniqueOn(plan.left, ids) && ((plan.type !== 'inner' && plan.type !== 'left') || matchesAtMostOnce(plan));
    case 'with':
      return isUniqueOn(plan.body, ids);
    case 'reference': {
      const definition = definitionOf(plan);
      if (!definition) return false;
      return isUniqueOn(
        definition,
        outputOf(definition).flatMap(({ id }, i) => (ids.includes(plan.columns[i].id) ? [id] : [])),
      );
    }
    default:
      return false;
  }
}

/** Whether it is proven that no left row of a join has two matches. */
export function matchesAtMostOnce({ left, right, conditions }: PlanOf<'join'>): boolean {
  const keys = conditions.map((condition) => joinKey(condition, left, right)?.[1]);
  return isUniqueOn(
    right,
    keys.flatMap((key) => (key?.kind === 'column' ? [key.id] : [])),
  );
}
