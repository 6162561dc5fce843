import { collect, joinBytes } from '../bytes';
import { FIRST_CONTACT, get, ONE_LOOK, type Reply } from './request';
import { digestOf, signatureOf, stampOf } from './signature';

export interface Download {
  readonly blob: Blob;
  readonly signature: string;
}

const HEAD_BYTES = 16;

/** Nothing, where the headers do not tell one version from another. */
function signatureInHeaders({ headers }: Reply): string | undefined {
  const stamp = stampOf(headers);
  // A weak ETag cannot vouch for ranges, but it does for the content as a whole.
  const etag = headers.get('ETag') ?? '';
  if (!etag && !stamp.modified) return undefined;
  return signatureOf(Number(headers.get('Content-Length')), { ...stamp, etag });
}

async function receive(reply: Reply, onBytes: (bytes: Uint8Array) => void): Promise<Download> {
  const known = signatureInHeaders(reply);
  let digest: number | undefined;
  const blob = await collect(reply.body, (bytes) => {
    onBytes(bytes);
    if (!known) digest = digestOf(bytes, digest);
  });
  return { blob, signature: known ?? signatureOf(blob.size, stampOf(reply.headers), digest) };
}

class Declined extends Error {}

/** Fetches a whole file by one plain GET, or gives nothing if `declines` is true of its first bytes. */
export async function download(
  url: string,
  work: { signal: AbortSignal; onBytes(count: number): void; declines(head: Uint8Array): boolean },
): Promise<Download | undefined> {
  try {
    return await get({ url, patience: FIRST_CONTACT, signal: work.signal }, (reply) => {
      let head = new Uint8Array();
      return receive(reply, (bytes) => {
        work.onBytes(bytes.length);
        if (head.length >= HEAD_BYTES) return;
        head = joinBytes([head, bytes.subarray(0, HEAD_BYTES)]);
        if (work.declines(head)) throw new Declined();
      });
    });
  } catch (error) {
    if (error instanceof Declined) return undefined;
    throw error;
  }
}

/** The signature that a download would have now. The body is read only if the headers do not tell. */
export const presentSignature = (url: string, signal: AbortSignal): Promise<string> =>
  get(
    { url, patience: ONE_LOOK, signal },
    async (reply) => signatureInHeaders(reply) ?? (await receive(reply, () => {})).signature,
  );
