import { joinBytes, readBlob } from '../../sources/bytes';
import { gunzip } from '../../sources/gzip';
import { digestOf } from '../../sources/http/signature';
import { sampleOf } from '../../sources/sample';
import { formatNameOf, identify } from './formats';
import { wantedTypes, type Contents, type Import } from './import';

/** A preview reads about this much of a text. */
export const SAMPLE_BYTES = 2 ** 21;

const [WINDOWS, WINDOW_BYTES] = [32, 2 ** 16];

/** A file's size, and a digest of all of a small one or of windows spread over a large one. */
async function digestOfFile(blob: Blob): Promise<string> {
  const count = Math.min(WINDOWS, Math.ceil(blob.size / WINDOW_BYTES));
  const starts = Array.from(
    { length: count },
    (_, i) => i && Math.floor(((blob.size - WINDOW_BYTES) * i) / (count - 1)),
  );
  const windows = await Promise.all(starts.map((start) => readBlob(blob, start, start + WINDOW_BYTES)));
  return `${blob.size}:${digestOf(joinBytes(windows))}`;
}

/** For a preview of a long text, a request for its first records alone, if it has any that are short enough. */
async function cutShort(request: Import): Promise<Import & { readonly isCut?: true }> {
  const { name, options, context, fetchWhole } = request;
  const start = await gunzip(request.blob, name, context.signal, 2 * SAMPLE_BYTES);
  const format = start.size > SAMPLE_BYTES ? await identify(start, name, options) : undefined;
  if (!format?.cut) return request;
  const sample = sampleOf(await readBlob(start, 0, SAMPLE_BYTES), format.cut, options);
  if (!sample) return { ...request, blob: (await fetchWhole?.()) ?? request.blob };
  const { blob, encoding } = sample;
  return {
    ...request,
    blob,
    options: { ...options, format: formatNameOf(format), encoding, footerRows: 0 },
    isCut: true,
  };
}

/** Stores a file of any format as segments, in the types that the options or the table ask for. */
export async function storeFile(whole: Import): Promise<Contents & { readonly stored: true }> {
  const request: Import & { readonly isCut?: true } = whole.sampleRows === undefined ? whole : await cutShort(whole);
  const { name, options, context } = request;
  const blob = await gunzip(request.blob, name, context.signal);
  const format = await identify(blob, name, options);
  const [read, digest] = await Promise.all([format.store({ ...request, blob }), digestOfFile(whole.blob)]);
  const types = wantedTypes(request, read.columns);
  const isAsWanted = read.columns.every(({ type }, i) => JSON.stringify(type) === JSON.stringify(types[i]));
  let contents = isAsWanted ? read : await (await import('./convert')).convert(read, types, name, context);
  if (options.columns && !request.into)
    contents = await (await import('./convert')).select(contents, options.columns, request);
  return {
    ...contents,
    settled: { ...read.settled, format: formatNameOf(format) },
    sampled: request.isCut ?? read.sampled,
    file: { name, digest: digest + (read.settled?.sheet ?? '') },
    stored: true,
  };
}
