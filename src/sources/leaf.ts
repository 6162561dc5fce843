import type { StripeReader } from '../segments/segment';
import type { RowGroupReader } from './parquet/row-groups';

/** A leaf's way to the files that are read where they lie. The readers are downloaded on first use. */
export class LeafSources {
  /** Local files by the URLs that stand for them. */
  readonly localFiles = new Map<string, Blob>();
  #reader?: RowGroupReader;

  /** For segments that have a `rowGroup`. */
  readonly readStripes: StripeReader = async (segment, requests, signal) => {
    if (requests.length === 0) return { stripes: [], bytesFetched: 0 };
    const { RowGroupReader } = await import('./parquet/row-groups');
    return (this.#reader ??= new RowGroupReader(this.localFiles)).read(segment, requests, signal);
  };
}

/** A local file has no URL, so it gets one of this scheme. */
export const LOCAL_SCHEME = 'local:';

export async function takeLocalFile(
  { url, blob }: { readonly url: string; readonly blob: Blob },
  { sources }: { readonly sources: LeafSources },
): Promise<void> {
  sources.localFiles.set(url, blob);
}
