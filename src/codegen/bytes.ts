import { i32, i64, type I32, type I64 } from '../wasm/expressions';
import type { FunctionBuilder } from '../wasm/function';
import { routine } from './routine';

/**
 * Copies in whole vectors, so it may write up to 15 bytes past the end. That is safe at the end of the newest
 * allocation, and when pieces are joined from left to right.
 */
export function copyBytes(f: FunctionBuilder, to: I32, from: I32, length: I32): void {
  const [target, source] = [f.let(to), f.let(from)];
  f.for(0, length, 16, (at) => f.store(target.add(at), source.add(at).loadV128()));
}

/** Ones in the lowest `length` bytes, where `length` is at most 8. */
export function byteMask(length: I32): I64 {
  // Two half shifts, since one of 64 bits would be one of none.
  const half = length.shl(2).toI64U();
  return i64(-1).shl(half).shl(half).xor(-1);
}

/** The first `length` bytes at an address, where `length` is at most 8, with the first byte lowest. */
export const shortWord = (start: I32, length: I32): I64 => start.loadI64().and(byteMask(length));

/** Negative, zero or positive as the first bytes sort before, with or after the second. */
export function emitCompareBytes(f: FunctionBuilder, a: I32, aLength: I32, b: I32, bLength: I32): I32 {
  const common = f.let(aLength.ltU(bLength).select(aLength, bLength));
  const order = f.variable(aLength.sub(bLength));
  f.for(0, common, 8, (at, next, end) => {
    const difference = f.let(a.add(at).loadI64().xor(b.add(at).loadI64()));
    f.jumpIf(difference.isZero(), next);
    const first = f.let(at.add(difference.trailingZeros().toI32().shrU(3)));
    f.set(order, first.geU(common).select(order, a.add(first).loadU8().sub(b.add(first).loadU8())));
    f.jump(end);
  });
  return order;
}

export const compareBytes = routine('compareBytes', ['i32', 'i32', 'i32', 'i32'], 'i32', emitCompareBytes);

/** Whether `length` bytes are the same at two addresses. */
export function sameBytes(f: FunctionBuilder, a: I32, b: I32, length: I32): I32 {
  const same = f.variable(i32(0));
  const at = f.variable(i32(0));
  f.block((end) => {
    f.while(length.sub(at).gtU(8), () => {
      f.jumpIf(a.add(at).loadI64().ne(b.add(at).loadI64()), end);
      f.set(at, at.add(8));
    });
    const difference = a.add(at).loadI64().xor(b.add(at).loadI64());
    f.set(same, difference.trailingZeros().toI32().shrU(3).geU(length.sub(at)));
  });
  return f.let(same);
}

/** The offset of the first place where the needle stands in the text, or -1. */
export const findBytes = routine(
  'findBytes',
  ['i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, text, length, needle, needleLength) => {
    f.if(needleLength.isZero(), () => f.return(i32(0)));
    f.if(needleLength.gtU(length), () => f.return(i32(-1)));
    const lastByte = f.let(needleLength.sub(1));
    const places = f.let(length.sub(lastByte));
    const first = f.let(needle.loadU8().splat(1));
    const last = f.let(needle.add(lastByte).loadU8().splat(1));
    // Sixteen places at a time: only where the first and the last byte both fit is the rest compared.
    f.for(0, places, 16, (at, next) => {
      const here = f.let(text.add(at));
      const fits = f.let(here.loadV128().eq(first, 1).and(here.add(lastByte).loadV128().eq(last, 1)));
      f.jumpIf(fits.half(0).or(fits.half(1)).isZero(), next);
      const candidates = f.variable(fits.bitmask());
      f.while(candidates, () => {
        const place = f.let(at.add(candidates.trailingZeros()));
        f.if(place.geU(places), () => f.return(i32(-1)));
        f.if(sameBytes(f, f.let(text.add(place)), needle, needleLength), () => f.return(place));
        f.set(candidates, candidates.and(candidates.sub(1)));
      });
    });
    return i32(-1);
  },
);
