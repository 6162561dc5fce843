/** Integers of any width as 32-bit words, the low one first. */

export const wordsOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Int32Array =>
  new Int32Array(buffer, byteOffset, byteLength / 4);

/** Cuts integers of `from` 32-bit words to `to` words, or extends them. */
export function resize(words: Int32Array, from: number, to: number, length: number, signed = true): ArrayBuffer {
  const resized = new Int32Array(length * to);
  const kept = Math.min(from, to);
  for (let row = 0; row < length; row++) {
    for (let word = 0; word < kept; word++) resized[row * to + word] = words[row * from + word];
    if (signed) for (let word = kept; word < to; word++) resized[row * to + word] = words[row * from + kept - 1] >> 31;
  }
  return resized.buffer;
}
