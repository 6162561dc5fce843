import { LochanError } from '../core/errors';

/** Byte offsets, with `end` excluded. */
export interface ByteRange {
  readonly start: number;
  readonly end: number;
}

/** One version of a file, wherever it lies. */
export interface ByteSource {
  /** For messages. */
  readonly name: string;
  readonly size: number;
  /** The bytes of each range, and how many came over the network for them. */
  read(ranges: readonly ByteRange[], signal: AbortSignal): Promise<{ parts: Uint8Array[]; bytesFetched: number }>;
}

export async function readBlob(blob: Blob, start: number, end: number): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return new Uint8Array(await blob.slice(start, end).arrayBuffer());
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    throw new LochanError('bad_file', 'The file was changed, moved or deleted after it was chosen. Add it again.');
  }
}

export const blobSource = (blob: Blob, name: string): ByteSource => ({
  name,
  size: blob.size,
  async read(ranges, signal) {
    signal.throwIfAborted();
    return { parts: await Promise.all(ranges.map(({ start, end }) => readBlob(blob, start, end))), bytesFetched: 0 };
  },
});

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

/** Whether `bytes` has these bytes, written one a character, at `at`. */
export const hasMark = (bytes: Uint8Array, mark: string, at = 0): boolean =>
  [...mark].every((character, i) => bytes[at + i] === character.charCodeAt(0));

const HELD_BYTES = 32 * 1024 * 1024;

/** Gathers a stream into a Blob. Its start is held in memory, and the rest is a Response's, which the browser puts on disk. */
export async function collect(
  stream: ReadableStream<Uint8Array<ArrayBuffer>>,
  onBytes: (bytes: Uint8Array) => void,
): Promise<Blob> {
  const reader = stream.getReader();
  const read = async (): Promise<Uint8Array<ArrayBuffer> | undefined> => {
    const { value } = await reader.read();
    if (value) onBytes(value);
    return value;
  };
  const start: Uint8Array<ArrayBuffer>[] = [];
  for (let size = 0; size < HELD_BYTES;) {
    const bytes = await read();
    if (!bytes) return new Blob(start);
    start.push(bytes);
    size += bytes.length;
  }
  // A Response hides why its stream failed, so the last read is kept to tell it.
  let last: ReturnType<typeof read> | undefined;
  const rest = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const bytes = await (last = read());
      if (bytes) controller.enqueue(bytes);
      else controller.close();
    },
  });
  return new Blob([new Blob(start.splice(0)), await new Response(rest).blob().finally(() => last)]);
}
