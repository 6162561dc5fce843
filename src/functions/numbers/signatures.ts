import { floating, type Compiled } from '../../codegen/value';
import { present } from '../../core/errors';
import type { Facts, Range } from '../../core/facts';
import {
  BIGINT,
  decimalType,
  DOUBLE,
  FLOAT,
  HUGEINT,
  INTEGER,
  isExact,
  MAX_PRECISION,
  SMALLINT,
  TINYINT,
  UBIGINT,
  UINTEGER,
  USMALLINT,
  UTINYINT,
  type DecimalType,
  type SqlType,
} from '../../core/types';
import type { F64 } from '../../wasm/expressions';
import { asDecimal } from '../coercion';
import type { Argument, Signature } from '../definition';
import { refuse, takes, type Rule } from '../entries';

export const signedTypes = [INTEGER, BIGINT, HUGEINT, SMALLINT, TINYINT];
export const integerTypes = [...signedTypes, UTINYINT, USMALLINT, UINTEGER, UBIGINT];
export const floatingTypes = [DOUBLE, FLOAT];

export const unary = (type: SqlType): Signature => takes([type], type);
export const binary = (type: SqlType): Signature => takes([type, type], type);

export const scaleOf = (type: SqlType): number => (type.kind === 'decimal' ? type.scale : 0);
export const storedRange = (facts: Facts): Range => present(facts.range, 'a value that is stored as an integer');

/** A result of FLOAT or DOUBLE, rounded to its type. */
export const floatingResult = (type: SqlType, value: F64): Compiled =>
  floating(type, type.kind === 'float' ? value.roundToFloat() : value);

export const unaryDecimal: Rule = (args) => (args[0]?.type.kind === 'decimal' ? unary(args[0].type) : undefined);

/** Two exact arguments as decimals, where at least one is. A NULL takes the other's type. */
function decimalPair(args: readonly Argument[]): DecimalType[] | undefined {
  const decimal = args.find(({ type }) => type.kind === 'decimal');
  if (!decimal || args.length !== 2) return undefined;
  const types = args.map(({ type }) => (type.kind === 'null' ? decimal.type : type));
  return types.every(isExact) ? types.map(asDecimal) : undefined;
}

/** A result is kept to 18 digits where its operands are, so that it stays in 64 bits. Overflow is then an error. */
const LONG_PRECISION = 18;
const precisionLimit = (types: readonly DecimalType[]): number =>
  types.every(({ precision }) => precision <= LONG_PRECISION) ? LONG_PRECISION : MAX_PRECISION;

/** Brings both operands to one scale. */
function aligned(types: readonly DecimalType[], precisionOf: (needed: number) => number): Signature {
  const scale = Math.max(...types.map((type) => type.scale));
  const whole = Math.max(...types.map((type) => type.precision - type.scale));
  const returns = decimalType(precisionOf(whole + scale), scale);
  return takes(
    types.map((type) => (type.scale === scale ? type : returns)),
    returns,
  );
}

export const decimalSum: Rule = (args) => {
  const types = decimalPair(args);
  return types && aligned(types, (needed) => Math.min(needed + 1, precisionLimit(types)));
};

export const decimalRemainder: Rule = (args) => {
  const types = decimalPair(args);
  const signature = types && aligned(types, (needed) => needed);
  return signature && (signature.returns as DecimalType).precision <= MAX_PRECISION ? signature : undefined;
};

export const decimalProduct: Rule = (args) => {
  const types = decimalPair(args);
  if (!types) return undefined;
  const scale = types[0].scale + types[1].scale;
  if (scale > MAX_PRECISION)
    refuse(`This product needs ${scale} digits after the point, and a DECIMAL has ${MAX_PRECISION}. Cast to DOUBLE.`);
  const limit = scale < LONG_PRECISION ? precisionLimit(types) : MAX_PRECISION;
  return takes(types, decimalType(Math.min(types[0].precision + types[1].precision, limit), scale));
};
