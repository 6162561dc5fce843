import type { Emitter } from '../../codegen/emitter';
import { exactConstant, lessThan, subtract } from '../../codegen/exact';
import { asF64, asI32, floating, integer, rangeOf, type Compiled } from '../../codegen/value';
import { present } from '../../core/errors';
import { rangeOfType, spanOf, type Range } from '../../core/facts';
import { decimalType, DOUBLE, INTEGER, MAX_PRECISION, TINYINT, type SqlType } from '../../core/types';
import { fromInteger } from '../../core/values';
import { f64, type F64 } from '../../wasm/expressions';
import type { Argument, ScalarOverload } from '../definition';
import { emitted, hosted, macro, refuse, scalar, takes, taking, TOTAL, type Emit, type Rule } from '../entries';
import { checked, overflowError } from '../overflow';
import { holds, isNegative, magnitude, rescale, rescaledRange, roundDouble, type Rounding } from './division';
import {
  floatingResult,
  floatingTypes,
  integerTypes,
  scaleOf,
  signedTypes,
  storedRange,
  unary,
  unaryDecimal,
} from './signatures';

const powerOfTen = (digits: number): number => Number(`1e${Math.abs(digits)}`);

function roundToDigits(emitter: Emitter, [value, digits]: readonly Compiled[], rounding: Rounding): F64 {
  const { f } = emitter;
  const x = asF64(value);
  const [least, most] = rangeOf(digits);
  const power = asF64(
    least === most
      ? emitter.constant(powerOfTen(Number(least)), DOUBLE)
      : emitter.host(powerOfTen, [digits], DOUBLE, false),
  );
  const result = f.variable(x);
  const keepIfFinite = (rounded: F64, otherwise: F64): void => {
    f.set(result, rounded);
    f.set(result, result.abs().lt(Infinity).select(result, otherwise));
  };
  f.if(
    asI32(digits).lt(0),
    () => keepIfFinite(roundDouble(f.let(x.div(power)), rounding).mul(power), x.abs().lt(Infinity).select(f64(0), x)),
    () => keepIfFinite(roundDouble(f.let(x.mul(power)), rounding).div(power), x),
  );
  return f.let(result);
}

const floatingOverloads = (rounding: Rounding): ScalarOverload[] =>
  floatingTypes.map((type) =>
    emitted(unary(type), (_, [value]) => floating(type, roundDouble(asF64(value), rounding)), TOTAL),
  );

/** The digits of a DECIMAL's result are part of its type, so they must be constant. */
const digitsOf = (args: readonly Argument[]): number => Number(args[1]?.constant ?? 0);

function decimalOverload(rounding: Rounding, maxArguments: number): ScalarOverload {
  const signature: Rule = (args) => {
    const type = args[0]?.type;
    if (type?.kind !== 'decimal' || args.length > maxArguments) return undefined;
    if (args.length > 1 && args[1].constant === undefined)
      refuse(`${rounding} of a DECIMAL needs a constant number of digits. Cast the value to DOUBLE.`);
    const scale = Math.max(0, Math.min(type.scale, digitsOf(args) || 0));
    return takes([type, INTEGER].slice(0, args.length), decimalType(type.precision, scale));
  };
  /** How many digits are dropped, and how many zeros then take their place. */
  const steps = (args: readonly Argument[]): [number, number] => [
    Math.min(0, digitsOf(args) - scaleOf(args[0].type)),
    Math.max(0, -digitsOf(args)),
  ];
  const emit: Emit = (emitter, args, site) => {
    const [down, up] = steps(site.args);
    if (down < -MAX_PRECISION) return { ...exactConstant(0n), type: site.returns };
    const kept = rescale(emitter, args[0], down, rounding).value;
    return checked(emitter, site.returns, rescale(emitter, kept, up), { name: rounding, args });
  };
  const range = (args: readonly (Argument & { range?: Range })[]): Range | undefined => {
    const [down, up] = steps(args);
    if (down < -MAX_PRECISION) return [0n, 0n];
    return args[0].range && rescaledRange(rescaledRange(args[0].range, down, rounding), up);
  };
  return emitted(signature, emit, { range, total: maxArguments === 1 });
}

const integerOverloads = (rounding: Rounding, types: readonly SqlType[]): ScalarOverload[] =>
  types.flatMap((type) => [
    emitted(unary(type), (_, [value]) => value, { total: true, range: ([value]) => value.range }),
    hosted(takes([type, INTEGER], type), (value: number | bigint, digits: number) => {
      if (digits >= 0) return value;
      const dropped = Math.max(digits, -MAX_PRECISION - 2);
      const [result] = rescaledRange(rescaledRange([BigInt(value), BigInt(value)], dropped, rounding), -dropped);
      if (holds(present(rangeOfType(type), 'an integer range'), result)) return fromInteger(result, type);
      throw overflowError(rounding, [String(value), String(digits)], type);
    }),
  ]);

const withDigits = (rounding: Rounding, integers: readonly SqlType[]): ScalarOverload[] => [
  ...integerOverloads(rounding, integers),
  ...floatingOverloads(rounding),
  ...floatingTypes.map((type) =>
    emitted(
      takes([type, INTEGER], type),
      (emitter, args) => floatingResult(type, roundToDigits(emitter, args, rounding)),
      TOTAL,
    ),
  ),
  decimalOverload(rounding, 2),
];

const toWhole = (rounding: Rounding): ScalarOverload[] => [
  ...floatingOverloads(rounding),
  decimalOverload(rounding, 1),
];

const absoluteRange = (range: Range): Range => spanOf([...range.map(magnitude), ...(holds(range, 0n) ? [0n] : [])]);

const absolute: Emit = (emitter, args, { returns }) => {
  const [value] = args;
  if (rangeOf(value)[0] >= 0n) return value;
  const result = emitter.choose(returns, (give) => {
    emitter.f.if(isNegative(value).isZero(), () => give(value));
    give(checked(emitter, returns, subtract(emitter, exactConstant(0n), value), { name: 'abs', args }));
  });
  const most = absoluteRange(rangeOf(value))[1];
  return { ...result, range: [0n, spanOf([most, rangeOf(result)[1]])[0]] };
};

const SIGNS: Range = [-1n, 1n];

const sign: Emit = (_, [value]) => {
  const isFloating = value.form === 'f64';
  const above = isFloating ? value.value.gt(0) : lessThan(exactConstant(0n), value);
  return integer(TINYINT, above.sub(isFloating ? value.value.lt(0) : isNegative(value)), SIGNS);
};

export const roundingFunctions = [
  scalar('round(x[, digits])', 'Rounds to the nearest; a half goes away from zero.', withDigits('round', signedTypes)),
  scalar('trunc(x[, digits])', 'Rounds towards zero.', withDigits('trunc', integerTypes)),
  scalar('floor(x)', 'Rounds down.', toWhole('floor')),
  scalar('ceil(x)', 'Rounds up.', toWhole('ceil'), { aliases: ['ceiling'] }),
  macro(
    'round_even(x, digits)',
    'Rounds to the nearest; a half goes to the even neighbour.',
    taking(2, ({ call, compare, when, literal }, [x, digits]) => {
      const [two, ten] = [literal(2, INTEGER), literal(10, INTEGER)];
      const shifted = call('*', call('abs', x), call('pow', ten, call('+', digits, literal(1, INTEGER))));
      const isHalf = compare('=', call('%', shifted, ten), literal(5, INTEGER));
      return when(isHalf, call('*', call('round', call('/', x, two), digits), two), call('round', x, digits));
    }),
    { aliases: ['roundbankers'] },
  ),
  scalar('even(x)', 'Rounds away from zero to an even number.', [
    emitted(
      unary(DOUBLE),
      (_, [x]) => floating(DOUBLE, asF64(x).abs().ceil().div(2).ceil().mul(2).copySign(asF64(x))),
      TOTAL,
    ),
  ]),
  scalar(
    'abs(x)',
    'The value without its sign.',
    [
      ...[...integerTypes.map(unary), unaryDecimal].map((signature) =>
        emitted(signature, absolute, {
          range: ([value]) => absoluteRange(storedRange(value)),
          total: signature === unaryDecimal,
        }),
      ),
      ...floatingTypes.map((type) => emitted(unary(type), (_, [value]) => floating(type, asF64(value).abs()), TOTAL)),
    ],
    { aliases: ['@'] },
  ),
  scalar(
    'sign(x)',
    '-1, 0 or 1.',
    [...integerTypes, ...floatingTypes].map((type) =>
      emitted(takes([type], TINYINT), sign, { total: true, range: () => SIGNS }),
    ),
  ),
];
