/** Bound trees can be far larger than their text, since aliases, views and macros repeat what they stand for. */
import { LochanError } from '../../core/errors';
import { MAX_DEPTH, tooDeep } from '../../sql/limits';
import type { Expr } from '../expression';
import type { Plan } from '../logical';
import { inputsOf } from '../traversal';

const MAX_NODES = 500_000;
/** Casts, macros and projections add some levels to those of the syntax. */
const MAX_HEIGHT = MAX_DEPTH + 50;

interface Extent {
  readonly nodes: number;
  readonly height: number;
}

/** Writing the code of these takes twice the stack that an operator does. */
const BRANCHING = new Set<Expr['kind']>(['case', 'coalesce', 'try']);

const LEAF: Extent = { nodes: 1, height: 1 };
const extents = new WeakMap<Expr, Extent>();

function extentOf(expr: Expr): Extent {
  let extent = expr.args.length ? extents.get(expr) : LEAF;
  if (!extent) {
    let [nodes, height] = [1, 1];
    for (const arg of expr.args) {
      const inner = extentOf(arg);
      nodes += inner.nodes;
      height = Math.max(height, inner.height + (BRANCHING.has(expr.kind) ? 2 : 1));
    }
    extents.set(expr, (extent = { nodes, height }));
  }
  return extent;
}

export function checkedExpression(expr: Expr): Expr {
  const { nodes, height } = extentOf(expr);
  if (height > MAX_HEIGHT) throw tooDeep();
  if (nodes > MAX_NODES)
    throw new LochanError('limit_exceeded', `The expression has more than ${MAX_NODES} parts. Split it into steps.`);
  return expr;
}

const heights = new WeakMap<Plan, number>();

function heightOf(plan: Plan, depth: number): number {
  if (depth > MAX_HEIGHT) throw tooDeep();
  let height = heights.get(plan);
  if (height === undefined) {
    height = 1 + inputsOf(plan).reduce((most, input) => Math.max(most, heightOf(input, depth + 1)), 0);
    heights.set(plan, height);
  }
  return height;
}

export function checkedPlan(plan: Plan): Plan {
  if (heightOf(plan, 0) > MAX_HEIGHT) throw tooDeep();
  return plan;
}

/** A reference to a common table counts as its definition, which the optimizer may put in its place. */
export function standingFor(reference: Plan, definition: Plan): Plan {
  heights.set(reference, heightOf(definition, 0));
  return reference;
}
