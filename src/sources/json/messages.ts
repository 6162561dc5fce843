import { LochanError } from '../../core/errors';
import { tooDeep } from '../../core/nested';
import { readBlob } from '../bytes';
import { isLineBreak } from '../csv/rows';
import { linesAt } from '../csv/text';
import { LONGEST_RECORD_BYTES, type Fault } from './records';

const BLOCK_BYTES = 1024 * 1024;

/** The character that a byte offset is at within its line, counting from 1. */
async function positionAt(text: Blob, offset: number): Promise<number> {
  let position = 1;
  for (let end = offset; end > 0; end -= BLOCK_BYTES) {
    const bytes = await readBlob(text, Math.max(0, end - BLOCK_BYTES), end);
    for (let i = bytes.length - 1; i >= 0; i--) {
      if (isLineBreak(bytes[i])) return position;
      if (bytes[i] >> 6 !== 0b10) position++;
    }
  }
  return position;
}

/** The last byte that is not space, or the first after it. A file that ends too soon is faulted there. */
async function contentEnd(text: Blob): Promise<number> {
  const start = Math.max(0, text.size - 1024);
  return start + (await readBlob(text, start, text.size)).findLastIndex((byte) => byte > 32) + 1;
}

export async function errorOf(fault: Fault, name: string, text: Blob): Promise<LochanError> {
  const isCut = fault.at >= text.size;
  const at = isCut ? await contentEnd(text) : fault.at;
  const [[line], position] = await Promise.all([linesAt(text, [at]), positionAt(text, at)]);
  const place = `line ${line}, position ${position}`;
  switch (fault.kind) {
    case 'malformed': {
      const advice = isCut ? 'The file may be truncated.' : 'Mend it there.';
      return new LochanError('bad_file', `${name} is malformed JSON at ${place}: ${fault.problem}. ${advice}`);
    }
    case 'misfit':
      return new LochanError('conversion', `In ${name} at ${place}, ${fault.problem.replace(/[^?]$/, '$&.')}`);
    case 'encoding': {
      const advice = `Set the option encoding to the file's, such as 'windows-1252'.`;
      return new LochanError('bad_file', `${name} is not valid UTF-8 at ${place}. ${advice}`);
    }
    case 'deep':
      return tooDeep(`The JSON in ${name} at ${place}`);
    case 'long':
    case 'more':
      return new LochanError(
        'limit_exceeded',
        `The record of ${name} around ${place} is longer than ${LONGEST_RECORD_BYTES >> 20} MB, which is the limit. ` +
          'Write its parts as JSON Lines, or as one array.',
      );
  }
}
