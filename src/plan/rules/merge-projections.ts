import { mentionsIn } from '../analysis/scope';
import { columnRef, type ColumnId } from '../expression';
import type { Assignment, Plan, PlanOf } from '../logical';
import { isVolatile } from '../properties';
import { definitionsIn, project, substituteIn } from '../rewriting/builders';
import { heightOf, TALLEST } from '../rewriting/growth';
import { onEach, type Rule } from '../rewriting/rule';
import { expressionsOf, mapInputs, outputOf } from '../traversal';
import { simplifyNode } from './simplify-expressions';

/**
 * Folds a projection into the projection or aggregate above it, unless that would compute something twice. One that only
 * renames moves above a join, where it no longer keeps the joins below from being ordered with those above.
 */
export const mergeProjections: Rule = {
  name: 'merge-projections',
  ...onEach(['project', 'aggregate', 'join'], (plan, context) => {
    if (plan.kind === 'join') return liftRenames(plan);
    let merged: Plan = plan;
    while ('input' in merged && merged.input.kind === 'project' && isFreeToInline(merged.input.assignments, merged))
      merged = substituteIn({ ...merged, input: merged.input.input }, definitionsIn(merged.input.assignments));
    return merged === plan ? plan : simplifyNode(merged, context);
  }),
};

function isFreeToInline(assignments: readonly Assignment[], reader: Plan): boolean {
  const computed = assignments.filter(({ expr }) => expr.kind !== 'column' && expr.kind !== 'literal');
  if (computed.length === 0) return true;
  if (heightOf(computed.map(({ expr }) => expr)) + heightOf(expressionsOf(reader)) > TALLEST) return false;
  const uses = new Map<ColumnId, number>();
  for (const { id } of mentionsIn(expressionsOf(reader))) uses.set(id, (uses.get(id) ?? 0) + 1);
  return computed.every(({ column, expr }) => (uses.get(column.id) ?? 0) <= 1 && !isVolatile(expr));
}

const onlyRenames = (plan: Plan): plan is PlanOf<'project'> =>
  plan.kind === 'project' && plan.assignments.every(({ expr }) => expr.kind === 'column');

function liftRenames(plan: PlanOf<'join'>): Plan {
  const renames = [plan.left, plan.right].filter(onlyRenames);
  if (plan.dependent || renames.length === 0) return plan;
  const definitions = definitionsIn(renames.flatMap(({ assignments }) => assignments));
  const joined = substituteIn(
    mapInputs(plan, (side) => (onlyRenames(side) ? side.input : side)),
    definitions,
  );
  return project(
    joined,
    outputOf(plan).map((column) => ({ column, expr: definitions.get(column.id) ?? columnRef(column) })),
  );
}
