import type { StoredColumn } from '../../catalog/dataset';
import { LochanError } from '../../core/errors';
import { checkNesting } from '../../core/nested';
import { bindType, type Target } from '../../plan/bind';
import { cast } from '../../plan/compose';
import { columnRef, literal, substitute, type Expr } from '../../plan/expression';
import type { Plan } from '../../plan/logical';
import { outputOf } from '../../plan/traversal';
import type { FieldId } from '../../segments/segment';
import type { ColumnDefinition, Expression } from '../../sql/ast';
import { parseExpression } from '../../sql/parser';
import type { StatementContext } from '../context';

export const targetOf = ({ type, default: sql }: StoredColumn): Target => ({
  type,
  default: sql === undefined ? undefined : parseExpression(sql),
});

/** An expression over a plan's output as one over nothing, if the plan only projects its one empty row. */
function inlined(expr: Expr, plan: Plan): Expr | undefined {
  if (plan.kind === 'values') return plan.columns.length ? undefined : expr;
  if (plan.kind !== 'project') return undefined;
  return inlined(substitute(expr, new Map(plan.assignments.map(({ column, expr }) => [column.id, expr]))), plan.input);
}

export async function bindDefault(expr: Expression, { type }: Target, context: StatementContext): Promise<Expr> {
  const { span } = expr;
  const plan = await context.bind({ kind: 'query', span, body: { kind: 'select', span, items: [{ expr }] } }, [
    { type },
  ]);
  const bound = inlined(columnRef(outputOf(plan)[0]), plan);
  if (bound) return cast(bound, type);
  throw new LochanError('invalid_query', 'A DEFAULT cannot hold a subquery, an aggregate or a window function.', span);
}

/** A column's default as an expression, to be computed anew for each row. */
export async function defaultOf(column: StoredColumn, context: StatementContext): Promise<Expr> {
  const target = targetOf(column);
  return target.default ? bindDefault(target.default, target, context) : literal(null, column.type);
}

export async function defineColumn(
  definition: ColumnDefinition,
  field: FieldId,
  context: StatementContext,
): Promise<StoredColumn> {
  const type = bindType(definition.type);
  checkNesting(type, `The column "${definition.name.text}"`);
  if (definition.default) await bindDefault(definition.default.expr, { type }, context);
  return { field, name: definition.name.text, type, notNull: definition.notNull, default: definition.default?.sql };
}
