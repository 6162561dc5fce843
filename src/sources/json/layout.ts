/** How a JSON file's records lie, as far as its start tells, and where chunks of them seem to start. */
import { Scanner } from '../../core/json/scanner';
import { readBlob } from '../bytes';
import { readRecords, skipBetweenDocuments, type Fault, type Framing, type Records } from './records';

export interface Layout {
  readonly text: Blob;
  readonly framing: Framing;
  /** Where the first record starts, space apart. */
  readonly start: number;
  /** The first records, unless they are long or faulty. */
  readonly sample?: Records;
  /** Bytes that lie around the start of a record, and how many of them come before it. */
  readonly joint?: { readonly bytes: Uint8Array; readonly before: number };
}

const SAMPLE_BYTES = 128 * 1024;
const WINDOW_BYTES = 256 * 1024;
const LONGEST_JOINT = 64;
const [LF, QUOTE, BRACKET, BRACE] = [...'\n"[{'].map((mark) => mark.charCodeAt(0));

/** What lies between the first two records, with the second's first key where space does not set them apart. */
async function jointOf(text: Blob, framing: Framing, firstEnd: number): Promise<Layout['joint']> {
  const bytes = await readBlob(text, firstEnd, firstEnd + LONGEST_JOINT);
  const before = bytes.findIndex((byte) => byte > 32 && byte !== 0x2c);
  if (before < 0) return undefined;
  const opens = bytes[before] === BRACE || bytes[before] === BRACKET;
  const line = bytes.lastIndexOf(LF, before);
  if (line >= 0)
    return {
      bytes: bytes.slice(framing === 'array' ? 0 : line, before + Number(opens)),
      before: framing === 'array' ? before : before - line,
    };
  const keyEnd = bytes[before] === BRACE ? bytes.indexOf(QUOTE, bytes.indexOf(QUOTE, before) + 1) : -1;
  const end = keyEnd >= 0 ? keyEnd + 1 : before + Number(opens);
  return end > 0 ? { bytes: bytes.slice(0, end), before } : undefined;
}

/** A file that starts with an array is taken to be just that, unless `framing` says otherwise. */
export async function findLayout(text: Blob, framing?: Framing): Promise<Layout> {
  const head = await readBlob(text, 0, SAMPLE_BYTES);
  const first = skipBetweenDocuments(new Scanner(head, 0, new Int32Array()), 0);
  framing ??= head[first] === BRACKET ? 'array' : 'documents';
  const start = framing === 'array' ? first + 1 : 0;
  const range = { start, end: Math.min(text.size, start + SAMPLE_BYTES) };
  const sample: Records | Fault = await readRecords(text, range, framing, 4 * SAMPLE_BYTES);
  if (!('kind' in sample))
    return { text, framing, start, sample, joint: await jointOf(text, framing, sample.firstEnd) };
  return sample.kind === 'more' ? findLayout(text, 'documents') : { text, framing, start };
}

/**
 * A place at or soon after `offset` where a record seems to start. Only the scan of all that comes before can tell; a
 * wrong guess, or none, makes a chunk wait for that.
 */
export async function guessRecordStart({ text, joint }: Layout, offset: number): Promise<number | undefined> {
  if (!joint) return undefined;
  const from = Math.max(0, offset - joint.before);
  const window = await readBlob(text, from, from + WINDOW_BYTES);
  const { bytes, before } = joint;
  for (let at = window.indexOf(bytes[0]); at >= 0; at = window.indexOf(bytes[0], at + 1)) {
    if (bytes.every((byte, i) => window[at + i] === byte)) return from + at + before;
  }
  return undefined;
}
