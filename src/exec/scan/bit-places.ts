import type { Memory } from '../../codegen/memory';
import { routine } from '../../codegen/routine';
import { ZONE_ROWS } from '../../segments/stripe';
import { i32, type I32, type V128 } from '../../wasm/expressions';
import type { FunctionBuilder, Variable } from '../../wasm/function';

// For each byte, the positions of its set bits as eight 16-bit lanes; then the bytes that those positions take;
// then the selection of all rows.
const SIZES_AT = 256 * 16;
export const ALL_ROWS_AT = SIZES_AT + 256;
const tablesByMemory = new WeakMap<Memory, number>();

/** The address of the tables that turn bits into a selection. */
export function tablesIn(memory: Memory): number {
  let address = tablesByMemory.get(memory);
  if (address !== undefined) return address;
  tablesByMemory.set(memory, (address = memory.allocate(ALL_ROWS_AT + 2 * ZONE_ROWS)));
  const lanes = new Uint16Array(memory.wasm.buffer, address, ALL_ROWS_AT / 2 + ZONE_ROWS);
  for (let byte = 0; byte < 256; byte++) {
    let count = 0;
    for (let bit = 0; bit < 8; bit++) if ((byte >> bit) & 1) lanes[8 * byte + count++] = bit;
    memory.bytes[address + SIZES_AT + byte] = 2 * count;
  }
  for (let row = 0; row < ZONE_ROWS; row++) lanes[ALL_ROWS_AT / 2 + row] = row;
  return address;
}

/** Adds to a selection those of eight rows whose bits are set. Each lane of `first` is the first row's distance. */
export function emitSelectBits(f: FunctionBuilder, tables: I32, end: Variable<I32>, bits: I32, first: V128): void {
  const byte = f.let(bits);
  f.store(end, tables.add(byte.shl(4)).loadV128().add(first, 2));
  f.set(end, end.add(tables.add(byte).loadU8(SIZES_AT)));
}

/** Takes back the rows that were selected past the batch's `count`. */
export function emitTrim(f: FunctionBuilder, start: I32, end: Variable<I32>, count: I32): void {
  f.while(end.ne(start).and(end.sub(2).loadU16().geU(count)), () => f.set(end, end.sub(2)));
}

/** Selects those of `count` rows whose byte is all ones, and gives the selection's end. */
export const selectFlagged = routine(
  'selectFlagged',
  ['i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, tables, flags, count, start) => {
    const [end, eight] = [f.variable(start), f.let(i32(8).splat(2))];
    f.for(0, count, 64, (first, next) => {
      const vectors = [0, 16, 32, 48].map((offset) => f.let(flags.add(first).loadV128(offset)));
      f.jumpIf(
        vectors
          .reduce((a, b) => a.or(b))
          .any()
          .isZero(),
        next,
      );
      const distances = f.variable(first.splat(2));
      for (const vector of vectors) {
        const bits = f.let(vector.bitmask());
        for (const half of [bits.and(0xff), bits.shrU(8)]) {
          emitSelectBits(f, tables, end, half, distances);
          f.set(distances, distances.add(eight, 2));
        }
      }
    });
    emitTrim(f, start, end, count);
    return end;
  },
);
