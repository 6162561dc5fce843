import type { Routine } from '../../codegen/routine';

/** The values of a column that is being parsed, in whichever layout its type has. */
export class Slots {
  readonly words: Int32Array;
  readonly longs: BigInt64Array;
  readonly doubles: Float64Array;

  /** Takes its room, or the number of values of 64 bits to make room for. */
  constructor(room: Float64Array | number) {
    const { buffer, byteOffset, length } = (this.doubles = typeof room === 'number' ? new Float64Array(room) : room);
    this.words = new Int32Array(buffer, byteOffset, 2 * length);
    this.longs = new BigInt64Array(buffer, byteOffset, length);
  }

  /** Stores a safe integer as 64 bits, without making a BigInt. */
  setLong(row: number, value: number): void {
    this.words[2 * row] = value;
    this.words[2 * row + 1] = Math.floor(value * 2 ** -32);
  }

  setHuge(row: number, value: bigint): void {
    this.longs[2 * row] = value;
    this.longs[2 * row + 1] = value >> 64n;
  }
}

/** Stores the value of a cell, which is trimmed and not empty, or returns false if it has none of this kind. */
export interface CellParser {
  (bytes: Uint8Array, start: number, end: number, slots: Slots, row: number): boolean;
  /** A routine of plain-cells.ts that gives the same values for the cells that it takes. */
  readonly plain?: Routine;
}

export const isDigit = (byte: number): boolean => byte >= 48 && byte <= 57;

/** `word` is in lower case. */
export function isWord(bytes: Uint8Array, start: number, end: number, word: string): boolean {
  if (end - start !== word.length) return false;
  for (let i = 0; i < word.length; i++) if ((bytes[start + i] | 32) !== word.charCodeAt(i)) return false;
  return true;
}
