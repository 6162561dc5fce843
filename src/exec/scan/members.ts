import { routine } from '../../codegen/routine';
import type { I32, LaneWidth } from '../../wasm/expressions';
import { ALL_ROWS_AT, emitSelectBits, emitTrim } from './bit-places';

/** A test of codes against a bitmap: a row passes if bit `code + shift` is set. Bit `size` is clear, and stands for all past it. */
export interface Membership {
  readonly width: LaneWidth;
  readonly codes: I32;
  readonly shift: I32;
  readonly size: I32;
  readonly bitmap: I32;
}

/**
 * Narrows the selection from `start` to `end` into `target`, and gives its new end. `codes` are the batch's. As a
 * routine, this loop has the registers to itself, and is optimized before a new query first runs.
 */
const keepingMembers = (width: LaneWidth) =>
  routine(
    `keepMembers${width}`,
    ['i32', 'i32', 'i32', 'i32', 'i32', 'i32', 'i32', 'i32'],
    'i32',
    (f, tables, start, end, target, codes, shift, size, bitmap) => {
      const kept = f.variable(target);
      const has = (code: I32): I32 => {
        const shifted = f.let(code.add(shift));
        const place = f.let(shifted.ltU(size).select(shifted, size));
        return bitmap.element(place.shrU(5), 4).shrU(place).and(1);
      };
      const eightRows = (): void => {
        const count = f.let(end.sub(start).shrU(1));
        f.for(0, count, 8, (row) => {
          const at = f.let(codes.add(row.mul(width)));
          const bits = Array.from({ length: 8 }, (_, i) => has(at.loadUnsigned(width, i * width)).shl(i));
          emitSelectBits(
            f,
            tables,
            kept,
            bits.reduce((a, b) => a.or(b)),
            row.splat(2),
          );
        });
        emitTrim(f, target, kept, count);
      };
      f.if(start.eq(tables.add(ALL_ROWS_AT)), eightRows, () =>
        f.for(start, end, 2, (at) => {
          const distance = f.let(at.loadU16());
          const passes = f.let(has(codes.element(distance, width)));
          f.storeNarrow(kept, distance, 2);
          f.set(kept, kept.add(passes.shl(1)));
        }),
      );
      return kept;
    },
  );

export const keepMembers = { 1: keepingMembers(1), 2: keepingMembers(2), 4: keepingMembers(4) };
