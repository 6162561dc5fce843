import { daysOfCivil } from '../../core/calendar';
import { isDigit, isWord, type CellParser, type Slots } from './slots';

export interface DateStyle {
  /** Without an order, only spellings that need none are dates: year first, a named month, or 31.01.2024. */
  readonly order?: 'dmy' | 'mdy';
  readonly shortYears?: boolean;
}

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const [SPACE, PLUS, COMMA, MINUS, POINT, SLASH, COLON, T, Z] = [...' +,-./:TZ'].map((mark) => mark.charCodeAt(0));
/** As in POSIX, 69 is 1969 and 68 is 2068. */
const FIRST_SHORT_YEAR = 69;

const isLetter = (byte: number): boolean => (byte | 32) >= 97 && (byte | 32) <= 122;
const isDateMark = (byte: number): boolean => byte === MINUS || byte === SLASH || byte === POINT || byte === SPACE;

/** Reads the parts of one cell from left to right. A part that is not there is NaN, which spreads to the result. */
class Cursor {
  bytes: Uint8Array = new Uint8Array();
  at = 0;
  end = 0;
  /** The fraction of the last time that was read. */
  micros = 0;

  open(bytes: Uint8Array, start: number, end: number): void {
    this.bytes = bytes;
    this.at = start;
    this.end = end;
    this.micros = 0;
  }

  peek(): number {
    return this.at < this.end ? this.bytes[this.at] : 0;
  }

  take(byte: number): boolean {
    if (this.peek() !== byte) return false;
    this.at++;
    return true;
  }

  takeWord(word: string): boolean {
    const end = this.at + word.length;
    if (end > this.end || !isWord(this.bytes, this.at, end, word)) return false;
    this.at = end;
    return true;
  }

  number(least: number, most: number): number {
    const { bytes, at: start } = this;
    const end = Math.min(this.end, start + most);
    let value = 0;
    let at = start;
    for (; at < end && isDigit(bytes[at]); at++) value = value * 10 + bytes[at] - 48;
    this.at = at;
    return at - start >= least ? value : NaN;
  }

  /** Its name, or at least three letters of it. */
  monthName(): number {
    const start = this.at;
    while (isLetter(this.peek())) this.at++;
    const { bytes, at } = this;
    const index = MONTHS.findIndex((name) => isWord(bytes, start, at, name.slice(0, at - start)));
    return at - start >= 3 && index >= 0 ? index + 1 : NaN;
  }

  year({ shortYears }: DateStyle): number {
    const start = this.at;
    const year = this.number(2, 4);
    if (this.at - start === 4) return year;
    return shortYears && this.at - start === 2 ? year + (year < FIRST_SHORT_YEAR ? 2000 : 1900) : NaN;
  }

  /** Days since 1970. */
  date(style: DateStyle): number {
    const { bytes, at } = this;
    // Most dates are in ISO's form, which needs no searching.
    if (this.end - at >= 10 && bytes[at + 4] === MINUS && bytes[at + 7] === MINUS && isDigit(bytes[at + 9])) {
      this.at += 10;
      return days(
        100 * twoDigits(bytes, at) + twoDigits(bytes, at + 2),
        twoDigits(bytes, at + 5),
        twoDigits(bytes, at + 8),
      );
    }
    return this.spelledDate(style);
  }

  private spelledDate(style: DateStyle): number {
    if (isLetter(this.peek())) {
      const month = this.monthName();
      this.take(POINT);
      const day = this.take(SPACE) || this.take(MINUS) ? this.number(1, 2) : NaN;
      this.take(COMMA);
      return this.take(SPACE) || this.take(MINUS) ? days(this.year(style), month, day) : NaN;
    }
    const start = this.at;
    const first = this.number(1, 4);
    const digits = this.at - start;
    const mark = this.peek();
    if (!isDateMark(mark) || digits === 3) return NaN;
    this.at++;
    const isNamed = isLetter(this.peek());
    const second = isNamed ? this.monthName() : this.number(1, 2);
    if (!this.take(mark) || (mark === SPACE && !isNamed)) return NaN;
    if (digits === 4) return days(first, second, this.number(1, 2));
    const order = isNamed ? 'dmy' : (style.order ?? (mark === POINT ? 'dmy' : undefined));
    if (!order) return NaN;
    return order === 'dmy' ? days(this.year(style), second, first) : days(this.year(style), first, second);
  }

  /** Whole seconds since midnight. */
  time(): number {
    let hour = this.number(1, 2);
    const minute = this.take(COLON) ? this.number(2, 2) : NaN;
    let second = 0;
    if (this.take(COLON)) {
      second = this.number(2, 2);
      if (this.take(POINT)) {
        const start = this.at;
        this.micros = this.number(1, 6);
        for (let digits = this.at - start; digits < 6; digits++) this.micros *= 10;
        this.number(0, 3);
      }
    }
    if (this.at < this.end) {
      this.take(SPACE);
      const half = this.takeWord('am') ? 0 : this.takeWord('pm') ? 12 : undefined;
      if (half !== undefined) hour = hour <= 12 ? (hour % 12) + half : NaN;
    }
    return hour < 24 && minute < 60 && second < 60 && this.micros >= 0 ? hour * 3600 + minute * 60 + second : NaN;
  }

  /** Seconds ahead of UTC. */
  zone(): number {
    this.take(SPACE);
    if (this.take(Z) || this.takeWord('utc') || this.takeWord('gmt')) return 0;
    const sign = this.take(PLUS) ? 1 : this.take(MINUS) ? -1 : NaN;
    const hours = this.number(2, 2);
    const minutes = this.take(COLON) || this.at < this.end ? this.number(2, 2) : 0;
    return hours < 24 && minutes < 60 ? sign * (hours * 3600 + minutes * 60) : NaN;
  }

  /** Stores the instant if all of the cell went into it. */
  store(seconds: number, slots: Slots, row: number): boolean {
    if (this.at < this.end || Number.isNaN(seconds)) return false;
    const micros = seconds * 1e6 + this.micros;
    if (Number.isSafeInteger(micros)) slots.setLong(row, micros);
    else slots.longs[row] = BigInt(seconds) * 1_000_000n + BigInt(this.micros);
    return true;
  }
}

/** The first day of each month since the year 0, kept as it is first asked for. */
const monthStarts = new Int32Array(12 * 10_000 + 1);

const monthStart = (months: number): number => (monthStarts[months] ||= daysOfCivil(0, months + 1, 1));

function days(year: number, month: number, day: number): number {
  if (!(year > 0 && month >= 1 && month <= 12 && day >= 1)) return NaN;
  const months = 12 * year + month - 1;
  const date = monthStart(months) + day - 1;
  return date < monthStart(months + 1) ? date : NaN;
}

const cursor = new Cursor();

function twoDigits(bytes: Uint8Array, at: number): number {
  const tens = bytes[at] - 48;
  const ones = bytes[at + 1] - 48;
  return tens >>> 0 < 10 && ones >>> 0 < 10 ? 10 * tens + ones : NaN;
}

export const dateParser =
  (style: DateStyle): CellParser =>
  (bytes, start, end, slots, row) => {
    cursor.open(bytes, start, end);
    const date = cursor.date(style);
    slots.words[row] = date;
    return cursor.at === end && !Number.isNaN(date);
  };

/** A date alone counts as its midnight. With `isZoned`, every cell must have a time and an offset. */
export const timestampParser =
  (style: DateStyle, isZoned: boolean): CellParser =>
  (bytes, start, end, slots, row) => {
    cursor.open(bytes, start, end);
    let seconds = cursor.date(style) * 86_400;
    if (cursor.at < end) {
      cursor.take(COMMA);
      seconds += cursor.take(SPACE) || cursor.take(T) ? cursor.time() : NaN;
    }
    return cursor.store(isZoned ? seconds - cursor.zone() : seconds, slots, row);
  };

export const parseTime: CellParser = (bytes, start, end, slots, row) => {
  cursor.open(bytes, start, end);
  return cursor.store(cursor.time(), slots, row);
};
