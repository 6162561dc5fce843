/** Loops over a join's build rows, most of them over one integer key. They suit any layout, so no join waits for them to be compiled. */
import { routine } from '../../codegen/routine';
import { i32, type I32 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';

/** A build row starts with the address of the next row of the same keys, and then a word that is 1 once it has matched. */
export const NEXT = 0;
export const MATCHED = 4;

/**
 * Each sweep's first arguments: the key's address in the first row, the rows' bytes, their stride, and the distance
 * from a key to its flag, which is 0 if it is never NULL.
 */
const KEYS = ['i32', 'i32', 'i32', 'i32'] as const;

/** Gives `body` the address of each key that is not NULL. */
function forEachKey(f: FunctionBuilder, [first, size, stride, flag]: readonly I32[], body: (at: I32) => void): void {
  f.for(first, first.add(size), stride, (at, next) => {
    f.if(flag, () => f.jumpIf(at.add(flag).loadU8().isZero(), next));
    body(at);
  });
}

/** Takes the keys into the least and the greatest, which lie at `ends`. */
const wideningEnds = (form: 'i32' | 'i64') =>
  routine(`widenEnds-${form}`, [...KEYS, 'i32'], 'i32', (f, first, size, stride, flag, ends) => {
    const [min, max] = [f.variable(ends.loadI64()), f.variable(ends.loadI64(8))];
    forEachKey(f, [first, size, stride, flag], (at) => {
      const key = f.let(form === 'i32' ? at.loadI32().toI64() : at.loadI64());
      f.set(min, key.lt(min).select(key, min));
      f.set(max, key.gt(max).select(key, max));
    });
    f.store(ends, min);
    f.store(ends, max, 8);
    return i32(0);
  });

export const widenEnds = { i32: wideningEnds('i32'), i64: wideningEnds('i64') };

// A key's place is its distance from the least. Where there is a bitmap, the low 32 bits of both tell that.

export const markKeys = routine(
  'markKeys',
  [...KEYS, 'i32', 'i32'],
  'i32',
  (f, first, size, stride, flag, least, bitmap) => {
    forEachKey(f, [first, size, stride, flag], (at) => {
      const place = f.let(at.loadI32().sub(least));
      const word = f.let(bitmap.add(place.shrU(5).shl(2)));
      f.store(word, word.loadI32().or(i32(1).shl(place)));
    });
    return i32(0);
  },
);

/** How many bits are set below a place. `ranks` has that number for the start of each word. */
export function emitRank(f: FunctionBuilder, bitmap: I32, ranks: I32, place: I32): I32 {
  const word = f.let(place.shrU(5));
  return ranks.element(word, 4).add(bitmap.element(word, 4).and(i32(1).shl(place).sub(1)).countOnes());
}

/**
 * Puts each row, from the last, at the head of its key's chain. The slots go by place, or by rank if there are `ranks`.
 * The word at `clearAt` in each row becomes 0. Gives other than 0 if a key repeats.
 */
export const chainKeys = routine(
  'chainKeys',
  [...KEYS, 'i32', 'i32', 'i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, first, size, stride, flag, least, bitmap, ranks, slots, keyAt, clearAt) => {
    const repeats = f.variable(i32(0));
    f.for(0, size, stride, (done, next) => {
      const at = f.let(first.add(size).sub(stride).sub(done));
      const row = f.let(at.sub(keyAt));
      f.store(row.add(clearAt), i32(0));
      f.if(flag, () => f.jumpIf(at.add(flag).loadU8().isZero(), next));
      const index = f.variable(at.loadI32().sub(least));
      f.if(ranks, () => f.set(index, emitRank(f, bitmap, ranks, index)));
      const slot = f.let(slots.add(index.shl(2)));
      const former = f.let(slot.loadI32());
      f.store(slot, row);
      f.store(row, former, NEXT);
      f.set(repeats, repeats.or(former));
    });
    return repeats;
  },
);

/** Copies the `MATCHED` word of each row to a byte. */
export const listMatches = routine(
  'listMatches',
  ['i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, rows, count, stride, flags) => {
    f.for(0, count, 1, (i) => f.storeNarrow(flags.add(i), rows.add(i.mul(stride)).loadI32(MATCHED), 1));
    return i32(0);
  },
);

/** Marks the rows whose bytes are set as matched too. */
export const addMatches = routine(
  'addMatches',
  ['i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, rows, count, stride, flags) => {
    f.for(0, count, 1, (i) => {
      const row = f.let(rows.add(i.mul(stride)));
      f.store(row, row.loadI32(MATCHED).or(flags.add(i).loadU8()), MATCHED);
    });
    return i32(0);
  },
);
