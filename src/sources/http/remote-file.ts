import { LochanError } from '../../core/errors';
import type { FileAddress } from '../../segments/segment';
import { hasMark, type ByteRange, type ByteSource } from '../bytes';
import { FIRST_CONTACT, get, KNOWN_HOST, Setback, type Patience, type Reply } from './request';
import { changed, digestOf, signatureOf, stampOf, stampsDiffer, type Stamp } from './signature';
import { inTurn } from './turns';
import { describeUrl } from './url';

/** The end of a file is part of its signature, and usually holds the whole of a Parquet footer. */
export const TAIL_BYTES = 32 * 1024;
/** Fetching a gap of this size costs less than another request. */
const LARGEST_GAP = 64 * 1024;
/** A cut connection loses no more than this. */
const LARGEST_REQUEST = 8 * 1024 * 1024;
/** Last-Modified counts whole seconds on another machine's clock, so it vouches only for a file that has lain still. */
const SETTLING_MS = 60_000;

/** A redirect may have expired, and the URL that gave it is there to fall back on. */
const SHORTCUT: Patience = { ...KNOWN_HOST, whenBusy: 1, whenCut: 1 };

interface Look {
  readonly signature: string;
  readonly stamp: Stamp;
  readonly tail: Uint8Array;
  readonly redirect?: string;
}

/** One version of a file on a host that serves ranges. Bytes of any other version raise `source_changed`. */
export class RemoteFile implements ByteSource {
  readonly name: string;
  readonly size: number;
  /** Whether any change of the file would show in a reply's headers. */
  private readonly isVouchedFor: boolean;
  /** Where the URL last led. Going there at once spares a host that counts requests. It is never stored. */
  private shortcut?: string;

  private constructor(
    readonly address: FileAddress,
    private readonly look: Look,
  ) {
    this.name = describeUrl(address.url);
    this.size = address.size;
    this.shortcut = look.redirect;
    this.isVouchedFor = look.stamp.etag !== '' || Date.now() - Date.parse(look.stamp.modified) > SETTLING_MS;
  }

  /** Opens the present version. Gives nothing unless the host serves ranges of a file that starts with `mark`. */
  static async probe(
    url: string,
    mark: string,
    signal: AbortSignal,
    listedSize?: number,
  ): Promise<RemoteFile | undefined> {
    const size = listedSize ?? (await measure(url, mark, signal));
    if (size === undefined) return undefined;
    const look = await lookAt(url, size, KNOWN_HOST, signal);
    return new RemoteFile({ url, size, signature: look.signature }, look);
  }

  static async open(address: FileAddress, patience: Patience, signal: AbortSignal): Promise<RemoteFile> {
    const look = await lookAt(address.url, address.size, patience, signal);
    if (look.signature !== address.signature) throw changed(address.url);
    return new RemoteFile(address, look);
  }

  async read(
    ranges: readonly ByteRange[],
    signal: AbortSignal,
  ): Promise<{ parts: Uint8Array[]; bytesFetched: number }> {
    const { tail } = this.look;
    const tailStart = this.size - tail.length;
    const runs = mergeRanges(ranges.filter(({ start }) => start < tailStart)).map(({ start, end }) => ({
      start,
      bytes: new Uint8Array(end - start),
    }));
    let bytesFetched = runs.reduce((sum, run) => sum + run.bytes.length, 0);

    const failed = new AbortController();
    const shared = AbortSignal.any([signal, failed.signal]);
    const requests: Promise<void>[] = [];
    for (const { start, bytes } of runs) {
      for (let at = 0; at < bytes.length; at += LARGEST_REQUEST) {
        requests.push(this.fill(bytes.subarray(at, at + LARGEST_REQUEST), start + at, shared));
      }
    }
    await Promise.all(requests).finally(() => failed.abort());
    if (runs.length > 0 && !this.isVouchedFor) {
      await RemoteFile.open(this.address, KNOWN_HOST, signal);
      bytesFetched += tail.length;
    }

    const parts = ranges.map(({ start, end }) => {
      const run = runs.find((run) => run.start <= start && end <= run.start + run.bytes.length);
      return run
        ? run.bytes.subarray(start - run.start, end - run.start)
        : tail.subarray(start - tailStart, end - tailStart);
    });
    return { parts, bytesFetched };
  }

  private async fill(bytes: Uint8Array, start: number, signal: AbortSignal): Promise<void> {
    const { url, size } = this.address;
    const stamp = await inTurn(url, signal, async () => {
      try {
        if (this.shortcut)
          return (await fetchRange({ url: this.shortcut, size }, bytes, start, SHORTCUT, signal)).stamp;
      } catch (error) {
        if (!(error instanceof LochanError) || signal.aborted) throw error;
      }
      const reply = await fetchRange({ url, size }, bytes, start, KNOWN_HOST, signal);
      this.shortcut = reply.redirect;
      return reply.stamp;
    });
    if (stampsDiffer(stamp, this.look.stamp)) throw changed(url);
  }
}

function mergeRanges(ranges: readonly ByteRange[]): ByteRange[] {
  const runs: { start: number; end: number }[] = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = runs.at(-1);
    if (last && start - last.end <= LARGEST_GAP) last.end = Math.max(last.end, end);
    else runs.push({ start, end });
  }
  return runs;
}

const numberIn = (header: string | null): number | undefined => {
  const digits = header?.match(/\d+$/)?.[0];
  return digits === undefined ? undefined : Number(digits);
};
const lengthOf = (reply: Reply): number | undefined => numberIn(reply.headers.get('Content-Length'));
const totalOf = (reply: Reply): number | undefined => numberIn(reply.headers.get('Content-Range'));

/** Some CDNs send a part as 200. */
const isPart = (reply: Reply, length: number): boolean => reply.status === 206 || lengthOf(reply) === length;

/** A file's size, without HEAD, which signed URLs refuse and compressing hosts answer with another length. */
async function measure(url: string, mark: string, signal: AbortSignal): Promise<number | undefined> {
  const first = await get({ url, range: [0, mark.length - 1], patience: FIRST_CONTACT, signal }, async (reply) => {
    const head = new Uint8Array(mark.length);
    if (isPart(reply, mark.length)) await copyBody(reply, 0, head);
    return { isMarked: hasMark(head, mark), size: totalOf(reply) };
  });
  if (!first.isMarked) return undefined;
  // CORS hides Content-Range by default, but never Content-Length.
  return first.size ?? get({ url, range: [0], patience: KNOWN_HOST, signal }, async (reply) => lengthOf(reply));
}

async function lookAt(url: string, size: number, patience: Patience, signal: AbortSignal): Promise<Look> {
  const tail = new Uint8Array(Math.min(size, TAIL_BYTES));
  const { stamp, redirect } = await fetchRange({ url, size }, tail, size - tail.length, patience, signal);
  return { signature: signatureOf(size, stamp, digestOf(tail)), stamp, tail, redirect };
}

function fetchRange(
  { url, size }: { url: string; size: number },
  bytes: Uint8Array,
  start: number,
  patience: Patience,
  signal: AbortSignal,
): Promise<Pick<Look, 'stamp' | 'redirect'>> {
  return get({ url, range: [start, start + bytes.length - 1], patience, signal }, async (reply) => {
    // A host that serves ranges may still send the whole file now and then, as a CDN does on a miss.
    const [skip, length] = isPart(reply, bytes.length) ? [0, bytes.length] : [start, size];
    if (reply.status === 416 || (totalOf(reply) ?? size) !== size || (lengthOf(reply) ?? length) !== length) {
      throw changed(url);
    }
    if (!(await copyBody(reply, skip, bytes))) throw new Setback();
    // Within its origin a redirect may need the keys, which a shortcut is not given.
    const isElsewhere = reply.redirect && new URL(reply.redirect).origin !== new URL(url).origin;
    return { stamp: stampOf(reply.headers), redirect: isElsewhere ? reply.redirect : undefined };
  });
}

/** Fills `bytes` from the body, past its first `skip` bytes, and tells whether there was enough. */
async function copyBody(reply: Reply, skip: number, bytes: Uint8Array): Promise<boolean> {
  const reader = reply.body.getReader();
  // Aborting a request closes its connection, so a body that should end with the range is read to its end.
  for (let at = -skip; ;) {
    const { value } = await reader.read();
    if (!value) return at >= bytes.length;
    if (at < bytes.length) bytes.set(value.subarray(Math.max(0, -at), bytes.length - at), Math.max(0, at));
    at += value.length;
    if (at > bytes.length) return true;
  }
}
