import { present } from '../core/errors';
import { clamp, rangeOfType, signedRange, spanOf, within, type Range } from '../core/facts';
import { DOUBLE, HUGEINT, type SqlType } from '../core/types';
import { i32, i64, type F64, type I32, type I64 } from '../wasm/expressions';
import type { Emitter } from './emitter';
import { routine } from './routine';
import {
  asF64,
  asI32,
  asI64,
  asWide,
  floating,
  formOf,
  INT32,
  INT64,
  integer,
  rangeOf,
  type Compiled,
  type Wide,
} from './value';

/**
 * Arithmetic on the integers that values are stored as, in the narrowest form that their ranges allow. A result is
 * typed HUGEINT whatever went in, until `fitInto` gives it a type. No operand is NULL.
 */
export interface Exact {
  readonly value: Compiled;
  /** 1 where the true result does not fit 128 bits; absent where it always does. */
  readonly overflowed?: I32;
}

const INT128 = signedRange(128);

export const sumRange = (a: Range, b: Range): Range => [a[0] + b[0], a[1] + b[1]];
export const differenceRange = (a: Range, b: Range): Range => [a[0] - b[1], a[1] - b[0]];
export const productRange = (a: Range, b: Range): Range => spanOf([a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]]);

/** An integer that is built into the code. */
export function exactConstant(value: bigint): Compiled {
  const range: Range = [value, value];
  if (within(range, INT32)) return integer(HUGEINT, i32(Number(value)), range);
  return integer(HUGEINT, within(range, INT64) ? i64(value) : { low: i64(value), high: i64(value >> 64n) }, range);
}

/** Wrapping arithmetic is right in any form that holds the result, whatever the operands need. */
function narrow(
  emitter: Emitter,
  op: 'add' | 'sub' | 'mul',
  a: Compiled,
  b: Compiled,
  range: Range,
): Exact | undefined {
  const form = formOf({ type: HUGEINT, range });
  if (form === 'i128') return undefined;
  const isSmall = form === 'i32' && a.form === 'i32' && b.form === 'i32';
  const value = isSmall ? emitter.f.let(asI32(a)[op](asI32(b))) : emitter.f.let(asI64(a)[op](asI64(b)));
  return { value: integer(HUGEINT, value, range) };
}

const wideResult = (value: Wide, range: Range, overflowed: I32): Exact => ({
  value: integer(HUGEINT, value, clamp(range, INT128)),
  overflowed: within(range, INT128) ? undefined : overflowed,
});

/** `range` is for a caller that knows more of the sum than the operands' ranges tell. */
export function add(emitter: Emitter, a: Compiled, b: Compiled, range = sumRange(rangeOf(a), rangeOf(b))): Exact {
  const result = narrow(emitter, 'add', a, b, range);
  if (result) return result;
  const [x, y] = [asWide(a), asWide(b)];
  const low = emitter.f.let(x.low.add(y.low));
  const high = emitter.f.let(x.high.add(y.high).add(low.ltU(x.low).toI64U()));
  return wideResult({ low, high }, range, x.high.xor(high).and(y.high.xor(high)).lt(0));
}

export function subtract(emitter: Emitter, a: Compiled, b: Compiled): Exact {
  const range = differenceRange(rangeOf(a), rangeOf(b));
  const result = narrow(emitter, 'sub', a, b, range);
  if (result) return result;
  const [x, y] = [asWide(a), asWide(b)];
  const low = emitter.f.let(x.low.sub(y.low));
  const high = emitter.f.let(x.high.sub(y.high).sub(x.low.ltU(y.low).toI64U()));
  return wideResult({ low, high }, range, x.high.xor(y.high).and(x.high.xor(high)).lt(0));
}

/** The high half of a signed product, from the products of 32-bit halves. */
export const multiplyHigh = routine('multiplyHigh', ['i64', 'i64'], 'i64', (f, a, b) => {
  const lowHalf = (word: I64): I64 => word.and(0xffff_ffffn);
  const middle = f.let(
    a
      .shr(32)
      .mul(lowHalf(b))
      .add(lowHalf(a).mul(lowHalf(b)).shrU(32)),
  );
  const other = lowHalf(a).mul(b.shr(32)).add(lowHalf(middle));
  return a.shr(32).mul(b.shr(32)).add(middle.shr(32)).add(other.shr(32));
});

/** 1 where the value needs more than 64 bits; absent where it never does. */
export function exceedsLong(value: Compiled): I32 | undefined {
  return value.form === 'i128' && !within(rangeOf(value), INT64) ? value.high.ne(value.low.shr(63)) : undefined;
}

/** Computes with BigInt in TypeScript, for the rare operands that need all 128 bits. NULL where the result does not fit. */
export function viaBigInt(emitter: Emitter, compute: (...args: bigint[]) => bigint, ...args: Compiled[]): Compiled {
  const run = (...values: bigint[]): bigint | null => {
    const result = compute(...values);
    return BigInt.asIntN(128, result) === result ? result : null;
  };
  return emitter.host(
    run,
    args.map((arg) => ({ ...arg, type: HUGEINT })),
    HUGEINT,
    true,
  );
}

export function multiply(emitter: Emitter, a: Compiled, b: Compiled): Exact {
  const { f } = emitter;
  const range = productRange(rangeOf(a), rangeOf(b));
  const result = narrow(emitter, 'mul', a, b, range);
  if (result) return result;
  const product = emitter.choose(HUGEINT, (give) => {
    const wide = [a, b].flatMap((operand) => exceedsLong(operand) ?? []);
    if (wide.length)
      f.rarely(
        wide.reduce((x, y) => x.or(y)),
        () => give(viaBigInt(emitter, (x, y) => x * y, a, b)),
      );
    const [x, y] = [f.let(asI64(a)), f.let(asI64(b))];
    const low = f.let(x.mul(y));
    const spareBits = (word: I64): I64 => word.xor(word.shr(63)).leadingZeros();
    f.rarely(spareBits(x).add(spareBits(y)).lt(66), () =>
      give(integer(HUGEINT, { low, high: emitter.call(multiplyHigh, x, y) })),
    );
    give(integer(HUGEINT, low));
  });
  return wideResult(asWide(product), range, product.isNull ?? i32(0));
}

/** Whether `a < b`, for integers in any forms. */
export function lessThan(a: Compiled, b: Compiled): I32 {
  const form = formOf({ type: HUGEINT, range: spanOf([...rangeOf(a), ...rangeOf(b)]) });
  if (form === 'i32') return asI32(a).lt(asI32(b));
  if (form === 'i64') return asI64(a).lt(asI64(b));
  const [x, y] = [asWide(a), asWide(b)];
  return x.high.eq(y.high).select(x.low.ltU(y.low), x.high.lt(y.high));
}

/**
 * Gives a result its type. `misfit` is 1 where the type cannot hold it, and is absent where the ranges prove that it
 * can; the caller fails or gives NULL there.
 */
export function fitInto(type: SqlType, { value, overflowed }: Exact): { value: Compiled; misfit?: I32 } {
  const [range, limits] = [rangeOf(value), present(rangeOfType(type), 'a type that is stored as an integer')];
  const faults = overflowed ? [overflowed] : [];
  const isWide = within(limits, INT64) ? exceedsLong(value) : undefined;
  if (isWide) {
    const low = integer(HUGEINT, asI64(value), range);
    return fitInto(type, { value: low, overflowed: overflowed?.or(isWide) ?? isWide });
  }
  if (range[0] < limits[0]) faults.push(lessThan(value, exactConstant(limits[0])));
  if (range[1] > limits[1]) faults.push(lessThan(exactConstant(limits[1]), value));
  return {
    value: { ...value, type, range: clamp(range, limits) },
    misfit: faults.length ? faults.reduce((a, b) => a.or(b)) : undefined,
  };
}

/** The double nearest to a stored integer. */
export function toDouble(emitter: Emitter, value: Compiled): F64 {
  const isWide = exceedsLong(value);
  if (!isWide) return asI64(value).toF64();
  const result = emitter.choose(DOUBLE, (give) => {
    emitter.f.rarely(isWide, () => give(emitter.host(Number, [{ ...value, type: HUGEINT }], DOUBLE, false)));
    give(floating(DOUBLE, asI64(value).toF64()));
  });
  return asF64(result);
}
