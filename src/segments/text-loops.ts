/** The loops of the encoder of text. They work on spans: a value's address and then its length. NULL's address is 0. */
import { copyBytes, emitCompareBytes, sameBytes } from '../codegen/bytes';
import { routine } from '../codegen/routine';
import { i32, type I32 } from '../wasm/expressions';
import type { FunctionBuilder } from '../wasm/function';
import { addHash, hashText } from './sketching';

export const SPAN = 8;

/** Fills the spans from `from` up to `to` from a vector's parts, of which `codes` and `nulls` may be 0. Gives their total length. */
export const findSpans = routine(
  'findSpans',
  ['i32', 'i32', 'i32', 'i32', 'i32', 'i32'],
  'f64',
  (f, from, to, offsets, text, codes, nulls) => {
    const total = f.variable(i32(0).toI64());
    f.for(from, to, SPAN, (span) => {
      const row = f.let(span.sub(from).shrU(3));
      const isNull = f.let(nulls.select(nulls.add(row), i32(0)).loadU8());
      const entry = f.variable(row);
      f.if(codes, () => f.set(entry, isNull.select(i32(0), codes.element(row, 4))));
      const start = f.let(offsets.element(entry, 4));
      const length = f.let(isNull.select(i32(0), offsets.element(entry.add(1), 4).sub(start)));
      f.store(span, isNull.select(i32(0), text.add(start)));
      f.store(span, length, 4);
      f.set(total, total.add(length.toI64U()));
    });
    return total.toF64();
  },
);

/**
 * Numbers the distinct values in the order that they come, and writes each row's number to `entries` and each value's
 * span to `distinct`. `slots` is a zeroed table of hashes and numbers plus one. Gives how many there are, but stops
 * at one more than `limit`.
 */
export const numberValues = routine(
  'numberValues',
  ['i32', 'i32', 'i32', 'i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, from, to, entries, distinct, slots, shift, limit) => {
    const count = f.variable(i32(0));
    f.for(from, to, SPAN, (span, next) => {
      const [start, length, out] = [
        f.let(span.loadI32()),
        f.let(span.loadI32(4)),
        f.let(entries.add(span.sub(from).shrU(1))),
      ];
      f.store(out, i32(0));
      f.jumpIf(start.isZero(), next);
      const hash = hashText(f, start, length);
      const index = f.variable(hash.shrU(shift));
      f.loop((again) => {
        const slot = f.let(slots.add(index.shl(3)));
        const entry = f.let(slot.loadI32(4).sub(1));
        f.if(entry.lt(0), () => {
          f.if(count.eq(limit), () => f.return(count.add(1)));
          f.store(distinct.add(count.shl(3)), span.loadI64());
          f.store(out, count);
          f.set(count, count.add(1));
          f.store(slot, hash);
          f.store(slot, count, 4);
          f.jump(next);
        });
        const known = f.let(distinct.add(entry.shl(3)));
        f.store(out, entry);
        f.if(slot.loadI32().eq(hash).and(known.loadI32(4).eq(length)), () =>
          f.jumpIf(sameBytes(f, start, f.let(known.loadI32()), length), next),
        );
        f.set(index, index.add(1).and(i32(-1).shrU(shift)));
        f.jump(again);
      });
    });
    return count;
  },
);

/** Replaces each 32-bit number by its item of `table`. */
export const lookUp = routine('lookUp', ['i32', 'i32', 'i32'], 'i32', (f, from, to, table) => {
  f.for(from, to, 4, (at) => f.store(at, table.element(at.loadI32(), 4)));
  return i32(0);
});

/** Lays values end to end at `text`, writes where each ends to `ends`, and adds them to a sketch. */
export const layOutValues = routine(
  'layOutValues',
  ['i32', 'i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, from, to, ends, text, sketch) => {
    const size = f.variable(i32(0));
    f.for(from, to, SPAN, (span) => {
      const [start, length] = [f.let(span.loadI32()), f.let(span.loadI32(4))];
      copyBytes(f, text.add(size), start, length);
      f.set(size, size.add(length));
      f.store(ends.add(span.sub(from).shrU(1)), size);
      f.if(start, () => addHash(f, sketch, hashText(f, start, length)));
    });
    return size;
  },
);

/** Whether the value of one span sorts before that of another. */
function isBefore(f: FunctionBuilder, a: I32, b: I32): I32 {
  const order = emitCompareBytes(f, f.let(a.loadI32()), f.let(a.loadI32(4)), f.let(b.loadI32()), f.let(b.loadI32(4)));
  return order.lt(0);
}

/** Copies the spans of the least and the greatest value to `bounds`. The first span is not NULL. */
export const findBounds = routine('findBounds', ['i32', 'i32', 'i32'], 'i32', (f, from, to, bounds) => {
  const [least, greatest] = [f.variable(from), f.variable(from)];
  f.for(from, to, SPAN, (span, next) => {
    f.jumpIf(span.loadI32().isZero(), next);
    f.if(isBefore(f, span, least), () => f.set(least, span));
    f.if(isBefore(f, greatest, span), () => f.set(greatest, span));
  });
  f.store(bounds, least.loadI64());
  f.store(bounds, greatest.loadI64(), SPAN);
  return i32(0);
});

/** One pass of a merge sort: merges neighbouring runs of `run` bytes of 32-bit numbers, by the spans that they number. */
export const mergeRuns = routine(
  'mergeRuns',
  ['i32', 'i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, source, target, size, run, spans) => {
    const atMostSize = (offset: I32): I32 => f.let(offset.ltU(size).select(offset, size));
    const spanAt = (offset: I32): I32 => f.let(spans.add(source.add(offset).loadI32().shl(3)));
    f.for(0, size, run.shl(1), (first) => {
      const middle = atMostSize(first.add(run));
      const last = atMostSize(middle.add(run));
      const [left, right] = [f.variable(first), f.variable(middle)];
      f.for(first, last, 4, (out) => {
        const takesRight = f.variable(left.eq(middle));
        f.if(left.ne(middle).and(right.ne(last)), () => f.set(takesRight, isBefore(f, spanAt(right), spanAt(left))));
        f.store(target.add(out), source.add(takesRight.select(right, left)).loadI32());
        f.set(right, right.add(takesRight.shl(2)));
        f.set(left, left.add(takesRight.isZero().shl(2)));
      });
    });
    return i32(0);
  },
);
