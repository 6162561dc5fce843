import { decodeText, encodeText, encodeTextInto } from '../core/utf8';
import { fromInteger, layoutOf, toInteger, type Value } from '../core/values';
import type { Heap } from './arena';
import type { RowField } from './layout';
import type { Memory } from './memory';

export type FieldReader = (row: number) => Value;
export type FieldWriter = (row: number, value: Value) => void;

/** Up to this length, a loop over ASCII beats the fixed cost of a call to TextDecoder or TextEncoder. */
const SHORT_TEXT = 64;
const unitBuffers = Array.from({ length: SHORT_TEXT + 1 }, (_, length) => new Array<number>(length).fill(0));

function readText(bytes: Uint8Array, start: number, length: number): string {
  if (length <= SHORT_TEXT) {
    const units = unitBuffers[length];
    let all = 0;
    for (let i = 0; i < length; i++) all |= units[i] = bytes[start + i];
    if (all < 0x80) return String.fromCharCode.apply(null, units);
  }
  return decodeText(bytes.subarray(start, start + length));
}

/** Needs room for three bytes a unit, and gives the number written. */
function writeShortText(bytes: Uint8Array, start: number, text: string): number {
  let all = 0;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    bytes[start + i] = unit;
    all |= unit;
  }
  return all < 0x80 ? text.length : encodeTextInto(text, bytes.subarray(start, start + 3 * text.length));
}

function valueReader(memory: Memory, { facts: { type }, form, offset }: RowField): FieldReader {
  const layout = layoutOf(type);
  switch (form) {
    case 'f64':
      return (row) => memory.view.getFloat64(row + offset, true);
    case 'i32':
      if (type.kind === 'boolean') return (row) => memory.view.getInt32(row + offset, true) !== 0;
      if (layout === 'i32') return (row) => memory.view.getInt32(row + offset, true);
      return (row) => fromInteger(BigInt(memory.view.getInt32(row + offset, true)), type);
    case 'i64':
      return (row) => fromInteger(memory.view.getBigInt64(row + offset, true), type);
    case 'i128':
      return (row) => {
        const { view } = memory;
        return fromInteger(
          (view.getBigInt64(row + offset + 8, true) << 64n) | view.getBigUint64(row + offset, true),
          type,
        );
      };
    case 'bytes':
      return (row) => {
        const start = memory.view.getUint32(row + offset, true);
        const length = memory.view.getUint32(row + offset + 4, true);
        return type.kind === 'blob' ? memory.bytes.slice(start, start + length) : readText(memory.bytes, start, length);
      };
  }
}

/** Reads a field of a row from JavaScript. */
export function fieldReader(memory: Memory, field: RowField): FieldReader {
  const read = valueReader(memory, field);
  const { presentAt } = field;
  return presentAt === undefined ? read : (row) => (memory.bytes[row + presentAt] ? read(row) : null);
}

function valueWriter(memory: Memory, { form, offset }: RowField, heap: Heap): FieldWriter {
  switch (form) {
    case 'f64':
      return (row, value) => memory.view.setFloat64(row + offset, value as number, true);
    case 'i32':
      return (row, value) =>
        memory.view.setInt32(row + offset, Number(typeof value === 'object' ? toInteger(value) : value), true);
    case 'i64':
      return (row, value) => memory.view.setBigInt64(row + offset, toInteger(value), true);
    case 'i128':
      return (row, value) => {
        const integer = toInteger(value);
        memory.view.setBigInt64(row + offset, integer, true);
        memory.view.setBigInt64(row + offset + 8, integer >> 64n, true);
      };
    case 'bytes':
      return (row, value) => {
        let start: number, length: number;
        if (typeof value === 'string' && value.length <= SHORT_TEXT) {
          start = heap.allocate(3 * value.length);
          length = writeShortText(memory.bytes, start, value);
          heap.giveBack(start + length);
        } else {
          const bytes = typeof value === 'string' ? encodeText(value) : (value as Uint8Array);
          start = heap.allocate((length = bytes.length));
          memory.bytes.set(bytes, start);
        }
        memory.view.setUint32(row + offset, start, true);
        memory.view.setUint32(row + offset + 4, length, true);
      };
  }
}

/** Writes a field of a row from JavaScript, and any text into `heap`. */
export function fieldWriter(memory: Memory, field: RowField, heap: Heap): FieldWriter {
  const write = valueWriter(memory, field, heap);
  const { presentAt, form, offset } = field;
  if (presentAt === undefined) return write;
  return (row, value) => {
    memory.bytes[row + presentAt] = value === null ? 0 : 1;
    if (value !== null) write(row, value);
    else if (form === 'bytes') memory.view.setUint32(row + offset + 4, 0, true);
  };
}
