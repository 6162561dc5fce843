/** Bytes of the binary format, nested as they were put together and flattened once at the end. */
export type Code = number | readonly Code[];

/** Stands before a branch whose condition is rarely true. It becomes an entry of the hint section, not a byte. */
export const UNLIKELY = -1;

export function unsigned(value: number): Code {
  return value < 0x80 ? value : [(value & 0x7f) | 0x80, unsigned(value >>> 7)];
}

export function signed(value: number): Code {
  return value >= -0x40 && value < 0x40 ? value & 0x7f : [(value & 0x7f) | 0x80, signed(value >> 7)];
}

export function signedLong(value: bigint): Code {
  const low = Number(value & 0x7fn);
  return value >= -0x40n && value < 0x40n ? low : [low | 0x80, signedLong(value >> 7n)];
}

/** `unlikely` receives the offset of each hinted branch. */
export function flatten(code: Code, bytes: number[] = [], unlikely: number[] = []): number[] {
  const parts = typeof code === 'number' ? [code] : code;
  for (let i = 0; i < parts.length; i++) {
    const part = parts[i];
    if (typeof part !== 'number') flatten(part, bytes, unlikely);
    else if (part === UNLIKELY) unlikely.push(bytes.length);
    else bytes.push(part);
  }
  return bytes;
}

export const list = (items: readonly Code[]): Code => [unsigned(items.length), items];
export const sized = (code: Code): Code => list(flatten(code));
export const name = (ascii: string): Code => list(Array.from(ascii, (character) => character.charCodeAt(0)));
