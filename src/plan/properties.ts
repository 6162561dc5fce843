import { present } from '../core/errors';
import {
  clamp,
  eitherFacts,
  factsOfType,
  factsOfValue,
  rangeOfType,
  within,
  type Facts,
  type Range,
} from '../core/facts';
import { isNested } from '../core/nested';
import { isExact, isNumeric } from '../core/types';
import { castOverload } from '../functions/casts';
import type { ScalarOverload } from '../functions/definition';
import { findFunction, scalarOverload } from '../functions/registry';
import { someNode, type ColumnId, type Expr, type ExprOf } from './expression';

type FactsOfColumn = (id: ColumnId) => Facts;
type Application = ExprOf<'call' | 'cast'>;

export const overloadOf = (expr: Application): ScalarOverload =>
  expr.kind === 'call'
    ? scalarOverload(expr.name, expr.overload)
    : present(castOverload(expr.args[0].type, expr.type, expr.orNull), 'a cast that the binder allowed');

/** The results that the arguments allow, which may reach beyond the result's type. */
function reachOf(expr: Application, args: readonly Facts[]): Range | undefined {
  const described = expr.args.map((arg, i) => (arg.kind === 'literal' ? { ...args[i], constant: arg.value } : args[i]));
  return overloadOf(expr).range?.(described, expr.type);
}

/** For a function of one timestamp: how many microseconds of the wall clock at a time its result holds for. */
export function periodOf(expr: Expr): bigint | undefined {
  if (expr.kind !== 'call' && expr.kind !== 'cast') return undefined;
  const varying = expr.args.filter(({ kind }) => kind !== 'literal');
  if (varying.length !== 1 || !varying[0].type.kind.startsWith('timestamp')) return undefined;
  return overloadOf(expr).period?.(
    expr.args.map((arg) => ({ type: arg.type, constant: arg.kind === 'literal' ? arg.value : undefined })),
  );
}

/** What is proven of every value that `expr` gives, when it gives one and does not fail. */
export function factsOf(expr: Expr, factsOfColumn: FactsOfColumn): Facts {
  if (expr.kind === 'column') return factsOfColumn(expr.id);
  if (expr.kind === 'literal') return factsOfValue(expr.value, expr.type);
  const { type } = expr;
  if (expr.kind === 'nested' || expr.kind === 'parameter') return factsOfType(type);
  const args = expr.args.map((arg) => factsOf(arg, factsOfColumn));
  const nullable = args.some((arg) => arg.nullable);
  switch (expr.kind) {
    case 'call':
    case 'cast': {
      const limits = rangeOfType(type);
      const reach = limits && reachOf(expr, args);
      const { givesNulls = false, total = false } = overloadOf(expr);
      return {
        type,
        nullable: nullable || givesNulls || (expr.kind === 'cast' && expr.orNull && !total),
        range: reach ? clamp(reach, limits) : limits,
      };
    }
    case 'compare':
      return factsOfType(type, nullable && expr.op !== 'is' && expr.op !== 'is not');
    case 'try':
      return { ...args[0], nullable: true };
    case 'isNull':
      return factsOfType(type, false);
    case 'case':
      return eitherFacts(
        type,
        args.filter((_, i) => i % 2 === 1 || i === args.length - 1),
      );
    case 'coalesce':
      return { ...eitherFacts(type, args), nullable: args.every((arg) => arg.nullable) };
    default:
      return factsOfType(type, nullable);
  }
}

const ARITHMETIC = new Set(['+', '-', '*']);

const onlyOverflows = (expr: Application): boolean =>
  expr.kind === 'call' ? ARITHMETIC.has(expr.name) : isExact(expr.args[0].type) || expr.args[0].type.kind === 'date';

/** Whether overflow is the only way for this to fail, and its arguments are too small for that. */
function cannotOverflow(expr: Application, factsOfColumn: FactsOfColumn): boolean {
  const limits = rangeOfType(expr.type);
  if (!onlyOverflows(expr) || !limits) return false;
  const reach = reachOf(
    expr,
    expr.args.map((arg) => factsOf(arg, factsOfColumn)),
  );
  return reach !== undefined && within(reach, limits);
}

/** Whether `expr` can fail only by arithmetic on numbers that are too large, and not by a cast or a function. */
export const canOnlyOverflow = (expr: Expr): boolean =>
  !canFail(expr) || (isArithmetic(expr) && expr.args.every(canOnlyOverflow));

const widens = (expr: Application): boolean => expr.type.kind === 'decimal' || expr.type.kind === 'timestamp';

const isArithmetic = (expr: Expr): boolean =>
  expr.kind === 'call' || expr.kind === 'cast'
    ? overloadOf(expr).total === true || (onlyOverflows(expr) && (expr.kind === 'call' || widens(expr)))
    : expr.kind !== 'nested';

/** Whether some row could make `expr` raise an error. Facts about the columns can rule out overflow. */
export const canFail = (expr: Expr, factsOfColumn?: FactsOfColumn): boolean =>
  someNode(expr, (node) =>
    node.kind === 'nested'
      ? node.op === 'reduce' || (node.op === 'summary' && node.name !== 'count')
      : (node.kind === 'call' || node.kind === 'cast') &&
        !overloadOf(node).total &&
        !(factsOfColumn && cannotOverflow(node, factsOfColumn)),
  );

/** Whether `expr` may give two values for one row within a statement, as `random()` does and `now()` does not. */
export const isVolatile = (expr: Expr): boolean =>
  someNode(expr, (node) => {
    const entry = node.kind === 'call' ? findFunction(node.name) : undefined;
    return entry?.kind === 'scalar' && entry.changes === 'row';
  });

/** Whether `expr` is quick, and the same each time. */
export const isCheapToRedo = (expr: Expr): boolean =>
  !someNode(expr, (node) =>
    node.kind === 'call' || node.kind === 'cast'
      ? ![node, ...node.args].every(({ type }) => isNumeric(type)) || isVolatile(node)
      : isNested(node.type),
  );

/** Whether `expr` may give another value in a later statement, as `now()` and `random()` do. */
export const isFleeting = (expr: Expr): boolean =>
  someNode(expr, (node) => {
    const entry = node.kind === 'call' ? findFunction(node.name) : undefined;
    return entry?.kind === 'scalar' && entry.changes !== undefined;
  });
