/**
 * JSON as a tape of tokens, in the order of the text. A token is three words, and is named by the index of its first:
 *
 * | Kind          | Second word                | Third word                        |
 * | ------------- | -------------------------- | --------------------------------- |
 * | a scalar      | its first byte             | the byte after its last           |
 * | ARRAY, OBJECT | the byte of its bracket    | the token after all that it holds |
 *
 * An object holds a STRING before each value. A string's bytes are those between its quotes, with escapes undone.
 */
import { decodeText } from '../utf8';

export const TOKEN_WORDS = 3;

// Kinds are bits, so that a set of them is a number.
export const NULL_TOKEN = 0;
export const BOOLEAN_TOKEN = 1;
/** A whole number of few enough digits for both a BIGINT and a DOUBLE. */
export const INTEGER_TOKEN = 2;
/** A number with a point, or NaN or an infinity, which a DOUBLE surely holds. */
export const FRACTION_TOKEN = 4;
/** Any other number: it has many digits, or an exponent. */
export const LARGE_TOKEN = 8;
export const STRING_TOKEN = 16;
export const ARRAY_TOKEN = 32;
export const OBJECT_TOKEN = 64;
export const NUMBER_TOKENS = INTEGER_TOKEN | FRACTION_TOKEN | LARGE_TOKEN;

export interface Tape {
  readonly bytes: Uint8Array;
  readonly words: Int32Array;
}

/** The token that follows a value and all that is in it. */
export const after = (words: Int32Array, token: number): number =>
  words[token] < ARRAY_TOKEN ? token + TOKEN_WORDS : words[token + 2];

/** A scalar's text. */
export const textOf = ({ bytes, words }: Tape, token: number): string =>
  decodeText(bytes.subarray(words[token + 1], words[token + 2]));

/** An array's elements, or an object's values. The key of a value is the token before it. */
export function childrenOf({ words }: Tape, token: number): number[] {
  const children: number[] = [];
  if (words[token] < ARRAY_TOKEN) return children;
  const key = words[token] === OBJECT_TOKEN ? TOKEN_WORDS : 0;
  for (let at = token + TOKEN_WORDS; at < words[token + 2]; at = after(words, at + key)) children.push(at + key);
  return children;
}

export const keyOf = (tape: Tape, value: number): string => textOf(tape, value - TOKEN_WORDS);

/** Whether a scalar's bytes are `other[start .. end]`. */
export function spells({ bytes, words }: Tape, token: number, other: Uint8Array, start: number, end: number): boolean {
  let at = words[token + 1];
  if (words[token + 2] - at !== end - start) return false;
  while (start < end) if (bytes[at++] !== other[start++]) return false;
  return true;
}
