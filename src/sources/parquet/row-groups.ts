import { present } from '../../core/errors';
import { isNested } from '../../core/nested';
import type { Vector } from '../../core/vector';
import { encodeStripe } from '../../segments/encode';
import {
  isLightExport,
  type FileAddress,
  type LoadedStripes,
  type SegmentAddress,
  type StripeRequest,
} from '../../segments/segment';
import { blobSource, type ByteSource } from '../bytes';
import { ColumnCache } from '../column-cache';
import { RemoteFile, TAIL_BYTES } from '../http/remote-file';
import { KNOWN_HOST } from '../http/request';
import { LOCAL_SCHEME, localFileIn, localName, type CacheSettings } from '../leaf';
import { isPartOf, widenVector } from '../sets/widening';
import { ColumnReader, type ChunkDecoder } from './column-reader';
import { readFooter, type Footer } from './footer';
import { decodeFlatChunk } from './light-decode';

interface OpenFile {
  readonly source: ByteSource;
  readonly footer: Footer;
  /** What opening it fetched, until a read has reported that. */
  unreported: number;
}

const FILES_KEPT = 32;

/** Only of an exported reflection is it known how it was written: with Snappy, and plainly or with a dictionary. */
async function decoderFor({ provenance, columns, rowGroups }: Footer): Promise<ChunkDecoder> {
  const isFlat = columns.every(({ type }) => !isNested(type));
  // Another program may have rewritten it, and kept its metadata.
  const isSnappy = rowGroups.every(({ chunks }) => chunks.every(({ codec }) => codec === 'SNAPPY'));
  if (isLightExport(provenance) && isFlat && isSnappy) return decodeFlatChunk;
  const { decodeChunk, startDecoder } = await import('./decode');
  await startDecoder();
  return decodeChunk;
}

/** Makes stripes of the row groups of Parquet files. A column's field is its position in the file. */
export class RowGroupReader {
  /** The least recently used comes first. */
  readonly #files = new Map<string, OpenFile>();
  /** An opening serves the reads of one query, and is cancelled with it. */
  readonly #openings = new WeakMap<AbortSignal, Map<string, Promise<OpenFile>>>();

  readonly #cache?: ColumnCache;

  constructor(
    private readonly localFiles: ReadonlyMap<string, Blob>,
    cache?: CacheSettings,
  ) {
    this.#cache = cache && new ColumnCache(cache.columns, cache.budget);
  }

  async read(segment: SegmentAddress, requests: readonly StripeRequest[], signal: AbortSignal): Promise<LoadedStripes> {
    const cache = segment.rowGroup?.file.url.startsWith(LOCAL_SCHEME) ? undefined : this.#cache;
    const found = (await cache?.find(segment, requests, signal)) ?? [];
    const missing = requests.filter((_, i) => !found[i]);
    const { vectors, bytesFetched } =
      missing.length > 0 ? await this.#fetch(segment, missing, signal) : { vectors: [], bytesFetched: 0 };
    const fetched =
      cache && missing.length > 0
        ? await cache.keep(segment, missing, vectors, signal)
        : missing.map(({ type }, i) => encodeStripe(type, [vectors[i]]).stripe);
    let next = 0;
    return { stripes: requests.map((_, i) => found[i] ?? fetched[next++]), bytesFetched };
  }

  async #fetch(
    segment: SegmentAddress,
    requests: readonly StripeRequest[],
    signal: AbortSignal,
  ): Promise<{ vectors: Vector[]; bytesFetched: number }> {
    const { file: address, index } = present(segment.rowGroup, 'a row group');
    const file = await this.#file(address, signal);
    const { chunks, rowCount } = file.footer.rowGroups[index];
    const span = { groupRows: rowCount, offset: 0, count: rowCount };
    const readers = requests.map(({ field, type }) => {
      const column = file.footer.columns[field];
      return new ColumnReader(column, chunks, span, file.source.name, isPartOf(type, column.type) ? type : column.type);
    });
    const ranges = readers.flatMap((reader) => reader.chunks);
    const [{ parts, bytesFetched }, decoder] = await Promise.all([
      file.source.read(ranges, signal),
      decoderFor(file.footer),
    ]);
    signal.throwIfAborted();

    let part = 0;
    const vectors = readers.map((reader, i) => {
      for (const chunk of reader.chunks.keys()) reader.decode(chunk, parts[part++], decoder);
      const { field, type } = requests[i];
      return isPartOf(type, file.footer.columns[field].type) ? reader.finish() : widenVector(reader.finish(), type);
    });
    const { unreported } = file;
    file.unreported = 0;
    return { vectors, bytesFetched: bytesFetched + unreported };
  }

  async #file(address: FileAddress, signal: AbortSignal): Promise<OpenFile> {
    const key = `${address.url} ${address.signature}`;
    let file = this.#files.get(key);
    if (!file) {
      const openings = this.#openings.get(signal) ?? new Map<string, Promise<OpenFile>>();
      const opening = openings.get(key) ?? this.#open(address, signal).finally(() => openings.delete(key));
      this.#openings.set(signal, openings.set(key, opening));
      file = await opening;
    }
    this.#files.delete(key);
    this.#files.set(key, file);
    const [oldest] = this.#files.keys();
    if (this.#files.size > FILES_KEPT) this.#files.delete(oldest);
    return file;
  }

  async #open(address: FileAddress, signal: AbortSignal): Promise<OpenFile> {
    const isLocal = address.url.startsWith(LOCAL_SCHEME);
    const source = isLocal
      ? blobSource(localFileIn(this.localFiles, address.url), localName(address.url))
      : await RemoteFile.open(address, KNOWN_HOST, signal);
    const footer = await readFooter(source, signal);
    return { source, footer, unreported: isLocal ? 0 : footer.bytesFetched + Math.min(TAIL_BYTES, source.size) };
  }
}
