import { align } from '../parts';

/*
 * Levels as bytes: runs, each led by a 32-bit word, with zeros after the last up to a multiple of 16.
 *
 *   2 * count + 1    one more word: the level that all `count` entries have
 *   2 * count        the levels, as many to a word as fit whole, the first in the lowest bits
 */

/** The bits that hold every level up to `greatest`. */
const widthOf = (greatest: number): number => 32 - Math.clz32(greatest);

export function packLevels(levels: Uint8Array, greatest: number): Uint8Array {
  const width = widthOf(greatest);
  const perWord = Math.floor(32 / width);
  // A repeat takes two words, and the run after it needs a word to lead it and may leave one part empty.
  const shortestRepeat = 4 * perWord;
  const words = new Int32Array(Math.ceil(levels.length / perWord) + 8);
  let size = 0;
  const pack = (from: number, to: number): void => {
    if (from < to) words[size++] = 2 * (to - from);
    for (let at = from; at < to; size++) {
      let word = 0;
      for (let bit = 0, end = Math.min(to, at + perWord); at < end; bit += width) word |= levels[at++] << bit;
      words[size] = word;
    }
  };
  let packed = 0;
  for (let start = 0, end = 0; start < levels.length; start = end) {
    const level = levels[start];
    while (end < levels.length && levels[end] === level) end++;
    if (end - start < shortestRepeat) continue;
    pack(packed, start);
    words[size++] = 2 * (end - start) + 1;
    words[size++] = level;
    packed = end;
  }
  pack(packed, levels.length);
  return new Uint8Array(words.buffer.slice(0, align(4 * size)));
}

export function unpackLevels(bytes: Uint8Array, count: number, greatest: number): Uint8Array {
  const width = widthOf(greatest);
  const [perWord, mask] = [Math.floor(32 / width), (1 << width) - 1];
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  const levels = new Uint8Array(count);
  for (let at = 0, next = 0; at < count && next < words.length;) {
    const lead = words[next++];
    const to = at + (lead >>> 1);
    if (lead & 1) levels.fill(words[next++], at, (at = to));
    while (at < to) {
      for (let word = words[next++], end = Math.min(to, at + perWord); at < end; word >>>= width)
        levels[at++] = word & mask;
    }
  }
  return levels;
}
