/*
 * A HyperLogLog sketch (Flajolet and others, 2007) of 512 one-byte registers, good to about 5%. A hash's top 9 bits pick
 * a register, which keeps the greatest position of the first set bit among the other 23.
 */
export const REGISTER_BITS = 9;
const REGISTERS = 1 << REGISTER_BITS;

export const newSketch = (): Uint8Array => new Uint8Array(REGISTERS);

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
