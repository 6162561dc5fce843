import { collect, joinBytes } from '../bytes';
import { FIRST_CONTACT, get, type Patience, type Reply } from './request';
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

async function receive(reply: Reply): Promise<Download> {
  const known = signatureInHeaders(reply);
  let digest: number | undefined;
  const blob = await collect(reply.body, (bytes) => {
    if (!known) digest = digestOf(bytes, digest);
  });
  return { blob, signature: known ?? signatureOf(blob.size, stampOf(reply.headers), digest) };
}

class Declined extends Error {}

interface Work {
  readonly signal: AbortSignal;
  onBytes(count: number): void;
  declines(head: Uint8Array): boolean;
  /** May hold up or refuse the download. It is told how many more bytes are known to come. */
  admit(bytes: number): Promise<void>;
  /** How much is enough of a file that starts so. */
  mostBytes(head: Uint8Array): number;
}

/** Fetches a whole file by one plain GET, or gives nothing if `declines` is true of its first bytes. */
export async function download(url: string, work: Work): Promise<Download | undefined> {
  try {
    return await get({ url, patience: FIRST_CONTACT, signal: work.signal }, (reply) => {
      let head = new Uint8Array();
      let received = 0;
      const length = Number(reply.headers.get('Content-Length'));
      const watched = new TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>({
        async transform(bytes, controller) {
          if (head.length < HEAD_BYTES) {
            head = joinBytes([head, bytes.subarray(0, HEAD_BYTES)]);
            if (work.declines(head)) throw new Declined();
          }
          const most = work.mostBytes(head);
          if (head.length >= HEAD_BYTES) await work.admit(Math.max(Math.min(length, most) - received, bytes.length));
          received += bytes.length;
          work.onBytes(bytes.length);
          controller.enqueue(bytes);
          if (received >= most) controller.terminate();
        },
      });
      return receive({ ...reply, body: reply.body.pipeThrough(watched) });
    });
  } catch (error) {
    if (error instanceof Declined) return undefined;
    throw error;
  }
}

/** The signature that a download would have now. The body is read only if the headers do not tell. */
export const presentSignature = (url: string, patience: Patience, signal: AbortSignal): Promise<string> =>
  get({ url, patience, signal }, async (reply) => signatureInHeaders(reply) ?? (await receive(reply)).signature);
