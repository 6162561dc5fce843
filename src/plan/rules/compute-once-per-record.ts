import { isNested } from '../../core/nested';
import type { PlanContext } from '../context';
import { columnRef, columnsIn, isOpen, mapArgs, someNode, substitute, type Expr } from '../expression';
import { fingerprint } from '../fingerprint';
import type { Assignment, Plan } from '../logical';
import { canFail, isVolatile } from '../properties';
import { definitionsIn, extend, passThrough, projectTo } from '../rewriting/builders';
import { onEach, type Rule } from '../rewriting/rule';
import { expressionsOf, mapExpressions, outputOf } from '../traversal';

/**
 * What looks into a record, and is the same for all elements of its list, is computed before the list is gone through.
 * Otherwise `SELECT data.page, rank() OVER (…) FROM t, UNNEST(data.items)` would keep all of `data` for each item, and
 * `items.qty / SUM(items.qty) WITHIN RECORD` would take the sum anew for each. What can fail stays where it is, since it
 * would now run for records that never reached it.
 */
export const computeOncePerRecord: Rule = {
  name: 'compute-once-per-record',
  ...onEach(['project', 'filter', 'aggregate', 'window'], (plan, context) =>
    'input' in plan && expressionsOf(plan).some(looksInside) ? hoist(plan, context) : plan,
  ),
};

const looksInside = (expr: Expr): boolean => someNode(expr, ({ kind }) => kind === 'nested');
const hasLoop = (expr: Expr): boolean => someNode(expr, (node) => node.kind === 'nested' && node.op === 'summary');

/** `canFail` suspects these summaries, though at worst a sum overflows 128 bits. */
const TAME = new Set(['sum', 'min', 'max', 'bool_and', 'bool_or']);

const isSafe = (expr: Expr): boolean =>
  expr.kind === 'nested' && expr.op === 'summary' && TAME.has(expr.name) ? expr.args.every(isSafe) : !canFail(expr);

const isMovable = (expr: Expr): boolean =>
  expr.kind === 'nested' && !isNested(expr.type) && !isOpen(expr) && !isVolatile(expr) && isSafe(expr);

function hoist(plan: Extract<Plan, { input: Plan }>, context: PlanContext): Plan {
  let { input } = plan;
  const moved = new Map<string, Expr>();
  const visit = (expr: Expr, isInLambda: boolean): Expr => {
    if (isMovable(expr)) {
      const known = moved.get(fingerprint(expr));
      if (known) return known;
      const assignment = { column: context.newColumn('per record', expr.type), expr };
      const lower = belowUnnest(input, assignment) ?? (isInLambda && hasLoop(expr) && extend(input, [assignment]));
      if (lower) {
        input = lower;
        moved.set(fingerprint(expr), columnRef(assignment.column));
        return columnRef(assignment.column);
      }
    }
    return mapArgs(expr, (arg) => visit(arg, isInLambda || expr.kind === 'lambda'));
  };
  const changed = mapExpressions(plan, (expr) => visit(expr, false));
  return moved.size ? projectTo({ ...changed, input } as Plan, outputOf(plan)) : plan;
}

function gives(plan: Plan, expr: Expr): boolean {
  const missing = columnsIn([expr]);
  for (const { id } of outputOf(plan)) missing.delete(id);
  return missing.size === 0;
}

/** The plan with one more column, which is computed below an unnest. */
function belowUnnest(plan: Plan, assignment: Assignment): Plan | undefined {
  const within = (input: Plan, sunk = assignment): Plan | undefined =>
    gives(input, sunk.expr) ? belowUnnest(input, sunk) : undefined;
  switch (plan.kind) {
    case 'unnest':
      if (!gives(plan.input, assignment.expr)) return undefined;
      return { ...plan, input: belowUnnest(plan.input, assignment) ?? extend(plan.input, [assignment]) };
    case 'filter':
    case 'window':
    case 'sort':
    case 'limit': {
      const input = within(plan.input);
      return input && { ...plan, input };
    }
    case 'project': {
      const renames = plan.assignments.filter(({ expr }) => expr.kind === 'column');
      const input = within(plan.input, { ...assignment, expr: substitute(assignment.expr, definitionsIn(renames)) });
      return input && { ...plan, input, assignments: [...plan.assignments, passThrough(assignment.column)] };
    }
    case 'join': {
      // On a side that is filled with NULLs, a count would be NULL where it should be 0.
      const left = plan.type !== 'right' && plan.type !== 'full' && within(plan.left);
      if (left) return { ...plan, left };
      const right = (plan.type === 'inner' || plan.type === 'right') && within(plan.right);
      return right ? { ...plan, right } : undefined;
    }
    default:
      return undefined;
  }
}
