import { LochanError } from '../../core/errors';
import { collect, hasMark, readBlob } from '../bytes';
import { CR, LF } from './rows';

const BYTE_ORDER_MARK = '\xef\xbb\xbf';
const BLOCK_BYTES = 4 * 1024 * 1024;

function decoderFor(encoding: string): TextDecoderStream {
  try {
    return new TextDecoderStream(encoding, { fatal: true });
  } catch {
    throw new LochanError(
      'invalid_argument',
      `The encoding "${encoding}" is not known. Usual ones are utf-8, windows-1252, utf-16le and shift_jis.`,
    );
  }
}

/** A file as UTF-8 without a byte order mark. What is UTF-8 already is not read here: the leaves check it. */
export async function toUtf8(blob: Blob, name: string, encoding: string, signal: AbortSignal): Promise<Blob> {
  const decoder = decoderFor(encoding);
  if (decoder.encoding === 'utf-8') return hasMark(await readBlob(blob, 0, 3), BYTE_ORDER_MARK) ? blob.slice(3) : blob;
  const text = blob.stream().pipeThrough(decoder).pipeThrough(new TextEncoderStream());
  try {
    return await collect(text, () => signal.throwIfAborted());
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new LochanError(
      'bad_file',
      `${name} is not valid ${decoder.encoding}. Set the option encoding to the right one.`,
    );
  }
}

/** The line that each byte offset lies in, counting from 1. Lines are only counted for messages. */
export async function linesAt(text: Blob, offsets: readonly number[]): Promise<number[]> {
  const lines = new Map<number, number>();
  let [line, at, previous] = [1, 0, 0];
  for (const offset of offsets.toSorted((a, b) => a - b)) {
    for (; at < offset; at = Math.min(offset, at + BLOCK_BYTES)) {
      const bytes = await readBlob(text, at, Math.min(offset, at + BLOCK_BYTES));
      for (let i = 0; i < bytes.length; previous = bytes[i++]) {
        if (bytes[i] === CR || (bytes[i] === LF && previous !== CR)) line++;
      }
    }
    lines.set(offset, line);
  }
  return offsets.map((offset) => lines.get(offset) ?? line);
}
