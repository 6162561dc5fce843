/** The overloads of the arithmetic operators that take numbers. */
import { add, differenceRange, exactConstant, multiply, productRange, subtract, sumRange } from '../../codegen/exact';
import { asF64, floating, nullWhere, rangeOf } from '../../codegen/value';
import type { Range } from '../../core/facts';
import type { F64 } from '../../wasm/expressions';
import type { ScalarOverload } from '../definition';
import { emitted, hosted, TOTAL, type Emit, type Rule, type Traits } from '../entries';
import { checked } from '../overflow';
import { holds, isZero, quotient, quotientRange, remainder, remainderRange } from './division';
import {
  binary,
  decimalProduct,
  decimalRemainder,
  decimalSum,
  floatingResult,
  floatingTypes,
  integerTypes,
  storedRange,
  unary,
  unaryDecimal,
} from './signatures';

function exactOverloads(emit: Emit, traits: Traits, decimals?: Rule): ScalarOverload[] {
  const signatures = [...integerTypes.map(binary), ...(decimals ? [decimals] : [])];
  return signatures.map((signature) => emitted(signature, emit, traits));
}

const ranged = (combine: (a: Range, b: Range) => Range): Traits => ({
  range: ([a, b]) => combine(storedRange(a), storedRange(b)),
});

const exactOperation =
  (name: string, operate: typeof add): Emit =>
  (emitter, args, { returns }) =>
    checked(emitter, returns, operate(emitter, args[0], args[1]), { name, args });

const floatingOverloads = (operate: (a: F64, b: F64) => F64): ScalarOverload[] =>
  floatingTypes.map((type) =>
    emitted(binary(type), (_, [a, b]) => floatingResult(type, operate(asF64(a), asF64(b))), TOTAL),
  );

const nullForZeroDivisor =
  (emit: Emit): Emit =>
  (emitter, args, site) => {
    if (!holds(rangeOf(args[1]), 0n)) return emit(emitter, args, site);
    return emitter.choose(site.returns, (give) => {
      emitter.f.rarely(isZero(emitter, args[1]), () => give(emitter.null(site.returns)));
      give(emit(emitter, args, site));
    });
  };

export const numberSums = [
  ...exactOverloads(exactOperation('+', add), ranged(sumRange), decimalSum),
  ...floatingOverloads((a, b) => a.add(b)),
];

export const numberDifferences = [
  ...exactOverloads(exactOperation('-', subtract), ranged(differenceRange), decimalSum),
  ...floatingOverloads((a, b) => a.sub(b)),
];

export const numberProducts = [
  ...exactOverloads(exactOperation('*', multiply), ranged(productRange), decimalProduct),
  ...floatingOverloads((a, b) => a.mul(b)),
];

export const numberRatios = floatingOverloads((a, b) => a.div(b));

export const numberQuotients = [
  ...exactOverloads(nullForZeroDivisor(exactOperation('//', quotient)), { ...ranged(quotientRange), givesNulls: true }),
  ...floatingTypes.map((type) =>
    emitted(binary(type), (_, [a, b]) => nullWhere(floatingResult(type, asF64(a).div(asF64(b))), asF64(b).eq(0)), {
      total: true,
      givesNulls: true,
    }),
  ),
];

export const numberRemainders = [
  ...exactOverloads(
    nullForZeroDivisor(exactOperation('%', remainder)),
    { ...ranged(remainderRange), givesNulls: true, total: true },
    decimalRemainder,
  ),
  ...floatingTypes.map((type) => hosted(binary(type), (a: number, b: number) => a % b, TOTAL)),
];

export const identities = [...[...integerTypes, ...floatingTypes].map(unary), unaryDecimal].map((signature) =>
  emitted(signature, (_, [value]) => value, { total: true, range: ([value]) => value.range }),
);

const negate: Emit = (emitter, args, { returns }) =>
  checked(emitter, returns, subtract(emitter, exactConstant(0n), args[0]), { name: '-', args });
const negatedRange: Traits = { range: ([value]) => differenceRange([0n, 0n], storedRange(value)) };

export const negations = [
  ...integerTypes.map((type) => emitted(unary(type), negate, negatedRange)),
  emitted(unaryDecimal, negate, { ...negatedRange, total: true }),
  ...floatingTypes.map((type) => emitted(unary(type), (_, [value]) => floating(type, asF64(value).neg()), TOTAL)),
];
