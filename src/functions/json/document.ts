/** JSON text as a tape, whose first token is the whole value. */
import { LochanError } from '../../core/errors';
import { showValue } from '../../core/format';
import { JSON_LEVELS } from '../../core/json/depth';
import { MalformedJson, Scanner } from '../../core/json/scanner';
import { STRING_TOKEN, textOf, TOKEN_WORDS, type Tape } from '../../core/json/tape';
import { doubleToJson, printToken } from '../../core/json/write';
import { VARCHAR } from '../../core/types';
import { decodeText, encodeText, encodeTextInto } from '../../core/utf8';

export const ROOT = 0;

/** Text of up to this many bytes or UTF-16 units is scanned in a reader's own buffers. */
const SHORT_TEXT = 4096;

/** Reads one document at a time: a tape lasts until the next is read. */
export class DocumentReader {
  readonly #bytes = new Uint8Array(3 * SHORT_TEXT);
  readonly #words = new Int32Array(TOKEN_WORDS * (SHORT_TEXT / 2 + 1));

  /** Gives what is wrong with text that is not JSON. */
  attempt(text: string | Uint8Array): Tape | MalformedJson {
    const scanner = new Scanner(this.#copyOf(text), JSON_LEVELS, text.length > SHORT_TEXT ? undefined : this.#words);
    try {
      const end = scanner.skipSpace(scanner.value(scanner.skipSpace(0)));
      return end < scanner.bytes.length ? scanner.expected(end, 'nothing more') : scanner;
    } catch (error) {
      if (!(error instanceof MalformedJson)) throw error;
      if (error.isTooDeep)
        throw new LochanError('limit_exceeded', `JSON can be nested ${JSON_LEVELS} levels deep at most.`);
      return error;
    }
  }

  read(text: string | Uint8Array): Tape {
    const result = this.attempt(text);
    if (!(result instanceof MalformedJson)) return result;
    const bytes = typeof text === 'string' ? encodeText(text) : text;
    const position = [...decodeText(bytes.subarray(0, result.at))].length + 1;
    throw new LochanError(
      'conversion',
      `${showValue(decodeText(bytes), VARCHAR)} is malformed JSON at position ${position}: ${result.message}. ` +
        'json_valid tells which values are JSON.',
    );
  }

  /** A scanner undoes escapes where they lie. */
  #copyOf(text: string | Uint8Array): Uint8Array {
    if (text.length > SHORT_TEXT) return typeof text === 'string' ? encodeText(text) : text.slice();
    if (typeof text === 'string') return this.#bytes.subarray(0, encodeTextInto(text, this.#bytes));
    this.#bytes.set(text);
    return this.#bytes.subarray(0, text.length);
  }
}

/** As in DuckDB, a number with a point or an exponent is written as the DOUBLE that it stands for. */
function respell(text: string): string {
  const value = /\d[.eE]/.test(text) ? Number(text) : NaN;
  return Number.isFinite(value) ? doubleToJson(value) : text === '-0' ? '0' : text;
}

export const jsonAt = (tape: Tape, token: number, indent?: string): string =>
  printToken(tape, token, { respell, indent });

/** A string without its quotes, and any other value as JSON. */
export const plainTextAt = (tape: Tape, token: number): string =>
  tape.words[token] === STRING_TOKEN ? textOf(tape, token) : jsonAt(tape, token);
