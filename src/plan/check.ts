import { assert } from '../core/errors';
import { sameType, type SqlType } from '../core/types';
import type { Column, ColumnId, Expr } from './expression';
import type { Assignment, Plan } from './logical';
import { isPassThrough } from './rewriting/builders';
import { expressionsOf, inputsOf, outputOf } from './traversal';

const haveTypes = (actual: readonly { type: SqlType }[], wanted: readonly { type: SqlType }[]): boolean =>
  actual.length === wanted.length && actual.every(({ type }, i) => sameType(type, wanted[i].type));

function definedBy(plan: Plan): readonly Column[] {
  const computed = (assignments: readonly Assignment[]): Column[] =>
    assignments.filter((assignment) => !isPassThrough(assignment)).map(({ column }) => column);
  switch (plan.kind) {
    case 'project':
      return computed(plan.assignments);
    case 'aggregate':
      return [...computed(plan.groups), ...outputOf(plan).slice(plan.groups.length)];
    case 'window':
      return plan.calls.map(({ column }) => column);
    case 'unnest':
      return outputOf(plan).slice(outputOf(plan.input).length);
    case 'join':
      return plan.mark ? [plan.mark] : [];
    case 'filter':
    case 'sort':
    case 'limit':
    case 'with':
      return [];
    default:
      return outputOf(plan);
  }
}

/** Asserts that a plan is well formed and gives `columns`. `stage` names what made it, for the message. */
export function checkPlan(root: Plan, columns: readonly Column[], stage: string): void {
  const expect = (condition: unknown, invariant: string): void => assert(condition, `${invariant} after ${stage}`);
  const defined = new Set<ColumnId>();
  const relations = new Map<number, readonly Column[]>();

  function checkExpr(expr: Expr, visible: readonly Column[]): void {
    const { kind, args } = expr;
    if (expr.kind === 'column')
      expect(
        visible.some(({ id, type }) => id === expr.id && sameType(type, expr.type)),
        `column #${expr.id} to be in scope, with its type`,
      );
    if (kind === 'compare') expect(sameType(args[0].type, args[1].type), 'the sides of a comparison to have one type');
    if (kind === 'coalesce')
      expect(
        args.every(({ type }) => sameType(type, expr.type)),
        'the arguments of COALESCE to have its type',
      );
    for (const arg of args) checkExpr(arg, visible);
  }

  function visit(plan: Plan, outer: readonly Column[]): void {
    const inputs = inputsOf(plan);
    if (plan.kind === 'with') relations.set(plan.relation, outputOf(plan.definition));
    if (plan.kind === 'recursion') relations.set(plan.relation, plan.columns);
    inputs.forEach((input, i) =>
      visit(input, plan.kind === 'join' && plan.dependent && i === 1 ? [...outer, ...outputOf(plan.left)] : outer),
    );

    const visible = [...inputs.flatMap(outputOf), ...outer];
    for (const expr of expressionsOf(plan)) checkExpr(expr, visible);
    for (const { id } of definedBy(plan))
      expect(defined.size < defined.add(id).size, `column #${id} to be defined once`);
    const assignments = plan.kind === 'project' ? plan.assignments : plan.kind === 'aggregate' ? plan.groups : [];
    expect(
      assignments.every(({ column, expr }) => sameType(column.type, expr.type)),
      'a column to have the type of its expression',
    );
    if (plan.kind === 'union' || plan.kind === 'recursion')
      expect(
        inputs.every((input) => haveTypes(outputOf(input), plan.columns)),
        `the inputs of a ${plan.kind} to match it`,
      );
    if (plan.kind === 'reference')
      expect(
        haveTypes(plan.columns, relations.get(plan.relation) ?? plan.columns),
        'a reference to match its relation',
      );
  }

  visit(root, []);
  const output = outputOf(root);
  expect(
    output.length === columns.length && output.every(({ id }, i) => id === columns[i].id),
    'the same output columns',
  );
}
