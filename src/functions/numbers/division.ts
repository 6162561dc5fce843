/** Division and rounding of stored integers, to go with the arithmetic of `codegen/exact.ts`. */
import { equal } from '../../codegen/comparison';
import type { Emitter } from '../../codegen/emitter';
import { add, exactConstant, exceedsLong, lessThan, multiply, viaBigInt, type Exact } from '../../codegen/exact';
import { asI32, asI64, INT32, INT64, integer, notNull, rangeOf, type Compiled } from '../../codegen/value';
import { clamp, signedRange, spanOf, within, type Range } from '../../core/facts';
import { HUGEINT } from '../../core/types';
import { f64, type F64, type I32 } from '../../wasm/expressions';

export const holds = ([min, max]: Range, value: bigint): boolean => min <= value && value <= max;
export const magnitude = (value: bigint): bigint => (value < 0n ? -value : value);

export function quotientRange(a: Range, b: Range): Range {
  const divisors = [...b, -1n, 1n].filter((divisor) => divisor !== 0n && holds(b, divisor));
  return divisors.length ? spanOf(divisors.flatMap((divisor) => [a[0] / divisor, a[1] / divisor])) : [0n, 0n];
}

export function remainderRange(a: Range, b: Range): Range {
  const most = spanOf([1n, ...b.map(magnitude)])[1] - 1n;
  return clamp(spanOf([0n, ...a]), [-most, most]);
}

/** A value that is known to be a constant is built into the code, where the engine divides by multiplying. */
const builtIn = (value: Compiled): Compiled =>
  rangeOf(value)[0] === rangeOf(value)[1] ? exactConstant(rangeOf(value)[0]) : value;

function divideBy(emitter: Emitter, op: 'div' | 'rem', a: Compiled, divisor: Compiled, range: Range): Exact {
  const b = builtIn(divisor);
  const reach = spanOf([...rangeOf(a), ...rangeOf(b), ...range]);
  const isUnsigned = reach[0] >= 0n;
  const method = isUnsigned ? (`${op}U` as const) : op;
  if (within(reach, INT32)) return { value: integer(HUGEINT, emitter.f.let(asI32(a)[method](asI32(b))), range) };
  if (within(reach, INT64)) return { value: integer(HUGEINT, emitter.f.let(asI64(a)[method](asI64(b))), range) };

  const result = emitter.choose(HUGEINT, (give) => {
    const needsWide = [exceedsLong(a), exceedsLong(b)].reduce<I32>(
      (any, flag) => (flag ? any.or(flag) : any),
      asI64(a).eq(INT64[0]),
    );
    emitter.f.rarely(needsWide, () => give(viaBigInt(emitter, op === 'div' ? (x, y) => x / y : (x, y) => x % y, a, b)));
    give(integer(HUGEINT, asI64(a)[op](asI64(b))));
  });
  const limits = signedRange(128);
  return {
    value: { ...notNull(result), range: clamp(range, limits) },
    overflowed: within(range, limits) ? undefined : result.isNull,
  };
}

// These round towards zero. The divisor is not zero.

export const quotient = (emitter: Emitter, a: Compiled, b: Compiled): Exact =>
  divideBy(emitter, 'div', a, b, quotientRange(rangeOf(a), rangeOf(b)));

export const remainder = (emitter: Emitter, a: Compiled, b: Compiled): Exact =>
  divideBy(emitter, 'rem', a, b, remainderRange(rangeOf(a), rangeOf(b)));

export const isZero = (emitter: Emitter, value: Compiled): I32 => equal(emitter, value, exactConstant(0n));
export const isNegative = (value: Compiled): I32 => lessThan(value, exactConstant(0n));

/** `round` takes a half away from zero. */
export type Rounding = 'round' | 'trunc' | 'floor' | 'ceil';

/** The remainders at which a quotient moves down and up by one. */
function thresholds(divisor: bigint, rounding: Rounding): Range {
  if (rounding === 'round') return [-divisor / 2n, divisor / 2n];
  return [rounding === 'floor' ? -1n : -divisor, rounding === 'ceil' ? 1n : divisor];
}

/** The range of `rescale`'s result. */
export function rescaledRange(range: Range, digits: number, rounding: Rounding = 'round'): Range {
  const power = 10n ** BigInt(Math.abs(digits));
  if (digits >= 0) return [range[0] * power, range[1] * power];
  const [down, up] = thresholds(power, rounding);
  return spanOf(range.map((end) => end / power + BigInt(end % power >= up) - BigInt(end % power <= down)));
}

/** Multiplies by 10^`digits`, which is between -38 and 38. */
export function rescale(emitter: Emitter, value: Compiled, digits: number, rounding: Rounding = 'round'): Exact {
  if (digits === 0) return { value };
  const power = 10n ** BigInt(Math.abs(digits));
  if (digits > 0) return multiply(emitter, value, exactConstant(power));
  const whole = quotient(emitter, value, exactConstant(power));
  if (rounding === 'trunc') return whole;
  const rest = remainder(emitter, value, exactConstant(power)).value;
  const [down, up] = thresholds(power, rounding).map(exactConstant);
  const step = integer(HUGEINT, emitter.f.let(lessThan(down, rest).sub(lessThan(rest, up))), [-1n, 1n]);
  const range = rescaledRange(rangeOf(value), digits, rounding);
  return { value: { ...add(emitter, whole.value, step).value, range } };
}

/** The largest double below a half, since adding a half itself would round that one up. */
const NEARLY_HALF = 0.5 - 2 ** -54;

/** `value` is used twice. */
export const roundDouble = (value: F64, rounding: Rounding = 'round'): F64 =>
  rounding === 'round' ? value.add(f64(NEARLY_HALF).copySign(value)).trunc() : value[rounding]();
