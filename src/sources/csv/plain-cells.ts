/**
 * Routines for the spellings that nearly all cells have. Each takes a column's rows from `from` up to `to`, and gives
 * the first that it leaves to the parser of every spelling, or `to`. Eight digits are read at a time, without a branch.
 */
import { copyBytes } from '../../codegen/bytes';
import { routine, type Routine } from '../../codegen/routine';
import { monthStart } from '../../functions/time/civil';
import { f64, i32, i64, type F64, type I32, type I64 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';

const eachByte = (byte: number): bigint => 0x0101_0101_0101_0101n * BigInt(byte);
const [MINUS, POINT, ZERO, COLON, SPACE, T] = [...'-.0: T'].map((mark) => mark.charCodeAt(0));

/** Gives up on the cell where the condition holds. */
type Decline = (condition: I32) => void;

function cellRoutine(
  name: string,
  parse: (f: FunctionBuilder, start: I32, length: I32, decline: Decline) => I32 | I64 | F64,
): Routine {
  return routine(
    name,
    ['i32', 'i32', 'i32', 'i32', 'i32', 'i32', 'i32'],
    'i32',
    (f, from, to, cells, stride, text, values, blanks) => {
      f.for(from, to, 1, (row, next) => {
        const cell = f.let(cells.add(row.mul(stride)));
        const length = f.let(cell.loadI32(4).sub(cell.loadI32()));
        f.if(length.isZero(), () => (f.storeNarrow(blanks.add(row), i32(1), 1), f.jump(next)));
        const value = parse(f, f.let(text.add(cell.loadI32())), length, (condition) =>
          f.rarely(condition, () => f.return(row)),
        );
        f.store(values.add(row.shl(value.type === 'i32' ? 2 : 3)), value);
      });
      return to;
    },
  );
}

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
const powerOfTen = (exponent: I32): I64 =>
  [0, 1, 2, 3].map((bit) => exponent.and(1 << bit).select(i64(10 ** (1 << bit)), i64(1))).reduce((a, b) => a.mul(b));

export const plainIntegers = cellRoutine('plainIntegers', (f, start, length, decline) => {
  const isNegative = f.let(start.loadU8().eq(MINUS));
  const value = whole(f, f.let(start.add(isNegative)), f.let(length.sub(isNegative)), decline);
  return isNegative.select(i64(0).sub(value), value);
});

export const plainDoubles = cellRoutine('plainDoubles', (f, start, length, decline) => {
  const isNegative = f.let(start.loadU8().eq(MINUS));
  const [first, count] = [f.let(start.add(isNegative)), f.let(length.sub(isNegative))];
  const point = f.let(first.loadV128().eq(i32(POINT).splat(1), 1).bitmask().or(i32(1).shl(count)).trailingZeros());
  const scale = f.let(count.sub(point).sub(point.ne(count)));
  // Fifteen digits are exact as a double, and the quotient of two exact operands is correctly rounded.
  decline(count.gtU(15).or(scale.gtU(8)));
  const divisor = f.let(powerOfTen(scale));
  const mantissa = whole(f, first, point, decline)
    .mul(divisor)
    .add(digits(f, f.let(first.add(point).add(1)), scale, decline));
  return mantissa
    .toF64()
    .div(divisor.toF64())
    .copySign(isNegative.select(f64(-1), f64(1)));
});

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
  decline(
    start.loadU8(4).ne(MINUS).or(start.loadU8(7).ne(MINUS)).or(year.isZero()).or(month.isZero()).or(day.isZero()),
  );
  const months = f.let(year.mul(12).add(month).toI64U());
  const days = f.let(monthStart(f, months.sub(1)).add(day.sub(1).toI64U()));
  f.if(day.gtU(28), () => decline(days.ge(monthStart(f, months))));
  return days;
}

export const plainDates = cellRoutine('plainDates', (f, start, length, decline) => {
  decline(length.ne(10));
  return date(f, start, decline).toI32();
});

/** 2024-01-31 23:59:58, perhaps with a T and up to six decimals. */
export const plainTimestamps = cellRoutine('plainTimestamps', (f, start, length, decline) => {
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
});

/** Lays a column's text end to end at `target`, with its offsets. Only a cell with nothing in it, not even quotes, is NULL. */
export const copyText = routine(
  'copyText',
  ['i32', 'i32', 'i32', 'i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, count, cells, stride, text, offsets, nulls, target) => {
    const size = f.variable(i32(0));
    f.store(offsets, size);
    f.for(0, count, 1, (row) => {
      const cell = f.let(cells.add(row.mul(stride)));
      const length = f.let(cell.loadI32(4).sub(cell.loadI32()));
      copyBytes(f, target.add(size), text.add(cell.loadI32()), length);
      f.set(size, size.add(length));
      f.store(offsets.add(row.shl(2)), size, 4);
      f.storeNarrow(nulls.add(row), cell.loadI32(4).isZero(), 1);
    });
    return size;
  },
);
