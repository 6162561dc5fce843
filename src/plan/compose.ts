/** Makes bound expressions: chooses overloads and adds the implicit casts. Its errors have no span yet. */
import { assert, LochanError } from '../core/errors';
import { rangeOfType, within } from '../core/facts';
import { isNested } from '../core/nested';
import { didYouMean } from '../core/suggest';
import { isExact, sameType, typeName, VARCHAR, type SqlType } from '../core/types';
import { fromInteger, toInteger, type Value } from '../core/values';
import { castOverload } from '../functions/casts';
import { asDecimal, commonType, comparisonType, type Operand } from '../functions/coercion';
import type { Composer, Overload, SqlFunction } from '../functions/definition';
import { listSpelling } from '../functions/lists/access';
import { addedFunctions, allFunctions, findFunction } from '../functions/registry';
import { noOverload, resolveOverload } from '../functions/resolve';
import type { PlanContext } from './context';
import { and, compare, isNull, literal, type Comparison, type Expr } from './expression';
import type { AggregateCall } from './logical';
import { castNested, mapLeaves } from './nested-casts';
import {
  build,
  field,
  filterElements,
  mapElements,
  operation,
  rowOf,
  transformed,
  variable,
  elementType,
} from './nesting';

/** A literal as a query wrote it, which takes the type that its place asks for: `'2024-01-01'`, `1`. */
export const pliable = (value: Value, type: SqlType): Expr => Object.assign(literal(value, type), { pliable: true });

export const operandOf = (expr: Expr): Operand =>
  expr.kind === 'literal'
    ? { type: expr.type, constant: expr.value, rigid: !('pliable' in expr) }
    : { type: expr.type };

/** A number from JavaScript as the decimal that it prints as, where the type holds that: 0.1 is a tenth. */
function asPrinted(value: number, type: SqlType & { kind: 'decimal' }): Expr | undefined {
  if (!Number.isFinite(value)) return undefined;
  const [digits, exponent] = value.toExponential().split('e');
  const shift = type.scale + Number(exponent) - (digits.split('.').at(1)?.length ?? 0);
  const scaled = shift >= 0 ? BigInt(digits.replace('.', '')) * 10n ** BigInt(shift) : undefined;
  const range = rangeOfType(type);
  return scaled !== undefined && range && within([scaled, scaled], range) ? literal(scaled, type) : undefined;
}

/** A literal of an exact type as one of another, where that changes nothing but its form. */
function retyped(expr: Expr, type: SqlType): Expr | undefined {
  if (expr.kind !== 'literal' || expr.value === null) return undefined;
  if (expr.type.kind === 'double' && type.kind === 'decimal' && 'pliable' in expr)
    return asPrinted(expr.value as number, type);
  if (!isExact(expr.type)) return undefined;
  const [integer, scale] = [toInteger(expr.value), asDecimal(expr.type).scale];
  if (type.kind === 'double') {
    // Both are exact as doubles, so their quotient is rounded once.
    const isSafe = Number.isSafeInteger(Number(integer)) && scale <= 22;
    return isSafe ? literal(Number(integer) / Number(10n ** BigInt(scale)), type) : undefined;
  }
  const range = isExact(type) && asDecimal(type).scale >= scale && rangeOfType(type);
  if (!range) return undefined;
  const scaled = integer * 10n ** BigInt(asDecimal(type).scale - scale);
  return within([scaled, scaled], range) ? literal(fromInteger(scaled, type), type) : undefined;
}

/** Text is first split into the nesting of `type`, with text for its leaves. */
function asNested(expr: Expr, type: SqlType, orNull: boolean): Expr {
  if (!sameType(expr.type, VARCHAR)) return expr;
  // Found now, this lets `tags = 'a'` be read as Dremel reads it.
  if (
    !orNull &&
    type.kind === 'list' &&
    'pliable' in expr &&
    expr.kind === 'literal' &&
    !/^\s*\[/.test(expr.value as string)
  )
    throw new LochanError(
      'conversion',
      `Could not convert '${expr.value as string}' to ${typeName(type)}: a list is written as '[a, b]'.`,
    );
  return { kind: 'cast', type: mapLeaves(type, () => VARCHAR), orNull, args: [expr] };
}

export function cast(expr: Expr, type: SqlType, orNull = false): Expr {
  if (expr.kind === 'literal' && (expr.value === null || sameType(expr.type, type))) return literal(expr.value, type);
  if (sameType(expr.type, type)) return expr;
  if (expr.type.kind === 'null' && expr.kind === 'column') return literal(null, type);
  const constant = retyped(expr, type);
  if (constant) return constant;
  if (isNested(type)) {
    const converted = castNested(asNested(expr, type, orNull), type, (part, to) => cast(part, to, orNull));
    if (converted) return converted;
  }
  if (castOverload(expr.type, type, orNull)) return { kind: 'cast', type, orNull, args: [expr] };
  if (orNull) return literal(null, type);
  throw new LochanError('type_mismatch', `There is no cast from ${typeName(expr.type)} to ${typeName(type)}.`);
}

const typeNames = (exprs: readonly Expr[]): string =>
  [...new Set(exprs.flatMap(({ type }) => (type.kind === 'null' ? [] : typeName(type))))].join(' and ');

/** Casts expressions to the type that they have in common. `place` names the construct for a message. */
export function unify(exprs: readonly Expr[], place: string): Expr[] {
  const type = commonType(exprs.map(operandOf));
  if (!type) throw new LochanError('type_mismatch', `Cannot mix ${typeNames(exprs)} in ${place}. Add a CAST.`);
  return exprs.map((expr) => cast(expr, type));
}

/** Casts expressions to the type in which the first is compared with the others. */
export function comparable(exprs: readonly Expr[], op: Comparison): Expr[] {
  // A column is left without a cast where the literals can be written in its type, so that its statistics apply.
  const own = exprs.find((expr) => expr.kind !== 'literal')?.type;
  const fits = own && isExact(own) && exprs.every((expr) => sameType(expr.type, own) || retyped(expr, own));
  const type = fits ? own : comparisonType(exprs.map(operandOf), !/^[<>]=?$/.test(op));
  if (!type) throw new LochanError('type_mismatch', `Cannot compare ${typeNames(exprs)}. Add a CAST.`);
  return exprs.map((expr) => cast(expr, type));
}

export function requireFunction(name: string): SqlFunction {
  const found = findFunction(name);
  if (found) return found;
  const names = [...allFunctions, ...addedFunctions.values()].flatMap((entry) => [
    entry.name,
    ...(entry.aliases ?? []),
  ]);
  throw new LochanError('not_found', `There is no function named "${name}".${didYouMean(name, names)}`);
}

/** A function with its overload chosen and its arguments cast. */
export interface ResolvedCall {
  readonly name: string;
  readonly overload: number;
  readonly args: readonly Expr[];
  readonly type: SqlType;
}

export function resolveCall(
  entry: SqlFunction & { readonly overloads: readonly Overload[] },
  args: readonly Expr[],
): ResolvedCall {
  const operands = args.map(operandOf);
  const resolution = resolveOverload(entry.overloads, operands);
  if (!resolution) throw noOverload(entry, operands);
  const { overload, signature } = resolution;
  return {
    name: entry.name,
    overload,
    args: args.map((arg, i) => cast(arg, signature.args[i])),
    type: signature.returns,
  };
}

/** Calls a scalar function, or expands a macro. */
export function call(name: string, args: readonly Expr[]): Expr {
  const entry = requireFunction(
    listSpelling(
      name,
      args.map(({ type }) => type),
    ),
  );
  if (entry.kind === 'scalar') return { kind: 'call', ...resolveCall(entry, args) };
  assert(entry.kind === 'macro', `${name} to be a scalar function`);
  const operands = args.map(operandOf);
  const expansion = entry.expand(compose, args, operands);
  if (!expansion) throw noOverload(entry, operands);
  return expansion;
}

export function coalesce(exprs: readonly Expr[]): Expr {
  const args = unify(exprs, 'COALESCE');
  return args.length === 1 ? args[0] : { kind: 'coalesce', type: args[0].type, args };
}

/** A CASE that gives `results[i]` for the first true `conditions[i]`, or else `otherwise`. */
export function choose(conditions: readonly Expr[], results: readonly Expr[], otherwise: Expr): Expr {
  const [last, ...thens] = unify([otherwise, ...results], 'CASE');
  if (conditions.length === 0) return last;
  return { kind: 'case', type: last.type, args: [...conditions.flatMap((when, i) => [when, thens[i]]), last] };
}

export const compose = {
  typeOf: (expr: Expr): SqlType => expr.type,
  literal,
  cast,
  call: (name: string, ...args: Expr[]): Expr => call(name, args),
  compare: (op: Comparison, left: Expr, right: Expr): Expr => {
    const sides = comparable([left, right], op);
    return compare(op, sides[0], sides[1]);
  },
  isNull,
  and: (...conditions: Expr[]): Expr => and(conditions),
  when: (condition: Expr, then: Expr, otherwise: Expr): Expr => choose([condition], [then], otherwise),
  orNull: (expr: Expr): Expr => ({ kind: 'try', type: expr.type, args: [expr] }),
  coalesce: (...args: Expr[]): Expr => coalesce(args),
  unify: (...args: Expr[]): Expr[] => unify(args, 'a list'),
  build,
  field,
  operation,
  mapElements,
  filterElements,
  summarize(name: string, list: Expr, ...more: Expr[]): Expr {
    if (findFunction(name)?.kind !== 'aggregate')
      throw new LochanError('not_found', `There is no aggregate named "${name}".`);
    const element = variable(elementType(list));
    return summary(name, [element, ...more], (row) => transformed(list, [element], row), 1);
  },
} satisfies Composer<Expr>;

/** An aggregate within one value. `nest` puts a struct of the arguments into `depth` lists, one within another. */
export const summary = (
  name: string,
  args: readonly Expr[],
  nest: (row: Expr) => Expr,
  depth: number,
  distinct = false,
): Expr => expandAggregate(name, args, (part) => summaryOf(part, nest(rowOf(part.args)), depth, distinct));

export const summaryOf = (
  { args, ...aggregate }: ResolvedCall,
  rows: Expr,
  depth: number,
  distinct: boolean,
): Expr => ({
  kind: 'nested',
  op: 'summary',
  ...aggregate,
  arguments: args.map(operandOf),
  depth,
  distinct,
  args: [rows],
});

/** An aggregate as an expression over those that the executor computes, each of which `define` turns into a column. */
export function expandAggregate(name: string, args: readonly Expr[], define: (call: ResolvedCall) => Expr): Expr {
  const entry = requireFunction(name);
  assert(entry.kind === 'aggregate', `${name} to be an aggregate`);
  const resolved = resolveCall(entry, args);
  const overload = entry.overloads[resolved.overload];
  if (!('derive' in overload)) return define(resolved);
  const part = (partName: string, ...partArgs: Expr[]): Expr => expandAggregate(partName, partArgs, define);
  return cast(overload.derive<Expr>(compose, part, resolved.args), resolved.type);
}

/** A call, with a new column, of an aggregate that is not derived from others, or of a window function. */
export function aggregateCall(context: PlanContext, name: string, args: readonly Expr[]): AggregateCall {
  const entry = requireFunction(name);
  assert(entry.kind === 'aggregate' || entry.kind === 'window', `${name} to be an aggregate`);
  const { type, ...resolved } = resolveCall(entry, args);
  assert(!('derive' in entry.overloads[resolved.overload]), `${name} not to be derived`);
  return { ...resolved, column: context.newColumn(name, type), distinct: false, orderBy: [] };
}
