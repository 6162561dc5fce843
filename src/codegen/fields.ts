import { isNested } from '../core/nested';
import type { SqlType } from '../core/types';
import { decodeText, encodeText, encodeTextInto } from '../core/utf8';
import { fromInteger, layoutOf, toInteger, type Value } from '../core/values';
import type { Heap } from './arena';
import { COUNT_SIZE, formSizes, packedLayout, type RowField } from './layout';
import type { Memory } from './memory';

export type FieldReader = (row: number) => Value;
export type FieldWriter = (row: number, value: Value) => void;

/** Longer text is measured before it is given room, since room for its worst case would be much too much. */
const LONG_TEXT = 4096;

function unpacker(memory: Memory, type: SqlType): (start: number) => Value {
  const { fields, stride } = packedLayout(type);
  const readers = fields.map((field) => fieldReader(memory, field, true));
  if (type.kind === 'struct') return (start) => readers.map((read) => read(start));
  return (start) => {
    const elements = new Array<Value>(memory.view.getUint32(start, true));
    for (let i = 0; i < elements.length; i++) elements[i] = readers[0](start + COUNT_SIZE + i * stride);
    return elements;
  };
}

function valueReader(memory: Memory, { facts: { type }, form, offset }: RowField, isPacked: boolean): FieldReader {
  const layout = layoutOf(type);
  switch (form) {
    case 'f64':
      return (row) => memory.view.getFloat64(row + offset, true);
    case 'i32':
      if (type.kind === 'boolean') return (row) => memory.view.getInt32(row + offset, true) !== 0;
      if (layout === 'i32') return (row) => memory.view.getInt32(row + offset, true);
      return (row) => fromInteger(BigInt(memory.view.getInt32(row + offset, true)), type);
    case 'i64':
      if (layout !== 'i32' && type.kind !== 'interval') return (row) => memory.view.getBigInt64(row + offset, true);
      return (row) => fromInteger(memory.view.getBigInt64(row + offset, true), type);
    case 'i128':
      return (row) => {
        const { view } = memory;
        return fromInteger(
          (view.getBigInt64(row + offset + 8, true) << 64n) | view.getBigUint64(row + offset, true),
          type,
        );
      };
    case 'bytes': {
      const unpack = isNested(type) ? unpacker(memory, type) : undefined;
      return (row) => {
        const start = memory.view.getUint32(row + offset, true) + (isPacked ? row : 0);
        if (unpack) return unpack(start);
        const length = memory.view.getUint32(row + offset + 4, true);
        const bytes = memory.bytes.subarray(start, start + length);
        return type.kind === 'blob' ? bytes.slice() : decodeText(bytes);
      };
    }
  }
}

/** Reads a field of a row from JavaScript. The row `isPacked` where it lies within a nested value. */
export function fieldReader(memory: Memory, field: RowField, isPacked = false): FieldReader {
  const read = valueReader(memory, field, isPacked);
  const { presentAt } = field;
  return presentAt === undefined ? read : (row) => (memory.bytes[row + presentAt] ? read(row) : null);
}

/** Copies a value between fields of one type. The target's form is at least as wide as the source's. */
export function copyField(
  source: DataView,
  from: number,
  read: RowField,
  target: DataView,
  to: number,
  written: RowField,
): void {
  const [known, size] = [formSizes[read.form], formSizes[written.form]];
  for (let at = 0, word = 0; at < size; at += 4) {
    word = at < known ? source.getInt32(from + read.offset + at, true) : word >> 31;
    target.setInt32(to + written.offset + at, word, true);
  }
  if (written.presentAt !== undefined)
    target.setUint8(to + written.presentAt, read.presentAt === undefined ? 1 : source.getUint8(from + read.presentAt));
}

/** Where a nested value is packed, since its size is known only afterwards. It is both a memory and a heap. */
class Draft {
  bytes = new Uint8Array(256);
  view = new DataView(this.bytes.buffer);
  end = 0;

  allocate(byteCount: number): number {
    const start = this.end;
    this.end += byteCount;
    if (this.end > this.bytes.length) {
      const larger = new Uint8Array(2 * this.end);
      larger.set(this.bytes);
      this.bytes = larger;
      this.view = new DataView(larger.buffer);
    }
    return start;
  }

  giveBack(address: number): void {
    this.end = address;
  }
}

/** Gives a function that adds a value to the end of a draft. */
function packer(draft: Draft, type: SqlType): (parts: readonly Value[]) => void {
  const { fields, stride } = packedLayout(type);
  const writers = fields.map((field) => fieldWriter(draft, field, draft));
  const isStruct = type.kind === 'struct';
  return (parts) => {
    const start = draft.allocate(isStruct ? stride : COUNT_SIZE + parts.length * stride);
    draft.bytes.fill(0, start, draft.end);
    if (isStruct) return writers.forEach((write, i) => write(start, parts[i]));
    draft.view.setUint32(start, parts.length, true);
    for (let i = 0; i < parts.length; i++) writers[0](start + COUNT_SIZE + i * stride, parts[i]);
  };
}

/** Gives a function that writes bytes and tells where. Their length is left in `written`. */
function bytesWriter(
  memory: Memory | Draft,
  type: SqlType,
  heap: Heap | Draft,
  written: { length: number },
): (value: Value) => number {
  const copy = (bytes: Uint8Array): number => {
    const start = heap.allocate((written.length = bytes.length));
    memory.bytes.set(bytes, start);
    return start;
  };
  if (!isNested(type)) {
    return (value) => {
      if (typeof value !== 'string') return copy(value as Uint8Array);
      if (value.length > LONG_TEXT) return copy(encodeText(value));
      const start = heap.allocate(3 * value.length);
      written.length = value ? encodeTextInto(value, memory.bytes.subarray(start, start + 3 * value.length)) : 0;
      heap.giveBack(start + written.length);
      return start;
    };
  }
  const draft = heap instanceof Draft ? heap : new Draft();
  const pack = packer(draft, type);
  return (value) => {
    // It is packed already.
    if (value instanceof Uint8Array) return copy(value);
    const start = draft.end;
    pack(value as readonly Value[]);
    written.length = draft.end - start;
    if (draft === heap) return start;
    draft.giveBack(0);
    return copy(draft.bytes.subarray(0, written.length));
  };
}

function valueWriter(memory: Memory | Draft, { facts, form, offset }: RowField, heap: Heap | Draft): FieldWriter {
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
    case 'bytes': {
      const written = { length: 0 };
      const write = bytesWriter(memory, facts.type, heap, written);
      const isPacked = heap instanceof Draft;
      return (row, value) => {
        const start = write(value);
        memory.view.setUint32(row + offset, isPacked ? start - row : start, true);
        memory.view.setUint32(row + offset + 4, written.length, true);
      };
    }
  }
}

/** Writes a field of a row from JavaScript, and any text into `heap`. */
export function fieldWriter(memory: Memory | Draft, field: RowField, heap: Heap | Draft): FieldWriter {
  const write = valueWriter(memory, field, heap);
  const { presentAt, form, offset } = field;
  if (presentAt === undefined) return write;
  return (row, value) => {
    memory.bytes[row + presentAt] = value === null ? 0 : 1;
    if (value !== null) write(row, value);
    else if (form === 'bytes') memory.bytes.fill(0, row + offset, row + offset + 8);
  };
}
