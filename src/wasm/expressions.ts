import { byte, signed, signedLong, unsigned, type Code } from './encoding';

export type ValueType = 'i32' | 'i64' | 'f64' | 'v128';

/**
 * Code that leaves one value on the stack. It runs wherever it is used, each time that it is used: name it with
 * `FunctionBuilder.let` to run it once.
 */
export abstract class Expression {
  declare readonly code: Code;
  declare readonly settled: boolean;

  /** `settled` is true of constants and of locals that never change, which need no name. */
  constructor(code: Code, settled = false) {
    this.code = code;
    this.settled = settled;
  }

  // A query makes thousands of these, so what is the same for a whole class is a getter and not a field.
  abstract get type(): ValueType;

  /** Another expression of this type. */
  like(code: Code, settled?: boolean): Expression {
    return expressionOf(this.type, code, settled);
  }
}

const memoryAccess = (opcode: Code, offset: number): Code => opcode + '\0' + unsigned(offset);

/** What the two integer types share. Their opcodes come in the same order, from different starts. */
abstract class Integer<Self extends Expression, Constant> extends Expression {
  protected abstract get comparisons(): number;
  protected abstract get arithmetic(): number;
  protected abstract operand(value: Self | Constant): Code;

  private test(index: number, other: Self | Constant): I32 {
    return new I32(this.code + this.operand(other) + byte(this.comparisons + index));
  }
  private apply(index: number, other?: Self | Constant): Self {
    return this.like(
      this.code + (other === undefined ? '' : this.operand(other)) + byte(this.arithmetic + index),
    ) as Self;
  }

  isZero(): I32 {
    return new I32(this.code + byte(this.comparisons));
  }
  eq(other: Self | Constant): I32 {
    return this.test(1, other);
  }
  ne(other: Self | Constant): I32 {
    return this.test(2, other);
  }
  lt(other: Self | Constant): I32 {
    return this.test(3, other);
  }
  ltU(other: Self | Constant): I32 {
    return this.test(4, other);
  }
  gt(other: Self | Constant): I32 {
    return this.test(5, other);
  }
  gtU(other: Self | Constant): I32 {
    return this.test(6, other);
  }
  le(other: Self | Constant): I32 {
    return this.test(7, other);
  }
  leU(other: Self | Constant): I32 {
    return this.test(8, other);
  }
  ge(other: Self | Constant): I32 {
    return this.test(9, other);
  }
  geU(other: Self | Constant): I32 {
    return this.test(10, other);
  }

  leadingZeros(): Self {
    return this.apply(0);
  }
  trailingZeros(): Self {
    return this.apply(1);
  }
  countOnes(): Self {
    return this.apply(2);
  }
  add(other: Self | Constant): Self {
    return this.apply(3, other);
  }
  sub(other: Self | Constant): Self {
    return this.apply(4, other);
  }
  mul(other: Self | Constant): Self {
    return this.apply(5, other);
  }
  /** Rounds towards zero. Traps on zero, and on the least integer divided by -1. */
  div(other: Self | Constant): Self {
    return this.apply(6, other);
  }
  divU(other: Self | Constant): Self {
    return this.apply(7, other);
  }
  rem(other: Self | Constant): Self {
    return this.apply(8, other);
  }
  remU(other: Self | Constant): Self {
    return this.apply(9, other);
  }
  and(other: Self | Constant): Self {
    return this.apply(10, other);
  }
  or(other: Self | Constant): Self {
    return this.apply(11, other);
  }
  xor(other: Self | Constant): Self {
    return this.apply(12, other);
  }
  /** Shifts take their count modulo the width. */
  shl(other: Self | Constant): Self {
    return this.apply(13, other);
  }
  shr(other: Self | Constant): Self {
    return this.apply(14, other);
  }
  shrU(other: Self | Constant): Self {
    return this.apply(15, other);
  }
  rotateLeft(other: Self | Constant): Self {
    return this.apply(16, other);
  }
}

/** Also a condition, and an address, which is unsigned. */
export class I32 extends Integer<I32, number> {
  get type(): 'i32' {
    return 'i32';
  }
  protected get comparisons(): number {
    return 0x45;
  }
  protected get arithmetic(): number {
    return 0x67;
  }

  protected operand(value: I32 | number): Code {
    return typeof value === 'number' ? '\x41' + signed(value | 0) : value.code;
  }

  toI64(): I64 {
    return new I64(this.code + '\xac');
  }
  toI64U(): I64 {
    return new I64(this.code + '\xad');
  }
  toF64(): F64 {
    return new F64(this.code + '\xb7');
  }

  /** Evaluates both choices, and needs no branch. */
  select<T extends Expression>(then: T, otherwise: Plain<T>): Plain<T> {
    return then.like(then.code + otherwise.code + this.code + '\x1b') as Plain<T>;
  }

  loadU8(offset = 0): I32 {
    return new I32(this.code + memoryAccess('\x2d', offset));
  }
  loadU16(offset = 0): I32 {
    return new I32(this.code + memoryAccess('\x2f', offset));
  }
  loadI32(offset = 0): I32 {
    return new I32(this.code + memoryAccess('\x28', offset));
  }
  loadI64(offset = 0): I64 {
    return new I64(this.code + memoryAccess('\x29', offset));
  }
  loadF64(offset = 0): F64 {
    return new F64(this.code + memoryAccess('\x2b', offset));
  }
  loadV128(offset = 0): V128 {
    return new V128(this.code + memoryAccess(simd(0x00), offset));
  }

  loadUnsigned(width: LaneWidth, offset = 0): I32 {
    return width === 1 ? this.loadU8(offset) : width === 2 ? this.loadU16(offset) : this.loadI32(offset);
  }

  /** Element `index` of the array of unsigned integers at this address. */
  element(index: I32, width: LaneWidth): I32 {
    return this.add(width === 1 ? index : index.shl(width >> 1)).loadUnsigned(width);
  }

  splat(width: LaneWidth): V128 {
    return new V128(this.code + simd({ 1: 0x0f, 2: 0x10, 4: 0x11 }[width]));
  }
}

export class I64 extends Integer<I64, number | bigint> {
  get type(): 'i64' {
    return 'i64';
  }
  protected get comparisons(): number {
    return 0x50;
  }
  protected get arithmetic(): number {
    return 0x79;
  }

  protected operand(value: I64 | number | bigint): Code {
    return (typeof value === 'object' ? value : i64(value)).code;
  }

  /** The low half. */
  toI32(): I32 {
    return new I32(this.code + '\xa7');
  }
  toF64(): F64 {
    return new F64(this.code + '\xb9');
  }
  toF64U(): F64 {
    return new F64(this.code + '\xba');
  }
  splat(): V128 {
    return new V128(this.code + simd(0x12));
  }
}

export class F64 extends Expression {
  get type(): 'f64' {
    return 'f64';
  }

  private with(other: F64 | number, opcode: Code): Code {
    return this.code + (typeof other === 'number' ? f64(other) : other).code + opcode;
  }

  eq(other: F64 | number): I32 {
    return new I32(this.with(other, '\x61'));
  }
  ne(other: F64 | number): I32 {
    return new I32(this.with(other, '\x62'));
  }
  lt(other: F64 | number): I32 {
    return new I32(this.with(other, '\x63'));
  }
  gt(other: F64 | number): I32 {
    return new I32(this.with(other, '\x64'));
  }
  le(other: F64 | number): I32 {
    return new I32(this.with(other, '\x65'));
  }
  ge(other: F64 | number): I32 {
    return new I32(this.with(other, '\x66'));
  }

  abs(): F64 {
    return new F64(this.code + '\x99');
  }
  neg(): F64 {
    return new F64(this.code + '\x9a');
  }
  ceil(): F64 {
    return new F64(this.code + '\x9b');
  }
  floor(): F64 {
    return new F64(this.code + '\x9c');
  }
  trunc(): F64 {
    return new F64(this.code + '\x9d');
  }
  /** Ties go to the even integer. */
  nearest(): F64 {
    return new F64(this.code + '\x9e');
  }
  sqrt(): F64 {
    return new F64(this.code + '\x9f');
  }
  add(other: F64 | number): F64 {
    return new F64(this.with(other, '\xa0'));
  }
  sub(other: F64 | number): F64 {
    return new F64(this.with(other, '\xa1'));
  }
  mul(other: F64 | number): F64 {
    return new F64(this.with(other, '\xa2'));
  }
  div(other: F64 | number): F64 {
    return new F64(this.with(other, '\xa3'));
  }
  copySign(other: F64): F64 {
    return new F64(this.with(other, '\xa6'));
  }

  /** The nearest 32-bit float. */
  roundToFloat(): F64 {
    return new F64(this.code + '\xb6\xbb');
  }
  /** Rounds towards zero and saturates; NaN gives 0. */
  toI64(): I64 {
    return new I64(this.code + '\xfc\x06');
  }
  bits(): I64 {
    return new I64(this.code + '\xbd');
  }
}

export type LaneWidth = 1 | 2 | 4;

const simd = (opcode: number): Code => '\xfd' + unsigned(opcode);

/** Sixteen bytes. An operation's `width` says how many bytes make one lane; comparisons set all bits of a true lane. */
export class V128 extends Expression {
  get type(): 'v128' {
    return 'v128';
  }

  private with(other: V128, opcode: number): V128 {
    return new V128(this.code + other.code + simd(opcode));
  }

  and(other: V128): V128 {
    return this.with(other, 0x4e);
  }
  or(other: V128): V128 {
    return this.with(other, 0x50);
  }
  add(other: V128, width: LaneWidth): V128 {
    return this.with(other, { 1: 0x6e, 2: 0x8e, 4: 0xae }[width]);
  }
  sub(other: V128, width: LaneWidth): V128 {
    return this.with(other, { 1: 0x71, 2: 0x91, 4: 0xb1 }[width]);
  }
  eq(other: V128, width: LaneWidth): V128 {
    return this.with(other, { 1: 0x23, 2: 0x2d, 4: 0x37 }[width]);
  }
  lt(other: V128, width: LaneWidth): V128 {
    return this.with(other, { 1: 0x25, 2: 0x2f, 4: 0x39 }[width]);
  }
  leU(other: V128, width: LaneWidth): V128 {
    return this.with(other, { 1: 0x2a, 2: 0x34, 4: 0x3e }[width]);
  }
  /** Shifts each byte right, unsigned. */
  shrBytes(count: number): V128 {
    return new V128(this.code + i32(count).code + simd(0x6d));
  }
  /** Whether any bit is set. */
  any(): I32 {
    return new I32(this.code + simd(0x53));
  }
  /** The lanes of both, this one's first, saturated to half of `width`. */
  narrow(other: V128, width: 2 | 4): V128 {
    return this.with(other, width === 2 ? 0x65 : 0x85);
  }
  /** One half of the unsigned lanes, at twice `width`. */
  widen(half: 0 | 1, width: 1 | 2): V128 {
    return new V128(this.code + simd((width === 1 ? 0x89 : 0xa9) + half));
  }
  /** For each byte of `indexes`, that byte of this; zero past 15. */
  lookUp(indexes: V128): V128 {
    return this.with(indexes, 0x0e);
  }
  /** The top bit of each byte. */
  bitmask(): I32 {
    return new I32(this.code + simd(0x64));
  }
  /** The low or the high eight bytes. */
  half(index: 0 | 1): I64 {
    return new I64(this.code + simd(0x1d) + byte(index));
  }
}

export const i32 = (value: number): I32 => new I32('\x41' + signed(value | 0), true);
export const i64 = (value: number | bigint): I64 =>
  new I64('\x42' + signedLong(BigInt.asIntN(64, BigInt(value))), true);
export const f64 = (value: number): F64 =>
  new F64('\x44' + byte(...new Uint8Array(Float64Array.of(value).buffer)), true);

export interface Expressions {
  i32: I32;
  i64: I64;
  f64: F64;
  v128: V128;
}

/** The class of an expression, without anything that a variable adds to it. */
export type Plain<T extends Expression> = Expressions[T['type']];

const classes = { i32: I32, i64: I64, f64: F64, v128: V128 };

export const expressionOf = <T extends ValueType>(type: T, code: Code, settled = false): Expressions[T] =>
  new classes[type](code, settled) as Expressions[T];

const stores = { i32: '\x36', i64: '\x37', f64: '\x39', v128: simd(0x0b), 1: '\x3a', 2: '\x3b' };

export const storeCode = (address: I32, value: Expression, offset: number, width?: 1 | 2): Code =>
  address.code + value.code + memoryAccess(stores[width ?? value.type], offset);
