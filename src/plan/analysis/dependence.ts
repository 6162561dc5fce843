import { summarize } from '../../segments/statistics';
import { columnsIn, type ColumnId, type Expr } from '../expression';
import { ROW_NUMBER_FIELD, type Assignment, type Plan, type PlanOf } from '../logical';
import { isVolatile } from '../properties';

/** Whether the statistics that we took prove that these columns of a scan tell its rows apart. */
const identifiesRow = ({ table, columns }: PlanOf<'scan'>, isGiven: (id: ColumnId) => boolean): boolean =>
  columns.some(
    ({ id, field }) =>
      isGiven(id) && (field === ROW_NUMBER_FIELD || (table.stored && summarize(table.segments, field).unique)),
  );

function addEqual(conditions: readonly Expr[], known: Set<ColumnId>): void {
  for (const condition of conditions) {
    // Equal doubles and intervals can still differ, as 0 and -0 do.
    if (condition.kind !== 'compare' || condition.op !== '=' || condition.args[0].type.kind !== 'integer') continue;
    const ids = condition.args.flatMap((arg) => (arg.kind === 'column' ? [arg.id] : []));
    if (ids.length === 2 && ids.some((id) => known.has(id))) for (const id of ids) known.add(id);
  }
}

function addAssigned(assignments: readonly Assignment[], input: Plan, known: Set<ColumnId>): void {
  for (const { column, expr } of assignments) if (expr.kind === 'column' && known.has(column.id)) known.add(expr.id);
  addDetermined(input, known);
  for (const { column, expr } of assignments) {
    if (!isVolatile(expr) && [...columnsIn([expr])].every((id) => known.has(id))) known.add(column.id);
  }
}

function addDetermined(plan: Plan, known: Set<ColumnId>): void {
  switch (plan.kind) {
    case 'scan':
      if (identifiesRow(plan, (id) => known.has(id))) for (const { id } of plan.columns) known.add(id);
      return;
    case 'filter':
    case 'sort':
    case 'limit':
    case 'window':
      return addDetermined(plan.input, known);
    case 'project':
      return addAssigned(plan.assignments, plan.input, known);
    case 'join':
      // Padding with NULL breaks what holds of a side, so only sides that are never padded count.
      if (plan.type === 'right' || plan.type === 'full') return;
      addDetermined(plan.left, known);
      if (plan.type !== 'inner') return;
      addEqual(plan.conditions, known);
      return addDetermined(plan.right, known);
  }
}

/** The columns that are proven to be the same in any two rows of `input` that agree on the `given` assignments. */
export function determinedBy(
  given: readonly ColumnId[],
  assignments: readonly Assignment[],
  input: Plan,
): ReadonlySet<ColumnId> {
  const known = new Set(given);
  for (let size = -1; size < known.size;) {
    size = known.size;
    addAssigned(assignments, input, known);
  }
  return known;
}
