/** The loops of the encoders of numbers. `from` and `to` are addresses. */
import { routine } from '../codegen/routine';
import { f64, i32 } from '../wasm/expressions';

export const widen = routine('widen', ['i32', 'i32', 'i32'], 'i32', (f, from, to, target) => {
  f.for(from, to, 4, (at) => f.store(target.add(at.sub(from).shl(1)), at.loadI32().toI64()));
  return i32(0);
});

/** Copies the low halves of 128-bit integers, and tells whether those hold them all. */
export const narrow = routine('narrow', ['i32', 'i32', 'i32'], 'i32', (f, from, to, target) => {
  f.for(from, to, 16, (at) => {
    f.if(at.loadI64(8).ne(at.loadI64().shr(63)), () => f.return(i32(0)));
    f.store(target.add(at.sub(from).shrU(1)), at.loadI64());
  });
  return i32(1);
});

/** Puts the last value before it, or else `first`, under each NULL. Then bounds and counts need not look at NULLs. */
export const coverNulls = routine(
  'coverNulls',
  ['i32', 'i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, from, to, width, nulls, first) => {
    const [source, flag] = [f.variable(first), f.variable(nulls)];
    f.for(from, to, width, (at) => {
      f.set(source, flag.loadU8().select(source, at));
      f.store(at, source.loadI64());
      f.store(at.add(width).sub(8), source.add(width).sub(8).loadI64());
      f.set(flag, flag.add(1));
    });
    return i32(0);
  },
);

/** Stores the least and the greatest of some 64-bit integers. */
export const integerBounds = routine('integerBounds', ['i32', 'i32', 'i32'], 'i32', (f, from, to, bounds) => {
  const [min, max] = [f.variable(from.loadI64()), f.variable(from.loadI64())];
  f.for(from, to, 8, (at) => {
    const value = f.let(at.loadI64());
    f.set(min, value.lt(min).select(value, min));
    f.set(max, value.gt(max).select(value, max));
  });
  f.store(bounds, min);
  f.store(bounds, max, 8);
  return i32(0);
});

/** The same for doubles, among which NaN is the greatest. */
export const doubleBounds = routine('doubleBounds', ['i32', 'i32', 'i32'], 'i32', (f, from, to, bounds) => {
  const [min, max] = [f.variable(f64(NaN)), f.variable(f64(-Infinity))];
  f.for(from, to, 8, (at) => {
    const value = f.let(at.loadF64());
    f.rarely(value.ge(min).and(value.le(max)).isZero(), () => {
      f.set(min, value.lt(min).or(min.ne(min)).select(value, min));
      f.set(max, value.gt(max).or(value.ne(value)).select(value, max));
    });
  });
  f.store(bounds, min);
  f.store(bounds, max, 8);
  return i32(0);
});

// These take a packing: a base and then a step, of 64 bits each. No distance from the base reaches 2^53.

/** The address of the first value that the step does not reach from the base, or `to`. */
export const findOffStep = routine('findOffStep', ['i32', 'i32', 'i32'], 'i32', (f, from, to, packing) => {
  const [base, step] = [f.let(packing.loadI64()), f.let(packing.loadI64(8))];
  f.for(from, to, 8, (at) => f.if(at.loadI64().sub(base).remU(step).ne(0), () => f.return(at)));
  return to;
});

export const toCodes = routine('toCodes', ['i32', 'i32', 'i32', 'i32'], 'i32', (f, from, to, packing, codes) => {
  const [base, share] = [f.let(packing.loadI64()), f.let(f64(1).div(packing.loadI64(8).toF64()))];
  f.for(from, to, 8, (at) =>
    f.store(codes.add(at.sub(from).shrU(1)), at.loadI64().sub(base).toF64().mul(share).nearest().toI64().toI32()),
  );
  return i32(0);
});

/** `seen` has a zeroed byte for each code. */
export const countCodes = routine('countCodes', ['i32', 'i32', 'i32'], 'i32', (f, from, to, seen) => {
  const count = f.variable(i32(0));
  f.for(from, to, 4, (at) => {
    const flag = f.let(seen.add(at.loadI32()));
    f.set(count, count.add(flag.loadU8().xor(1)));
    f.storeNarrow(flag, i32(1), 1);
  });
  return count;
});
