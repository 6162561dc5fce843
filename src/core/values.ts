import type { SqlType } from './types';

export interface Interval {
  readonly months: number;
  readonly days: number;
  readonly micros: bigint;
}

/**
 * One SQL value in JavaScript. Its type decides the form:
 *
 * | Type                                         | Form                                            |
 * | -------------------------------------------- | ----------------------------------------------- |
 * | BOOLEAN                                      | boolean                                         |
 * | integers that fit 32 signed bits             | number                                          |
 * | UINTEGER, BIGINT, UBIGINT, HUGEINT           | bigint                                          |
 * | DECIMAL                                      | bigint, unscaled                                |
 * | FLOAT, DOUBLE                                | number; a FLOAT is already rounded to 32 bits   |
 * | DATE                                         | number of days since 1970                       |
 * | TIME, TIMESTAMP, TIMESTAMPTZ                 | bigint microseconds since midnight or 1970 UTC  |
 * | UUID                                         | bigint: its 128 bits less 2^127, so order holds |
 * | VARCHAR, BLOB, INTERVAL                      | string, Uint8Array, Interval                    |
 * | list, struct, map                            | array: elements, fields, or [key, value] pairs  |
 */
export type Value = null | boolean | number | bigint | string | Uint8Array | Interval | readonly Value[];

/**
 * How a type's values lie in a vector. An `i128` is two 64-bit words, the low one first. An INTERVAL keeps its
 * microseconds in the low word, and its months and then its days in the halves of the high one. A nested value is
 * `bytes` within the executor, and has a vector of its own kind outside it.
 */
export type Layout = 'i32' | 'i64' | 'i128' | 'f64' | 'bytes';

export function layoutOf(type: SqlType): Layout {
  switch (type.kind) {
    case 'null':
    case 'boolean':
    case 'date':
      return 'i32';
    case 'integer': {
      const signedBits = type.bits + (type.signed ? 0 : 1);
      return signedBits <= 32 ? 'i32' : signedBits <= 64 ? 'i64' : 'i128';
    }
    case 'decimal':
      return type.precision <= 18 ? 'i64' : 'i128';
    case 'time':
    case 'timestamp':
    case 'timestamptz':
      return 'i64';
    case 'uuid':
    case 'interval':
      return 'i128';
    case 'float':
    case 'double':
      return 'f64';
    case 'varchar':
    case 'blob':
    case 'list':
    case 'struct':
    case 'map':
      return 'bytes';
  }
}

/** The integer that stands for a value whose layout is `i32`, `i64` or `i128`. */
export function toInteger(value: Value): bigint {
  if (typeof value !== 'object') return BigInt(value);
  const { months, days, micros } = value as Interval;
  return (BigInt(days) << 96n) | (BigInt(months >>> 0) << 64n) | BigInt.asUintN(64, micros);
}

/** The inverse of `toInteger`. */
export function fromInteger(integer: bigint, type: SqlType): Value {
  if (type.kind === 'boolean') return integer !== 0n;
  if (type.kind === 'interval') {
    const months = Number(BigInt.asIntN(32, integer >> 64n));
    return { months, days: Number(integer >> 96n), micros: BigInt.asIntN(64, integer) };
  }
  return layoutOf(type) === 'i32' ? Number(integer) : integer;
}

export const MICROS_PER_DAY = 86_400_000_000n;

/** The length by which intervals compare: a month counts as 30 days. */
export const intervalMicros = ({ months, days, micros }: Interval): bigint =>
  (BigInt(months) * 30n + BigInt(days)) * MICROS_PER_DAY + micros;

/** Surrogates stand for code points above every other UTF-16 unit. */
const codePointRank = (unit: number): number => (unit < 0xd800 ? unit : unit < 0xe000 ? unit + 0x2000 : unit - 0x800);

function compareText(a: string, b: string): number {
  for (let i = 0, end = Math.min(a.length, b.length); i < end; i++) {
    const [x, y] = [a.charCodeAt(i), b.charCodeAt(i)];
    if (x !== y) return codePointRank(x) - codePointRank(y);
  }
  return a.length - b.length;
}

function compareBytes(a: Uint8Array, b: Uint8Array): number {
  for (let i = 0, end = Math.min(a.length, b.length); i < end; i++) if (a[i] !== b[i]) return a[i] - b[i];
  return a.length - b.length;
}

function compareItems(a: readonly Value[], b: readonly Value[]): number {
  for (let i = 0, end = Math.min(a.length, b.length); i < end; i++) {
    const order = compareValues(a[i], b[i]);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

/** SQL's order of two values of one type: text by code point, NaN above every number, NULL last, also within a list. */
export function compareValues(a: Value, b: Value): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  if (typeof a === 'string') return compareText(a, b as string);
  if (a instanceof Uint8Array) return compareBytes(a, b as Uint8Array);
  if (Array.isArray(a)) return compareItems(a, b as readonly Value[]);
  if (typeof a === 'object') return compareValues(intervalMicros(a as Interval), intervalMicros(b as Interval));
  return a < b ? -1 : a > b ? 1 : Number(a !== a) - Number(b !== b);
}
