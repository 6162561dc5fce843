/** The compiled code that makes and merges the HyperLogLog sketches of `hll-format.ts`. */
import type { Emitter } from '../../codegen/emitter';
import { routine } from '../../codegen/routine';
import type { Slot } from '../../codegen/slots';
import { asBytes, asI32, bytes, integer, type Bytes, type Compiled } from '../../codegen/value';
import { factsOfType } from '../../core/facts';
import { SIZE_AT } from '../../core/sketch';
import { BIGINT, BLOB, INTEGER, sketchType } from '../../core/types';
import type { Value } from '../../core/values';
import { i32, i64, type I32, type I64 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';
import type { Accumulator } from '../definition';
import { placeOf } from './buffer';
import type { Family } from './family';
import { evenHash } from './hash';
import { check, ENTRY_BITS, estimate, finished, PRECISION, read } from './hll-format';

const FIRST_TABLE_BYTES = 16;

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

export const hll: Family = {
  kind: 'hll',
  size: PRECISION,
  read,
  ofValues: () => accumulator(addValue),
  ofSketches: () => accumulator(addSketch),
};
