/** Casts among booleans, integers, decimals and floating-point numbers. */
import type { Emitter } from '../../codegen/emitter';
import { exactConstant, fitInto, lessThan, toDouble, type Exact } from '../../codegen/exact';
import { asF64, boolean, floating, INT64, integer, rangeOf, type Compiled } from '../../codegen/value';
import { present } from '../../core/errors';
import { rangeOfType, within, type Range } from '../../core/facts';
import { DOUBLE, HUGEINT, isFloating, type SqlType } from '../../core/types';
import type { F64 } from '../../wasm/expressions';
import { isZero, quotient, remainder, rescale, rescaledRange, roundDouble } from '../numbers/division';
import { floatingResult, scaleOf } from '../numbers/signatures';
import type { Conversion, Converted } from './conversion';

const limitsOf = (type: SqlType): Range => present(rangeOfType(type), 'an exact type');

function exactToExact(from: SqlType, to: SqlType): Conversion {
  const digits = scaleOf(to) - scaleOf(from);
  const range = (stored: Range): Range => rescaledRange(stored, digits);
  return {
    range,
    total: within(range(limitsOf(from)), limitsOf(to)),
    emit: (emitter, value) => fitInto(to, rescale(emitter, value, digits)),
  };
}

/** An integer or a decimal as a FLOAT or a DOUBLE. */
function exactToFloating(emitter: Emitter, value: Compiled, to: SqlType): Compiled {
  const rounded = (x: F64): F64 => asF64(floatingResult(to, x));
  const convert = (stored: Compiled): F64 => rounded(toDouble(emitter, stored));
  const power = 10n ** BigInt(scaleOf(value.type));
  if (power === 1n) return floating(to, convert(value));
  const divisor = to.kind === 'float' ? Math.fround(Number(power)) : Number(power);
  const fraction = (stored: Compiled): F64 => rounded(convert(stored).div(divisor));

  const most = 1n << (to.kind === 'float' ? 24n : 53n);
  if (within(rangeOf(value), [-most, most])) return floating(to, fraction(value));
  return emitter.choose(to, (give) => {
    // Where the digits do not all convert exactly, the whole part is converted apart, so that it loses least.
    emitter.f.rarely(lessThan(value, exactConstant(-most)).or(lessThan(exactConstant(most), value)), () => {
      const [whole, rest] = [quotient, remainder].map((divide) => divide(emitter, value, exactConstant(power)).value);
      give(floatingResult(to, convert(whole).add(fraction(rest))));
    });
    give(floating(to, fraction(value)));
  });
}

/** A whole double, which is a named local, as an integer. `limits` only spare the wide form where it cannot fit. */
export function wholeToExact(emitter: Emitter, whole: F64, limits: Range = INT64): Exact {
  const isWithin = (bits: number): ReturnType<F64['lt']> => whole.ge(-(2 ** bits)).and(whole.lt(2 ** bits));
  const long = integer(HUGEINT, emitter.f.let(whole.toI64()));
  if (within(limits, INT64)) return { value: long, overflowed: isWithin(63).isZero() };
  const value = emitter.choose(HUGEINT, (give) => {
    emitter.f.rarely(isWithin(127).gt(isWithin(63)), () =>
      give(emitter.host(BigInt, [floating(DOUBLE, whole)], HUGEINT, false)),
    );
    give(long);
  });
  return { value, overflowed: isWithin(127).isZero() };
}

/** A half goes to the even integer, but away from zero in a decimal. */
function floatingToExact(emitter: Emitter, value: Compiled, to: SqlType): Converted {
  const { f } = emitter;
  const x = asF64(value);
  const whole = to.kind === 'decimal' ? roundDouble(f.let(x.mul(Number(10n ** BigInt(to.scale))))) : x.nearest();
  return fitInto(to, wholeToExact(emitter, f.let(whole), limitsOf(to)));
}

function floatingToFloating(emitter: Emitter, value: Compiled, to: SqlType): Converted {
  if (to.kind === 'double') return { value: floating(to, asF64(value)) };
  const result = emitter.f.let(asF64(value).roundToFloat());
  return {
    value: floating(to, result),
    misfit: result
      .abs()
      .eq(Infinity)
      .and(result.ne(asF64(value))),
  };
}

export function numberConversion(from: SqlType, to: SqlType): Conversion {
  if (to.kind === 'boolean')
    return {
      total: true,
      emit: (emitter, x) => ({ value: boolean(x.form === 'f64' ? x.value.ne(0) : isZero(emitter, x).isZero()) }),
    };
  if (!isFloating(from))
    return isFloating(to)
      ? { total: true, emit: (emitter, value) => ({ value: exactToFloating(emitter, value, to) }) }
      : exactToExact(from, to);
  const convert = isFloating(to) ? floatingToFloating : floatingToExact;
  return { total: to.kind === 'double', emit: (emitter, value) => convert(emitter, value, to) };
}
