/** Writes dates and times of the years 1 to 9999 in compiled code. */
import { copyBytes } from '../../codegen/bytes';
import type { Emitter } from '../../codegen/emitter';
import { asI64, bytes, type Compiled } from '../../codegen/value';
import { daysOfCivil } from '../../core/calendar';
import { VARCHAR, type SqlType } from '../../core/types';
import { encodeText } from '../../core/utf8';
import { MICROS_PER_DAY } from '../../core/values';
import type { Zone } from '../../core/zones';
import { i32, type I32 } from '../../wasm/expressions';
import type { Variable } from '../../wasm/function';
import type { CallSite, Decline, Shortcut } from '../definition';
import { civilOf, sinceMonday, yearStart, type Civil } from './civil';
import { momentOf, zoneOf, type Moment } from './moment';
import {
  dayNames,
  isNumberCode,
  monthNames,
  numberWidths,
  parseTemplate,
  shortNames,
  type Code,
  type Piece,
} from './template';

/** A day short at each end, so that they hold in every zone. */
const [FIRST_DAY, LAST_DAY] = [daysOfCivil(1, 1, 2), daysOfCivil(9999, 12, 30)];

/** No field is longer, and a table of names has each in a place of this size, after its length. */
const FIELD_BYTES = 16;
/** Longer formats are not worth compiling. */
const MOST_PIECES = 64;

/** Text that grows to the right, and the value that it tells of. */
class Page {
  readonly moment: Moment;
  readonly date: Civil;
  readonly seconds: I32;
  readonly micros: I32;
  readonly #start: I32;
  readonly at: Variable<I32>;

  constructor(
    readonly emitter: Emitter,
    value: Compiled,
    zone: Zone,
    room: number,
    decline: Decline,
  ) {
    const { f } = emitter;
    const unit = value.type.kind === 'date' ? 1n : MICROS_PER_DAY;
    decline(
      asI64(value)
        .lt(BigInt(FIRST_DAY) * unit)
        .or(asI64(value).ge(BigInt(LAST_DAY) * unit)),
    );
    this.moment = momentOf(emitter, value, zone);
    this.date = civilOf(f, this.moment.days);
    this.seconds = f.let(this.moment.time.divU(1e6).toI32());
    this.micros = f.let(this.moment.time.remU(1e6).toI32());
    this.#start = emitter.allocate(i32(room));
    this.at = f.variable(this.#start);
  }

  get hour(): I32 {
    return this.seconds.divU(3600);
  }

  /** From 0 for Monday. */
  get weekday(): I32 {
    return sinceMonday(this.emitter.f, this.moment.days).toI32();
  }

  get text(): Compiled {
    return bytes(VARCHAR, this.#start, this.emitter.f.let(this.at.sub(this.#start)));
  }

  byte(value: I32, advance: I32 | number = 1): void {
    this.emitter.f.storeNarrow(this.at, value, 1);
    this.emitter.f.set(this.at, this.at.add(advance));
  }

  number(given: I32, width: number, isPadded = true): void {
    const value = this.emitter.f.let(given);
    for (let unit = 10 ** (width - 1); unit >= 1; unit /= 10)
      this.byte(value.divU(unit).remU(10).add(0x30), isPadded || unit === 1 ? 1 : value.geU(unit));
  }

  name(index: I32, names: readonly string[]): void {
    const { f } = this.emitter;
    const table = names.map((name) => (String.fromCharCode(name.length) + name).padEnd(FIELD_BYTES)).join('');
    const entry = f.let(this.emitter.data(encodeText(table)).add(index.mul(FIELD_BYTES)));
    copyBytes(f, this.at, entry.add(1), entry.loadU8());
    f.set(this.at, this.at.add(entry.loadU8()));
  }

  piece(piece: Piece): void {
    if (typeof piece === 'string') return encodeText(piece).forEach((byte) => this.byte(i32(byte)));
    const { code, isPadded } = piece;
    const value = fields[code]?.(this) ?? i32(0);
    if (isNumberCode(code)) this.number(value, numberWidths[code], isPadded);
    else this.name(value, names[code] ?? []);
  }
}

const fromMonday = [...dayNames.slice(1), dayNames[0]];

const names: Partial<Record<Code, readonly string[]>> = {
  a: shortNames(fromMonday),
  A: fromMonday,
  b: shortNames(monthNames),
  B: monthNames,
  p: ['AM', 'PM'],
};

/** A number, or the index of a name. */
const fields: Partial<Record<Code, (page: Page) => I32>> = {
  Y: ({ date }) => date.year.toI32(),
  y: ({ date }) => date.year.toI32().remU(100),
  m: ({ date }) => date.month.toI32(),
  b: ({ date }) => date.month.toI32().sub(1),
  B: ({ date }) => date.month.toI32().sub(1),
  d: ({ date }) => date.day.toI32(),
  j: ({ emitter, moment, date }) => moment.days.sub(yearStart(emitter.f, date.year)).toI32().add(1),
  w: ({ weekday }) => weekday.add(1).remU(7),
  u: ({ weekday }) => weekday.add(1),
  a: ({ weekday }) => weekday,
  A: ({ weekday }) => weekday,
  H: ({ hour }) => hour,
  I: ({ hour }) => hour.add(11).remU(12).add(1),
  p: ({ hour }) => hour.geU(12),
  M: ({ seconds }) => seconds.divU(60).remU(60),
  S: ({ seconds }) => seconds.remU(60),
  g: ({ micros }) => micros.divU(1000),
  f: ({ micros }) => micros,
};

/** `finish` may write two more fields. */
export function templateWriter(
  pieces: readonly Piece[],
  site: CallSite,
  finish?: (page: Page) => void,
): Shortcut | undefined {
  const isKnown = (piece: Piece): boolean =>
    typeof piece === 'string' ? encodeText(piece).length <= FIELD_BYTES : piece.code in fields;
  if (pieces.length > MOST_PIECES || !pieces.every(isKnown)) return undefined;
  const room = pieces.reduce((sum, piece) => sum + (typeof piece === 'string' ? 3 * piece.length : 9), 2 * FIELD_BYTES);
  return (emitter, [value], decline) => {
    const page = new Page(emitter, value, zoneOf(site), room, decline);
    for (const piece of pieces) page.piece(piece);
    finish?.(page);
    return page.text;
  };
}

function addFraction(page: Page): void {
  const { f } = page.emitter;
  f.if(page.micros, () => {
    page.piece('.');
    page.number(page.micros, 6);
    f.while(page.at.sub(1).loadU8().eq(0x30), () => f.set(page.at, page.at.sub(1)));
  });
}

function addOffset(page: Page): void {
  const { f } = page.emitter;
  const [isWest, minutes] = [page.moment.offset.lt(0), f.let(page.moment.offset.div(6e7).toI32())];
  const size = f.let(isWest.select(i32(0).sub(minutes), minutes));
  page.byte(isWest.select(i32(0x2d), i32(0x2b)));
  page.number(size.divU(60), 2);
  f.if(size.remU(60), () => {
    page.piece(':');
    page.number(size.remU(60), 2);
  });
}

const castFormats: Partial<Record<SqlType['kind'], string>> = {
  date: '%F',
  time: '%T',
  timestamp: '%c',
  timestamptz: '%c',
};

export function castWriter(site: CallSite): Shortcut | undefined {
  const { kind } = site.args[0].type;
  const format = castFormats[kind];
  if (!format) return undefined;
  return templateWriter(parseTemplate(format), site, (page) => {
    if (kind !== 'date') addFraction(page);
    if (kind === 'timestamptz') addOffset(page);
  });
}
