import { LochanError, present } from '../../core/errors';
import { encodeStripe } from '../../segments/encode';
import type { FileAddress, LoadedStripes, SegmentAddress, StripeRequest } from '../../segments/segment';
import { blobSource, type ByteSource } from '../bytes';
import { RemoteFile, TAIL_BYTES } from '../http/remote-file';
import { KNOWN_HOST } from '../http/request';
import { LOCAL_SCHEME } from '../leaf';
import { ColumnReader } from './column-reader';
import { startDecoder } from './decode';
import { readFooter, type Footer } from './footer';

interface OpenFile {
  readonly source: ByteSource;
  readonly footer: Footer;
  /** What opening it fetched, until a read has reported that. */
  unreported: number;
}

const FILES_KEPT = 32;

/** Makes stripes of the row groups of Parquet files. A column's field is its position in the file. */
export class RowGroupReader {
  /** The least recently used comes first. */
  readonly #files = new Map<string, OpenFile>();
  /** An opening serves the reads of one query, and is cancelled with it. */
  readonly #openings = new WeakMap<AbortSignal, Map<string, Promise<OpenFile>>>();

  constructor(private readonly localFiles: ReadonlyMap<string, Blob>) {}

  async read(segment: SegmentAddress, requests: readonly StripeRequest[], signal: AbortSignal): Promise<LoadedStripes> {
    const { file: address, index } = present(segment.rowGroup, 'a row group');
    const fetching = async () => {
      const file = await this.#file(address, signal);
      const { chunks, rowCount } = file.footer.rowGroups[index];
      const span = { groupRows: rowCount, offset: 0, count: rowCount };
      const readers = requests.map(
        ({ field, type }) => new ColumnReader(file.footer.columns[field], chunks, span, file.source.name, type),
      );
      return {
        file,
        readers,
        ...(await file.source.read(
          readers.flatMap((reader) => reader.chunks),
          signal,
        )),
      };
    };
    const [{ file, readers, parts, bytesFetched }] = await Promise.all([fetching(), startDecoder()]);
    signal.throwIfAborted();

    let part = 0;
    const stripes = readers.map((reader, i) => {
      for (const chunk of reader.chunks.keys()) reader.decode(chunk, parts[part++]);
      return encodeStripe(requests[i].type, [reader.finish()]).stripe;
    });
    const { unreported } = file;
    file.unreported = 0;
    return { stripes, bytesFetched: bytesFetched + unreported };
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
    const source = isLocal ? this.#local(address.url) : await RemoteFile.open(address, KNOWN_HOST, signal);
    const footer = await readFooter(source, signal);
    return { source, footer, unreported: isLocal ? 0 : footer.bytesFetched + Math.min(TAIL_BYTES, source.size) };
  }

  #local(url: string): ByteSource {
    const name = decodeURIComponent(new URL(url).pathname);
    const blob = this.localFiles.get(url);
    if (blob) return blobSource(blob, name);
    throw new LochanError(
      'not_found',
      `${name} was added in place, so only the tab that added it could read it. Add it again with the option replace.`,
    );
  }
}
