/** Finds the records in a stretch of a JSON file. */
import { MalformedJson, Scanner } from '../../core/json/scanner';
import type { Tape } from '../../core/json/tape';
import { MAX_DEPTH } from '../../core/nested';
import { inSlices, type Work } from '../../core/work';
import { hasMark, readBlob } from '../bytes';
import { nextLine } from '../csv/rows';
import { findInvalidUtf8 } from '../csv/scan';

/** The records are the elements of one array, or else documents that follow each other, as in JSON Lines. */
export type Framing = 'array' | 'documents';

/** Why a file cannot be read. `at` counts bytes from its start. */
export type Fault =
  | { readonly kind: 'malformed' | 'misfit'; readonly at: number; readonly problem: string }
  /** `more`: something follows the array, so that it is only the first of some documents. */
  | { readonly kind: 'encoding' | 'deep' | 'long' | 'more'; readonly at: number };

export interface Records {
  readonly tape: Tape;
  readonly tokens: readonly number[];
  /** Where the next record starts, or the file's size after the last. */
  readonly reached: number;
  /** Where the first record ends. */
  readonly firstEnd: number;
}

export const LONGEST_RECORD_BYTES = 256 * 1024 * 1024;
/** What is read beyond a chunk's end, for the rest of its last record. */
const SLACK_BYTES = 64 * 1024;
const STEP_RECORDS = 256;
/** A word that is cut off is faulted at its start. */
const LONGEST_WORD = '-Infinity'.length;
const [COMMA, CLOSING, BRACE, RECORD_SEPARATOR] = [...',]{\x1e'].map((mark) => mark.charCodeAt(0));

/**
 * Files that were joined keep their byte order marks, RFC 7464 puts a separator before each document, and people leave
 * comments and Markdown's fences around them.
 */
export function skipBetweenDocuments(scanner: Scanner, at: number): number {
  const { bytes } = scanner;
  for (at = scanner.skipSpace(at); at < bytes.length && bytes[at] !== BRACE; at = scanner.skipSpace(at)) {
    if (bytes[at] === RECORD_SEPARATOR) at++;
    else if (hasMark(bytes, '\xef\xbb\xbf', at)) at += 3;
    else if (hasMark(bytes, '//', at) || hasMark(bytes, '```', at)) at = nextLine(bytes, at);
    else break;
  }
  return at;
}

function* scan(bytes: Uint8Array, end: number, framing: Framing): Work<Records & { readonly isClosed: boolean }> {
  const tape = new Scanner(bytes, MAX_DEPTH);
  const tokens: number[] = [];
  const isArray = framing === 'array';
  let at = isArray ? tape.skipSpace(0) : skipBetweenDocuments(tape, 0);
  let firstEnd = 0;
  while (at < end && !(isArray && bytes[at] === CLOSING)) {
    if (tokens.push(tape.next) % STEP_RECORDS === 0) yield;
    const stop = tape.value(at);
    firstEnd ||= stop;
    if (isArray) {
      at = tape.skipSpace(stop);
      if (bytes[at] === COMMA) at = tape.skipSpace(at + 1);
      else if (bytes[at] !== CLOSING) throw tape.expected(at, 'a comma or "]"');
    } else {
      at = skipBetweenDocuments(tape, stop);
      // Otherwise 2024-01-31 would be three numbers.
      if (at === stop && at < bytes.length && !'"]}'.includes(String.fromCharCode(bytes[at - 1])))
        throw tape.expected(at, 'a line break');
    }
  }
  const isClosed = isArray && bytes[at] === CLOSING;
  return { tape, tokens, firstEnd, isClosed, reached: isClosed ? skipBetweenDocuments(tape, at + 1) : at };
}

/** Reads the records that start from `start` up to `end`, the last of them to its own end. One must start at `start`. */
export async function readRecords(
  text: Blob,
  { start, end }: { readonly start: number; readonly end: number },
  framing: Framing,
  mostSlack = LONGEST_RECORD_BYTES,
): Promise<Records | Fault> {
  for (let slack = SLACK_BYTES; ; slack = Math.min(8 * slack, mostSlack)) {
    const isWhole = end + slack >= text.size;
    const read = await readBlob(text, start, end + slack);
    const bytes = isWhole ? read : read.subarray(0, read.findLastIndex((byte) => byte < 0x80) + 1);
    const invalid = findInvalidUtf8(bytes);
    if (invalid !== undefined) return { kind: 'encoding', at: start + invalid };
    try {
      const { isClosed, reached, firstEnd, ...records } = await inSlices(scan(bytes, end - start, framing));
      if (isClosed && reached < bytes.length) return { kind: 'more', at: start + reached };
      if (framing === 'array' && !isClosed && reached === bytes.length)
        throw new MalformedJson(reached, 'it ends where "]" should be');
      if (isWhole || reached < bytes.length)
        return { ...records, reached: start + reached, firstEnd: start + firstEnd };
    } catch (error) {
      if (!(error instanceof MalformedJson)) throw error;
      if (error.isTooDeep) return { kind: 'deep', at: start + error.at };
      if (isWhole || error.at < bytes.length - LONGEST_WORD)
        return { kind: 'malformed', at: start + error.at, problem: error.message };
    }
    if (slack >= mostSlack) return { kind: 'long', at: end };
  }
}
