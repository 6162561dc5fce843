import { LochanError } from '../core/errors';
import { collect, hasMark, readBlob } from './bytes';

/** Takes the gzip off a file that has it. */
export async function gunzip(blob: Blob, name: string, signal: AbortSignal): Promise<Blob> {
  if (!hasMark(await readBlob(blob, 0, 2), '\x1f\x8b')) return blob;
  try {
    return await collect(blob.stream().pipeThrough(new DecompressionStream('gzip')), () => signal.throwIfAborted());
  } catch (error) {
    signal.throwIfAborted();
    const cause = (error as Error).message || 'it may be truncated';
    throw new LochanError(
      'bad_file',
      `${name} cannot be unpacked as gzip (${cause}). Get it again, or unpack it first.`,
    );
  }
}
