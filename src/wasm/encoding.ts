/**
 * Bytes of the binary format, one in each character. An engine joins and compares strings in its own code, which is
 * several times quicker than doing so with arrays, and a query writes all of its code anew.
 */
export type Code = string;

export const byte: (...bytes: number[]) => Code = String.fromCharCode;

/** Stands before a branch whose condition is rarely true. It becomes an entry of the hint section, not a byte. */
export const UNLIKELY = '\u0100';

export function unsigned(value: number): Code {
  return value < 0x80 ? byte(value) : byte((value & 0x7f) | 0x80) + unsigned(value >>> 7);
}

export function signed(value: number): Code {
  return value >= -0x40 && value < 0x40 ? byte(value & 0x7f) : byte((value & 0x7f) | 0x80) + signed(value >> 7);
}

export function signedLong(value: bigint): Code {
  const low = Number(value & 0x7fn);
  return value >= -0x40n && value < 0x40n ? byte(low) : byte(low | 0x80) + signedLong(value >> 7n);
}

export const list = (items: readonly Code[]): Code => unsigned(items.length) + items.join('');
/** Also how a name in ASCII is written. */
export const sized = (code: Code): Code => unsigned(code.length) + code;

export function bytesOf(code: Code): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(code.length);
  for (let at = 0; at < code.length; at++) bytes[at] = code.charCodeAt(at);
  return bytes;
}
