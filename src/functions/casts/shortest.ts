/**
 * The fewest digits that read back as a double, by Giulietti's Schubfach. For the sizes that are written without an
 * exponent, 128 bits hold its products exactly, so it needs no table of rounded powers.
 */
import type { Emitter } from '../../codegen/emitter';
import { multiplyHigh } from '../../codegen/exact';
import { i32, i64, type F64, type I32, type I64 } from '../../wasm/expressions';
import type { Decline } from '../definition';

const HIDDEN_BIT = 2n ** 52n;

const POWERS_OF_FIVE = new Uint8Array(BigUint64Array.from({ length: 21 }, (_, power) => 5n ** BigInt(power)).buffer);

/** The size of `value` is `digits` over ten to the power `scale`, which is at least 1. */
export function shortestDigits(emitter: Emitter, value: F64, decline: Decline): { digits: I64; scale: I32 } {
  const { f } = emitter;
  const [digits, scale] = [f.variable(i64(0)), f.variable(i32(1))];
  const size = f.let(value.abs());
  f.if(value.bits().ne(0), () => {
    decline(
      size
        .ge(1e-4)
        .and(size.lt(Number(HIDDEN_BIT)))
        .isZero(),
    );
    const mantissa = f.let(
      size
        .bits()
        .and(HIDDEN_BIT - 1n)
        .or(HIDDEN_BIT),
    );
    const halvings = f.let(i32(1075).sub(size.bits().shrU(52).toI32()));
    // The least power of ten above that of two, since 1233 / 4096 is about log10(2).
    f.set(scale, halvings.mul(1233).shrU(12).add(1));
    const factor = f.let(emitter.data(POWERS_OF_FIVE).add(scale.shl(3)).loadI64());
    const shift = f.let(halvings.sub(scale).toI64U());
    /** In quarters of the last digit, and odd where that is not exact. */
    const [below, exact, above] = [-2, 0, 2].map((offset) => {
      const quarters = f.let(mantissa.shl(2).add(offset));
      const [low, high] = [f.let(quarters.mul(factor)), emitter.call(multiplyHigh, quarters, factor)];
      const isCut = low.shrU(shift).shl(shift).ne(low);
      return f.let(high.shl(i64(64).sub(shift)).or(low.shrU(shift)).or(isCut.toI64U()));
    });
    // A number halfway between two doubles reads as the even one.
    const isOdd = f.let(mantissa.and(1));
    const [down, ten] = [f.let(exact.shrU(2)), f.let(exact.divU(40).mul(10))];
    const fitsBelow = (candidate: I64): I32 => below.add(isOdd).le(candidate.shl(2));
    const fitsAbove = (candidate: I64): I32 => candidate.shl(2).add(isOdd).le(above);
    const isNearerUp = exact.and(3).add(down.and(1)).gt(2);
    const goesUp = fitsBelow(down)
      .isZero()
      .or(fitsAbove(down.add(1)).and(isNearerUp));
    f.set(digits, fitsBelow(ten).select(ten, fitsAbove(ten.add(10)).select(ten.add(10), down.add(goesUp.toI64U()))));
    for (const zeros of [16, 8, 4, 2, 1])
      f.if(scale.gt(zeros).and(digits.remU(10n ** BigInt(zeros)).isZero()), () => {
        f.set(digits, digits.divU(10n ** BigInt(zeros)));
        f.set(scale, scale.sub(zeros));
      });
  });
  return { digits, scale };
}
