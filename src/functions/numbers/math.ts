import type { Routine } from '../../codegen/routine';
import { asF64, boolean, floating } from '../../codegen/value';
import { LochanError } from '../../core/errors';
import { formatValue } from '../../core/format';
import { BIGINT, BOOLEAN, DOUBLE, HUGEINT, INTEGER, type IntegerType } from '../../core/types';
import { i32, type F64, type I32 } from '../../wasm/expressions';
import type { ScalarFunction, ScalarOverload } from '../definition';
import { emitted, hosted, macro, scalar, takes, taking, TOTAL, type Traits } from '../entries';
import { overflowError } from '../overflow';
import { calendarTypes, isInfinite } from '../time/moment';
import { magnitude } from './division';
import { gamma, logGamma } from './gamma';
import { binary, floatingTypes, unary } from './signatures';

/** The arguments that a function refuses, and what it needs instead. NaN is never refused. */
type Domain = readonly [isOutside: (x: number) => boolean, needs: string];

const POSITIVE: Domain = [(x) => x <= 0, 'a number above zero'];
const UNIT: Domain = [(x) => Math.abs(x) > 1, 'a number from -1 to 1'];
const FINITE: Domain = [(x) => Math.abs(x) === Infinity, 'a finite number'];
const NOT_ZERO: Domain = [(x) => x === 0, 'a number other than zero'];

const outOfDomain = (name: string, x: number, needs: string): LochanError =>
  new LochanError('invalid_argument', `${name} needs ${needs}; ${formatValue(x, DOUBLE)} is out of range.`);

const guarded =
  (name: string, compute: (x: number) => number, ...domains: Domain[]) =>
  (x: number): number => {
    for (const [isOutside, needs] of domains) if (isOutside(x)) throw outOfDomain(name, x, needs);
    return compute(x);
  };

/** Calls `compute` directly. It must give no finite number for the arguments that need more care. */
function direct(name: string, compute: (...args: number[]) => number): Traits['shortcut'] {
  const call: Routine<'f64'[], 'f64'> = {
    name,
    parameters: new Array<'f64'>(compute.length).fill('f64'),
    result: 'f64',
    code: compute,
  };
  return () => (emitter, args, decline) => {
    const result = emitter.call(call, ...args.map(asF64));
    decline(result.abs().lt(Infinity).isZero());
    return floating(DOUBLE, result);
  };
}

const real = (name: string, help: string, compute: (x: number) => number, ...domains: Domain[]): ScalarFunction =>
  scalar(`${name}(x)`, help, [
    hosted(unary(DOUBLE), guarded(name, compute, ...domains), {
      total: domains.length === 0,
      shortcut: direct(name, compute),
    }),
  ]);

const scaling = (factor: number): ScalarOverload =>
  emitted(unary(DOUBLE), (_, [x]) => floating(DOUBLE, asF64(x).mul(factor)), TOTAL);

const floatingTests = (test: (x: F64) => I32): ScalarOverload[] =>
  floatingTypes.map((type) => emitted(takes([type], BOOLEAN), (_, [x]) => boolean(test(asF64(x))), TOTAL));

const infinityTests = (expected: number): ScalarOverload[] =>
  calendarTypes.map((type) =>
    emitted(takes([type], BOOLEAN), (_, [value]) => boolean((isInfinite(value) ?? i32(0)).eq(expected)), TOTAL),
  );

const squareRoot = emitted(unary(DOUBLE), (emitter, args) => {
  emitter.failIf(asF64(args[0]).lt(0), args, (x: number) => outOfDomain('sqrt', x, 'a number that is not negative'));
  return floating(DOUBLE, asF64(args[0]).sqrt());
});

/** Unlike JavaScript, C gives 1 for any power of 1, and for -1 to an infinite one. */
const power = (x: number, y: number): number => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y);

const log10 = guarded('log', Math.log10, POSITIVE);
const logOfBase = guarded('log', log10, [(base) => base === 1, 'a base other than 1']);

function greatestDivisor(a: bigint, b: bigint): bigint {
  while (b !== 0n) [a, b] = [b, a % b];
  return magnitude(a);
}

const leastMultiple = (a: bigint, b: bigint): bigint => (a && b ? magnitude(a * b) / greatestDivisor(a, b) : 0n);

const integerPairs = (name: string, compute: (a: bigint, b: bigint) => bigint): ScalarOverload[] =>
  [BIGINT, HUGEINT].map((type: IntegerType) =>
    hosted(binary(type), (a: bigint, b: bigint) => {
      const result = compute(a, b);
      if (BigInt.asIntN(type.bits, result) === result) return result;
      throw overflowError(name, [String(a), String(b)], type);
    }),
  );

const LARGEST_FACTORIAL = 33;

function factorial(n: number): bigint {
  if (n < 0) throw outOfDomain('factorial', n, 'a number that is not negative');
  if (n > LARGEST_FACTORIAL) throw overflowError('factorial', [String(n)], HUGEINT);
  return n < 2 ? 1n : BigInt(n) * factorial(n - 1);
}

/** Neighbouring floating-point numbers of one sign have neighbouring bits. */
function nextAfter(x: number, towards: number, isFloat: boolean): number {
  if (x === towards || Number.isNaN(x - towards)) return x === towards ? towards : NaN;
  if (x === 0) return Math.sign(towards) * (isFloat ? 2 ** -149 : Number.MIN_VALUE);
  const step = x < towards === x > 0 ? 1 : -1;
  const cell = isFloat ? Float32Array.of(x) : Float64Array.of(x);
  if (isFloat) new Int32Array(cell.buffer)[0] += step;
  else new BigInt64Array(cell.buffer)[0] += BigInt(step);
  return cell[0];
}

export const mathFunctions = [
  scalar(
    'pow(x, y)',
    '`x` to the power `y`; also `x ^ y` and `x ** y`.',
    [hosted(binary(DOUBLE), power, { total: true, shortcut: direct('pow', Math.pow) })],
    {
      aliases: ['power'],
    },
  ),
  scalar('sqrt(x)', 'The square root.', [squareRoot]),
  real('cbrt', 'The cube root.', Math.cbrt),
  real('exp', 'e to the power `x`.', Math.exp),
  real('ln', 'The natural logarithm.', Math.log, POSITIVE),
  real('log2', 'The logarithm to base 2.', Math.log2, POSITIVE),
  real('log10', 'The logarithm to base 10.', Math.log10, POSITIVE),
  scalar('log([base, ]x)', 'The logarithm, to base 10 unless another is given.', [
    hosted(unary(DOUBLE), log10, { shortcut: direct('log', Math.log10) }),
    hosted(binary(DOUBLE), (base: number, x: number) => log10(x) / logOfBase(base)),
  ]),
  real('sin', 'The sine of an angle in radians.', Math.sin, FINITE),
  real('cos', 'The cosine of an angle in radians.', Math.cos, FINITE),
  real('tan', 'The tangent of an angle in radians.', Math.tan, FINITE),
  real('cot', 'The cotangent of an angle in radians.', (x) => 1 / Math.tan(x), FINITE, NOT_ZERO),
  real('asin', 'The inverse sine.', Math.asin, UNIT),
  real('acos', 'The inverse cosine.', Math.acos, UNIT),
  real('atan', 'The inverse tangent.', Math.atan),
  scalar('atan2(y, x)', 'The angle of the point (x, y).', [
    hosted(binary(DOUBLE), Math.atan2, { total: true, shortcut: direct('atan2', Math.atan2) }),
  ]),
  real('sinh', 'The hyperbolic sine.', Math.sinh),
  real('cosh', 'The hyperbolic cosine.', Math.cosh),
  real('tanh', 'The hyperbolic tangent.', Math.tanh),
  real('asinh', 'The inverse hyperbolic sine.', Math.asinh),
  real('acosh', 'The inverse hyperbolic cosine.', Math.acosh),
  real('atanh', 'The inverse hyperbolic tangent.', Math.atanh, UNIT),
  scalar('degrees(radians)', 'An angle in degrees.', [scaling(180 / Math.PI)]),
  scalar('radians(degrees)', 'An angle in radians.', [scaling(Math.PI / 180)]),
  macro(
    'pi()',
    'The number π.',
    taking(0, ({ literal }) => literal(Math.PI, DOUBLE)),
  ),
  real('gamma', 'The gamma function: (x - 1)! for whole numbers.', gamma, NOT_ZERO),
  real('lgamma', 'The natural logarithm of the size of the gamma function.', logGamma, NOT_ZERO),
  scalar('factorial(n)', 'The product of the numbers from 1 to `n`.', [hosted(takes([INTEGER], HUGEINT), factorial)]),
  scalar('gcd(a, b)', 'The greatest common divisor.', integerPairs('gcd', greatestDivisor), {
    aliases: ['greatest_common_divisor'],
  }),
  scalar('lcm(a, b)', 'The least common multiple.', integerPairs('lcm', leastMultiple), {
    aliases: ['least_common_multiple'],
  }),
  scalar(
    'nextafter(x, y)',
    'The floating-point number next to `x` in the direction of `y`.',
    floatingTypes.map((type) =>
      hosted(binary(type), (x: number, y: number) => nextAfter(x, y, type.kind === 'float'), TOTAL),
    ),
  ),
  scalar(
    'isnan(x)',
    'Whether the value is NaN.',
    floatingTests((x) => x.ne(x)),
  ),
  scalar('isinf(x)', 'Whether a number, date or timestamp is infinite.', [
    ...floatingTests((x) => x.abs().eq(Infinity)),
    ...infinityTests(1),
  ]),
  scalar('isfinite(x)', 'Whether a number, date or timestamp is neither infinite nor NaN.', [
    ...floatingTests((x) => x.abs().lt(Infinity)),
    ...infinityTests(0),
  ]),
  scalar(
    'signbit(x)',
    'Whether the sign is negative, as it is for -0.0.',
    floatingTests((x) => x.bits().lt(0)),
  ),
  scalar('random()', 'A random number from 0 to just below 1.', [hosted(takes([], DOUBLE), Math.random, TOTAL)], {
    changes: 'row',
  }),
];
