import { LochanError } from '../../core/errors';
import type { FileAddress } from '../../segments/segment';
import { hasMark, readBlob, type ByteSource } from '../../sources/bytes';
import { foreignKind, isBinary, seemsJson } from '../../sources/foreign';
import type { ReadOptions } from '../../sources/options';
import { cutCsv, cutJson, type Cut } from '../../sources/sample';
import type { StatementContext } from '../context';
import type { Contents, Import } from './import';

export interface Format {
  readonly title: string;
  readonly extension: RegExp;
  /** How its files start. A format without a mark is text. */
  readonly mark?: string;
  /** Other ways in which they start. */
  readonly otherMarks?: readonly string[];
  /** Its files declare the types of their columns. */
  readonly isTyped?: boolean;
  /** For text. */
  readonly cut?: Cut;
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
    isTyped: true,
    store: async (request) => (await import('./parquet')).importParquet(request),
    describe: async (...given) => (await import('./parquet')).describeParquet(...given),
  },
  csv: {
    title: 'CSV',
    cut: cutCsv,
    extension: /\.csv(\.gz)?$/i,
    store: async (request) => (await import('./csv')).importCsv(request, ','),
  },
  tsv: {
    title: 'TSV',
    cut: cutCsv,
    extension: /\.(tsv|tab)(\.gz)?$/i,
    store: async (request) => (await import('./csv')).importCsv(request, '\t'),
  },
  json: {
    title: 'JSON',
    cut: cutJson,
    extension: /\.(json|jsonl|ndjson|geojson)(\.gz)?$/i,
    store: async (request) => (await import('./json')).importJson(request),
  },
  arrow: {
    title: 'Arrow',
    extension: /\.(arrows?|feather|ipc)$/i,
    mark: 'ARROW1',
    otherMarks: ['\xff\xff\xff\xff'],
    isTyped: true,
    store: async (request) => (await import('./arrow')).importArrow(request),
  },
  xlsx: {
    title: 'Excel',
    extension: /\.xls[xm]$/i,
    mark: 'PK\x03\x04',
    store: async (request) => (await import('./excel')).importExcel(request),
  },
};

export const formatNameOf = (format: Format): ReadOptions['format'] =>
  (Object.keys(formats) as (keyof typeof formats)[]).find((name) => formats[name] === format);

const HEAD_BYTES = 4096;

/** The format that the option or else the name suggests. */
export const formatNamed = (name: string, { format }: ReadOptions): Format | undefined =>
  format ? formats[format] : Object.values(formats).find(({ extension }) => extension.test(name));

/** A column's name may start with the letters of a mark too, but then no control character follows. */
export const formatMarked = (head: Uint8Array): Format | undefined =>
  Object.values(formats).find(
    ({ mark, otherMarks = [] }) =>
      mark &&
      [mark, ...otherMarks].some((start) => hasMark(head, start)) &&
      head.subarray(0, 16).some((byte) => byte < 9 || (byte > 13 && byte < 32)),
  );

const aFileOf = ({ title }: Format): string => `${/^[AE]/.test(title) ? 'an' : 'a'} ${title} file`;

/** Tells a file's format from its content and its name, or else what it seems to be. */
export async function identify(blob: Blob, name: string, options: ReadOptions): Promise<Format> {
  const head = await readBlob(blob, 0, HEAD_BYTES);
  const refuse = (why: string): LochanError => new LochanError('bad_file', `${name} ${why}.`);
  if (head.length === 0) throw refuse('is empty');
  const named = formatNamed(name, options);
  const marked = named?.mark && hasMark(head, named.mark) ? named : formatMarked(head);
  if (marked && options.format && marked !== named)
    throw refuse(`is ${aFileOf(marked)}, but was to be read as ${named?.title}`);
  if (marked) return marked;

  const foreign = options.format && !named?.mark ? undefined : foreignKind(head);
  if (foreign) throw refuse(`is in no format that Lochan reads: it seems to be ${foreign}`);
  if (named?.mark) throw refuse(`is not ${aFileOf(named)}: it does not start with ${named.mark.replace(/\W/g, '')}`);
  if (!options.encoding) {
    const utf16 = hasMark(head, '\xff\xfe') ? 'utf-16le' : hasMark(head, '\xfe\xff') ? 'utf-16be' : undefined;
    if (utf16) throw refuse(`is not UTF-8. Set the option encoding, probably to '${utf16}'`);
    if (isBinary(head))
      throw refuse('is in no format that Lochan reads: it seems to be binary. If it is text, set the option encoding');
  }
  if (!options.format && (options.schema !== undefined || seemsJson(head))) return formats.json;
  return named ?? formats.csv;
}
