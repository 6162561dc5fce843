/** A bound on each group's count or sum, from the totals of buckets that many groups share. */
import { byteMask } from '../../codegen/bytes';
import type { Emitter } from '../../codegen/emitter';
import { longHash } from '../../codegen/hash';
import { routine } from '../../codegen/routine';
import { integer, type Compiled } from '../../codegen/value';
import { BIGINT } from '../../core/types';
import { i32, type F64, type I32 } from '../../wasm/expressions';
import { trade } from '../exchange';
import type { Query } from '../query';

const BITS = 17;
const BUCKETS = 1 << BITS;
const TOTALS_BYTES = 8 * BUCKETS;
/** A bar, and then a bit for each bucket. */
const VERDICT_BYTES = 8 + BUCKETS / 8;
const SAMPLED = 255;
/** Far more than the rounding of a sum of doubles can come to. */
const MARGIN = 1 - 2 ** -10;

/** Odd, with well-mixed bits. */
const SPREAD = 0xff51_afd7_ed55_8ccdn;

const addTotals = routine('addTotals', ['i32', 'i32'], 'i32', (f, totals, more) => {
  f.for(0, i32(TOTALS_BYTES), 8, (at) => f.store(totals.add(at), totals.add(at).loadF64().add(more.add(at).loadF64())));
  return i32(0);
});

/** Sets the bits of the buckets that are not below a bar, and gives how many those are. NaN is below nothing. */
const markReaching = routine('markReaching', ['i32', 'f64', 'i32'], 'i32', (f, totals, bar, bits) => {
  const count = f.variable(i32(0));
  f.for(0, i32(BUCKETS / 8), 1, (index) => {
    const first = f.let(totals.add(index.shl(6)));
    const flags = Array.from({ length: 8 }, (_, i) =>
      first
        .loadF64(8 * i)
        .lt(bar)
        .isZero()
        .shl(i),
    );
    const byte = f.let(flags.reduce((a, b) => a.or(b)));
    f.storeNarrow(bits.add(index), byte, 1);
    f.set(count, count.add(byte.countOnes()));
  });
  return count;
});

/** Of a text, its length and eight bytes from its start, middle and end: no loop, and no branch to guess. */
function digest({ f }: Emitter, key: Compiled): Compiled {
  if (key.form !== 'bytes') return key;
  const length = f.let(key.isNull?.select(i32(0), key.length) ?? key.length);
  const last = f.let(length.sub(8).and(length.sub(8).shr(31).xor(-1)));
  const mask = f.let(byteMask(f.let(length.sub(last))));
  const words = [i32(0), last.shrU(1), last].map((at) => key.start.add(at).loadI64().and(mask));
  return integer(BIGINT, f.let(words.reduce((sum, word) => sum.mul(SPREAD).add(word), length.toI64U())));
}

export class Buckets {
  readonly #totals: number;
  readonly #verdict: number;

  constructor(private readonly query: Query) {
    this.#totals = query.arena.zeroed(TOTALS_BYTES);
    this.#verdict = query.arena.zeroed(VERDICT_BYTES);
  }

  emitAdd(emitter: Emitter, keys: readonly Compiled[], amount: F64): void {
    const total = emitter.f.let(emitter.parameter(this.#totals).add(bucketOf(emitter, keys).shl(3)));
    emitter.f.store(total, total.loadF64().add(amount));
  }

  /** After `setBar`: 0 where the group of these keys is sure to be below the bar. */
  emitMayReach(emitter: Emitter, keys: readonly Compiled[]): I32 {
    const bucket = bucketOf(emitter, keys);
    return emitter
      .parameter(this.#verdict + 8)
      .element(bucket.shrU(5), 4)
      .shrU(bucket)
      .and(1);
  }

  /**
   * Gives a result that `wanted` groups probably reach and few others do, or 0 if none stand out. The first leaf
   * decides for all, since sums of doubles depend on their order.
   */
  async setBar(wanted: number): Promise<number> {
    const { query } = this;
    const { arena, runtime, leafIndex, leafCount } = query;
    const { memory } = runtime;
    const loadOf = (address: number, size: number) => () => ({
      runs: [],
      bytes: memory.bytes.slice(address, address + size),
    });
    if (leafCount > 1) {
      const totals = [loadOf(this.#totals, TOTALS_BYTES)];
      await trade(
        query,
        (leaf) => (leaf === 0 ? totals : undefined),
        ({ bytes }) => {
          const more = arena.copyIn(bytes);
          runtime.routine(addTotals)(this.#totals, more);
          arena.free(more);
        },
      );
    }
    if (leafIndex === 0) memory.view.setFloat64(this.#verdict, this.#chooseBar(wanted), true);
    if (leafCount > 1) {
      const verdict = [loadOf(this.#verdict, VERDICT_BYTES)];
      const isTold = (leaf: number): boolean => (leafIndex === 0 ? leaf > 0 : leaf === leafIndex);
      await trade(
        query,
        (leaf) => (isTold(leaf) ? verdict : undefined),
        ({ bytes }) => memory.bytes.set(bytes, this.#verdict),
        1,
      );
    }
    arena.free(this.#totals);
    return memory.view.getFloat64(this.#verdict, true);
  }

  /** A bucket's total is a large group's and a usual bucket's together, so the bar is half of what enough buckets reach. */
  #chooseBar(wanted: number): number {
    const { runtime } = this.query;
    const mark = (bar: number): number => runtime.routine(markReaching)(this.#totals, bar, this.#verdict + 8);
    const usual = new Float64Array(runtime.memory.wasm.buffer, this.#totals, SAMPLED).toSorted()[SAMPLED >> 1];
    let bar = 0;
    for (let next = 2 * usual; next > 0 && next < Infinity && mark(2 * next) >= wanted; next *= 2) bar = next;
    mark(bar * MARGIN);
    return bar;
  }
}

const bucketOf = (emitter: Emitter, keys: readonly Compiled[]): I32 =>
  emitter.f.let(
    longHash(
      emitter,
      keys.map((key) => digest(emitter, key)),
    )
      .shrU(64 - BITS)
      .toI32(),
  );
