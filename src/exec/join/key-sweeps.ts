/** Loops over one integer key of a join's build rows. They suit any layout, so no join waits for them to be compiled. */
import { routine, type Routine } from '../../codegen/routine';
import { i32, type I32, type I64 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';

/**
 * Its arguments are the key's address in the first row, the rows' bytes, their stride, the distance from a key to its
 * flag (0 if it is never NULL), the address of the least and the greatest key, and a bitmap.
 */
export type KeySweep = Routine<['i32', 'i32', 'i32', 'i32', 'i32', 'i32'], 'i32'>;

type Visit = (f: FunctionBuilder, forEachKey: (body: (key: I64) => void) => void, ends: I32, bitmap: I32) => void;

function sweeps(name: string, visit: Visit): Record<'i32' | 'i64', KeySweep> {
  const sweep = (form: 'i32' | 'i64'): KeySweep =>
    routine(
      `${name}-${form}`,
      ['i32', 'i32', 'i32', 'i32', 'i32', 'i32'],
      'i32',
      (f, first, size, stride, flag, ends, bitmap) => {
        const forEachKey = (body: (key: I64) => void): void =>
          f.for(first, first.add(size), stride, (at, next) => {
            f.if(flag, () => f.jumpIf(at.add(flag).loadU8().isZero(), next));
            body(f.let(form === 'i32' ? at.loadI32().toI64() : at.loadI64()));
          });
        visit(f, forEachKey, ends, bitmap);
        return i32(0);
      },
    );
  return { i32: sweep('i32'), i64: sweep('i64') };
}

export const widenEnds = sweeps('widenEnds', (f, forEachKey, ends) => {
  const [min, max] = [f.variable(ends.loadI64()), f.variable(ends.loadI64(8))];
  forEachKey((key) => {
    f.set(min, key.lt(min).select(key, min));
    f.set(max, key.gt(max).select(key, max));
  });
  f.store(ends, min);
  f.store(ends, max, 8);
});

/** Sets the bit of each key's distance from the least. */
export const markKeys = sweeps('markKeys', (f, forEachKey, ends, bitmap) => {
  const least = f.let(ends.loadI64());
  forEachKey((key) => {
    const place = f.let(key.sub(least).toI32());
    const word = f.let(bitmap.add(place.shrU(5).shl(2)));
    f.store(word, word.loadI32().or(i32(1).shl(place)));
  });
});
