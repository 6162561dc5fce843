import { newId } from '../../core/ids';
import { blobSource } from '../../sources/bytes';
import { isBinary } from '../../sources/foreign';
import { gunzip } from '../../sources/gzip';
import { download, type Download } from '../../sources/http/download';
import { RemoteFile, TAIL_BYTES } from '../../sources/http/remote-file';
import { describeUrl } from '../../sources/http/url';
import { LOCAL_SCHEME } from '../../sources/leaf';
import type { ReadOptions } from '../../sources/options';
import type { Origin } from '../../sources/origin';
import type { StatementContext } from '../context';
import { formatMarked, formatNamed, identify, type Format } from './formats';
import type { Contents, Import } from './import';
import { storeFile } from './store-file';

/** A file's contents and where they are from. Stored segments need `catalog.writing` until a commit lists them. */
export type Loaded = Contents &
  ({ readonly stored: true; readonly origin?: Origin } | { readonly stored: false; readonly origin: Origin });

export { storeFile };

/** A file that cannot be read where it lies is stored instead. */
export async function openFile(request: Import, store = storeFile): Promise<Loaded> {
  const { name, options, context } = request;
  const blob = await gunzip(request.blob, name, context.signal);
  const { describe } = await identify(blob, name, options);
  if (!describe || options.types || blob !== request.blob) {
    const contents = await store({ ...request, blob });
    const note = 'The file was imported: only Parquet can be read in place, without gzip and with its own types.';
    return { ...contents, notes: [...contents.notes, note], stored: true };
  }
  const file = { url: `${LOCAL_SCHEME}${encodeURIComponent(name)}?${newId()}`, size: blob.size, signature: '' };
  const origin = { url: file.url, options, signature: file.signature, checkedAt: Date.now() };
  return { ...(await describe(blobSource(blob, name), file, context)), stored: false, origin };
}

interface Downloaded extends Download {
  readonly name: string;
  readonly notes: readonly string[];
}

/** A file that is read by ranges, or else its bytes. */
export type Fetched = (Loaded & { readonly origin: Origin }) | Downloaded;

interface Fetching {
  readonly mayStay: boolean;
  /** Where a listing has told it. */
  readonly size?: number;
  /** A text may be cut once it has this many bytes. */
  readonly mostBytes?: number;
}

export async function fetchUrl(
  url: string,
  options: ReadOptions,
  context: StatementContext,
  { mayStay, size, mostBytes = Infinity }: Fetching,
): Promise<Fetched> {
  const { signal } = context;
  const name = describeUrl(url);
  const checkedAt = Date.now();

  async function byRanges({ mark, describe }: Format): Promise<Fetched | undefined> {
    const file = mayStay && mark && describe && (await RemoteFile.probe(url, mark, signal, size));
    if (!file || !describe) return undefined;
    context.report({ bytesFetched: Math.min(file.size, TAIL_BYTES) });
    const origin = { url, options, signature: file.address.signature, checkedAt };
    return { ...(await describe(file, file.address, context)), stored: false, origin };
  }

  // The name picks the first request, so that a CSV file takes just one. The content has the last word.
  let format = formatNamed(name, options);
  for (let mayDecline = mayStay && !format?.describe && !options.format; ; mayDecline = false) {
    const described = format && (await byRanges(format));
    if (described) return described;
    const whole = await download(url, {
      signal,
      onBytes: (bytesFetched) => context.report({ bytesFetched }),
      admit: (bytes) => context.sources.limit.admit(bytes, context),
      declines: (head) => mayDecline && Boolean((format = formatMarked(head))?.describe),
      mostBytes: (head) => (isBinary(head) ? Infinity : mostBytes),
    });
    if (!whole) continue;
    const notes =
      mayStay && format?.describe ? ['The host serves no byte ranges, so the whole file was downloaded.'] : [];
    return { ...whole, name, notes };
  }
}

/** Describes a file that can be read by ranges, and stores a copy of any other. `into` asks for the copy. */
export async function openUrl(
  url: string,
  options: ReadOptions,
  context: StatementContext,
  into?: Import['into'],
  { size, store = storeFile }: { readonly size?: number; readonly store?: typeof storeFile } = {},
): Promise<Loaded & { readonly origin: Origin }> {
  const checkedAt = Date.now();
  const fetched = await fetchUrl(url, options, context, { mayStay: !into && !options.types, size });
  if (!('blob' in fetched)) return fetched;
  const { blob, name, notes, signature } = fetched;
  const contents = await store({ blob, name, options, into, context });
  return { ...contents, notes: [...notes, ...contents.notes], origin: { url, options, signature, checkedAt } };
}
