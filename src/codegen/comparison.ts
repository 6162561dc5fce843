import { spanOf } from '../core/facts';
import { isNested } from '../core/nested';
import { HUGEINT } from '../core/types';
import { MICROS_PER_DAY } from '../core/values';
import { i32, type I32 } from '../wasm/expressions';
import { compareBytes, sameBytes } from './bytes';
import type { Emitter } from './emitter';
import { add, exactConstant, lessThan, multiply } from './exact';
import {
  anyNull,
  asBytes,
  asF64,
  asI32,
  asI64,
  asWide,
  formOf,
  integer,
  nullFlag,
  rangeOf,
  type Compiled,
} from './value';
import { forEachPart, hasManyPackings } from './views';

/** The value that stands for this one in comparisons. An interval is its length, with a month as 30 days. */
export function comparable(emitter: Emitter, value: Compiled): Compiled {
  if (value.type.kind !== 'interval') return value;
  const { low, high } = asWide(value);
  const days = integer(HUGEINT, emitter.f.let(high.toI32().toI64().mul(30).add(high.shr(32))));
  const micros = multiply(emitter, days, exactConstant(MICROS_PER_DAY)).value;
  return { ...add(emitter, micros, integer(HUGEINT, low)).value, isNull: value.isNull };
}

// These take two values of one type and ignore their null flags. NaN equals itself and is above every number.

export function equal(emitter: Emitter, left: Compiled, right: Compiled): I32 {
  const { f } = emitter;
  const [a, b] = [comparable(emitter, left), comparable(emitter, right)];
  if (a.form === 'f64') {
    const [x, y] = [a.value, asF64(b)];
    return x.eq(y).or(x.ne(x).and(y.ne(y)));
  }
  if (hasManyPackings(a.type)) return nestedOrder(emitter, a, b).isZero();
  if (a.form === 'bytes') {
    const same = f.variable(a.length.eq(asBytes(b).length));
    f.if(same, () => f.set(same, sameBytes(f, a.start, asBytes(b).start, a.length)));
    return f.let(same);
  }
  const form = formOf({ type: HUGEINT, range: spanOf([...rangeOf(a), ...rangeOf(b)]) });
  if (form === 'i32') return asI32(a).eq(asI32(b));
  const sameLow = asI64(a).eq(asI64(b));
  return form === 'i64' ? sameLow : sameLow.and(asWide(a).high.eq(asWide(b).high));
}

export function less(emitter: Emitter, left: Compiled, right: Compiled): I32 {
  const [a, b] = [comparable(emitter, left), comparable(emitter, right)];
  if (a.form === 'f64') return a.value.ge(asF64(b)).isZero().and(a.value.eq(a.value));
  return a.form === 'bytes' ? order(emitter, a, b).lt(0) : lessThan(a, b);
}

/** The first parts that differ decide, with NULL above all else; failing that, the longer list is the greater. */
function nestedOrder(emitter: Emitter, left: Compiled, right: Compiled): I32 {
  const { f } = emitter;
  const result = f.variable(i32(0));
  f.block((decided) => {
    const counts = forEachPart(emitter, [left, right], ([a, b]) => {
      f.if(
        nullFlag(a).or(nullFlag(b)),
        () => f.set(result, nullFlag(a).sub(nullFlag(b))),
        () => f.set(result, order(emitter, a, b)),
      );
      f.jumpIf(result, decided);
    });
    f.set(result, counts[0].sub(counts[1]));
  });
  return f.let(result);
}

/** Negative, zero or positive. */
export function order(emitter: Emitter, a: Compiled, b: Compiled): I32 {
  if (isNested(a.type)) return nestedOrder(emitter, a, b);
  if (a.form === 'bytes') return emitter.call(compareBytes, a.start, a.length, asBytes(b).start, asBytes(b).length);
  return less(emitter, b, a).sub(less(emitter, a, b));
}

/** Equality under which NULL equals NULL, as in GROUP BY. */
export function same(emitter: Emitter, a: Compiled, b: Compiled): I32 {
  const { f } = emitter;
  const eitherNull = anyNull([a, b]);
  if (!eitherNull) return equal(emitter, a, b);
  const result = f.variable(i32(0));
  f.if(
    eitherNull,
    () => f.set(result, nullFlag(a).and(nullFlag(b))),
    () => f.set(result, equal(emitter, a, b)),
  );
  return f.let(result);
}
