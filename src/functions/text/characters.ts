/** UTF-8 in compiled code. A character is a code point: a byte that is not 10xxxxxx, and those that follow it. */
import { routine } from '../../codegen/routine';
import { asBytes, integer, type Compiled } from '../../codegen/value';
import type { Range } from '../../core/facts';
import { BIGINT } from '../../core/types';
import { i32, type I32 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';

export const LENGTHS: Range = [0n, 2n ** 32n - 1n];

/** A count of bytes or characters as a BIGINT. */
export const count = (value: I32): Compiled => integer(BIGINT, value.toI64U(), LENGTHS);

/** The part of some text from one byte offset to another. It lasts as long as the whole. */
export const slice = (text: Compiled, from: I32, to: I32): Compiled =>
  ({ ...text, start: asBytes(text).start.add(from), length: to.sub(from) }) as Compiled;

export const isContinuation = (byte: I32): I32 => byte.and(0xc0).eq(0x80);

/** A bit for each of the next 16 bytes, or `remaining` if fewer. */
export const liveBits = (remaining: I32): I32 => remaining.ltU(16).select(i32(1).shl(remaining).sub(1), i32(0xffff));

/** A bit for each of the next bytes that starts a character. As signed bytes, the others are those below -64. */
const characterStarts = (f: FunctionBuilder, at: I32, remaining: I32): I32 =>
  f.let(
    i32(-65)
      .splat(1)
      .lt(at.loadV128(), 1)
      .bitmask()
      .and(liveBits(f.let(remaining))),
  );

export const countCharacters = routine('countCharacters', ['i32', 'i32'], 'i32', (f, start, length) => {
  const total = f.variable(i32(0));
  f.for(0, length, 16, (at) => f.set(total, total.add(characterStarts(f, start.add(at), length.sub(at)).countOnes())));
  return total;
});

/** The number of bytes in the first `wanted` characters, or all of them. `wanted` is unsigned. */
export const skipCharacters = routine('skipCharacters', ['i32', 'i32', 'i32'], 'i32', (f, start, length, wanted) => {
  const left = f.variable(wanted);
  f.for(0, length, 16, (at) => {
    const starts = f.variable(characterStarts(f, start.add(at), length.sub(at)));
    f.if(left.ltU(starts.countOnes()), () => {
      f.if(starts.and(starts.add(1)).isZero(), () => f.return(at.add(left)));
      f.for(0, left, 1, () => f.set(starts, starts.and(starts.sub(1))));
      f.return(at.add(starts.trailingZeros()));
    });
    f.set(left, left.sub(starts.countOnes()));
  });
  return length;
});
