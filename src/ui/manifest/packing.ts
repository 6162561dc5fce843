/** A manifest as the fragment of a link, which no server sees: JSON, deflated with a checksum, in base64url. */
import { faultIn, type ManifestInput } from './schema';

const LARGEST_BYTES = 5e6;

/** A short link can inflate to gigabytes, so reading stops at the limit. */
export function manifestText(stream: ReadableStream<Uint8Array>): Promise<string> {
  let size = 0;
  return new Promise((resolve, reject) => {
    const limit = new TransformStream<Uint8Array, Uint8Array>({
      transform(bytes, controller) {
        if ((size += bytes.length) <= LARGEST_BYTES) return controller.enqueue(bytes);
        reject(faultIn('The manifest', 'It is larger than 5 MB'));
        controller.terminate();
      },
    });
    new Response(stream.pipeThrough(limit)).text().then(resolve, reject);
  });
}

export async function pack(manifest: ManifestInput): Promise<string> {
  const deflated = new Blob([JSON.stringify(manifest)]).stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

export async function unpack(packed: string): Promise<string> {
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll('-', '+').replaceAll('_', '/')), (char) => char.charCodeAt(0));
    return await manifestText(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate')));
  } catch (error) {
    if ((error as Error).name === 'LochanError') throw error;
    throw faultIn('share', 'What follows # in the link is cut short or damaged. Ask for the whole link');
  }
}
