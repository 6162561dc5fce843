import { LochanError } from '../../../core/errors';
import { BOOLEAN, sameType } from '../../../core/types';
import type { PlanContext } from '../../context';
import {
  compare,
  conjuncts,
  FALSE,
  isNull,
  isOpen,
  literal,
  mapArgs,
  not,
  someNode,
  type Comparison,
  type Expr,
  type ExprOf,
} from '../../expression';
import { isVolatile, overloadOf } from '../../properties';
import { withoutRepeats } from '../../rewriting/builders';
import { isLiteral, tidyJunction } from './junctions';
import { unwrapComparison, unwrapList } from './unwrap-casts';

const MIRRORED: Record<Comparison, Comparison> = {
  '=': '=',
  '<>': '<>',
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
  is: 'is',
  'is not': 'is not',
};
/** NaN has a place in the order, so these hold for doubles too. */
const NEGATED: Record<Comparison, Comparison> = {
  '=': '<>',
  '<>': '=',
  '<': '>=',
  '<=': '>',
  '>': '<=',
  '>=': '<',
  is: 'is not',
  'is not': 'is',
};

const simplest = new WeakSet<Expr>();

/** An expression with the same value, that fails on no row where `expr` does not. */
export function simplify(expr: Expr, context: PlanContext): Expr {
  if (expr.kind === 'column' || expr.kind === 'literal' || simplest.has(expr)) return expr;
  let result = fold(expr, context);
  if (!result) {
    const node = mapArgs(expr, (arg) => simplify(arg, context));
    const rewritten = rewrite(node, context);
    result = rewritten ? simplify(rewritten, context) : ((node === expr ? undefined : fold(node, context)) ?? node);
  }
  simplest.add(result);
  return result;
}

/** As conditions, which only ask whether they are true. A lone FALSE stands for all that no row can meet. */
export function simplifyConditions(conditions: readonly Expr[], context: PlanContext): readonly Expr[] {
  const terms = conditions.flatMap((condition) =>
    conjuncts(simplify(nullAsFalse(simplify(condition, context)), context)),
  );
  if (terms.some((term) => isLiteral(term, false))) return [FALSE];
  return withoutRepeats(terms.filter((term) => !isLiteral(term, true)));
}

const nullAsFalse = (expr: Expr): Expr =>
  isLiteral(expr, null) ? FALSE : expr.kind === 'and' || expr.kind === 'or' ? mapArgs(expr, nullAsFalse) : expr;

const needsRows = (node: Expr): boolean =>
  node.kind === 'column' || ((node.kind === 'call' || node.kind === 'cast') && overloadOf(node).library !== undefined);

/** A constant that fails is left alone: a row may never reach it, as in `CASE WHEN false THEN 'x'::INT END`. */
function fold(expr: Expr, context: PlanContext): Expr | undefined {
  if (expr.kind === 'lambda' || someNode(expr, needsRows) || isOpen(expr) || isVolatile(expr)) return undefined;
  try {
    return literal(context.evaluate(expr), expr.type);
  } catch (error) {
    if (error instanceof LochanError && error.code !== 'internal') return undefined;
    throw error;
  }
}

/** One step for a node whose arguments are simple already, or nothing where there is none to take. */
function rewrite(expr: Expr, context: PlanContext): Expr | undefined {
  const [first] = expr.args;
  switch (expr.kind) {
    case 'call':
    case 'cast':
      if (expr.kind === 'cast' && sameType(first.type, expr.type)) return first;
      return expr.args.some((arg) => isLiteral(arg, null)) && !overloadOf(expr).takesNulls
        ? literal(null, expr.type)
        : undefined;
    case 'compare':
      return rewriteComparison(expr);
    case 'in':
      return expr.values.length === 1 ? compare('=', first, literal(expr.values[0], first.type)) : unwrapList(expr);
    case 'and':
    case 'or': {
      const tidied = tidyJunction(expr.kind, expr.args);
      const unchanged =
        tidied.kind === expr.kind &&
        tidied.args.length === expr.args.length &&
        !expr.args.some(({ kind }) => kind === expr.kind);
      return unchanged ? undefined : tidied;
    }
    case 'not':
      if (first.kind === 'not') return first.args[0];
      if (first.kind === 'compare') return { ...first, op: NEGATED[first.op] };
      if (first.kind !== 'and' && first.kind !== 'or') return undefined;
      return { kind: first.kind === 'and' ? 'or' : 'and', type: BOOLEAN, args: first.args.map(negate) };
    case 'case':
      return rewriteCase(expr, context);
    case 'coalesce': {
      const candidates = expr.args.filter((arg) => !isLiteral(arg, null));
      const args = candidates.slice(0, candidates.findIndex(({ kind }) => kind === 'literal') + 1 || undefined);
      if (args.length < 2) return args[0] ?? literal(null, expr.type);
      return args.length < expr.args.length ? { ...expr, args } : undefined;
    }
    default:
      return undefined;
  }
}

const negate = (expr: Expr): Expr => (isLiteral(expr, null) ? expr : not(expr));

function rewriteComparison(expr: ExprOf<'compare'>): Expr | undefined {
  const {
    op,
    args: [left, right],
  } = expr;
  if (right.kind !== 'literal') return left.kind === 'literal' ? compare(MIRRORED[op], right, left) : undefined;
  if (right.value === null)
    return op === 'is' ? isNull(left) : op === 'is not' ? not(isNull(left)) : literal(null, BOOLEAN);
  if (typeof right.value === 'boolean' && (op === '=' || op === '<>'))
    return right.value === (op === '=') ? left : not(left);
  return unwrapComparison(expr);
}

function rewriteCase(expr: Expr, context: PlanContext): Expr | undefined {
  const args: Expr[] = [];
  let otherwise = expr.args[expr.args.length - 1];
  for (let i = 0; i + 1 < expr.args.length; i += 2) {
    const when = simplify(nullAsFalse(expr.args[i]), context);
    if (isLiteral(when, true)) {
      otherwise = expr.args[i + 1];
      break;
    }
    if (!isLiteral(when, false)) args.push(when, expr.args[i + 1]);
  }
  if (args.length === 0) return otherwise;
  return args.length + 1 < expr.args.length ? { ...expr, args: [...args, otherwise] } : undefined;
}
