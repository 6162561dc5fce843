/*
 * A HyperLogLog sketch (Flajolet and others, 2007) of 512 one-byte registers, good to about 5%. A hash's top 9 bits pick
 * a register, which keeps the greatest position of the first set bit among the other 23. Sketches are stored, so these
 * hashes are part of the format.
 */
const REGISTERS = 512;

export const newSketch = (): Uint8Array => new Uint8Array(REGISTERS);

export function addHash(sketch: Uint8Array, hash: number): void {
  const rank = Math.clz32((hash << 9) | 0x100) + 1;
  if (rank > sketch[hash >>> 23]) sketch[hash >>> 23] = rank;
}

export function mergeSketch(into: Uint8Array, sketch: Uint8Array): void {
  for (let i = 0; i < REGISTERS; i++) if (sketch[i] > into[i]) into[i] = sketch[i];
}

export function estimateDistinct(sketch: Uint8Array): number {
  let [sum, empty] = [0, 0];
  for (const rank of sketch) {
    sum += 1 / (1 << rank);
    if (rank === 0) empty++;
  }
  const estimate = (0.7198 * REGISTERS * REGISTERS) / sum;
  return Math.round(empty && estimate <= 2.5 * REGISTERS ? REGISTERS * Math.log(REGISTERS / empty) : estimate);
}

const SEED = 0x2545f491;

function absorb(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

const finish = (hash: number): number => absorb(absorb(hash, 0), 0);

/** Hashes the `count` words from `start`. */
export function hashWords(words: Int32Array, start: number, count: number): number {
  let hash = SEED;
  for (let i = 0; i < count; i++) hash = absorb(hash, words[start + i]);
  return finish(hash);
}

export function hashBytes(view: DataView, start: number, end: number): number {
  let hash = absorb(SEED, end - start);
  let [at, tail] = [start, 0];
  for (; at + 4 <= end; at += 4) hash = absorb(hash, view.getInt32(at, true));
  for (; at < end; at++) tail = (tail << 8) | view.getUint8(at);
  return finish(absorb(hash, tail));
}
