import { decodeText } from '../../../src/core/utf8';
import { fromInteger, layoutOf } from '../../../src/core/values';

export function codesOf({ encoding, bytes, valueCount }) {
  const Codes = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array }[encoding.width];
  return [...new Codes(bytes.buffer, bytes.byteOffset, valueCount)];
}

/** Reads a stripe by nothing but what stripe.ts says. */
export function decode(stripe) {
  const { type, encoding, bytes, valueCount, nullCount } = stripe;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const entry = (i) => {
    const [start, end] = [i, i + 1].map((n) => encoding.bytesAt + view.getInt32(encoding.offsetsAt + 4 * n, true));
    return type.kind === 'blob' ? bytes.slice(start, end) : decodeText(bytes.subarray(start, end));
  };
  if ('codeCount' in encoding) {
    return codesOf(stripe).map((code) => {
      if (code === encoding.codeCount) return null;
      return encoding.kind === 'packed' ? fromInteger(encoding.base + BigInt(code) * encoding.step, type) : entry(code);
    });
  }
  return Array.from({ length: valueCount }, (_, row) => {
    if (nullCount && bytes[encoding.nullsAt + (row >> 3)] & (1 << (row % 8))) return null;
    if (encoding.kind === 'text') return entry(row);
    if (layoutOf(type) === 'f64') return view.getFloat64(8 * row, true);
    if (encoding.width === 8) return fromInteger(view.getBigInt64(8 * row, true), type);
    return fromInteger((view.getBigInt64(16 * row + 8, true) << 64n) | view.getBigUint64(16 * row, true), type);
  });
}
