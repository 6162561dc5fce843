import { LochanError } from '../../core/errors';
import { BIGINT, decimalType, DOUBLE, HUGEINT, INTEGER, MAX_PRECISION } from '../../core/types';
import { pliable } from '../compose';
import { literal, type Expr } from '../expression';
import type { Constant, Environment } from './environment';

/** The narrowest of INTEGER, BIGINT and HUGEINT; with a point, a DECIMAL of the digits written; else a DOUBLE. */
export function bindNumber(text: string): Expr {
  const point = text.indexOf('.');
  const number = Number(text);
  if (/e/i.test(text)) return literal(number, DOUBLE);
  if (point >= 0) {
    const digits = text.length - 1 - Number(text.startsWith('-'));
    if (digits > MAX_PRECISION) return literal(number, DOUBLE);
    return literal(BigInt(text.replace('.', '')), decimalType(digits, text.length - point - 1));
  }
  if (Math.abs(number) < 2 ** 31) return pliable(number | 0, INTEGER);
  const integer = BigInt(text);
  if (BigInt.asIntN(64, integer) === integer) return pliable(integer, BIGINT);
  return BigInt.asIntN(128, integer) === integer ? pliable(integer, HUGEINT) : literal(number, DOUBLE);
}

const isList = (parameters: Environment['parameters']): parameters is readonly Constant[] => Array.isArray(parameters);

/** A parameter is as pliable as the literal that would spell it. */
export function bindParameter({ parameters = [] }: Environment, name: string): Expr {
  const constant: Constant | undefined = isList(parameters)
    ? parameters[Number(name) - 1]
    : Object.entries(parameters).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
  if (!constant) throw new LochanError('invalid_argument', `No value was given for the parameter $${name}.`);
  return pliable(constant.value, constant.type);
}
