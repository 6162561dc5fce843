import type { Emitter } from '../../codegen/emitter';
import type { RowField } from '../../codegen/layout';
import { asI32, asI64, formOf, INT32, rangeOf, type Compiled } from '../../codegen/value';
import { within, type Range } from '../../core/facts';
import { fromInteger } from '../../core/values';
import { i32, type I32 } from '../../wasm/expressions';
import type { Query } from '../query';
import type { Bound } from '../scan/bounds';

/** A bitmap may take this many bits for each row, and at most so many in all. */
const BITS_PER_ROW = 1024;
const LEAST_BITS = 1 << 20;
const MOST_BITS = 1 << 28;

/** Whether the field holds integers that fit 64 bits and compare as they are stored. */
export const isSmallInteger = ({ form, facts }: RowField): boolean =>
  (form === 'i32' || form === 'i64') && facts.type.kind !== 'interval';

/** The values that one integer key has on the build side: their range and, unless that is too wide, a bit for each. */
export class KeySet {
  /** How many integers the range spans. */
  readonly size: number;
  /** Zero where there is no bitmap. */
  readonly bitmap: number;
  readonly density: number;

  constructor(
    query: Query,
    private readonly field: RowField,
    private readonly range: Range,
    rowCount: number,
  ) {
    this.size = Number(range[1] - range[0] + 1n);
    this.density = Math.min(1, rowCount / this.size);
    const affordable = Math.min(MOST_BITS, Math.max(LEAST_BITS, rowCount * BITS_PER_ROW));
    // One more bit, never set, stands for every value outside the range.
    this.bitmap = this.size <= affordable ? query.arena.zeroed(Math.ceil((this.size + 1) / 8)) : 0;
  }

  bounds(): Bound[] {
    const [min, max] = this.range.map((end) => fromInteger(end, this.field.facts.type));
    return [
      { op: '>=', value: min },
      { op: '<=', value: max },
    ];
  }

  /** The value's distance from the least key, or `size` where it is outside the range or NULL. Needs a bitmap. */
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

  emitAdd(emitter: Emitter, place: I32): void {
    const byte = emitter.f.let(emitter.parameter(this.bitmap).add(place.shrU(3)));
    emitter.f.storeNarrow(byte, byte.loadU8().or(i32(1).shl(place.and(7))), 1);
  }

  emitContains(emitter: Emitter, value: Compiled): I32 {
    const place = this.emitPlace(emitter, value);
    return emitter.parameter(this.bitmap).element(place.shrU(3), 1).shrU(place.and(7)).and(1);
  }
}
