// A leading U+FEFF in a value is data, not a mark.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

export const decodeText = (bytes: Uint8Array): string => decoder.decode(bytes);
export const encodeText = (text: string): Uint8Array => encoder.encode(text);
/** Gives the number of bytes written. */
export const encodeTextInto = (text: string, bytes: Uint8Array): number => encoder.encodeInto(text, bytes).written;
