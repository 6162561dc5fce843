import { parquetMetadata, type ColumnChunk, type ColumnMetaData, type FileMetaData } from 'hyparquet';
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js';
import { LochanError } from '../../core/errors';
import type { Provenance } from '../../segments/segment';
import { hasMark, type ByteRange, type ByteSource } from '../bytes';
import type { ParquetLeaf } from './columns';
import { contentHash, REFLECTION_KEY } from './provenance';
import { columnsOf, type ParquetColumn } from './schema';

/** The pages of one leaf in one row group. */
export interface Chunk extends ByteRange {
  readonly codec: ColumnMetaData['codec'];
  readonly decodedBytes: number;
  /** Whether its values are likely all codes into a dictionary. */
  readonly isDictionary: boolean;
  /** Whether all of its values are packed as differences. */
  readonly isDelta?: boolean;
  readonly nullCount?: number;
  readonly distinctCount?: number;
  /** The least and the greatest value as stored, where the writer is known to have used the column's order. */
  readonly bounds?: readonly [Uint8Array, Uint8Array];
}

export interface RowGroup {
  readonly rowCount: number;
  /** One for each leaf. */
  readonly chunks: readonly Chunk[];
}

export interface Footer {
  readonly columns: readonly ParquetColumn[];
  readonly rowGroups: readonly RowGroup[];
  readonly provenance: Provenance;
  readonly bytesFetched: number;
}

/** The footer as Thrift has it: `parquetMetadata` rounds decimal bounds and drops the column orders. */
interface RawFooter {
  readonly field_4: readonly { field_1: readonly { field_3?: { field_12?: RawStatistics } }[] }[];
  readonly field_7?: readonly { field_1?: object }[];
}
type RawStatistics = Partial<Record<'field_1' | 'field_2' | 'field_5' | 'field_6', Uint8Array>>;

/** The footer's length, then "PAR1". */
const TRAILER_BYTES = 8;
const MARK_BYTES = 4;

export async function readFooter(source: ByteSource, signal: AbortSignal): Promise<Footer> {
  const { name, size } = source;
  const trailer = await source.read([{ start: Math.max(0, size - TRAILER_BYTES), end: size }], signal);
  const [last] = trailer.parts;
  if (hasMark(last, 'PARE', 4)) throw encrypted(name);
  if (size < MARK_BYTES + TRAILER_BYTES || !hasMark(last, 'PAR1', 4)) {
    throw new LochanError(
      'bad_file',
      `${name} starts as a Parquet file, but its footer is missing: it is truncated, or still being written. Get it again.`,
    );
  }
  const start = size - TRAILER_BYTES - new DataView(last.buffer, last.byteOffset).getUint32(0, true);
  if (start < MARK_BYTES) throw damaged(name, 'it is longer than the file, which may be truncated');
  const { parts, bytesFetched } = await source.read([{ start, end: size }], signal);
  try {
    return { ...parseFooter(parts[0], start, name), bytesFetched: bytesFetched + trailer.bytesFetched };
  } catch (error) {
    throw error instanceof LochanError ? error : damaged(name, (error as Error).message);
  }
}

const damaged = (name: string, cause: string): LochanError =>
  new LochanError('bad_file', `The Parquet footer of ${name} is damaged (${cause}). Get the file again.`);

const encrypted = (name: string): LochanError =>
  new LochanError('unsupported', `${name} is an encrypted Parquet file. Write it without encryption.`);

function parseFooter(bytes: Uint8Array, dataEnd: number, name: string): Omit<Footer, 'bytesFetched'> {
  const metadata = parquetMetadata(bytes, { geoparquet: false });
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const raw = deserializeTCompactProtocol({ view, offset: 0 }) as unknown as RawFooter;
  const columns = columnsOf(metadata.schema, name);
  if (columns.length === 0) throw new LochanError('bad_file', `${name} is a Parquet file without columns.`);
  const leaves = columns.flatMap((column) => column.leaves);
  // The footer's own row count is 0 in some writers' files.
  const rowGroups = metadata.row_groups.map((group, index) => ({
    rowCount: Number(group.num_rows),
    chunks: leaves.map((column, i): Chunk => {
      const chunk = chunkOf(group.columns[i], metadata, name);
      if (group.num_rows !== 0n && !(chunk.start >= MARK_BYTES && chunk.start < chunk.end && chunk.end <= dataEnd)) {
        throw new Error(`the column "${column.name}" lies outside the file, which may be incomplete`);
      }
      const statistics = raw.field_4[index].field_1[i].field_3?.field_12;
      return { ...chunk, bounds: statistics && boundsOf(statistics, column, Boolean(raw.field_7?.[i]?.field_1)) };
    }),
  }));
  const provenance = {
    size: dataEnd + bytes.length,
    footerHash: contentHash(bytes),
    rowCount: rowGroups.reduce((count, { rowCount }) => count + rowCount, 0),
    reflection: metadata.key_value_metadata?.find(({ key }) => key === REFLECTION_KEY)?.value,
  };
  return { columns, rowGroups, provenance };
}

function chunkOf(chunk: ColumnChunk, { created_by }: FileMetaData, name: string): Chunk {
  const { meta_data: meta } = chunk;
  if (chunk.crypto_metadata || !meta) throw encrypted(name);
  if (chunk.file_path) {
    throw new LochanError('unsupported', `${name} only lists other Parquet files. Add one of those files.`);
  }
  // Writers put 0 for a page that is not there.
  const pages = [meta.dictionary_page_offset, meta.data_page_offset].filter((offset) => offset).map(Number);
  const start = Math.min(...pages);
  const encodings =
    meta.encoding_stats?.filter((page) => page.page_type !== 'DICTIONARY_PAGE').map((page) => page.encoding) ?? [];
  const isCoded = (encoding: string): boolean => encoding.endsWith('DICTIONARY');
  const { null_count, distinct_count } = meta.statistics ?? {};
  // Before 1.10, parquet-mr counted too few NULLs.
  const countsNulls =
    null_count !== undefined && null_count >= 0 && !/^parquet-mr(?! version (1\.\d\d|[2-9]))/.test(created_by ?? '');
  return {
    start,
    end: start + Number(meta.total_compressed_size),
    codec: meta.codec,
    decodedBytes: Number(meta.total_uncompressed_size),
    isDictionary: meta.encodings.some(isCoded) && encodings.every(isCoded),
    isDelta: meta.encodings.filter((encoding) => encoding !== 'RLE').join() === 'DELTA_BINARY_PACKED',
    nullCount: countsNulls ? Number(null_count) : undefined,
    distinctCount: distinct_count ? Number(distinct_count) : undefined,
  };
}

/** The older pair of bounds compares everything as signed, which is right only for signed numbers. */
function boundsOf(statistics: RawStatistics, { type, element }: ParquetLeaf, hasOrder: boolean): Chunk['bounds'] {
  const isSigned = !element.type?.endsWith('BYTE_ARRAY') && (type.kind !== 'integer' || type.signed);
  const { field_1: oldMax, field_2: oldMin, field_5: max, field_6: min } = statistics;
  if (min && max && (hasOrder || isSigned)) return [min, max];
  return oldMin && oldMax && isSigned ? [oldMin, oldMax] : undefined;
}
