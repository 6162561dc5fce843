import { columnRef, FALSE, literal, type Column, type Expr } from '../expression';
import type { Plan, PlanOf } from '../logical';
import { extend, filter, noRows, project, projectTo } from '../rewriting/builders';
import { onEach, type Rule } from '../rewriting/rule';
import { outputOf } from '../traversal';
import { isLiteral } from './expressions/junctions';

/**
 * Drops what works on no rows, and joins with the one row of a SELECT without FROM. An aggregate with an empty set of
 * keys stays, since it makes a row out of none.
 */
export const propagateEmptiness: Rule = {
  name: 'propagate-emptiness',
  ...onEach(
    ['filter', 'project', 'join', 'aggregate', 'window', 'sort', 'limit', 'union', 'with', 'unnest'],
    (plan): Plan => {
      const emptyIf = (empty: boolean): Plan => (empty ? noRows(outputOf(plan)) : plan);
      switch (plan.kind) {
        case 'filter':
          return emptyIf(isEmpty(plan.input) || neverHolds(plan.conditions));
        case 'aggregate':
          return emptyIf(isEmpty(plan.input) && plan.groups.length > 0 && !plan.grouping);
        case 'limit':
          return emptyIf(isEmpty(plan.input) || plan.count === 0);
        case 'with':
          return emptyIf(isEmpty(plan.body));
        case 'join':
          return simplifyJoin(plan);
        case 'union': {
          const inputs = plan.inputs.filter((input) => !isEmpty(input));
          if (inputs.length !== 1) return inputs.length ? { ...plan, inputs } : noRows(plan.columns);
          return project(
            inputs[0],
            plan.columns.map((column, i) => ({ column, expr: columnRef(outputOf(inputs[0])[i]) })),
          );
        }
        default:
          return emptyIf(isEmpty(plan.input));
      }
    },
  ),
};

const isEmpty = (plan: Plan): boolean => plan.kind === 'values' && plan.rows.length === 0;
const isBareRow = (plan: Plan): boolean =>
  plan.kind === 'values' && plan.rows.length === 1 && plan.columns.length === 0;
const neverHolds = (conditions: readonly Expr[]): boolean =>
  conditions.some((condition) => isLiteral(condition, false));

function simplifyJoin(plan: PlanOf<'join'>): Plan {
  const { type, left, right, conditions, mark } = plan;
  const padded = (kept: Plan, absent: readonly Column[]): Plan =>
    projectTo(
      extend(
        kept,
        absent.map((column) => ({ column, expr: literal(null, column.type) })),
      ),
      outputOf(plan),
    );
  if (type === 'inner' && (isBareRow(left) || isBareRow(right)))
    return filter(isBareRow(left) ? right : left, conditions);
  if (isEmpty(left))
    return type === 'right' || type === 'full' ? padded(right, outputOf(left)) : noRows(outputOf(plan));
  if (!isEmpty(right) && (!neverHolds(conditions) || type === 'right' || type === 'full')) return plan;
  if (mark) return extend(left, [{ column: mark, expr: FALSE }]);
  if (type === 'anti') return left;
  return type === 'inner' || type === 'semi' || type === 'right'
    ? noRows(outputOf(plan))
    : padded(left, outputOf(right));
}
