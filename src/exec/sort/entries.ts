/** What is sorted is entries: a row's 64-bit prefix, and then its address. These are their passes by radix. */
import { copyBytes } from '../../codegen/bytes';
import { routine } from '../../codegen/routine';
import { i32, type I32 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';

export const ENTRY = 12;
export const ROW = 8;
export const DIGIT_BITS = 11;
export const DIGITS = 1 << DIGIT_BITS;

export function copyEntry(f: FunctionBuilder, to: I32, from: I32): void {
  f.store(to, from.loadI64());
  f.store(to, from.loadI32(ROW), ROW);
}

/** Adds to the 64 bits at `bits` those in which some prefix differs from that of `first`. */
export const varyingBits = routine('varyingBits', ['i32', 'i32', 'i32', 'i32'], 'i32', (f, from, to, first, bits) => {
  const [varying, prefix] = [f.variable(bits.loadI64()), f.let(first.loadI64())];
  f.for(from, to, ENTRY, (entry) => f.set(varying, varying.or(entry.loadI64().xor(prefix))));
  f.store(bits, varying);
  return i32(0);
});

const counterOf = (counters: I32, entry: I32, shift: I32): I32 =>
  counters.add(
    entry
      .loadI64()
      .shrU(shift.toI64U())
      .toI32()
      .and(DIGITS - 1)
      .shl(2),
  );

export const countDigits = routine(
  'countDigits',
  ['i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, from, to, shift, counters) => {
    f.for(from, to, ENTRY, (entry) => {
      const counter = f.let(counterOf(counters, entry, shift));
      f.store(counter, counter.loadI32().add(ENTRY));
    });
    return i32(0);
  },
);

/** Turns each counter into the address that the first entry with its digit goes to. */
export const placeDigits = routine('placeDigits', ['i32', 'i32'], 'i32', (f, counters, target) => {
  const next = f.variable(target);
  f.for(counters, counters.add(4 * DIGITS), 4, (counter) => {
    const size = f.let(counter.loadI32());
    f.store(counter, next);
    f.set(next, next.add(size));
  });
  return i32(0);
});

export const dealByDigit = routine(
  'dealByDigit',
  ['i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, from, to, shift, counters) => {
    f.for(from, to, ENTRY, (entry) => {
      const counter = f.let(counterOf(counters, entry, shift));
      const target = f.let(counter.loadI32());
      copyEntry(f, target, entry);
      f.store(counter, target.add(ENTRY));
    });
    return i32(0);
  },
);

export const copyRows = routine('copyRows', ['i32', 'i32', 'i32', 'i32'], 'i32', (f, from, to, stride, target) => {
  const cursor = f.variable(target);
  f.for(from, to, ENTRY, (entry) => {
    copyBytes(f, cursor, entry.loadI32(ROW), stride);
    f.set(cursor, cursor.add(stride));
  });
  return i32(0);
});
