/** Reads timestamps in compiled code, where their format has only the usual fields. */
import type { Emitter } from '../../codegen/emitter';
import { asBytes, integer } from '../../codegen/value';
import type { SqlType } from '../../core/types';
import { encodeText } from '../../core/utf8';
import { i32, type I32 } from '../../wasm/expressions';
import type { Variable } from '../../wasm/function';
import { powerOfTen } from '../casts/spellings';
import type { Decline, Shortcut } from '../definition';
import { checkedDay } from './civil';
import { monthNames, numberWidths, shortNames, type Code, type Piece } from './template';

/** What stands for each part that a format lacks. `p` is 1 before noon, and 2 after. */
const DEFAULTS = { Y: 1900, m: 1, d: 1, H: 0, M: 0, S: 0, f: 0, p: 0 };
type Part = keyof typeof DEFAULTS;

/** Longer text between fields is not worth compiling. */
const LONGEST_TEXT = 32;

/** It may step past the end, where there are always bytes to read. */
class Reader {
  readonly at: Variable<I32>;

  constructor(
    private readonly emitter: Emitter,
    start: I32,
    private readonly end: I32,
    readonly decline: Decline,
  ) {
    this.at = emitter.f.variable(start);
  }

  text(text: string): void {
    const bytes = encodeText(text);
    bytes.forEach((byte, i) => this.decline(this.at.loadU8(i).ne(byte)));
    this.emitter.f.set(this.at, this.at.add(bytes.length));
  }

  /** Takes as many digits as it can. */
  number(width: number): I32 {
    const [{ f }, { at }] = [this.emitter, this];
    const [first, number, digit] = [f.let(at), f.variable(i32(0)), at.loadU8().sub(0x30)];
    f.while(at.ltU(this.end).and(at.sub(first).ltU(width)).and(digit.ltU(10)), () => {
      f.set(number, number.mul(10).add(digit));
      f.set(at, at.add(1));
    });
    this.decline(at.eq(first));
    return number;
  }

  micros(width: number): I32 {
    const first = this.emitter.f.let(this.at);
    const number = this.number(width);
    return number.mul(powerOfTen(this.emitter.f.let(first.add(6).sub(this.at))).toI32());
  }

  /** Which of some words, of one length and in any case, comes next; from 1. */
  word(words: readonly string[]): I32 {
    const [{ f }, { length }] = [this.emitter, words[0]];
    const lowered = f.let(
      this.at
        .loadI32()
        .or(0x2020_2020)
        .and(256 ** length - 1),
    );
    const codes = words.map((word) => encodeText(word.toLowerCase()).reduceRight((code, byte) => 256 * code + byte));
    const place = f.let(codes.reduce((found, code, i) => lowered.eq(code).select(i32(i + 1), found), i32(0)));
    this.decline(place.isZero());
    f.set(this.at, this.at.add(length));
    return place;
  }
}

const plain = (part: Exclude<Part, 'p'>): Field => [part, (reader) => reader.number(numberWidths[part])];

type Field = readonly [part: Part, read: (reader: Reader) => I32];

const fields: Partial<Record<Code, Field>> = {
  ...Object.fromEntries((['Y', 'm', 'd', 'H', 'M', 'S'] as const).map((part) => [part, plain(part)])),
  y: ['Y', (reader) => reader.number(2).add(31).remU(100).add(1969)],
  b: ['m', (reader) => reader.word(shortNames(monthNames))],
  I: [
    'H',
    (reader) => {
      const hour = reader.number(2);
      reader.decline(hour.sub(1).geU(12));
      return hour;
    },
  ],
  p: ['p', (reader) => reader.word(['AM', 'PM'])],
  f: ['f', (reader) => reader.micros(6)],
  g: ['f', (reader) => reader.micros(3)],
};

export function templateReader(pieces: readonly Piece[], returns: SqlType): Shortcut | undefined {
  const steps = pieces.map((piece) => (typeof piece === 'string' ? piece : fields[piece.code]));
  const parts = steps.flatMap((step) => (typeof step === 'object' ? step[0] : []));
  const text = steps.filter((step) => typeof step === 'string').join('');
  const isUsual = steps.every((step) => step !== undefined) && new Set(parts).size === parts.length;
  if (!isUsual || parts.length === 0 || text.length > LONGEST_TEXT) return undefined;

  return (emitter, [value], decline) => {
    const [{ f }, { start, length }] = [emitter, asBytes(value)];
    const end = f.let(start.add(length));
    const reader = new Reader(emitter, start, end, decline);
    const found = new Map<Part, I32>();
    for (const step of steps) {
      if (typeof step === 'string') reader.text(step);
      else found.set(step[0], f.let(step[1](reader)));
    }
    const part = (name: Part): I32 => found.get(name) ?? i32(DEFAULTS[name]);
    const hasHalves = found.has('p');
    decline(
      reader.at
        .ne(end)
        .or(part('H').gtU(hasHalves ? 12 : 23))
        .or(part('M').gtU(59))
        .or(part('S').gtU(59)),
    );
    const days = checkedDay(f, part('Y'), part('m'), part('d'), decline);
    const hour = hasHalves ? part('H').remU(12).add(part('p').sub(1).mul(12)) : part('H');
    const seconds = hour.mul(60).add(part('M')).mul(60).add(part('S'));
    return integer(returns, f.let(days.mul(86_400).add(seconds.toI64U()).mul(1e6).add(part('f').toI64U())));
  };
}
