/** The shortcuts of casts to text. */
import type { Emitter } from '../../codegen/emitter';
import { exceedsLong } from '../../codegen/exact';
import { routine } from '../../codegen/routine';
import { asF64, asI32, asI64, bytes, type Compiled } from '../../codegen/value';
import { VARCHAR } from '../../core/types';
import { encodeText } from '../../core/utf8';
import { i32, i64, type I32, type I64 } from '../../wasm/expressions';
import type { CallSite, Shortcut } from '../definition';
import { castWriter } from '../time/template-writing';
import { shortestDigits } from './shortest';

/** A sign, a zero, a point and 38 decimals. */
const LONGEST_NUMBER = 41;

/** Writes a number with `scale` decimals so that it ends just before `end`, and gives its start. */
const writeDecimal = routine('writeDecimal', ['i64', 'i32', 'i32'], 'i32', (f, value, scale, end) => {
  const rest = f.variable(value.lt(0).select(i64(0).sub(value), value));
  const at = f.variable(end);
  const put = (byte: I32): void => {
    f.set(at, at.sub(1));
    f.storeNarrow(at, byte, 1);
  };
  const putDigit = (): void => {
    put(rest.remU(10).toI32().add(0x30));
    f.set(rest, rest.divU(10));
  };
  f.for(0, scale, 1, putDigit);
  f.if(scale, () => put(i32(0x2e)));
  f.loop((top) => {
    putDigit();
    f.jumpIf(rest.ne(0), top);
  });
  f.if(value.lt(0), () => put(i32(0x2d)));
  return at;
});

export function decimalText(emitter: Emitter, value: I64, scale: I32): Compiled {
  const end = emitter.f.let(emitter.allocate(i32(LONGEST_NUMBER)).add(LONGEST_NUMBER));
  const start = emitter.call(writeDecimal, value, scale, end);
  return bytes(VARCHAR, start, end.sub(start));
}

const exactText =
  (scale: number): Shortcut =>
  (emitter, [value], decline) => {
    const isWide = exceedsLong(value);
    if (isWide) decline(isWide);
    return decimalText(emitter, asI64(value), i32(scale));
  };

const doubleText: Shortcut = (emitter, [value], decline) => {
  const { digits, scale } = shortestDigits(emitter, asF64(value), decline);
  return decimalText(emitter, asF64(value).lt(0).select(i64(0).sub(digits), digits), scale);
};

const booleanText: Shortcut = (emitter, [value]) =>
  bytes(VARCHAR, emitter.data(encodeText('falsetrue')).add(asI32(value).mul(5)), i32(5).sub(asI32(value)));

export function writingShortcut(site: CallSite): Shortcut | undefined {
  const [{ type }] = site.args;
  if (type.kind === 'boolean') return booleanText;
  if (type.kind === 'double') return doubleText;
  if (type.kind === 'integer') return exactText(0);
  // One that has no room for a digit before its point is written without one.
  if (type.kind === 'decimal') return type.precision > type.scale ? exactText(type.scale) : undefined;
  return castWriter(site);
}
