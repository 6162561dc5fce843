import { LochanError } from '../core/errors';
import type { StripeReader } from '../segments/segment';
import type { FetchedColumns } from '../store/fetched';
import type { Grant } from './http/keyring';
import type { RowGroupReader } from './parquet/row-groups';

export interface CacheSettings {
  readonly columns: FetchedColumns;
  readonly budget: number;
}

/** A leaf's way to segments of every kind. The readers of files are downloaded on first use. */
export class LeafSources {
  /** Local files by the URLs that stand for them. */
  readonly localFiles = new Map<string, Blob>();
  #reader?: RowGroupReader;

  constructor(
    private readonly readStored: StripeReader,
    private readonly cache?: CacheSettings,
  ) {}

  readonly readStripes: StripeReader = async (segment, requests, signal) => {
    const read = segment.adapter ? (await import('./sets/adapter')).adapted(this.#readOwn) : this.#readOwn;
    return read(segment, requests, signal);
  };

  readonly #readOwn: StripeReader = async (segment, requests, signal) => {
    if (!segment.rowGroup) return this.readStored(segment, requests, signal);
    if (requests.length === 0) return { stripes: [], bytesFetched: 0 };
    const { RowGroupReader } = await import('./parquet/row-groups');
    return (this.#reader ??= new RowGroupReader(this.localFiles, this.cache)).read(segment, requests, signal);
  };
}

/** A local file has no URL, so it gets one of this scheme. */
export const LOCAL_SCHEME = 'local:';

export function localFileIn(files: ReadonlyMap<string, Blob>, url: string): Blob {
  const blob = files.get(url);
  if (blob) return blob;
  throw new LochanError(
    'not_found',
    `${localName(url)} was added in place, so only the tab that added it could read it. Add it again with the option replace.`,
  );
}

export const localName = (url: string): string => decodeURIComponent(new URL(url).pathname);

/** Takes what reading needs and no plan may carry: local files by URL, and keys by id. */
export async function takeAccess(
  { files = [], grants = [] }: { readonly files?: [string, Blob][]; readonly grants?: [string, Grant][] },
  { sources }: { readonly sources: LeafSources },
): Promise<void> {
  for (const [url, blob] of files) sources.localFiles.set(url, blob);
  for (const [id, grant] of grants) (await import('./http/keyring')).keyring.set(id, grant);
}
