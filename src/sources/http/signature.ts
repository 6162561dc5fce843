import { LochanError } from '../../core/errors';
import { describeUrl } from './url';

/** What a reply's headers tell of the file's version. Either may be missing, or hidden by CORS. */
export interface Stamp {
  readonly etag: string;
  readonly modified: string;
}

export function stampOf(headers: Headers): Stamp {
  const etag = headers.get('ETag') ?? '';
  return { etag: etag.startsWith('W/') ? '' : etag, modified: headers.get('Last-Modified') ?? '' };
}

const differ = (a: string, b: string): boolean => a !== '' && b !== '' && a !== b;

export const stampsDiffer = (a: Stamp, b: Stamp): boolean => differ(a.etag, b.etag) || differ(a.modified, b.modified);

export const signatureOf = (size: number | undefined, { etag, modified }: Stamp, digest?: number): string =>
  JSON.stringify([size, etag, modified, digest]);

export const sizeIn = (signature: string): number => (JSON.parse(signature) as [number])[0];

/** FNV-1a. To go on with more bytes, pass the digest of those before. */
export function digestOf(bytes: Uint8Array, digest = 0x811c9dc5): number {
  for (let i = 0; i < bytes.length; i++) digest = Math.imul(digest ^ bytes[i], 0x01000193);
  return digest;
}

export const changed = (url: string): LochanError =>
  new LochanError('source_changed', `${describeUrl(url)} changed while it was being read. Try again.`);

/** A file that was listed and is not there has been deleted since, so its folder is to be listed again. */
export function asChange(error: unknown): never {
  const isGone = error instanceof LochanError && error.code === 'not_found' && error.message.includes('(HTTP 4');
  throw isGone ? new LochanError('source_changed', error.message) : error;
}
