/**
 * MD5 (RFC 1321), SHA-1 and SHA-256 (FIPS 180-4) in compiled code, which is downloaded when a query first needs it.
 * People make keys of every row with them, and a call of TypeScript costs ten digests.
 */
import { copyBytes } from '../codegen/bytes';
import type { Emitter } from '../codegen/emitter';
import { routine, type Routine } from '../codegen/routine';
import type { Bytes } from '../codegen/value';
import { i32, i64, type I32 } from '../wasm/expressions';
import type { FunctionBuilder } from '../wasm/function';

const BLOCK = 64;

interface Digest {
  readonly size: number;
  /** Pads the end of the message in the room that it is given, and leaves the digest there. */
  readonly run: Routine<readonly ['i32', 'i32', 'i32'], 'i32'>;
}

/** Gives what a block of 16 words adds to the state. */
type Compress = (f: FunctionBuilder, state: readonly I32[], words: I32[]) => I32[];

const swapBytes = (word: I32): I32 => word.and(0x00ff_00ff).rotateLeft(24).or(word.and(0xff00_ff00).rotateLeft(8));

function digestOf(name: string, firstState: readonly number[], isBigEndian: boolean, compress: Compress): Digest {
  const run = routine(name, ['i32', 'i32', 'i32'], 'i32', (f, start, length, room) => {
    const ordered = (word: I32): I32 => f.let(isBigEndian ? swapBytes(f.let(word)) : word);
    const [whole, rest] = [f.let(length.and(-BLOCK)), f.let(length.and(BLOCK - 1))];
    const padded = f.let(rest.add(8).and(BLOCK).add(BLOCK));
    copyBytes(f, room, start.add(whole), rest);
    f.for(rest, padded, 8, (at) => f.store(room.add(at), i64(0)));
    f.storeNarrow(room.add(rest), i32(0x80), 1);
    const bitCount = [length.shl(3), length.shrU(29)].map(ordered);
    (isBigEndian ? bitCount.reverse() : bitCount).forEach((word, i) => f.store(room.add(padded).sub(8), word, 4 * i));

    const state = firstState.map((word) => f.variable(i32(word)));
    f.for(0, whole.add(padded), BLOCK, (at) => {
      const block = f.let(at.ltU(whole).select(start.add(at), room.add(at.sub(whole))));
      const words = Array.from({ length: 16 }, (_, i) => ordered(block.loadI32(4 * i)));
      compress(f, state, words).forEach((word, i) => f.set(state[i], state[i].add(word)));
    });
    state.forEach((word, i) => f.store(room, ordered(word), 4 * i));
    return room;
  });
  return { size: 4 * firstState.length, run };
}

const choice = (b: I32, c: I32, d: I32): I32 => d.xor(b.and(c.xor(d)));
const parity = (b: I32, c: I32, d: I32): I32 => b.xor(c).xor(d);
const majority = (b: I32, c: I32, d: I32): I32 => b.and(c).or(d.and(b.or(c)));

const COUNTING = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];

/** Each round has 16 steps, of which step `i` takes the word `first + stride * i`. */
const MD5_ROUNDS = [
  { mix: choice, first: 0, stride: 1, turns: [7, 12, 17, 22] },
  { mix: (b: I32, c: I32, d: I32) => choice(d, b, c), first: 1, stride: 5, turns: [5, 9, 14, 20] },
  { mix: parity, first: 5, stride: 3, turns: [4, 11, 16, 23] },
  { mix: (b: I32, c: I32, d: I32) => c.xor(b.or(d.xor(-1))), first: 0, stride: 7, turns: [6, 10, 15, 21] },
];

const md5 = digestOf('md5', COUNTING, false, (f, [a, b, c, d], words) => {
  for (let step = 0; step < 64; step++) {
    const { mix, first, stride, turns } = MD5_ROUNDS[step >> 4];
    const sine = Math.floor(Math.abs(Math.sin(step + 1)) * 2 ** 32);
    const sum = a.add(words[(first + stride * step) & 15].add(sine)).add(mix(b, c, d));
    [a, b, c, d] = [d, f.let(b.add(sum.rotateLeft(turns[step & 3]))), b, c];
  }
  return [a, b, c, d];
});

const sha1 = digestOf('sha1', [...COUNTING, 0xc3d2_e1f0], true, (f, [a, b, c, d, e], words) => {
  for (let step = 0; step < 80; step++) {
    const back = (distance: number): I32 => words[step - distance];
    words[step] ??= f.let(parity(back(3), back(8), back(14)).xor(back(16)).rotateLeft(1));
    const round = Math.floor(step / 20);
    const root = Math.floor(Math.sqrt([2, 3, 5, 10][round]) * 2 ** 30);
    const mixed = [choice, parity, majority, parity][round](b, c, d);
    const sum = f.let(e.add(words[step].add(root)).add(mixed).add(a.rotateLeft(5)));
    [a, b, c, d, e] = [sum, a, f.let(b.rotateLeft(30)), c, d];
  }
  return [a, b, c, d, e];
});

/** The first 64. */
const PRIMES = Array.from({ length: 310 }, (_, i) => i + 2).filter((n, i, all) =>
  all.slice(0, i).every((divisor) => n % divisor > 0),
);

const fractionBits = (root: number): number => Math.floor((root % 1) * 2 ** 32);
const turned = (word: I32, ...turns: number[]): I32 =>
  turns.map((turn) => word.rotateLeft(32 - turn)).reduce((x, y) => x.xor(y));

const sha256 = digestOf('sha256', PRIMES.slice(0, 8).map(Math.sqrt).map(fractionBits), true, (f, first, words) => {
  let state = [...first];
  for (let step = 0; step < 64; step++) {
    const back = (distance: number): I32 => words[step - distance];
    const spread = (word: I32, turns: number[], shift: number): I32 => turned(word, ...turns).xor(word.shrU(shift));
    words[step] ??= f.let(
      back(16)
        .add(back(7))
        .add(spread(back(15), [7, 18], 3))
        .add(spread(back(2), [17, 19], 10)),
    );
    const [a, b, c, d, e, g, h, last] = state;
    const root = fractionBits(Math.cbrt(PRIMES[step]));
    const sum = f.let(
      last
        .add(words[step].add(root))
        .add(choice(e, g, h))
        .add(turned(e, 6, 11, 25)),
    );
    state = [f.let(sum.add(turned(a, 2, 13, 22)).add(majority(a, b, c))), a, b, c, f.let(d.add(sum)), e, g, h];
  }
  return state;
});

const digests = { md5, sha1, sha256 };
export type DigestName = keyof typeof digests;

/** The digest's bytes are good until this code runs again. */
export function emitDigest(emitter: Emitter, name: DigestName, { start, length }: Bytes): Bytes {
  const { program, frame } = emitter;
  const { run, size } = digests[name];
  program.mayBeSlow = true;
  return { start: emitter.call(run, start, length, frame.add(program.reserve(2 * BLOCK + 16))), length: i32(size) };
}
