import { LochanError } from '../core/errors';
import { collect, hasMark, readBlob } from './bytes';

/** Ends a stream once this many bytes have passed. */
const upTo = (limit: number): TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>> =>
  new TransformStream({
    transform(bytes, controller) {
      controller.enqueue(bytes);
      if ((limit -= bytes.length) <= 0) controller.terminate();
    },
  });

/** Takes the gzip off a file that has it, and may stop after `limit` bytes. */
export async function gunzip(blob: Blob, name: string, signal: AbortSignal, limit = Infinity): Promise<Blob> {
  if (!hasMark(await readBlob(blob, 0, 2), '\x1f\x8b')) return blob;
  try {
    return await collect(blob.stream().pipeThrough(new DecompressionStream('gzip')).pipeThrough(upTo(limit)), () =>
      signal.throwIfAborted(),
    );
  } catch (error) {
    signal.throwIfAborted();
    const cause = (error as Error).message || 'it may be truncated';
    throw new LochanError(
      'bad_file',
      `${name} cannot be unpacked as gzip (${cause}). Get it again, or unpack it first.`,
    );
  }
}
