import type { Emitter } from '../../codegen/emitter';
import { exactConstant, lessThan, multiply, subtract } from '../../codegen/exact';
import { asI64, asWide, formOf, integer, rangeOf, type Compiled } from '../../codegen/value';
import { LochanError } from '../../core/errors';
import { signedRange, spanOf, type Range } from '../../core/facts';
import { HUGEINT, TINYINT, type IntegerType } from '../../core/types';
import { i64, type I32 } from '../../wasm/expressions';
import type { ScalarOverload } from '../definition';
import { emitted, scalar, takes, type Emit } from '../entries';
import { checked, overflowIf } from '../overflow';
import { isNegative, isZero } from './division';
import { binary, integerTypes, signedTypes, storedRange, unary } from './signatures';

export type BitOperation = 'and' | 'or' | 'xor';

/** The narrowest range of whole bits that holds these. No bitwise operation leads out of it. */
export function bitRange(...ranges: Range[]): Range {
  const [min, max] = spanOf(ranges.flat());
  const [low, high] = signedRange(spanOf([~min, max])[1].toString(2).length + 1);
  return [min < 0n ? low : 0n, high];
}

function resultRange(op: BitOperation, a: Range, b: Range): Range {
  const masks = op === 'and' ? [a, b].filter(([min]) => min >= 0n) : [];
  return masks.length ? [0n, spanOf(masks.map(([, max]) => max))[0]] : bitRange(a, b);
}

export function combineBits(op: BitOperation, a: Compiled, b: Compiled): Compiled {
  const [type, range] = [a.type, resultRange(op, rangeOf(a), rangeOf(b))];
  const low = asI64(a)[op](asI64(b));
  if (formOf({ type, range }) !== 'i128') return integer(type, low, range);
  return integer(type, { low, high: asWide(a).high[op](asWide(b).high) }, range);
}

const bitwise = (op: BitOperation): ScalarOverload[] =>
  integerTypes.map((type) =>
    emitted(binary(type), (_, [a, b]) => combineBits(op, a, b), {
      total: true,
      range: ([a, b]) => resultRange(op, storedRange(a), storedRange(b)),
    }),
  );

const isShiftWithin = (count: Compiled, bits: number): I32 =>
  isNegative(count)
    .isZero()
    .and(lessThan(count, exactConstant(BigInt(bits))));

/** 2^`count`, where `count` is below 127. */
function powerOfTwo(emitter: Emitter, count: Compiled): Compiled {
  const bit = emitter.f.let(i64(1).shl(asI64(count)));
  const isLow = asI64(count).lt(64);
  const value = { low: isLow.select(bit, i64(0)), high: isLow.select(i64(0), bit) };
  return emitter.settle(integer(HUGEINT, value, [1n, 1n << 126n]));
}

const shiftLeft: Emit = (emitter, args, { returns }) => {
  const [value, count] = args;
  emitter.failIf(
    isNegative(value).or(isNegative(count)),
    args,
    (a: bigint, b: bigint) => new LochanError('overflow', `Cannot compute ${a} << ${b}: neither may be negative.`),
  );
  const operation = { name: '<<', args };
  overflowIf(emitter, isShiftWithin(count, 127).or(isZero(emitter, value)).isZero(), returns, operation);
  return checked(emitter, returns, multiply(emitter, value, powerOfTwo(emitter, count)), operation);
};

const shiftedRange = (range: Range): Range => spanOf([0n, ...range]);

const shiftRight: Emit = (_, [value, count], { returns }) => {
  const [by, range] = [asI64(count), shiftedRange(rangeOf(value))];
  const isWithin = isShiftWithin(count, (returns as IntegerType).bits);
  if (value.form !== 'i128') {
    const shifted = asI64(value).shr(by.lt(64).select(by, i64(63)));
    return integer(returns, isWithin.select(shifted, i64(0)), range);
  }
  const { low, high } = value;
  // Two shifts, since one of 64 bits would be one of none.
  const joined = low.shrU(by).or(high.shl(1).shl(i64(63).sub(by)));
  return integer(
    returns,
    {
      low: isWithin.select(by.lt(64).select(joined, high.shr(by)), i64(0)),
      high: isWithin.select(high.shr(by.lt(64).select(by, i64(63))), i64(0)),
    },
    range,
  );
};

const complement = (type: IntegerType): ScalarOverload => {
  const allOnes = exactConstant(type.signed ? -1n : (1n << BigInt(type.bits)) - 1n);
  return emitted(unary(type), (emitter, [value]) => ({ ...subtract(emitter, allOnes, value).value, type }), {
    total: true,
  });
};

const bitCount = (type: IntegerType): ScalarOverload =>
  emitted(takes([type], TINYINT), (emitter, args) => {
    const { low, high } = asWide(args[0]);
    const inLow = low.and((1n << BigInt(type.bits)) - 1n).countOnes();
    const count = emitter.f.let(type.bits > 64 ? inLow.add(high.countOnes()) : inLow);
    const value = integer(HUGEINT, count, [0n, BigInt(type.bits)]);
    return checked(emitter, TINYINT, { value }, { name: 'bit_count', args });
  });

export const bitFunctions = [
  scalar('a & b', 'The bits that are set in both integers.', bitwise('and'), { name: '&' }),
  scalar('a | b', 'The bits that are set in either integer.', bitwise('or'), { name: '|' }),
  scalar('xor(a, b)', 'The bits that are set in just one of the integers.', bitwise('xor')),
  scalar('~a', 'The integer with every bit flipped.', integerTypes.map(complement), { name: '~' }),
  scalar(
    'a << n',
    'Shifts an integer left; losing a bit is an error.',
    integerTypes.map((type) => emitted(binary(type), shiftLeft)),
    { name: '<<' },
  ),
  scalar(
    'a >> n',
    'Shifts an integer right.',
    integerTypes.map((type) =>
      emitted(binary(type), shiftRight, { total: true, range: ([value]) => shiftedRange(storedRange(value)) }),
    ),
    { name: '>>' },
  ),
  scalar('bit_count(a)', 'The number of bits that are set.', signedTypes.map(bitCount)),
];
