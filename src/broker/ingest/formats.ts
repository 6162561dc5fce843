import { LochanError } from '../../core/errors';
import type { FileAddress } from '../../segments/segment';
import { hasMark, readBlob, type ByteSource } from '../../sources/bytes';
import { foreignKind, isBinary, seemsJson } from '../../sources/foreign';
import type { ReadOptions } from '../../sources/options';
import type { StatementContext } from '../context';
import type { Contents, Import } from './import';

export interface Format {
  readonly title: string;
  readonly extension: RegExp;
  /** How its files start. A format without a mark is text. */
  readonly mark?: string;
  /** Stores the rows as segments. */
  readonly store: (request: Import) => Promise<Contents>;
  /** Lists the parts of a file that stays where it is, if the format can be read by ranges. */
  readonly describe?: (source: ByteSource, file: FileAddress, context: StatementContext) => Promise<Contents>;
}

export const formats: Record<NonNullable<ReadOptions['format']>, Format> = {
  parquet: {
    title: 'Parquet',
    extension: /\.(parquet|parq|pq)$/i,
    mark: 'PAR1',
    store: async (request) => (await import('./parquet')).importParquet(request),
    describe: async (...given) => (await import('./parquet')).describeParquet(...given),
  },
  csv: {
    title: 'CSV',
    extension: /\.csv(\.gz)?$/i,
    store: async (request) => (await import('./csv')).importCsv(request, ','),
  },
  tsv: {
    title: 'TSV',
    extension: /\.(tsv|tab)(\.gz)?$/i,
    store: async (request) => (await import('./csv')).importCsv(request, '\t'),
  },
  json: {
    title: 'JSON',
    extension: /\.(json|jsonl|ndjson|geojson)(\.gz)?$/i,
    store: async (request) => (await import('./json')).importJson(request),
  },
};

const HEAD_BYTES = 4096;

/** The format that the option or else the name suggests. */
export const formatNamed = (name: string, { format }: ReadOptions): Format | undefined =>
  format ? formats[format] : Object.values(formats).find(({ extension }) => extension.test(name));

/** A column's name may start with the letters of a mark too, but then no control character follows. */
export const formatMarked = (head: Uint8Array): Format | undefined =>
  Object.values(formats).find(
    ({ mark }) =>
      mark && hasMark(head, mark) && head.subarray(0, 16).some((byte) => byte < 9 || (byte > 13 && byte < 32)),
  );

/** Tells a file's format from its content and its name, or else what it seems to be. */
export async function identify(blob: Blob, name: string, options: ReadOptions): Promise<Format> {
  const head = await readBlob(blob, 0, HEAD_BYTES);
  const refuse = (why: string): LochanError => new LochanError('bad_file', `${name} ${why}.`);
  if (head.length === 0) throw refuse('is empty');
  const named = formatNamed(name, options);
  const marked = named?.mark && hasMark(head, named.mark) ? named : formatMarked(head);
  if (marked && options.format && marked !== named)
    throw refuse(`is a ${marked.title} file, but the option format differs`);
  if (marked) return marked;

  const foreign = options.format && !named?.mark ? undefined : foreignKind(head);
  if (foreign) throw refuse(`is neither Parquet nor CSV: it seems to be ${foreign}`);
  if (named?.mark) throw refuse(`is not a ${named.title} file: it does not start with ${named.mark}`);
  if (!options.encoding) {
    const utf16 = hasMark(head, '\xff\xfe') ? 'utf-16le' : hasMark(head, '\xfe\xff') ? 'utf-16be' : undefined;
    if (utf16) throw refuse(`is not UTF-8. Set the option encoding, probably to '${utf16}'`);
    if (isBinary(head))
      throw refuse('is neither Parquet nor CSV: it seems to be binary. If it is text, set the option encoding');
  }
  if (!options.format && (options.schema !== undefined || seemsJson(head))) return formats.json;
  return named ?? formats.csv;
}
