/** ListObjectsV2, which every store that is compatible with S3 answers. */
import { XMLParser } from 'fast-xml-parser';
import { LochanError } from '../../core/errors';
import { withKeyId } from '../http/keyring';
import { get, textOf } from '../http/request';
import { describeUrl } from '../http/url';
import { escapePath, unescapePath, type Location } from './location';
import type { Listing, Page } from './page';

interface Result {
  readonly Contents?: readonly { Key: string; Size: string; ETag?: string; LastModified?: string }[];
  readonly CommonPrefixes?: readonly { Prefix: string }[];
  readonly IsTruncated?: string;
  readonly NextContinuationToken?: string;
  readonly EncodingType?: string;
}

const parser = new XMLParser({
  parseTagValue: false,
  trimValues: false,
  htmlEntities: true,
  isArray: (name) => name === 'Contents' || name === 'CommonPrefixes',
});

function resultIn(text: string, url: string): Result {
  // A web page is not worth parsing, and a listing that was cut short must not pass for a whole one.
  const isWhole = /^\s*(<\?xml[^>]*>)?\s*<ListBucketResult/.test(text) && /<\/ListBucketResult>\s*$/.test(text);
  if (isWhole) return (parser.parse(text) as { ListBucketResult: Result }).ListBucketResult;
  throw new LochanError(
    'unsupported',
    `${describeUrl(url)} does not list its files as an S3 bucket does. Give the URLs of the files as a list.`,
  );
}

/** `bucket` is the path from the location's root to the bucket's. */
async function pageOf(location: Location, bucket: string, listing: Listing, token?: string): Promise<Page> {
  const { prefix, isDeep, patience, signal } = listing;
  const address = new URL(location.root);
  address.pathname += escapePath(bucket);
  const query = [
    address.search.slice(1),
    'list-type=2&encoding-type=url',
    `prefix=${encodeURIComponent(prefix.slice(bucket.length))}`,
    !isDeep && 'delimiter=%2F',
    token && `continuation-token=${encodeURIComponent(token)}`,
  ];
  address.search = query.filter(Boolean).join('&');
  const url = withKeyId(address.href, location.keyId);
  const result = resultIn(await get({ url, patience, signal }, textOf), url);

  const pathOf = (key: string): string =>
    bucket + (result.EncodingType === 'url' ? unescapePath(key.replaceAll('+', ' ')) : key);
  const entries = [
    ...(result.CommonPrefixes ?? []).map(({ Prefix }) => ({ path: pathOf(Prefix) })),
    ...(result.Contents ?? [])
      .map(({ Key, Size, ETag, LastModified }) => ({
        path: pathOf(Key),
        size: Number(Size),
        tag: `${Size} ${ETag} ${LastModified}`,
      }))
      // Consoles make a folder by storing an empty object under its name.
      .filter(({ path }) => !path.endsWith('/')),
  ];
  if (result.IsTruncated !== 'true') return { entries };
  const next = result.NextContinuationToken;
  if (next && next !== token) return { entries, next: () => pageOf(location, bucket, listing, next) };
  throw new LochanError(
    'network',
    `${describeUrl(url)} lists some of its files, but does not say where to go on. Give a narrower folder, or a list of URLs.`,
  );
}

/** An http URL does not tell whether its host is the bucket or its first folder is, so both may be tried. */
export async function firstPage(location: Location, listing: Listing): Promise<Page> {
  const folder = /^[^/]+\//.exec(listing.prefix)?.[0];
  const isBucket = location.kind === 's3' || /\.s3[.-]/.test(new URL(location.root).hostname);
  if (isBucket || !folder) return pageOf(location, '', listing);
  try {
    return await pageOf(location, folder, listing);
  } catch (error) {
    if (!(error instanceof LochanError) || error.code === 'network') throw error;
    return pageOf(location, '', listing).catch(() => {
      listing.signal.throwIfAborted();
      throw error;
    });
  }
}
