import { shortWord } from '../../codegen/bytes';
import { comparable, order } from '../../codegen/comparison';
import type { Emitter } from '../../codegen/emitter';
import { exceedsLong } from '../../codegen/exact';
import type { RowField, RowLayout } from '../../codegen/layout';
import { anyNull, asI64, asWide, INT64, nullFlag, rangeOf, type Compiled } from '../../codegen/value';
import { clamp } from '../../core/facts';
import { isNested } from '../../core/nested';
import type { ColumnId } from '../../plan/expression';
import type { Ordering } from '../../plan/physical/operators';
import { i32, i64, type I32, type I64 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';

type Direction = Omit<Ordering, 'id'>;

export interface SortField extends Direction {
  readonly field: RowField;
}

export const sortFields = (keys: readonly Ordering[], ids: readonly ColumnId[], { fields }: RowLayout): SortField[] =>
  keys.map((key) => ({ ...key, field: fields[ids.indexOf(key.id)] }));

/** Negative, zero or positive as one row sorts before, with or after another. Later keys are read only on a tie. */
export function emitOrder(
  emitter: Emitter,
  keys: readonly Direction[],
  left: (key: number) => Compiled,
  right: (key: number) => Compiled,
): I32 {
  const { f } = emitter;
  const result = f.variable(i32(0));
  f.block((decided) =>
    keys.forEach(({ descending, nullsFirst }, i) => {
      const [a, b] = [left(i), right(i)];
      const byValue = (): void => f.set(result, descending ? order(emitter, b, a) : order(emitter, a, b));
      const eitherNull = anyNull([a, b]);
      if (!eitherNull) byValue();
      else
        f.if(
          eitherNull,
          () => f.set(result, nullsFirst ? nullFlag(b).sub(nullFlag(a)) : nullFlag(a).sub(nullFlag(b))),
          byValue,
        );
      f.jumpIf(result, decided);
    }),
  );
  return f.let(result);
}

function swapBytes(f: FunctionBuilder, word: I64): I64 {
  const swap = (value: I64, mask: bigint, bits: number): I64 =>
    f.let(value.and(mask).shl(bits).or(value.shrU(bits).and(mask)));
  return swap(swap(swap(f.let(word), 0x00ff_00ff_00ff_00ffn, 8), 0x0000_ffff_0000_ffffn, 16), 0xffff_ffffn, 32);
}

/** An unsigned integer of `bits` bits in the value's order. Where it is `exact`, only equal values share one. */
function rankOf(emitter: Emitter, key: Compiled): { rank: I64; bits: number; exact: boolean } {
  const { f } = emitter;
  const value = comparable(emitter, key);
  if (isNested(value.type)) return { rank: i64(0), bits: 1, exact: false };
  if (value.form === 'bytes') {
    return {
      rank: swapBytes(f, shortWord(value.start, value.length.ltU(8).select(value.length, i32(8)))),
      bits: 64,
      exact: false,
    };
  }
  if (value.form === 'f64') {
    const bits = f.let(value.value.eq(value.value).select(value.value.add(0).bits(), i64(INT64[1])));
    return { rank: bits.xor(bits.shr(63).or(INT64[0])), bits: 64, exact: true };
  }
  const [min, max] = clamp(rangeOf(value), INT64);
  const isWide = exceedsLong(value);
  const saturated = isWide?.select(asWide(value).high.lt(0).select(i64(min), i64(max)), asI64(value)) ?? asI64(value);
  return { rank: saturated.sub(emitter.longParameter(min)), bits: (max - min).toString(2).length, exact: !isWide };
}

/**
 * As much of the keys as fits 64 bits, such that rows with different prefixes sort as their prefixes do. Where it is
 * `complete`, rows with equal prefixes are ties.
 */
export function emitPrefix(
  emitter: Emitter,
  keys: readonly Direction[],
  valueOf: (key: number) => Compiled,
): { prefix: I64; complete: boolean } {
  let [prefix, free] = [i64(0), 64];
  const append = (word: I64, bits: number): void => {
    const taken = Math.min(bits, free);
    if (taken > 0) prefix = emitter.f.let(prefix.or(word.shrU(bits - taken).shl(free - taken)));
    free -= taken;
  };
  for (const [i, { descending, nullsFirst }] of keys.entries()) {
    const value = valueOf(i);
    const { rank, bits, exact } = rankOf(emitter, value);
    const fits = bits + Number(value.isNull !== undefined) <= free;
    if (value.isNull) append((nullsFirst ? value.isNull.isZero() : value.isNull).toI64U(), 1);
    const directed = descending ? rank.xor((1n << BigInt(bits)) - 1n) : rank;
    append(value.isNull?.select(i64(0), directed) ?? directed, bits);
    if (!fits || !exact) return { prefix, complete: false };
  }
  return { prefix, complete: true };
}
