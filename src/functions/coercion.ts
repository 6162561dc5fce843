/** DuckDB's rules for the casts that a query need not spell out. */
import { rangeOfType, within } from '../core/facts';
import { childrenOf, isNested, withChildren } from '../core/nested';
import {
  BIGINT,
  decimalType,
  HUGEINT,
  INTEGER,
  isExact,
  isFloating,
  isNumeric,
  MAX_PRECISION,
  NULL,
  sameType,
  SMALLINT,
  VARCHAR,
  type DecimalType,
  type Field,
  type IntegerType,
  type SqlType,
} from '../core/types';
import { present } from '../core/errors';
import type { Argument } from './definition';

export interface Operand extends Argument {
  /** The constant was not written as a bare literal, so it keeps its type, as `1::BIGINT` does. */
  readonly rigid?: boolean;
}

const isPliable = ({ constant, rigid }: Operand): boolean => constant !== undefined && constant !== null && !rigid;
const isStringLiteral = (operand: Operand): boolean => operand.type.kind === 'varchar' && isPliable(operand);
const isIntegerLiteral = (operand: Operand): boolean => operand.type.kind === 'integer' && isPliable(operand);

const rangeOf = (type: IntegerType): readonly [bigint, bigint] => present(rangeOfType(type), 'an integer range');

/** Whether an integer literal can be read as a value of `type`. */
function literalFits(operand: Operand, type: SqlType): boolean {
  if (!isIntegerLiteral(operand)) return false;
  if (type.kind !== 'integer') return isFloating(type);
  const value = BigInt(operand.constant as number | bigint);
  return within([value, value], rangeOf(type));
}

/** Among types that could hold a value, the lowest is preferred. */
function preference(type: SqlType): number {
  switch (type.kind) {
    case 'integer':
      return !type.signed || type.bits < 32 ? 110 : type.bits === 64 ? 101 : type.bits === 32 ? 102 : 103;
    case 'double':
      return 104;
    case 'decimal':
      return 105;
    case 'timestamp':
      return 120;
    case 'timestamptz':
      return 123;
    case 'varchar':
      return 149;
    default:
      return 110;
  }
}

function widens(from: SqlType, to: SqlType): boolean {
  switch (from.kind) {
    case 'null':
      return true;
    case 'integer':
      return to.kind === 'integer' ? to.bits > from.bits && (to.signed || !from.signed) : isNumeric(to);
    case 'decimal':
    case 'float':
      return isFloating(to);
    case 'varchar':
      return to.kind === 'varchar' && !to.isJson;
    case 'blob':
      return to.kind === 'blob' && !to.sketch;
    case 'date':
    case 'timestamp':
      return to.kind === 'timestamp' || to.kind === 'timestamptz';
    default:
      return false;
  }
}

/** For each of `wanted`, the index of the field of its name, or -1. */
function placesIn(fields: readonly Field[], wanted: readonly Field[]): number[] {
  const exact = new Map(fields.map(({ name }, i) => [name, i]));
  const places = new Map(fields.map(({ name }, i) => [name.toLowerCase(), i]));
  return wanted.map(({ name }) => exact.get(name) ?? places.get(name.toLowerCase()) ?? -1);
}

const goByPlace = (a: readonly Field[], b: readonly Field[]): boolean => !a[0]?.name || !b[0]?.name;

/** For each field of `to`, the index of the one in `from` that it is cast from, or -1. Nothing where none matches. */
export function fieldSources(from: readonly Field[], to: readonly Field[]): number[] | undefined {
  if (goByPlace(from, to)) return from.length === to.length ? [...to.keys()] : undefined;
  const sources = placesIn(from, to);
  return sources.some((source) => source >= 0) ? sources : undefined;
}

/** A nested value costs what its dearest part does. */
function nestedCost(from: SqlType, to: SqlType): number | undefined {
  const [parts, targets] = [childrenOf(from), childrenOf(to)];
  const sources = goByPlace(parts, targets) ? fieldSources(parts, targets) : placesIn(parts, targets);
  if (!sources || parts.some((_, i) => !sources.includes(i))) return undefined;
  const cost = Math.max(
    ...targets.map(({ type }, i) => castCost({ type: parts[sources[i]]?.type ?? NULL }, type) ?? Infinity),
  );
  return cost < Infinity ? cost : undefined;
}

const STRING_LITERAL_COST = 20;
const INTEGER_LITERAL_DISCOUNT = 90;

/** The price of passing `operand` as a `to`, or nothing where that needs a CAST. */
export function castCost(operand: Operand, to: SqlType): number | undefined {
  const from = operand.type;
  if (from.kind === to.kind && (from.kind === 'decimal' || sameType(from, to))) return 0;
  if (from.kind === to.kind && isNested(to)) return nestedCost(from, to);
  if (isStringLiteral(operand)) return to.kind === 'null' ? undefined : STRING_LITERAL_COST;
  if (literalFits(operand, to)) return preference(to) - INTEGER_LITERAL_DISCOUNT;
  return widens(from, to) ? preference(to) : undefined;
}

const integerDigits = { 8: 3, 16: 5, 32: 10, 64: 19, 128: MAX_PRECISION };

/** The DECIMAL that an exact type is read as. */
export function asDecimal(type: IntegerType | DecimalType): DecimalType {
  if (type.kind === 'decimal') return type;
  return decimalType(integerDigits[type.bits] + Number(type.bits === 64 && !type.signed), 0);
}

/** Where both cannot be had in full, `keepScale` gives up whole digits rather than those after the point. */
function commonDecimal(a: DecimalType, b: DecimalType, keepScale: boolean): DecimalType {
  const whole = Math.max(a.precision - a.scale, b.precision - b.scale);
  const scale = Math.max(a.scale, b.scale);
  if (whole + scale <= MAX_PRECISION) return decimalType(whole + scale, scale);
  return decimalType(MAX_PRECISION, keepScale ? scale : MAX_PRECISION - whole);
}

function combine(left: Operand, right: Operand): SqlType | undefined {
  const [a, b] = [left.type, right.type];
  if (sameType(a, b) || b.kind === 'null') return a;
  if (a.kind === 'null' || isStringLiteral(left)) return b;
  if (isStringLiteral(right)) return a;
  if (isIntegerLiteral(left) !== isIntegerLiteral(right)) {
    if (literalFits(left, b)) return b;
    if (literalFits(right, a)) return a;
  }
  if (isExact(a) && isExact(b) && (a.kind === 'decimal' || b.kind === 'decimal'))
    return commonDecimal(asDecimal(a), asDecimal(b), a.kind !== b.kind);
  if (widens(a, b) || (a.kind === 'boolean' && b.kind === 'integer')) return b;
  if (widens(b, a) || (b.kind === 'boolean' && a.kind === 'integer')) return a;
  if (a.kind !== 'integer' || b.kind !== 'integer') return undefined;
  return [SMALLINT, INTEGER, BIGINT, HUGEINT].find((type) => widens(a, type) && widens(b, type));
}

type Combiner = (left: Operand, right: Operand) => SqlType | undefined;

/** Lists and maps meet part by part, and structs in one that has the fields of both. */
function combineNested(a: SqlType, b: SqlType, combiner: Combiner): SqlType | undefined {
  const [left, right] = [childrenOf(a), childrenOf(b)];
  const byPlace = goByPlace(left, right);
  if (byPlace && left.length !== right.length) return undefined;
  const [inRight, inLeft] = [placesIn(right, left), placesIn(left, right)];
  const parts: Field[] = [];
  for (const [i, part] of left.entries()) {
    const other = right[byPlace ? i : inRight[i]] as Field | undefined;
    const type = other ? fold([{ type: part.type }, { type: other.type }], combiner) : part.type;
    if (!type) return undefined;
    parts.push({ name: part.name || (other?.name ?? ''), type });
  }
  return withChildren(a, byPlace ? parts : [...parts, ...right.filter((_, i) => inLeft[i] < 0)]);
}

function fold(operands: readonly Operand[], combiner: Combiner): SqlType | undefined {
  let common: Operand = { type: NULL };
  for (const operand of operands) {
    if (operand.type.kind === 'null' || (isStringLiteral(common) && isStringLiteral(operand))) continue;
    const [a, b] = [common.type, operand.type];
    const type =
      a.kind === b.kind && isNested(a) && !sameType(a, b) ? combineNested(a, b, combiner) : combiner(common, operand);
    if (!type) return undefined;
    common = common.type.kind === 'null' ? operand : { type };
  }
  return common.type;
}

/** The type in which the branches of a CASE, or the like, meet; nothing where that needs a CAST. */
export const commonType = (operands: readonly Operand[]): SqlType | undefined => fold(operands, combine);

/** The type in which the inputs of a UNION meet: there, anything can become text. */
export const unionType = (types: readonly SqlType[]): SqlType | undefined =>
  fold(
    types.map((type) => ({ type })),
    (left, right) => {
      const [a, b] = [left.type, right.type];
      if (a.kind === 'varchar' || b.kind === 'varchar')
        return [a, b].find(({ kind }) => kind === 'blob' || kind === 'uuid') ?? VARCHAR;
      if (a.kind === 'boolean' && isNumeric(b)) return b;
      return b.kind === 'boolean' && isNumeric(a) ? a : combine(left, right);
    },
  );

/** The type in which values are compared. A test of `equality` also reads text as the other side's type. */
export const comparisonType = (operands: readonly Operand[], equality: boolean): SqlType | undefined =>
  fold(operands, (left, right) => {
    const [a, b] = [left.type, right.type];
    if (a.kind === 'decimal' && b.kind === 'decimal') return commonDecimal(a, b, true);
    const type = combine(left, right);
    if (type || !equality) return type;
    return a.kind === 'varchar' ? b : b.kind === 'varchar' ? a : unionType([a, b]);
  });
