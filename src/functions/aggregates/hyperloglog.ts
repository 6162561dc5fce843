/**
 * HyperLogLog sketches (Flajolet and others, 2007) with 2^16 registers, whose standard error is 0.4%. A sketch is a
 * BLOB of one of two forms, and its bytes depend only on the set of values, never on how it was merged:
 *
 * - Up to 4,096 values, one 32-bit entry for each: the top 26 bits of its hash, then 6 bits for the rank of the rest,
 *   which is the position of their first set bit. Their number is the count, which is nearly always exact. While it is
 *   being made this is a hash table, in which 0 is a free place; a finished one is sorted.
 * - Beyond that, one byte for each register: the greatest rank after the top 16 bits, which choose the register.
 *
 * Users store sketches, so this layout and the hash are part of the stored format.
 */
import type { Emitter } from '../../codegen/emitter';
import { longHash } from '../../codegen/hash';
import { routine } from '../../codegen/routine';
import type { Slot } from '../../codegen/slots';
import { asBytes, asI32, bytes, integer, type Bytes, type Compiled } from '../../codegen/value';
import { factsOfType } from '../../core/facts';
import { BIGINT, BLOB, INTEGER, type SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import { i32, i64, type I32, type I64 } from '../../wasm/expressions';
import type { Accumulator, AggregateOverload } from '../definition';
import { aggregate, emitted, refuse, scalar, takes } from '../entries';

const REGISTERS = 1 << 16;
const MOST_ENTRIES = REGISTERS / 16;
const FIRST_TABLE_BYTES = 16;
const HIGHEST_RANK = 49;

/** Gives 1 for an entry that a table did not have yet. */
const addEntry = routine('addSketchEntry', ['i32', 'i32', 'i32'], 'i32', (f, start, length, entry) => {
  f.if(length.eq(REGISTERS), () => {
    const register = f.let(start.add(entry.shrU(16)));
    const middle = f.let(entry.shl(16).and(~0 << 22));
    const rank = f.let(middle.select(middle.leadingZeros().add(1), entry.and(63).add(10)));
    f.if(rank.gtU(register.loadU8()), () => f.storeNarrow(register, rank, 1));
    f.return(i32(0));
  });
  const at = f.variable(entry.shrU(4));
  f.loop((next) => {
    const place = f.let(start.add(at.and(length.sub(4))));
    f.if(place.loadI32().eq(entry), () => f.return(i32(0)));
    f.set(at, at.add(4));
    f.jumpIf(place.loadI32(), next);
    f.store(place, entry);
  });
  return i32(1);
});

/** `longHash` with every bit well mixed. */
function evenHash(emitter: Emitter, values: readonly Compiled[]): I64 {
  const stir = (bits: I64, factor: bigint): I64 => emitter.f.let(bits.xor(bits.shrU(29)).mul(factor));
  const bits = stir(stir(longHash(emitter, values), 0xbf58_476d_1ce4_e5b9n), 0x94d0_49bb_1331_11ebn);
  return emitter.f.let(bits.xor(bits.shrU(32)));
}

function eachEntry({ f }: Emitter, { start, length }: Bytes, body: (entry: I32) => void): void {
  f.for(0, length, 4, (at) => {
    const entry = f.let(start.add(at).loadI32());
    f.if(entry, () => body(entry));
  });
}

function resize(emitter: Emitter, sketch: Slot, byteCount: I32): void {
  const { f } = emitter;
  const [old, length] = [asBytes(sketch.get()), f.let(byteCount)];
  const start = emitter.allocate(length, emitter.program.environment.heap);
  f.for(0, length, 8, (at) => f.store(start.add(at), i64(0)));
  eachEntry(emitter, old, (entry) => emitter.call(addEntry, start, length, entry));
  sketch.set(bytes(BLOB, start, length));
}

/** A table doubles when it is over half full, and becomes the registers when it reaches their size. */
function insert(emitter: Emitter, [sketch, count]: readonly Slot[], entry: I32): void {
  const { f } = emitter;
  f.rarely(asBytes(sketch.get()).length.isZero(), () => resize(emitter, sketch, i32(FIRST_TABLE_BYTES)));
  const { start, length } = asBytes(sketch.get());
  f.if(emitter.call(addEntry, start, length, entry), () => {
    const entries = f.let(asI32(count.get()).add(1));
    count.set(integer(INTEGER, entries));
    f.rarely(entries.shl(3).gtU(length), () => resize(emitter, sketch, length.shl(1)));
  });
}

function addValue(emitter: Emitter, state: readonly Slot[], values: readonly Compiled[]): void {
  const hash = evenHash(emitter, values);
  const rank = hash
    .shl(26)
    .or(1n << 25n)
    .leadingZeros()
    .add(1);
  insert(emitter, state, emitter.f.let(hash.shrU(38).shl(6).or(rank).toI32()));
}

function merge(emitter: Emitter, state: readonly Slot[], [given]: readonly Compiled[]): void {
  const { f } = emitter;
  const [[sketch], other] = [state, asBytes(given)];
  const mergeRegisters = (): void => {
    f.if(asBytes(sketch.get()).length.ne(REGISTERS), () => resize(emitter, sketch, i32(REGISTERS)));
    const { start, length } = asBytes(sketch.get());
    f.for(0, length, 16, (at) => {
      const [a, b] = [start, other.start].map((registers) => f.let(registers.add(at).loadV128()));
      f.store(start.add(at), a.and(b.leU(a, 1)).or(b.and(a.leU(b, 1))));
    });
  };
  f.if(other.length.eq(REGISTERS), mergeRegisters, () =>
    eachEntry(emitter, other, (entry) => insert(emitter, state, entry)),
  );
}

function checked(emitter: Emitter, sketch: Compiled): Compiled {
  const { length } = asBytes(sketch);
  const isMalformed = length.ne(REGISTERS).and(length.gtU(4 * MOST_ENTRIES).or(length.and(3).ne(0)));
  emitter.failIf(isMalformed, [], () => refuse('This BLOB is no sketch. hll_sketch(x) makes one.'));
  return sketch;
}

const entriesOf = ({ buffer }: Uint8Array): Uint32Array => new Uint32Array(buffer).filter(Boolean);

const finished = (sketch: Uint8Array): Uint8Array =>
  sketch.length === REGISTERS ? sketch : new Uint8Array(entriesOf(sketch).sort().buffer);

/** Ertl's estimator (2017), which needs no table of corrections for sketches with empty registers. */
function estimate(sketch: Uint8Array): bigint {
  if (sketch.length < REGISTERS) return BigInt(entriesOf(sketch).length);
  const counts = new Uint32Array(256);
  for (let i = 0; i < REGISTERS; i++) counts[sketch[i]]++;
  let power = counts[0] / REGISTERS;
  let sum = counts[0];
  for (let weight = REGISTERS; (power *= power) > 0 && weight < 2 ** 64; weight *= 2) sum += power * weight;
  for (let rank = 1; rank < counts.length; rank++) sum += counts[rank] / 2 ** Math.min(rank, HIGHEST_RANK);
  return BigInt(Math.round(Math.min((REGISTERS * REGISTERS) / (2 * Math.LN2 * sum), 2 ** 62)));
}

type Finish = (sketch: Uint8Array) => Value;

const accumulator = (update: Accumulator['update'], finish: Finish, returns: SqlType): Accumulator => ({
  state: [factsOfType(BLOB, false), factsOfType(INTEGER, false)],
  result: factsOfType(returns, false),
  update,
  merge,
  finish: (emitter, [sketch]) => emitter.host(finish, [sketch], returns, false),
});

const ofValues = (finish: Finish, returns: SqlType): AggregateOverload => ({
  signature: (args) => (args.length === 1 ? takes([args[0].type], returns) : undefined),
  accumulate: () => accumulator(addValue, finish, returns),
});

const mergeGiven: Accumulator['update'] = (emitter, state, [given]) => merge(emitter, state, [checked(emitter, given)]);
const SKETCH_TRAITS = { rollUp: { name: 'hll_merge', empty: new Uint8Array() }, ignoresDuplicates: true };

export const sketchFunctions = [
  aggregate('approx_count_distinct(x)', 'The number of different values, to within 2%.', [ofValues(estimate, BIGINT)], {
    ignoresDuplicates: true,
    state: { name: 'hll_sketch', finish: (compose, sketch) => compose.call('hll_estimate', sketch) },
  }),
  aggregate(
    'hll_sketch(x)',
    'A HyperLogLog sketch of the values: a BLOB of up to 64 KiB that can be stored and merged.',
    [ofValues(finished, BLOB)],
    SKETCH_TRAITS,
  ),
  aggregate(
    'hll_merge(sketch)',
    'The sketch of all the values that some sketches were made of.',
    [{ signature: takes([BLOB], BLOB), accumulate: () => accumulator(mergeGiven, finished, BLOB) }],
    SKETCH_TRAITS,
  ),
  scalar('hll_estimate(sketch)', 'The number of different values in a sketch, to within 2%.', [
    emitted(takes([BLOB], BIGINT), (emitter, [sketch]) =>
      emitter.host(estimate, [checked(emitter, sketch)], BIGINT, false),
    ),
  ]),
  scalar('stable_hash(x, …)', 'A BIGINT that is equal for equal values, NULLs included, in every release.', [
    emitted(
      (args) =>
        args.length
          ? takes(
              args.map(({ type }) => type),
              BIGINT,
            )
          : undefined,
      (emitter, values) => integer(BIGINT, evenHash(emitter, values)),
      { takesNulls: true, total: true },
    ),
  ]),
];
