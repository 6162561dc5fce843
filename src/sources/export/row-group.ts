/** A leaf's part in writing Parquet. */
import { FixedSizeBinary, tableToIPC, type DataType } from 'apache-arrow';
import * as parquet from 'parquet-wasm';
import { toSchema, toTable } from '../../core/arrow-out';
import { LochanError } from '../../core/errors';
import { formatValue, UUID_BIAS } from '../../core/format';
import { BLOB, MAX_PRECISION, type Field, type SqlType } from '../../core/types';
import type { Interval } from '../../core/values';
import { valueAt, type Batch, type Vector } from '../../core/vector';
import { copyRows } from '../../core/slice';
import { inSlices, type Work } from '../../core/work';
import { countRows } from '../../segments/statistics';
import { startDecoder } from '../parquet/decode';
import type { WriteOptions } from './options';

/** The writer knows neither type, so they go to it as the bytes that Parquet has for them. */
const WIDTHS: Partial<Record<SqlType['kind'], number>> = { uuid: 16, interval: 12 };

function fixedType({ kind }: SqlType): DataType | undefined {
  const width = WIDTHS[kind];
  return width ? new FixedSizeBinary(width) : undefined;
}

const LARGEST_DECIMAL = 10n ** BigInt(MAX_PRECISION) - 1n;

/** Parquet's intervals are three unsigned 32-bit numbers: months, days and milliseconds. */
const fitsInterval = ({ months, days, micros }: Interval): boolean =>
  months >= 0 && days >= 0 && micros >= 0n && micros % 1000n === 0n && micros / 1000n < 2n ** 32n;

/** Refuses the values that Parquet would change. */
function toPhysical(vector: Vector, column: string): Vector {
  const { type, length, nulls } = vector;
  if (vector.layout === 'list') return { ...vector, child: toPhysical(vector.child, column) };
  if (vector.layout === 'struct')
    return { ...vector, children: vector.children.map((child) => toPhysical(child, column)) };
  const isHuge = type.kind === 'integer' && type.bits === 128;
  const width = WIDTHS[type.kind] ?? 0;
  if (!width && !isHuge) return vector;

  const bytes = new Uint8Array(width * length);
  const view = new DataView(bytes.buffer);
  for (let row = 0, at = 0; row < length; row++, at += width) {
    const value = valueAt(vector, row) as bigint | Interval | null;
    if (value === null) continue;
    if (typeof value === 'bigint' ? isHuge && (value < 0n ? -value : value) > LARGEST_DECIMAL : !fitsInterval(value)) {
      const limit = isHuge ? `over ${MAX_PRECISION} digits` : 'negative parts or microseconds in an interval';
      throw new LochanError(
        'conversion',
        `The column "${column}" has ${formatValue(value, type)}, and Parquet cannot hold ${limit}. ` +
          'Cast it to VARCHAR, or export Arrow.',
      );
    }
    if (typeof value !== 'bigint') {
      [value.months, value.days, Number(value.micros / 1000n)].forEach((n, i) => view.setUint32(at + 4 * i, n, true));
    } else if (!isHuge) {
      view.setBigUint64(at, (value + UUID_BIAS) >> 64n);
      view.setBigUint64(at + 8, value);
    }
  }
  return isHuge ? vector : { type: BLOB, length, nulls, layout: 'bytes', offsets: new Int32Array(), bytes };
}

const CODECS = {
  none: 'UNCOMPRESSED',
  snappy: 'SNAPPY',
  gzip: 'GZIP',
  zstd: 'ZSTD',
  brotli: 'BROTLI',
  lz4_raw: 'LZ4_RAW',
} as const;

interface RowGroupTask {
  readonly fields: readonly Field[];
  readonly batches: readonly Batch[];
  readonly options: WriteOptions;
}

/** The writer cannot be interrupted, so it is given about this many values at a time. */
const STEP_VALUES = 1 << 17;

/** Gives the files that `joinRowGroups` takes for one row group. */
export async function encodeRowGroup(
  task: RowGroupTask,
  { signal }: { readonly signal: AbortSignal },
): Promise<Uint8Array[]> {
  await startDecoder();
  return inSlices(encoding(task), signal);
}

function* encoding({ fields, batches, options }: RowGroupTask): Work<Uint8Array[]> {
  const step = Math.floor(STEP_VALUES / (countRows(batches) || 1)) || 1;
  const files: Uint8Array[] = [];
  for (let from = 0; from === 0 || from < fields.length; from += step) {
    const some = batches.map(({ rowCount, vectors }) => ({ rowCount, vectors: vectors.slice(from, from + step) }));
    files.push(writeFile({ fields: fields.slice(from, from + step), batches: some, options }));
    yield;
  }
  return files;
}

/** Gives a whole Parquet file of one row group, or of none. parquet-wasm's streaming writer hangs where it fails. */
function writeFile({ fields, batches, options }: RowGroupTask): Uint8Array {
  // A list's child may hold values that no row has, and the copy leaves them out.
  const physical = copyRows(batches, 0, Infinity).map(({ rowCount, vectors }) => ({
    rowCount,
    vectors: vectors.map((vector, i) => toPhysical(vector, fields[i].name)),
  }));
  const stream = tableToIPC(toTable(toSchema(fields, {}, fixedType), physical));
  const properties = new parquet.WriterPropertiesBuilder()
    .setCompression(parquet.Compression[CODECS[options.compression ?? 'snappy']])
    .setStatisticsEnabled(parquet.EnabledStatistics.Chunk)
    .setMaxRowGroupSize(2 ** 30)
    .build();
  try {
    return parquet.writeParquet(parquet.Table.fromIPCStream(stream), properties);
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError)
      throw new LochanError('out_of_memory', 'A row group is too large to write. Set a smaller rowGroupSize.');
    throw new LochanError('unsupported', `The result cannot be written as Parquet (${(error as Error).message}).`);
  }
}
