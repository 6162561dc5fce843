import type { TableColumn } from '../../catalog/table';
import { LochanError } from '../../core/errors';
import { newId } from '../../core/ids';
import { blobSource } from '../../sources/bytes';
import { gunzip } from '../../sources/gzip';
import { download, presentSignature } from '../../sources/http/download';
import { RemoteFile, TAIL_BYTES } from '../../sources/http/remote-file';
import { ONE_LOOK } from '../../sources/http/request';
import { sizeIn } from '../../sources/http/signature';
import { describeUrl } from '../../sources/http/url';
import { LOCAL_SCHEME } from '../../sources/leaf';
import type { Origin, ReadOptions } from '../../sources/options';
import type { StatementContext } from '../context';
import { formatMarked, formatNamed, identify, type Format } from './formats';
import type { Contents, Import } from './import';

/** A file's contents and where they are from. Stored segments need `catalog.writing` until a commit lists them. */
export type Loaded = Contents &
  ({ readonly stored: true; readonly origin?: Origin } | { readonly stored: false; readonly origin: Origin });

export async function storeFile(request: Import): Promise<Loaded & { stored: true }> {
  const blob = await gunzip(request.blob, request.name, request.context.signal);
  const format = await identify(blob, request.name, request.options);
  return { ...(await format.store({ ...request, blob })), stored: true };
}

/** A file that cannot be read where it lies is stored instead. */
export async function openFile(request: Import): Promise<Loaded> {
  const { name, options, context } = request;
  const blob = await gunzip(request.blob, name, context.signal);
  const { describe, store } = await identify(blob, name, options);
  if (!describe || options.types || blob !== request.blob) {
    const contents = await store({ ...request, blob });
    const note = 'The file was imported: only Parquet can be read in place, without gzip and with its own types.';
    return { ...contents, notes: [...contents.notes, note], stored: true };
  }
  const file = { url: `${LOCAL_SCHEME}${encodeURIComponent(name)}?${newId()}`, size: blob.size, signature: '' };
  const origin = { url: file.url, options, signature: file.signature, checkedAt: Date.now() };
  return { ...(await describe(blobSource(blob, name), file, context)), stored: false, origin };
}

/** Describes a file that can be read by ranges, and stores a copy of any other. `into` asks for the copy. */
export async function openUrl(
  url: string,
  options: ReadOptions,
  context: StatementContext,
  into?: readonly TableColumn[],
): Promise<Loaded> {
  const { signal } = context;
  const name = describeUrl(url);
  const checkedAt = Date.now();
  const mayStay = !into && !options.types;

  async function byRanges({ mark, describe }: Format): Promise<Loaded | undefined> {
    const file = mayStay && mark && describe && (await RemoteFile.probe(url, mark, signal));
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
      declines: (head) => mayDecline && Boolean((format = formatMarked(head))?.describe),
    });
    if (!whole) continue;
    const contents = await storeFile({ blob: whole.blob, name, options, into, context });
    const notes =
      mayStay && format?.describe ? ['The host serves no byte ranges, so the whole file was downloaded.'] : [];
    const origin = { url, options, signature: whole.signature, checkedAt };
    return { ...contents, notes: [...notes, ...contents.notes], origin };
  }
}

/** Asks the host, once and briefly, whether a file is still the same. `stored` tells how it was read. */
export async function lookAgain(
  { url, signature }: Origin,
  stored: boolean,
  jobSignal: AbortSignal,
): Promise<'same' | 'changed' | 'unreachable'> {
  const limit = AbortSignal.timeout(ONE_LOOK.silenceMs);
  const signal = AbortSignal.any([jobSignal, limit]);
  try {
    if (stored) return (await presentSignature(url, signal)) === signature ? 'same' : 'changed';
    await RemoteFile.open({ url, size: sizeIn(signature), signature }, ONE_LOOK, signal);
    return 'same';
  } catch (error) {
    jobSignal.throwIfAborted();
    if (error instanceof LochanError) return error.code === 'source_changed' ? 'changed' : 'unreachable';
    if (limit.aborted) return 'unreachable';
    throw error;
  }
}
