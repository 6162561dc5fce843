/**
 * HyperLogLog sketches (Flajolet and others, 2007) with 2^p registers, whose standard error is 1.04 / √2^p. The size in
 * the header is p. The body has one of two forms, and depends only on the set of values, never on how it was merged:
 *
 * - Up to 2^p / 16 values, one 32-bit entry for each: the top 26 bits of its hash, then 6 bits for the rank of the rest,
 *   which is the position of their first set bit. Their number is the count, which is nearly always exact. While it is
 *   being made this is a hash table, in which 0 is a free place; a finished one is sorted.
 * - Beyond that, one byte for each register: the greatest rank after the top p bits, which choose the register.
 *
 * A body alone, with 16 for p, is a sketch too. No entry or register starts with the first byte of a header.
 */
import type { Emitter } from '../../codegen/emitter';
import { routine } from '../../codegen/routine';
import type { Slot } from '../../codegen/slots';
import { asBytes, asI32, bytes, integer, type Bytes, type Compiled } from '../../codegen/value';
import { factsOfType } from '../../core/facts';
import {
  BODY_AT,
  damagedSketch,
  foreignSketch,
  hasHeader,
  readSketch,
  SIZE_AT,
  viewOf,
  writeSketch,
  zeros,
  type Sketch,
} from '../../core/sketch';
import { BIGINT, BLOB, INTEGER, sketchType } from '../../core/types';
import type { Value } from '../../core/values';
import { i32, i64, type I32, type I64 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';
import type { Accumulator } from '../definition';
import { placeOf } from './buffer';
import type { Family } from './family';
import { evenHash } from './hash';

const PRECISION = { name: 'lgK', least: 4, most: 21, usual: 16 };
const FIRST_TABLE_BYTES = 16;
const ENTRY_BITS = 26;

/** A table or the registers. It is the registers if it has 2^precision bytes. */
interface Body extends Bytes {
  readonly precision: I32;
}

const isDense = ({ length, precision }: Body): I32 => length.eq(i32(1).shl(precision));

function raise(f: FunctionBuilder, address: I32, given: I32): void {
  const [register, rank] = [f.let(address), f.let(given)];
  const held = f.let(register.loadU8());
  f.storeNarrow(register, rank.gtU(held).select(rank, held), 1);
}

/** Gives 1 for an entry that a table did not have yet. */
function emitAdd(f: FunctionBuilder, body: Body, entry: I32): I32 {
  const { start, length, precision } = body;
  const isNew = f.variable(i32(0));
  const addToRegister = (): void => {
    const middle = f.let(entry.and(~63).shl(precision));
    const rank = middle.select(middle.leadingZeros().add(1), entry.and(63).add(ENTRY_BITS).sub(precision));
    raise(f, start.add(entry.shrU(i32(32).sub(precision))), rank);
  };
  const addToTable = (): void => {
    const at = f.variable(entry.shrU(4));
    f.block((end) =>
      f.loop((next) => {
        const place = f.let(start.add(at.and(length.sub(4))));
        f.jumpIf(place.loadI32().eq(entry), end);
        f.set(at, at.add(4));
        f.jumpIf(place.loadI32(), next);
        f.store(place, entry);
        f.set(isNew, i32(1));
      }),
    );
  };
  f.if(isDense(body), addToRegister, addToTable);
  return isNew;
}

function eachEntry(f: FunctionBuilder, { start, length }: Bytes, visit: (entry: I32) => void): void {
  f.for(0, length, 4, (at) => {
    const entry = f.let(start.add(at).loadI32());
    f.if(entry, () => visit(entry));
  });
}

/** Adds a body to one that has room for it, and no more precision. */
const pour = routine('pourSketch', ['i32', 'i32', 'i32', 'i32', 'i32', 'i32'], 'i32', (f, ...args) => {
  const [into, from] = [0, 3].map((i): Body => ({ start: args[i], length: args[i + 1], precision: args[i + 2] }));
  f.if(isDense(from).isZero(), () => {
    eachEntry(f, from, (entry) => emitAdd(f, into, entry));
    f.return(i32(0));
  });
  f.if(from.precision.eq(into.precision), () => {
    f.for(0, into.length, 16, (at) => {
      const [a, b] = [into, from].map(({ start }) => f.let(start.add(at).loadV128()));
      f.store(into.start.add(at), a.and(b.leU(a, 1)).or(b.and(a.leU(b, 1))));
    });
    f.return(i32(0));
  });
  // A register stands for an entry that would have given it its rank.
  const [shift, spare] = [32, ENTRY_BITS].map((bits) => f.let(i32(bits).sub(from.precision)));
  f.for(0, from.length, 1, (index, next) => {
    const rank = f.let(from.start.add(index).loadU8());
    f.jumpIf(rank.isZero(), next);
    const rest = rank.gtU(spare).select(rank.sub(spare), i32(1).shl(shift.sub(rank)).or(1));
    emitAdd(f, into, f.let(index.shl(shift).or(rest)));
  });
  return i32(0);
});

const emitPour = (emitter: Emitter, into: Body, from: Body): I32 =>
  emitter.call(pour, into.start, into.length, into.precision, from.start, from.length, from.precision);

/** The body, the number of entries in a table, and the precision, which is 0 until there is a body. */
const STATE = [BLOB, INTEGER, INTEGER].map((type) => factsOfType(type, false));

const bodyIn = ([body, , precision]: readonly Compiled[]): Body => ({ ...asBytes(body), precision: asI32(precision) });
const bodyOf = (state: readonly Slot[]): Body => bodyIn(state.map((slot) => slot.get()));
const smaller = (a: I32, b: I32): I32 => a.ltU(b).select(a, b);

function resize(emitter: Emitter, state: readonly Slot[], byteCount: I32, precision: I32): void {
  const { f } = emitter;
  const [old, length] = [bodyOf(state), f.let(smaller(f.let(byteCount), i32(1).shl(precision)))];
  const start = emitter.allocate(length, emitter.program.environment.heap);
  f.for(0, length, 8, (at) => f.store(start.add(at), i64(0)));
  emitPour(emitter, { start, length, precision }, old);
  state[0].set(bytes(BLOB, start, length));
  state[2].set(integer(INTEGER, precision));
}

/** Makes sure that there is a body, with no more than this precision. */
function limitTo(emitter: Emitter, state: readonly Slot[], precision: I32): void {
  const own = bodyOf(state);
  emitter.f.rarely(own.precision.sub(1).geU(precision), () =>
    resize(emitter, state, own.length.select(own.length, i32(FIRST_TABLE_BYTES)), precision),
  );
}

/** A table doubles when it is over half full, and becomes the registers when it reaches their size. */
function insert(emitter: Emitter, state: readonly Slot[], entry: I32): void {
  const { f } = emitter;
  const [body, count] = [bodyOf(state), state[1]];
  f.rarely(emitAdd(f, body, entry), () => {
    const entries = f.let(asI32(count.get()).add(1));
    count.set(integer(INTEGER, entries));
    f.if(entries.shl(3).gtU(body.length), () => resize(emitter, state, body.length.shl(1), body.precision));
  });
}

/** The position of the first set bit after the top ones. */
const rankAfter = (hash: I64, bits: I64): I32 =>
  hash
    .shl(bits)
    .or(i64(1).shl(bits.sub(1)))
    .leadingZeros()
    .toI32()
    .add(1);

const addValue: Accumulator['update'] = (emitter, state, [value, wanted]) => {
  const { f } = emitter;
  const precision = wanted ? asI32(wanted) : i32(PRECISION.usual);
  const [hash, { start, length }] = [evenHash(emitter, [value]), asBytes(state[0].get())];
  const bits = precision.toI64U();
  f.if(
    isDense({ start, length, precision }),
    () => raise(f, start.add(hash.shrU(i64(64).sub(bits)).toI32()), rankAfter(hash, bits)),
    () => {
      limitTo(emitter, state, precision);
      insert(
        emitter,
        state,
        f.let(
          hash
            .shrU(64 - ENTRY_BITS)
            .toI32()
            .shl(6)
            .or(rankAfter(hash, i64(ENTRY_BITS))),
        ),
      );
    },
  );
};

function addBody(emitter: Emitter, state: readonly Slot[], other: Body, precision: I32): void {
  const { f } = emitter;
  const addRegisters = (): void => {
    const own = bodyOf(state);
    f.if(isDense(own).isZero(), () => resize(emitter, state, i32(-1), own.precision));
    emitPour(emitter, bodyOf(state), other);
  };
  f.if(other.length, () => {
    limitTo(emitter, state, f.let(precision));
    f.if(isDense(other), addRegisters, () => eachEntry(f, other, (entry) => insert(emitter, state, entry)));
  });
}

/** Ertl's estimator (2017), which needs no table of corrections for sketches with empty registers. */
function estimateRegisters(registers: Uint8Array): number {
  const { length } = registers;
  const counts = new Uint32Array(256);
  for (let i = 0; i < length; i++) counts[registers[i]]++;
  let power = counts[0] / length;
  let sum = counts[0];
  for (let weight = length; (power *= power) > 0 && weight < 2 ** 64; weight *= 2) sum += power * weight;
  for (let rank = 1; rank <= 64; rank++) sum += counts[rank] / 2 ** rank;
  return Math.min((length * length) / (2 * Math.LN2 * sum * (1 + 1.079 / length)), 2 ** 62);
}

/** A body in the executor's memory or in a blob. */
type Place = Pick<Sketch, 'view' | 'start' | 'end'>;

const bytesAt = ({ view, start, end }: Place): Uint8Array =>
  new Uint8Array(view.buffer, view.byteOffset + start, end - start);

function entriesOf({ view, start, end }: Place): Uint32Array {
  const entries = zeros(Uint32Array, (end - start) / 4);
  let count = 0;
  for (let at = start; at < end; at += 4) {
    entries[count] = view.getUint32(at, true);
    count += Number(entries[count] !== 0);
  }
  return entries.subarray(0, count);
}

const estimate = (body: Place, precision: number): number =>
  body.end - body.start === 1 << precision ? estimateRegisters(bytesAt(body)) : entriesOf(body).length;

function finished(body: Place, size: number): Uint8Array {
  if (body.end - body.start === 1 << size)
    return writeSketch('hll', { count: estimate(body, size), size }, 1 << size, (_, blob) =>
      blob.set(bytesAt(body), BODY_AT),
    );
  const entries = entriesOf(body).sort();
  return writeSketch('hll', { count: entries.length, size }, 4 * entries.length, (view) => {
    for (let i = 0; i < entries.length; i++) view.setUint32(BODY_AT + 4 * i, entries[i], true);
  });
}

const fits = (length: number, precision: number): boolean =>
  length === 1 << precision || (length % 4 === 0 && length <= 1 << (precision - 2));

/** Whether bytes without a header could be a body: registers of possible ranks, or entries in order. */
function isBareBody(view: DataView, start: number, end: number): boolean {
  if (!fits(end - start, PRECISION.usual)) return false;
  if (end - start === 2 ** PRECISION.usual) return bytesAt({ view, start, end }).every((rank) => rank <= 49);
  for (let at = start, last = 0; at < end; at += 4) {
    const entry = view.getUint32(at, true);
    if (entry <= last || (entry & 63) < 1 || (entry & 63) > 65 - ENTRY_BITS) return false;
    last = entry;
  }
  return true;
}

/** The count of a body alone is not known, and is NaN. */
function check(view: DataView, start: number, end: number): Sketch {
  if (!hasHeader(view, start, end)) {
    if (isBareBody(view, start, end)) return { count: NaN, size: PRECISION.usual, view, start, end };
    throw foreignSketch('hll');
  }
  const sketch = readSketch('hll', view, start, end);
  const [length, { size }] = [end - sketch.start, sketch];
  if (length > 0 && (size < PRECISION.least || size > PRECISION.most || !fits(length, size)))
    throw damagedSketch('hll');
  return sketch;
}

function read(blob: Uint8Array): Sketch {
  const sketch = check(viewOf(blob), 0, blob.length);
  return Number.isNaN(sketch.count) ? { ...sketch, count: estimate(sketch, sketch.size) } : sketch;
}

const addSketch: Accumulator['update'] = (emitter, state, [sketch, most]) => {
  const { f, program } = emitter;
  const { memory } = program.arena;
  const given = asBytes(sketch);
  const headerLength = (start: number, length: number): number =>
    check(memory.view, start, start + length).start - start;
  const skipped = asI32(emitter.host(headerLength, placeOf(given), INTEGER, false));
  const precision = f.let(skipped.select(given.start.loadI32(SIZE_AT), i32(PRECISION.usual)));
  const other = { start: f.let(given.start.add(skipped)), length: f.let(given.length.sub(skipped)), precision };
  addBody(emitter, state, other, most ? smaller(precision, asI32(most)) : precision);
};

function accumulator(update: Accumulator['update'], returns = sketchType('hll')): Accumulator {
  const finish: Accumulator['finish'] = (emitter, [body, , precision]) => {
    const { memory } = emitter.program.arena;
    const run = (start: number, length: number, size: number): Value => {
      const place = { view: memory.view, start, end: start + length };
      return returns.sketch ? finished(place, size) : BigInt(Math.round(estimate(place, size)));
    };
    return emitter.host(run, [...placeOf(asBytes(body)), precision], returns, false);
  };
  return {
    state: STATE,
    result: factsOfType(returns, false),
    update,
    merge: (emitter, state, other) => addBody(emitter, state, bodyIn(other), bodyIn(other).precision),
    finish,
  };
}

export const countingDistinct = (): Accumulator => accumulator(addValue, BIGINT);

/** The share of its count by which a sketch is off, as a standard deviation. */
export const hllError = ({ size, start, end }: Sketch): number =>
  end - start === 2 ** size ? 1.04 / 2 ** (size / 2) : 0;

export const hll: Family = {
  kind: 'hll',
  size: PRECISION,
  read,
  ofValues: () => accumulator(addValue),
  ofSketches: () => accumulator(addSketch),
};
