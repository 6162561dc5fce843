import { decodeText } from '../utf8';
import * as tokens from './tape';
import type { Tape } from './tape';

// As constants of this module, these cost nothing in the loops below.
const { TOKEN_WORDS, NULL_TOKEN, BOOLEAN_TOKEN, INTEGER_TOKEN, FRACTION_TOKEN, LARGE_TOKEN } = tokens;
const { STRING_TOKEN, ARRAY_TOKEN, OBJECT_TOKEN } = tokens;
const SPACE = 0x20;
const QUOTE = 0x22;
const PLUS = 0x2b;
const COMMA = 0x2c;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const COLON = 0x3a;
const BRACKET = 0x5b;
const BACKSLASH = 0x5c;
const BRACE = 0x7b;
/** How far each closing bracket is from its opening one in ASCII. */
const TO_CLOSING = 2;
const SAFE_DIGITS = 15;

/** What each letter after a backslash stands for. */
const escapes = new Uint8Array(256);
for (const [i, letter] of [...'"\\/bfnrt'].entries()) escapes[letter.charCodeAt(0)] = '"\\/\b\f\n\r\t'.charCodeAt(i);

const isDigit = (byte: number): boolean => byte >= ZERO && byte <= ZERO + 9;

/** The message goes on from "Malformed JSON:". `at` is a byte offset, and is the text's length where that was cut off. */
export class MalformedJson extends Error {
  constructor(
    readonly at: number,
    problem: string,
    readonly isTooDeep = false,
  ) {
    super(problem);
  }
}

/**
 * Makes a tape of UTF-8. Like DuckDB, it allows a comma before a closing bracket, and NaN and the infinities. Escapes
 * are undone in place, so the bytes can be scanned only once.
 */
export class Scanner implements Tape {
  /** The token that the next value gets. */
  next = 0;

  constructor(
    readonly bytes: Uint8Array,
    private readonly deepest: number,
    public words: Int32Array = new Int32Array(TOKEN_WORDS * Math.min(16 + (bytes.length >> 2), 1 << 22)),
  ) {}

  skipSpace(at: number): number {
    const { bytes } = this;
    for (; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte > SPACE || (byte !== SPACE && byte !== 10 && byte !== 13 && byte !== 9)) break;
    }
    return at;
  }

  /** Scans the value that starts at a byte, and gives the byte after it. */
  value(at: number, depth = 0): number {
    const byte = this.bytes[at];
    if (byte === QUOTE) return this.string(at);
    if (isDigit(byte) || byte === MINUS) return this.number(at);
    return byte === BRACE || byte === BRACKET ? this.container(at, depth) : this.word(at);
  }

  expected(at: number, what: string): MalformedJson {
    if (at >= this.bytes.length) return new MalformedJson(this.bytes.length, `it ends where ${what} should be`);
    const [found] = /^\w+|^./su.exec(decodeText(this.bytes.subarray(at, at + 20))) ?? [];
    return new MalformedJson(at, `expected ${what}, but found ${JSON.stringify(found)}`);
  }

  private add(kind: number, start: number, end: number): void {
    const token = this.next;
    if (token === this.words.length) this.grow();
    const { words } = this;
    words[token] = kind;
    words[token + 1] = start;
    words[token + 2] = end;
    this.next = token + TOKEN_WORDS;
  }

  private grow(): void {
    const larger = new Int32Array(2 * this.words.length);
    larger.set(this.words);
    this.words = larger;
  }

  private container(at: number, depth: number): number {
    if (depth === this.deepest) throw new MalformedJson(at, `it is nested more than ${depth} levels deep`, true);
    const { bytes, next: token } = this;
    const isObject = bytes[at] === BRACE;
    const closing = bytes[at] + TO_CLOSING;
    this.add(isObject ? OBJECT_TOKEN : ARRAY_TOKEN, at, 0);
    for (at++; ; at++) {
      if (bytes[at] <= SPACE) at = this.skipSpace(at);
      if (bytes[at] === closing) break;
      if (isObject) {
        if (bytes[at] !== QUOTE) throw this.expected(at, 'a key in double quotes');
        at = this.string(at);
        if (bytes[at] !== COLON && bytes[(at = this.skipSpace(at))] !== COLON) throw this.expected(at, 'a colon');
        if (bytes[++at] <= SPACE) at = this.skipSpace(at);
      }
      at = this.value(at, depth + 1);
      if (bytes[at] <= SPACE) at = this.skipSpace(at);
      if (bytes[at] === closing) break;
      if (bytes[at] !== COMMA) throw this.expected(at, `a comma or "${isObject ? '}' : ']'}"`);
    }
    this.words[token + 2] = this.next;
    return at + 1;
  }

  private string(opening: number): number {
    const { bytes } = this;
    let at = opening + 1;
    let byte = bytes[at];
    while (byte > QUOTE ? byte !== BACKSLASH : byte >= SPACE && byte !== QUOTE) byte = bytes[++at];
    if (byte !== QUOTE) return this.escapedString(opening + 1, at);
    this.add(STRING_TOKEN, opening + 1, at);
    return at + 1;
  }

  private escapedString(start: number, at: number): number {
    const { bytes } = this;
    let end = at;
    while (bytes[at] !== QUOTE) {
      if (!(bytes[at] >= SPACE)) throw this.expected(at, 'a closing quote');
      if (bytes[at] !== BACKSLASH) bytes[end++] = bytes[at++];
      else if (escapes[bytes[at + 1]]) {
        bytes[end++] = escapes[bytes[at + 1]];
        at += 2;
      } else {
        const point = this.codePoint(at);
        at += point > 0xffff ? 12 : 6;
        const following = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
        bytes[end++] = following ? (0xff80 >> following) | (point >> (6 * following)) : point;
        for (let i = following - 1; i >= 0; i--) bytes[end++] = 0x80 | ((point >> (6 * i)) & 0x3f);
      }
    }
    this.add(STRING_TOKEN, start, end);
    return at + 1;
  }

  private codePoint(at: number): number {
    const high = this.codeUnit(at);
    if (high >> 11 !== 0xd800 >> 11) return high;
    const low = this.bytes[at + 6] === BACKSLASH || at + 6 === this.bytes.length ? this.codeUnit(at + 6) : 0;
    if (high >= 0xdc00 || low >> 10 !== 0xdc00 >> 10) throw new MalformedJson(at, 'this escape is half of a character');
    return 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff);
  }

  private codeUnit(backslash: number): number {
    if (this.bytes[backslash + 1] !== 0x75) throw this.expected(backslash + 1, 'an escape such as \\n or \\\\');
    let unit = 0;
    for (let at = backslash + 2; at < backslash + 6; at++) {
      const letter = (this.bytes[at] | 32) - 0x61;
      if (isDigit(this.bytes[at])) unit = 16 * unit + this.bytes[at] - ZERO;
      else if (letter >= 0 && letter < 6) unit = 16 * unit + 10 + letter;
      else throw this.expected(at, 'a hexadecimal digit');
    }
    return unit;
  }

  private digits(at: number): number {
    const { bytes } = this;
    if (!isDigit(bytes[at])) throw this.expected(at, 'a digit');
    do at++;
    while (isDigit(bytes[at]));
    return at;
  }

  private number(start: number): number {
    const { bytes } = this;
    const first = bytes[start] === MINUS ? start + 1 : start;
    if (bytes[first] > COLON) return this.word(start);
    let at = this.digits(first);
    if (bytes[first] === ZERO && at > first + 1) throw new MalformedJson(start, 'a number must not start with a zero');
    let kind = at - first > SAFE_DIGITS ? LARGE_TOKEN : INTEGER_TOKEN;
    if (bytes[at] === POINT) {
      at = this.digits(at + 1);
      if (kind === INTEGER_TOKEN) kind = FRACTION_TOKEN;
    }
    if ((bytes[at] | 32) === 0x65) {
      at = this.digits(bytes[at + 1] === PLUS || bytes[at + 1] === MINUS ? at + 2 : at + 1);
      kind = LARGE_TOKEN;
    }
    this.add(kind, start, at);
    return at;
  }

  private has(at: number, word: string): boolean {
    for (let i = 0; i < word.length; i++) if (this.bytes[at + i] !== word.charCodeAt(i)) return false;
    return true;
  }

  private word(start: number): number {
    let kind = BOOLEAN_TOKEN;
    let length = this.has(start, 'true') ? 4 : this.has(start, 'false') ? 5 : 0;
    if (length === 0 && this.has(start, 'null')) {
      kind = NULL_TOKEN;
      length = 4;
    } else if (length === 0) {
      kind = FRACTION_TOKEN;
      length = /^-?(nan|inf(inity)?)/i.exec(decodeText(this.bytes.subarray(start, start + 9)))?.[0].length ?? 0;
      if (length === 0) throw this.expected(start, 'a value');
    }
    this.add(kind, start, start + length);
    return start + length;
  }
}
