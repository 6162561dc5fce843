import type { Emitter } from '../../codegen/emitter';
import type { RowField } from '../../codegen/layout';
import type { Memory } from '../../codegen/memory';
import { routine } from '../../codegen/routine';
import { asI32, asI64, formOf, INT32, rangeOf, type Compiled } from '../../codegen/value';
import { within, type Range } from '../../core/facts';
import { fromInteger } from '../../core/values';
import { i32, type I32 } from '../../wasm/expressions';
import type { Query } from '../query';
import type { Bound } from '../scan/bounds';

/** A bitmap may take this many bits for each row, and at most so many in all. */
const BITS_PER_ROW = 1024;
const LEAST_BITS = 1 << 23;
const MOST_BITS = 1 << 28;

/** Writes, for each word of a bitmap, how many bits are set before it. Gives how many are set in all. */
const countBits = routine('countBits', ['i32', 'i32', 'i32'], 'i32', (f, bitmap, size, ranks) => {
  const count = f.variable(i32(0));
  f.for(0, size, 4, (at) => {
    f.store(ranks.add(at), count);
    f.set(count, count.add(bitmap.add(at).loadI32().countOnes()));
  });
  return count;
});

/** The values that one integer key has on the build side: their range and, unless that is too wide, a bit for each. */
export class KeySet {
  /** How many integers the range spans. A value's distance from the least is its place. */
  readonly size: number;
  /** Zero where there is no bitmap. */
  readonly bitmap: number;
  readonly density: number;
  readonly bounds: readonly Bound[];
  readonly #memory: Memory;
  readonly #bitmapBytes: number;
  #ranks = 0;

  constructor(
    private readonly query: Query,
    field: RowField,
    private readonly range: Range,
    rowCount: number,
  ) {
    this.size = Number(range[1] - range[0] + 1n);
    this.density = Math.min(1, rowCount / this.size);
    const [min, max] = range.map((end) => fromInteger(end, field.facts.type));
    this.bounds = [
      { op: '>=', value: min },
      { op: '<=', value: max },
    ];
    this.#memory = query.runtime.memory;
    // One more bit, never set, stands for every value outside the range.
    this.#bitmapBytes = 4 * Math.ceil((this.size + 1) / 32);
    const affordable = Math.min(MOST_BITS, Math.max(LEAST_BITS, rowCount * BITS_PER_ROW));
    this.bitmap = this.size <= affordable ? query.arena.zeroed(this.#bitmapBytes) : 0;
  }

  get least(): bigint {
    return this.range[0];
  }

  /** Whether some key may lie from `min` to `max`. It looks no further than the first word with a key. */
  mayHave(min: bigint, max: bigint): boolean {
    const words = this.#memory.words(this.bitmap, this.#bitmapBytes / 4);
    const last = Math.min(words.length - 1, Math.floor(Number(max - this.range[0]) / 32));
    for (let word = Math.max(0, Math.floor(Number(min - this.range[0]) / 32)); word <= last; word++) {
      if (words[word] !== 0) return true;
    }
    return false;
  }

  /** The value's place, or `size` where it is outside the range or NULL. Needs a bitmap, as all that follows does. */
  emitPlace(emitter: Emitter, value: Compiled): I32 {
    const { f } = emitter;
    const size = emitter.parameter(this.size);
    let place: I32, isInside: I32;
    if (within(rangeOf(value), INT32) && within(this.range, INT32)) {
      place = f.let(asI32(value).sub(emitter.parameter(Number(this.range[0]))));
      isInside = place.ltU(size);
    } else {
      const distance = f.let(asI64(value).sub(emitter.longParameter(this.range[0])));
      [place, isInside] = [distance.toI32(), distance.ltU(size.toI64U())];
      if (value.form === 'i128' && formOf(value) === 'i128') isInside = isInside.and(value.high.eq(value.low.shr(63)));
    }
    if (value.isNull) isInside = isInside.and(value.isNull.isZero());
    return f.let(isInside.select(place, size));
  }

  emitContains(emitter: Emitter, value: Compiled): I32 {
    const place = this.emitPlace(emitter, value);
    return emitter.parameter(this.bitmap).element(place.shrU(5), 4).shrU(place).and(1);
  }

  /** Prepares `emitRank` once all keys are in, and gives how many there are. */
  rankKeys(): number {
    this.#ranks = this.query.arena.allocate(this.#bitmapBytes);
    return this.query.runtime.routine(countBits)(this.bitmap, this.#bitmapBytes, this.#ranks);
  }

  /** How many keys lie below this one. */
  emitRank(emitter: Emitter, key: Compiled): I32 {
    const place = this.emitPlace(emitter, key);
    const word = emitter.f.let(place.shrU(5));
    const below = emitter.parameter(this.bitmap).element(word, 4).and(i32(1).shl(place).sub(1));
    return emitter.parameter(this.#ranks).element(word, 4).add(below.countOnes());
  }
}
