/** The routines that add values to a sketch. Sketches are stored, so these hashes are part of the format. */
import { shortWord } from '../codegen/bytes';
import { routine } from '../codegen/routine';
import type { Scratchpad } from '../codegen/scratchpad';
import { i32, type I32, type I64 } from '../wasm/expressions';
import type { FunctionBuilder } from '../wasm/function';
import { newSketch, REGISTER_BITS } from './sketch';

function stir(f: FunctionBuilder, word: I64): I64 {
  const product = f.let(word.mul(0x9e37_79b9_7f4a_7c15n));
  return product.xor(product.shrU(32));
}

const finish = (f: FunctionBuilder, word: I64): I32 =>
  f.let(stir(f, word).mul(0xd6e8_feb8_6659_fd93n).shrU(32).toI32());

export function hashText(f: FunctionBuilder, start: I32, length: I32): I32 {
  const [at, rest, state] = [f.variable(start), f.variable(length), f.variable(length.toI64U().shl(56))];
  f.while(rest.gtU(8), () => {
    f.set(state, stir(f, state.add(at.loadI64())));
    f.set(at, at.add(8));
    f.set(rest, rest.sub(8));
  });
  return finish(f, state.add(shortWord(at, rest)));
}

export function addHash(f: FunctionBuilder, sketch: I32, hash: I32): void {
  const register = f.let(sketch.add(hash.shrU(32 - REGISTER_BITS)));
  const rank = f.let(
    hash
      .shl(REGISTER_BITS)
      .or(1 << (REGISTER_BITS - 1))
      .leadingZeros()
      .add(1),
  );
  f.rarely(rank.gtU(register.loadU8()), () => f.storeNarrow(register, rank, 1));
}

/** For values of 8 or 16 bytes. */
export const sketchNumbers = routine(
  'sketchNumbers',
  ['i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, sketch, from, to, width) => {
    f.for(from, to, width, (at) => {
      const word = f.variable(at.loadI64());
      f.if(width.eq(16), () => f.set(word, stir(f, word).add(at.loadI64(8))));
      addHash(f, sketch, finish(f, word.xor(word.shrU(32))));
    });
    return i32(0);
  },
);

/** The sketch that `fill` makes at an address. */
export function sketched(pad: Scratchpad, fill: (address: number) => void): Uint8Array {
  const sketch = newSketch();
  const address = pad.load(sketch);
  fill(address);
  sketch.set(pad.view(Uint8Array, address, sketch.length));
  return sketch;
}
