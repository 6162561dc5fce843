/** Reads the usual spellings of values in compiled code. Eight digits are read at a time, without a branch. */
import { f64, i32, i64, type F64, type I32, type I64 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';
import type { Decline } from '../definition';
import { checkedDay } from '../time/civil';

const eachByte = (byte: number): bigint => 0x0101_0101_0101_0101n * BigInt(byte);
const [MINUS, POINT, ZERO, COLON, SPACE, T] = [...'-.0: T'].map((mark) => mark.charCodeAt(0));

/** The number that up to eight digits spell. */
function digits(f: FunctionBuilder, start: I32, count: I32, decline: Decline): I64 {
  // Two half shifts, since one of 64 bits would be one of none.
  const half = f.let(i32(8).sub(count).shl(2).toI64U());
  const ones = f.let(start.loadI64().xor(eachByte(ZERO)).shl(half).shl(half));
  decline(ones.add(eachByte(0x76)).or(ones).and(eachByte(0x80)).ne(0));
  const join = (parts: I64, factor: number, bits: number, mask: bigint): I64 =>
    f.let(parts.mul(factor).add(parts.shrU(bits)).and(mask));
  return join(
    join(join(ones, 10, 8, 0x00ff_00ff_00ff_00ffn), 100, 16, 0x0000_ffff_0000_ffffn),
    10_000,
    32,
    0xffff_ffffn,
  );
}

/** One to sixteen digits, without a leading zero. */
function whole(f: FunctionBuilder, start: I32, count: I32, decline: Decline): I64 {
  decline(
    count
      .sub(1)
      .geU(16)
      .or(count.gtU(1).and(start.loadU8().eq(ZERO))),
  );
  const head = f.let(count.gtU(8).select(count.sub(8), i32(0)));
  const value = f.variable(digits(f, f.let(start.add(head)), f.let(count.sub(head)), decline));
  f.if(head, () => f.set(value, value.add(digits(f, start, head, decline).mul(1e8))));
  return value;
}

/** Ten to a power below 16. */
export const powerOfTen = (exponent: I32): I64 =>
  [0, 1, 2, 3].map((bit) => exponent.and(1 << bit).select(i64(10 ** (1 << bit)), i64(1))).reduce((a, b) => a.mul(b));

export function plainInteger(f: FunctionBuilder, start: I32, length: I32, decline: Decline): I64 {
  const isNegative = f.let(start.loadU8().eq(MINUS));
  const value = whole(f, f.let(start.add(isNegative)), f.let(length.sub(isNegative)), decline);
  return isNegative.select(i64(0).sub(value), value);
}

interface Fraction {
  readonly isNegative: I32;
  readonly mantissa: I64;
  /** The number of digits after the point, and ten to that power. */
  readonly scale: I32;
  readonly divisor: I64;
}

/** Up to fifteen digits, of which up to eight follow a point. */
function fraction(f: FunctionBuilder, start: I32, length: I32, decline: Decline): Fraction {
  const isNegative = f.let(start.loadU8().eq(MINUS));
  const [first, count] = [f.let(start.add(isNegative)), f.let(length.sub(isNegative))];
  const point = f.let(first.loadV128().eq(i32(POINT).splat(1), 1).bitmask().or(i32(1).shl(count)).trailingZeros());
  const scale = f.let(count.sub(point).sub(point.ne(count)));
  decline(count.gtU(15).or(scale.gtU(8)));
  const divisor = f.let(powerOfTen(scale));
  const mantissa = whole(f, first, point, decline)
    .mul(divisor)
    .add(digits(f, f.let(first.add(point).add(1)), scale, decline));
  return { isNegative, mantissa, scale, divisor };
}

/** Fifteen digits are exact as a double, and the quotient of two exact operands is correctly rounded. */
export function plainDouble(f: FunctionBuilder, start: I32, length: I32, decline: Decline): F64 {
  const { isNegative, mantissa, divisor } = fraction(f, start, length, decline);
  return mantissa
    .toF64()
    .div(divisor.toF64())
    .copySign(isNegative.select(f64(-1), f64(1)));
}

/** A number times ten to the power `wanted`, where that needs no rounding and has up to 18 digits. */
export function plainDecimal(f: FunctionBuilder, start: I32, length: I32, decline: Decline, wanted: I32): I64 {
  const { isNegative, mantissa, scale } = fraction(f, start, length, decline);
  const missing = f.let(wanted.sub(scale));
  decline(missing.gtU(15).or(length.add(missing).gtU(18)));
  const size = f.let(mantissa.mul(powerOfTen(missing)));
  return isNegative.select(i64(0).sub(size), size);
}

/** Two digits at an offset, below a limit. */
function pair(f: FunctionBuilder, start: I32, offset: number, limit: number, decline: Decline): I32 {
  const [tens, ones] = [0, 1].map((place) => f.let(start.loadU8(offset + place).sub(ZERO)));
  const value = f.let(tens.mul(10).add(ones));
  decline(tens.gtU(9).or(ones.gtU(9)).or(value.geU(limit)));
  return value;
}

/** 2024-01-31, as days since 1970. */
function date(f: FunctionBuilder, start: I32, decline: Decline): I64 {
  const year = f.let(
    pair(f, start, 0, 100, decline)
      .mul(100)
      .add(pair(f, start, 2, 100, decline)),
  );
  const [month, day] = [pair(f, start, 5, 13, decline), pair(f, start, 8, 32, decline)];
  decline(start.loadU8(4).ne(MINUS).or(start.loadU8(7).ne(MINUS)).or(year.isZero()));
  return checkedDay(f, year, month, day, decline);
}

export function plainDate(f: FunctionBuilder, start: I32, length: I32, decline: Decline): I32 {
  decline(length.ne(10));
  return date(f, start, decline).toI32();
}

/** 2024-01-31 23:59:58, perhaps with a T and up to six decimals. */
export function plainTimestamp(f: FunctionBuilder, start: I32, length: I32, decline: Decline): I64 {
  const scale = f.let(length.eq(19).select(i32(0), length.sub(20)));
  decline(length.ne(19).and(scale.sub(1).geU(6).or(start.loadU8(19).ne(POINT))));
  decline(
    start
      .loadU8(10)
      .ne(SPACE)
      .and(start.loadU8(10).ne(T))
      .or(start.loadU8(13).ne(COLON))
      .or(start.loadU8(16).ne(COLON)),
  );
  const [hour, minute, second] = [
    pair(f, start, 11, 24, decline),
    pair(f, start, 14, 60, decline),
    pair(f, start, 17, 60, decline),
  ];
  const seconds = date(f, start, decline).mul(86_400).add(hour.mul(60).add(minute).mul(60).add(second).toI64U());
  return seconds
    .mul(1e6)
    .add(digits(f, f.let(start.add(20)), scale, decline).mul(powerOfTen(f.let(i32(6).sub(scale)))));
}
