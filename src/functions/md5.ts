/** MD5 (RFC 1321) in compiled code. People make keys of every row with it, and a call of TypeScript costs ten digests. */
import { copyBytes } from '../codegen/bytes';
import type { Emitter } from '../codegen/emitter';
import { routine } from '../codegen/routine';
import type { Bytes } from '../codegen/value';
import { i32, i64, type I32 } from '../wasm/expressions';

const BLOCK = 64;
const FIRST_STATE = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];

/** Each round has 16 steps, of which step `i` takes the word `first + stride * i`. */
const ROUNDS = [
  { mix: (b: I32, c: I32, d: I32) => d.xor(b.and(c.xor(d))), first: 0, stride: 1, turns: [7, 12, 17, 22] },
  { mix: (b: I32, c: I32, d: I32) => c.xor(d.and(b.xor(c))), first: 1, stride: 5, turns: [5, 9, 14, 20] },
  { mix: (b: I32, c: I32, d: I32) => b.xor(c.xor(d)), first: 5, stride: 3, turns: [4, 11, 16, 23] },
  { mix: (b: I32, c: I32, d: I32) => c.xor(b.or(d.xor(-1))), first: 0, stride: 7, turns: [6, 10, 15, 21] },
];

/** Pads the end of the message in `room`, and leaves the digest there. */
const md5 = routine('md5', ['i32', 'i32', 'i32'], 'i32', (f, start, length, room) => {
  const [whole, rest] = [f.let(length.and(-BLOCK)), f.let(length.and(BLOCK - 1))];
  const padded = f.let(rest.add(8).and(BLOCK).add(BLOCK));
  copyBytes(f, room, start.add(whole), rest);
  f.for(rest, padded, 8, (at) => f.store(room.add(at), i64(0)));
  f.storeNarrow(room.add(rest), i32(0x80), 1);
  f.store(room.add(padded).sub(8), length.toI64U().shl(3));

  const state = FIRST_STATE.map((word) => f.variable(i32(word)));
  f.for(0, whole.add(padded), BLOCK, (at) => {
    const block = f.let(at.ltU(whole).select(start.add(at), room.add(at.sub(whole))));
    let [a, b, c, d]: I32[] = state;
    for (let step = 0; step < 64; step++) {
      const { mix, first, stride, turns } = ROUNDS[step >> 4];
      const word = block.loadI32(4 * ((first + stride * step) & 15));
      const sine = Math.floor(Math.abs(Math.sin(step + 1)) * 2 ** 32);
      const [sum, turn] = [f.let(a.add(word.add(sine)).add(mix(b, c, d))), turns[step & 3]];
      [a, b, c, d] = [d, f.let(b.add(sum.shl(turn).or(sum.shrU(32 - turn)))), b, c];
    }
    [a, b, c, d].forEach((word, i) => f.set(state[i], state[i].add(word)));
  });
  state.forEach((word, i) => f.store(room, word, 4 * i));
  return room;
});

/** The address of the digest's 16 bytes, which are good until this code runs again. */
export function emitMd5(emitter: Emitter, { start, length }: Bytes): I32 {
  const { program, frame } = emitter;
  program.mayBeSlow = true;
  return emitter.call(md5, start, length, frame.add(program.reserve(2 * BLOCK + 16)));
}
