/** The shortcuts of casts from text. */
import { routine, type Routine } from '../../codegen/routine';
import { asBytes, floating, integer } from '../../codegen/value';
import { present } from '../../core/errors';
import { clamp, rangeOfType, signedRange } from '../../core/facts';
import type { SqlType } from '../../core/types';
import { requireZone } from '../../core/zones';
import { MICROS_PER_DAY } from '../../core/values';
import { f64, i32, i64, type I32, type I64 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';
import type { CallSite, Decline, Shortcut } from '../definition';
import { plainDate, plainDecimal, plainDouble, plainInteger, plainTimestamp } from './spellings';

/** Takes text and a scale. What it gives for text that it declines lies outside `READ`. */
type Reader = Routine<readonly ['i32', 'i32', 'i32'], 'i64'>;

const READ = signedRange(63);

const reader = (
  name: string,
  read: (f: FunctionBuilder, start: I32, length: I32, decline: Decline, scale: I32) => I64,
): Reader =>
  routine(name, ['i32', 'i32', 'i32'], 'i64', (f, start, length, scale) =>
    read(f, start, length, (condition) => f.rarely(condition, () => f.return(i64(READ[0] - 1n))), scale),
  );

const readTimestamp = reader('readTimestamp', (f, start, length, decline) => {
  f.if(length.eq(10), () => f.return(plainDate(f, start, length, decline).toI64().mul(MICROS_PER_DAY)));
  return plainTimestamp(f, start, length, decline);
});

const readers: Partial<Record<SqlType['kind'], Reader>> = {
  integer: reader('readInteger', plainInteger),
  decimal: reader('readDecimal', plainDecimal),
  // A date takes no notice of a time after it.
  date: reader('readDate', (f, start, length, decline) => {
    const hasTime = length.gtU(11).and(start.loadU8(11).sub(0x30).ltU(10)).and(start.loadU8(10).sub(0x30).geU(10));
    return plainDate(f, start, hasTime.select(i32(10), length), decline).toI64();
  }),
  timestamp: readTimestamp,
  timestamptz: readTimestamp,
};

const readDouble = routine('readDouble', ['i32', 'i32'], 'f64', (f, start, length) =>
  plainDouble(f, start, length, (condition) => f.rarely(condition, () => f.return(f64(NaN)))),
);

export function readingShortcut({ returns, session }: CallSite): Shortcut | undefined {
  if (returns.kind === 'double' || returns.kind === 'float')
    return (emitter, [text], decline) => {
      const value = emitter.call(readDouble, asBytes(text).start, asBytes(text).length);
      decline(value.ne(value));
      return floating(returns, returns.kind === 'float' ? value.roundToFloat() : value);
    };
  const read = readers[returns.kind];
  if (!read || (returns.kind === 'timestamptz' && !requireZone(session.timeZone).isUtc)) return undefined;
  const range = clamp(present(rangeOfType(returns), 'the range of an exact type'), READ);
  return (emitter, [text], decline) => {
    const { start, length } = asBytes(text);
    const value = emitter.call(read, start, length, i32(returns.kind === 'decimal' ? returns.scale : 0));
    decline(value.lt(range[0]).or(value.gt(range[1])));
    return integer(returns, value, range);
  };
}
