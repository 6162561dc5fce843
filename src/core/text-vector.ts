import type { SqlType } from './types';
import { encodeTextInto } from './utf8';
import type { Vector } from './vector';

/** Many short strings as a vector. `convert` gives the text of a row whose value is no string. */
export function textVector(type: SqlType, values: readonly unknown[], convert: (row: number) => string | null): Vector {
  const { length } = values;
  const offsets = new Int32Array(length + 1);
  let nulls: Uint8Array | undefined;
  let bytes = new Uint8Array(16 * length);
  for (let row = 0, at = 0; row < length; offsets[++row] = at) {
    const value = values[row];
    const text = typeof value === 'string' ? value : convert(row);
    if (text === null) {
      (nulls ??= new Uint8Array(length))[row] = 1;
      continue;
    }
    if (at + 3 * text.length > bytes.length) {
      const larger = new Uint8Array(2 * bytes.length + 3 * text.length);
      larger.set(bytes);
      bytes = larger;
    }
    // A call of the encoder costs as much as copying dozens of ASCII characters.
    let copied = 0;
    if (text.length < 64)
      for (let unit; copied < text.length && (unit = text.charCodeAt(copied)) < 128;) bytes[at + copied++] = unit;
    at += copied === text.length ? copied : encodeTextInto(text, bytes.subarray(at));
  }
  return { type, length, nulls, layout: 'bytes', offsets, bytes: bytes.subarray(0, offsets[length]) };
}
