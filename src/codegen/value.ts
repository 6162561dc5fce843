import { assert, present } from '../core/errors';
import { clamp, rangeOfType, signedRange, within, type Facts, type Range } from '../core/facts';
import { BOOLEAN, type SqlType } from '../core/types';
import { layoutOf, type Layout } from '../core/values';
import { i32, type F64, type I32, type I64 } from '../wasm/expressions';

export interface Wide {
  readonly low: I64;
  readonly high: I64;
}

export interface Bytes {
  readonly start: I32;
  readonly length: I32;
}

type Form =
  | { readonly form: 'i32'; readonly value: I32 }
  | { readonly form: 'i64'; readonly value: I64 }
  | ({ readonly form: 'i128' } & Wide)
  | { readonly form: 'f64'; readonly value: F64 }
  /** `lasting` bytes stay where they are until the query ends; others only until the batch does. */
  | ({ readonly form: 'bytes'; readonly lasting?: boolean } & Bytes);

/**
 * A SQL value in compiled code. An integer, decimal, date or time is held in any form that its proven range fits,
 * whatever its type, so read it through `asI32`, `asI64` or `asWide`. The parts of a value that a function is given
 * are named locals, which cost nothing to use twice. What lies under a NULL means nothing, but the
 * address of NULL text can still be read from, as hashing and sorting do.
 */
export type Compiled = Form & {
  readonly type: SqlType;
  /** 0 or 1; absent where the value is never NULL. */
  readonly isNull?: I32;
  readonly range?: Range;
};

export const INT32 = signedRange(32);
export const INT64 = signedRange(64);

/** The narrowest form that holds every value that the facts allow. */
export function formOf({ type, range }: Pick<Facts, 'type' | 'range'>): Layout {
  if (!range) return layoutOf(type);
  return within(range, INT32) ? 'i32' : within(range, INT64) ? 'i64' : 'i128';
}

export const factsOfCompiled = ({ type, isNull, range }: Compiled): Facts => ({
  type,
  nullable: isNull !== undefined,
  range,
});
export const rangeOf = (value: Compiled): Range => present(value.range, 'a value that is stored as an integer');

/** An integer-stored value. Without a `range`, it is any value of the type that fits the form. */
export function integer(type: SqlType, value: I32 | I64 | Wide, range?: Range): Compiled {
  const limits = range ?? present(rangeOfType(type), 'a type that is stored as an integer');
  if ('low' in value) return { type, form: 'i128', low: value.low, high: value.high, range: limits };
  if (value.type === 'i32') return { type, form: 'i32', value, range: clamp(limits, INT32) };
  return { type, form: 'i64', value, range: clamp(limits, INT64) };
}

/** `value` is 0 or 1. */
export const boolean = (value: I32): Compiled => integer(BOOLEAN, value);
export const floating = (type: SqlType, value: F64): Compiled => ({ type, form: 'f64', value });
export const bytes = (type: SqlType, start: I32, length: I32): Compiled => ({ type, form: 'bytes', start, length });

/** The same value, NULL also where `condition`, which is 0 or 1, holds. */
export const nullWhere = (value: Compiled, condition: I32 | undefined): Compiled =>
  condition ? { ...value, isNull: value.isNull?.or(condition) ?? condition } : value;

export const notNull = (value: Compiled): Compiled => (value.isNull ? { ...value, isNull: undefined } : value);
export const nullFlag = (value: Compiled): I32 => value.isNull ?? i32(0);

/** 1 where any of the values is NULL; absent where none can be. */
export function anyNull(values: readonly Compiled[]): I32 | undefined {
  const flags = values.flatMap((value) => value.isNull ?? []);
  return flags.length ? flags.reduce((a, b) => a.or(b)) : undefined;
}

/** 1 for TRUE, and 0 for FALSE and NULL. */
export const isTrue = (value: Compiled): I32 => (value.isNull ? asI32(value).and(value.isNull.isZero()) : asI32(value));

/** The low 32 bits. */
export const asI32 = (value: Compiled): I32 => (value.form === 'i32' ? value.value : asI64(value).toI32());

/** The low 64 bits. */
export function asI64(value: Compiled): I64 {
  if (value.form === 'i32') return value.value.toI64();
  if (value.form === 'i64') return value.value;
  assert(value.form === 'i128', 'an integer');
  return value.low;
}

export function asWide(value: Compiled): Wide {
  return value.form === 'i128' ? value : { low: asI64(value), high: asI64(value).shr(63) };
}

export function asF64(value: Compiled): F64 {
  assert(value.form === 'f64', 'a floating-point number');
  return value.value;
}

export function asBytes(value: Compiled): Bytes {
  assert(value.form === 'bytes', 'text or a blob');
  return value;
}

/** The Wasm values that hold `value` in a form, which its range must fit. */
export function partsOf(value: Compiled, form: Layout = value.form): (I32 | I64 | F64)[] {
  switch (form) {
    case 'i32':
      return [asI32(value)];
    case 'i64':
      return [asI64(value)];
    case 'i128':
      return [asWide(value).low, asWide(value).high];
    case 'f64':
      return [asF64(value)];
    case 'bytes':
      return [asBytes(value).start, asBytes(value).length];
  }
}

export const partTypes = {
  i32: ['i32'],
  i64: ['i64'],
  i128: ['i64', 'i64'],
  f64: ['f64'],
  bytes: ['i32', 'i32'],
} as const;

/** The inverse of `partsOf`. */
export function fromParts(
  { type, range }: Pick<Facts, 'type' | 'range'>,
  form: Layout,
  [first, second]: readonly (I32 | I64 | F64)[],
  isNull?: I32,
): Compiled {
  if (form === 'i128') return { type, range, isNull, form, low: first as I64, high: second as I64 };
  if (form === 'bytes') return { type, isNull, form, start: first as I32, length: second as I32 };
  return { type, range, isNull, form, value: first } as Compiled;
}
