/** The shortcut of `format` and `printf`, for constant templates whose fields take their values in turn and plainly. */
import type { Emitter } from '../../codegen/emitter';
import { exceedsLong } from '../../codegen/exact';
import { asBytes, asF64, asI64, type Bytes, type Compiled } from '../../codegen/value';
import { VARCHAR, type SqlType } from '../../core/types';
import { i32 } from '../../wasm/expressions';
import { decimalText } from '../casts/writing';
import type { CallSite, Decline, Shortcut } from '../definition';
import { join } from './concatenation';

/** A match is a plain field, with groups for a width of zeros, the decimals and the style; or else a lone mark. */
export const PLAIN_BRACES = /\{(?::(?:0(\d\d?))?(?:\.(\d))?([dfs])?)?\}|[{}]/g;
export const PLAIN_PERCENTS = /%(?:0(\d\d?))?(?:\.(\d))?([dfs])|%/g;

const MOST_FIELDS = 32;

/** Gives the pieces of a value's text. */
type Writer = (emitter: Emitter, value: Compiled, decline: Decline) => Bytes[];

const constant = (emitter: Emitter, text: string): Bytes => asBytes(emitter.constant(text, VARCHAR));

const whole =
  (width: number): Writer =>
  (emitter, value, decline) => {
    decline(
      asI64(value)
        .lt(0)
        .and(Number(width > 0))
        .or(exceedsLong(value) ?? 0),
    );
    const digits = asBytes(decimalText(emitter, asI64(value), i32(0)));
    const missing = emitter.f.let(digits.length.ltU(width).select(i32(width).sub(digits.length), i32(0)));
    return [{ ...constant(emitter, '0'.repeat(width + 1)), length: missing }, digits];
  };

/** A product that is below 2^52 and no half rounds as the exact one does. */
const fixed =
  (decimals: number): Writer =>
  (emitter, value, decline) => {
    const size = emitter.f.let(
      asF64(value)
        .abs()
        .mul(10 ** decimals),
    );
    decline(
      size
        .lt(2 ** 52)
        .isZero()
        .or(size.sub(size.floor()).eq(0.5)),
    );
    const sign = { ...constant(emitter, '-'), length: emitter.f.let(asF64(value).bits().lt(0)) };
    return [sign, asBytes(decimalText(emitter, size.nearest().toI64(), i32(decimals)))];
  };

function writerOf(
  [token, width, decimals, style]: readonly (string | undefined)[],
  type?: SqlType,
): Writer | undefined {
  if (token?.length === 1) return undefined;
  if (type?.kind === 'double') return style === 'f' && !width ? fixed(Number(decimals ?? 6)) : undefined;
  if (decimals) return undefined;
  if (type?.kind === 'integer') return (style ?? 'd') === 'd' ? whole(Number(width ?? 0)) : undefined;
  return type?.kind === 'varchar' && (style ?? 's') === 's' && !width ? (_, text) => [asBytes(text)] : undefined;
}

export const plainFields =
  (fields: RegExp) =>
  ({ args: [{ constant: template }, ...args] }: CallSite): Shortcut | undefined => {
    if (typeof template !== 'string') return undefined;
    const writers = [...template.matchAll(fields)].map((match, i) => writerOf(match, args.at(i)?.type));
    if (writers.length > MOST_FIELDS || !writers.every((writer) => writer !== undefined)) return undefined;
    const between = template.split(fields).filter((_, i) => i % 4 === 0);
    return (emitter, [, ...values], decline) => {
      const pieces = between.flatMap((text, i) => [
        ...(text ? [constant(emitter, text)] : []),
        ...(writers.at(i)?.(emitter, values[i], decline) ?? []),
      ]);
      return join(emitter, VARCHAR, pieces);
    };
  };
