import { decodeText } from '../core/utf8';
import type { Memory } from './memory';

const LEAST_AHEAD = 512;
const MOST_AHEAD = 1 << 16;

/**
 * Gives the text of a stripe to TypeScript. A call of TextDecoder costs 400 ns whatever the length, so while values are
 * asked for in their stored order, ever larger batches of them are decoded at once and then sliced.
 */
export class TextWindow {
  #text = '';
  #end = 0;
  #ahead = 0;
  /** How far the window has been read, in memory and in `#text`. */
  #byte = 0;
  #unit = 0;

  constructor(private readonly memory: Memory) {}

  /** For when another stripe may lie where the last one did. */
  forget(): void {
    this.#end = 0;
  }

  read(start: number, length: number): string {
    if (start < this.#byte || start + length > this.#end) {
      const goesOn = start >= this.#byte && start < this.#end + LEAST_AHEAD;
      this.#ahead = goesOn ? Math.min(MOST_AHEAD, 2 * this.#ahead + LEAST_AHEAD) : 0;
      this.#end = start + length + this.#ahead;
      this.#text = decodeText(this.memory.bytes.subarray(start, this.#end));
      this.#byte = start;
      this.#unit = 0;
    }
    return this.#text.slice(this.#moveTo(start), this.#moveTo(start + length));
  }

  #moveTo(address: number): number {
    const { bytes } = this.memory;
    // A character's first byte stands for one UTF-16 unit, or for two if the character has four bytes.
    for (let at = this.#byte; at < address; at++)
      this.#unit += Number((bytes[at] & 0xc0) !== 0x80) + Number(bytes[at] >= 0xf0);
    this.#byte = address;
    return this.#unit;
  }
}
