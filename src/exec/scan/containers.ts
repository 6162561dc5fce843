/** The loops that build and read a bitmap index, whose layout `bitmap-index.ts` gives. */
import { routine } from '../../codegen/routine';
import { i32, type I32 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';

export const BLOCK_ROWS = 1 << 16;
export const BITMAP_BYTES = BLOCK_ROWS / 8;

/** Where a table has the word for the code of `width` bytes at an address. */
const wordOf = (code: I32, width: I32): I32 =>
  code
    .loadI32()
    .and(i32(-1).shrU(i32(32).sub(width.shl(3))))
    .shl(2);

function setBit(f: FunctionBuilder, bitmap: I32, bit: I32): void {
  const byte = f.let(bitmap.add(bit.shrU(3)));
  f.storeNarrow(byte, byte.loadU8().or(i32(1).shl(bit.and(7))), 1);
}

export const tallyCodes = routine('tallyCodes', ['i32', 'i32', 'i32', 'i32'], 'i32', (f, from, to, width, table) => {
  f.for(from, to, width, (code) => {
    const counter = f.let(table.add(wordOf(code, width)));
    f.store(counter, counter.loadI32().add(1));
  });
  return i32(0);
});

/** Turns a block's counts into its containers' offsets, from `start` on, and adds them to `totals`. Gives their end. */
export const placeContainers = routine(
  'placeContainers',
  ['i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, table, tableBytes, totals, start) => {
    const [end, earlier] = [f.variable(start), f.variable(i32(0))];
    f.for(0, tableBytes, 4, (at) => {
      const count = f.let(table.add(at).loadI32());
      f.store(totals.add(at), totals.add(at).loadI32().add(earlier));
      f.store(table.add(at), end);
      f.set(earlier, earlier.add(count));
      f.set(end, end.add(count.ltU(BITMAP_BYTES / 2).select(count.shl(1), i32(BITMAP_BYTES))));
    });
    return end;
  },
);

/**
 * Puts a block's rows in their containers. `cursors` starts as a copy of its table. `offsets` has where each row's codes
 * begin, or is 0 where a row has one.
 */
export const fillContainers = routine(
  'fillContainers',
  ['i32', 'i32', 'i32', 'i32', 'i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, index, table, cursors, codes, width, offsets, from, to) => {
    const firstCode = (row: I32): I32 =>
      codes.add(offsets.select(offsets.element(offsets.select(row, i32(0)), 4), row).mul(width));
    f.for(from, to, 1, (row) =>
      f.for(firstCode(row), firstCode(f.let(row.add(1))), width, (code) => {
        const word = f.let(wordOf(code, width));
        const [ends, cursor] = [f.let(table.add(word)), f.let(cursors.add(word))];
        const at = f.let(cursor.loadI32());
        f.if(
          ends.loadI32(4).sub(ends.loadI32()).eq(BITMAP_BYTES),
          () => setBit(f, index.add(at), f.let(row.and(BLOCK_ROWS - 1))),
          () => {
            f.storeNarrow(index.add(at), row, 2);
            f.store(cursor, at.add(2));
          },
        );
      }),
    );
    return i32(0);
  },
);

export const markRows = routine('markRows', ['i32', 'i32', 'i32', 'i32'], 'i32', (f, index, from, to, marks) => {
  f.for(from, to, 4, (offsets) => {
    const [start, end] = [f.let(index.add(offsets.loadI32())), f.let(index.add(offsets.loadI32(4)))];
    f.if(
      end.sub(start).eq(BITMAP_BYTES),
      () =>
        f.for(0, i32(BITMAP_BYTES), 16, (at) =>
          f.store(marks.add(at), marks.add(at).loadV128().or(start.add(at).loadV128())),
        ),
      () => f.for(start, end, 2, (at) => setBit(f, marks, f.let(at.loadU16()))),
    );
  });
  return i32(0);
});
