import type { OutputFile } from '../client';

/** The browser reads the Blob some time after the click. */
const KEPT_MILLIS = 60_000;

/** Hands a file to the browser once it is whole. Its pieces are Blobs meanwhile, which the browser may keep on disk. */
export async function download({ name, type, stream }: OutputFile): Promise<void> {
  const pieces: Blob[] = [];
  await stream.pipeTo(new WritableStream({ write: (bytes) => void pieces.push(new Blob([bytes])) }));
  const href = URL.createObjectURL(new Blob(pieces, { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MILLIS);
}
