import type { OutputFile } from '../client';

/** The browser reads the Blob some time after the click. */
const KEPT_MILLIS = 60_000;

/** Its pieces are Blobs on the way, which the browser may keep on disk. */
export async function blobOf({ type, stream }: OutputFile): Promise<Blob> {
  const pieces: Blob[] = [];
  await stream.pipeTo(new WritableStream({ write: (bytes) => void pieces.push(new Blob([bytes])) }));
  return new Blob(pieces, { type });
}

/** Hands a file to the browser once it is whole. */
export async function download(file: OutputFile): Promise<void> {
  const href = URL.createObjectURL(await blobOf(file));
  Object.assign(document.createElement('a'), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MILLIS);
}
