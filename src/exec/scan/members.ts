import { routine } from '../../codegen/routine';
import { i32, i64, type I32, type LaneWidth, type V128 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';
import { ALL_ROWS_AT, emitSelectBits, emitTrim } from './bit-places';

/** A test of codes against a bitmap: a row passes if bit `code + shift` is set. Bit `size` is clear, and stands for all past it. */
export interface Membership {
  readonly width: LaneWidth;
  readonly codes: I32;
  readonly shift: I32;
  readonly size: I32;
  readonly bitmap: I32;
  /** Whether the codes rise so slowly that `windowTest` decides most rows. */
  readonly ascends: boolean;
}

/** One vector has this many bits of the bitmap. The last of them stands for all places that it lacks. */
const WINDOW_BITS = 128;
const SAMPLES = 8;

/** Whether sixteen rows of a stripe, as a rule, lie in the window of the first. So do the keys of a sorted table. */
export function ascends(codes: Uint16Array | Uint32Array): boolean {
  let fitting = 0;
  for (let sample = 0; sample < SAMPLES && codes.length >= 16; sample++) {
    const first = Math.floor((sample * (codes.length - 16)) / SAMPLES);
    const group = codes.subarray(first, first + 16);
    if (group.every((code) => code >= group[0] && code < group[0] + WINDOW_BITS - 8)) fitting++;
  }
  return fitting >= SAMPLES - 1;
}

/** Tests sixteen rows by one vector of the bitmap, which starts at the first row's bit. A row outside of it passes. */
export function windowTest(f: FunctionBuilder, { width, codes, shift, size, bitmap }: Membership): (row: I32) => V128 {
  const [bits, last] = [f.let(i64(0x8040_2010_0804_0201n).splat()), f.let(i32(WINDOW_BITS - 1).splat(1))];
  return (row) => {
    const at = f.let(codes.add(row.mul(width)));
    const first = f.let(at.loadUnsigned(width).add(shift));
    const start = f.let(
      first
        .ltU(size)
        .select(first, first.lt(0).select(i32(0), size))
        .and(-8),
    );
    const origin = f.let(start.sub(shift).splat(4));
    const [a, b, c, d] = ([0, 1, 2, 3] as const).map((i) =>
      (width === 4 ? at.loadV128(16 * i) : at.loadV128(8 * i).widen(0, 2)).sub(origin, 4),
    );
    // Narrowing saturates, so a place that is outside ends up as the last or as a negative one.
    const places = f.let(a.narrow(b, 4).narrow(c.narrow(d, 4), 2));
    const bit = f.let(bits.lookUp(places.and(i32(15).splat(1))));
    const isSet = bitmap.add(start.shrU(3)).loadV128().lookUp(places.shrBytes(3)).and(bit).eq(bit, 1);
    return isSet.or(last.leU(places, 1));
  };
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
