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

export const emitBit = (bitmap: I32, place: I32): I32 => bitmap.element(place.shrU(5), 4).shrU(place).and(1);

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

  /** All of the least key that a sweep needs. */
  get leastWord(): number {
    return Number(BigInt.asIntN(32, this.least));
  }

  /** Whether some key may have a place from `first` to `last`. It looks no further than the first word with a key. */
  mayHave(first: number, last: number): boolean {
    const { view } = this.#memory;
    const end = Math.min(this.#bitmapBytes, 4 * Math.floor(last / 32) + 4);
    for (let at = Math.max(0, 4 * Math.floor(first / 32)); at < end; at += 4)
      if (view.getInt32(this.bitmap + at) !== 0) return true;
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
    return emitBit(emitter.parameter(this.bitmap), this.emitPlace(emitter, value));
  }

  /** Once all keys are in: makes a table of ranks, and gives its address and how many keys there are. */
  rankKeys(): { ranks: number; keyCount: number } {
    const ranks = this.query.arena.allocate(this.#bitmapBytes);
    return { ranks, keyCount: this.query.runtime.routine(countBits)(this.bitmap, this.#bitmapBytes, ranks) };
  }
}
