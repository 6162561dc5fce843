import { mayFail } from '../analysis/facts';
import { idsOf, usesOnly } from '../analysis/scope';
import type { PlanContext } from '../context';
import { substitute, type ColumnId, type Expr } from '../expression';
import type { Plan, PlanOf } from '../logical';
import { isVolatile } from '../properties';
import { definitionsIn, filter, renaming } from '../rewriting/builders';
import { grewTooMuch } from '../rewriting/growth';
import type { Rule } from '../rewriting/rule';
import { mapInputs, outputOf } from '../traversal';
import { impliedOn } from './expressions/implications';
import { simplifyConditions } from './expressions/simplify';
import { divideConditions } from './joins/divide-conditions';

/**
 * Moves each condition as near to the scans as it can go, and adds what it implies there. A condition passes an
 * operator only if it keeps or drops all the rows behind one output row together: not a LIMIT, and a window only by its
 * partition keys. One that can fail never overtakes a condition before it, as in `s <> '' AND s::INT > 5`.
 */
export const pushDownFilters: Rule = {
  name: 'push-down-filters',
  needs: ['filter', 'join'],
  apply: (plan, context) => push(plan, [], context),
};

function push(plan: Plan, incoming: readonly Expr[], context: PlanContext): Plan {
  const conditions = incoming.length ? simplifyConditions(incoming, context) : incoming;
  if (plan.kind === 'filter') return push(plan.input, [...plan.conditions, ...conditions], context);
  if (plan.kind === 'join') {
    const { left, right, on, above } = divideConditions(plan, conditions);
    return filter(
      {
        ...plan,
        left: push(plan.left, left, context),
        right: push(plan.right, right, context),
        conditions: simplifyConditions(on, context),
      },
      above,
    );
  }
  const columns = conditions.length ? passableColumns(plan) : undefined;
  if (!columns)
    return filter(
      mapInputs(plan, (input) => push(input, [], context)),
      conditions,
    );

  const definitions =
    plan.kind === 'project'
      ? definitionsIn(plan.assignments)
      : plan.kind === 'aggregate'
        ? definitionsIn(plan.groups)
        : undefined;
  const translate = (condition: Expr): Expr | undefined => {
    const below = definitions ? substitute(condition, definitions) : condition;
    return isVolatile(below) || grewTooMuch(condition, below) ? undefined : below;
  };
  const [sinking, staying]: Expr[][] = [[], []];
  for (const condition of conditions) {
    const passes =
      usesOnly(condition, columns) &&
      ((staying.length === 0 && plan.kind !== 'unnest') || !mayFail(condition, filter(plan, [condition])));
    const below = passes ? translate(condition) : undefined;
    const implied = below || condition.kind !== 'or' ? undefined : impliedOn(condition, columns);
    const sinker = below ?? (implied && translate(implied));
    if (sinker) sinking.push(sinker);
    if (!below) staying.push(condition);
  }
  return filter(
    mapInputs(plan, (input, index) => push(input, forInput(plan, index, sinking), context)),
    staying,
  );
}

/** The columns by which a node's input can be filtered instead of its output. */
function passableColumns(plan: Exclude<Plan, PlanOf<'filter' | 'join'>>): ReadonlySet<ColumnId> | undefined {
  switch (plan.kind) {
    case 'project':
    case 'sort':
    case 'union':
    case 'with':
      return idsOf(plan);
    case 'aggregate': {
      const sets = plan.grouping?.sets ?? [];
      const keys = plan.groups.filter((_, i) => sets.every((set) => set.includes(i)));
      // Without keys there is a row even for an empty input, so not even FALSE may pass.
      return keys.length ? new Set(keys.map(({ column }) => column.id)) : undefined;
    }
    case 'unnest':
      return idsOf(plan.input);
    case 'window':
      return new Set(plan.partitionBy.flatMap((expr) => (expr.kind === 'column' ? [expr.id] : [])));
    default:
      return undefined;
  }
}

function forInput(plan: Plan, index: number, conditions: readonly Expr[]): readonly Expr[] {
  if (plan.kind === 'with') return index === 0 ? [] : conditions;
  if (plan.kind !== 'union') return conditions;
  const replacements = renaming(plan.columns, outputOf(plan.inputs[index]));
  return conditions.map((condition) => substitute(condition, replacements));
}
