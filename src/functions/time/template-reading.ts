/** Reads timestamps in compiled code, where their format has only the usual numbers. */
import { asBytes, integer } from '../../codegen/value';
import type { SqlType } from '../../core/types';
import { encodeText } from '../../core/utf8';
import { i32, type I32 } from '../../wasm/expressions';
import { powerOfTen } from '../casts/spellings';
import type { Shortcut } from '../definition';
import { checkedDay } from './civil';
import { numberWidths, type Piece } from './template';

/** What stands for each field that a format lacks. */
const DEFAULTS = { Y: 1900, m: 1, d: 1, H: 0, M: 0, S: 0, f: 0, g: 0 };
type Field = keyof typeof DEFAULTS;

/** Longer text between fields is not worth compiling. */
const LONGEST_TEXT = 32;

export function templateReader(pieces: readonly Piece[], returns: SqlType): Shortcut | undefined {
  const codes = pieces.flatMap((piece) => (typeof piece === 'string' ? [] : piece.code === 'g' ? 'f' : piece.code));
  const text = pieces.filter((piece) => typeof piece === 'string').join('');
  const isUsual = codes.every((code, i) => code in DEFAULTS && codes.indexOf(code) === i);
  if (!isUsual || codes.length === 0 || text.length > LONGEST_TEXT) return undefined;

  return ({ f }, [value], decline) => {
    const { start, length } = asBytes(value);
    const [at, end] = [f.variable(start), f.let(start.add(length))];
    const found = new Map<Field, I32>();
    for (const piece of pieces) {
      if (typeof piece === 'string') {
        for (const byte of encodeText(piece)) {
          decline(at.geU(end).or(at.loadU8().ne(byte)));
          f.set(at, at.add(1));
        }
        continue;
      }
      const code = piece.code as Field;
      const [first, number] = [f.let(at), f.variable(i32(0))];
      const digit = at.loadU8().sub(0x30);
      f.while(at.ltU(end).and(at.sub(first).ltU(numberWidths[code])).and(digit.ltU(10)), () => {
        f.set(number, number.mul(10).add(digit));
        f.set(at, at.add(1));
      });
      decline(at.eq(first));
      if (code !== 'f' && code !== 'g') found.set(code, number);
      else found.set('f', f.let(number.mul(powerOfTen(f.let(first.add(6).sub(at))).toI32())));
    }
    const field = (code: Field): I32 => found.get(code) ?? i32(DEFAULTS[code]);
    decline(at.ne(end).or(field('H').gtU(23)).or(field('M').gtU(59)).or(field('S').gtU(59)));
    const days = checkedDay(f, field('Y'), field('m'), field('d'), decline);
    const seconds = field('H').mul(60).add(field('M')).mul(60).add(field('S'));
    return integer(returns, f.let(days.mul(86_400).add(seconds.toI64U()).mul(1e6).add(field('f').toI64U())));
  };
}
