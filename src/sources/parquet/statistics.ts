import { BIGINT, BLOB, BOOLEAN, DOUBLE, FLOAT, INTEGER } from '../../core/types';
import { decodeText } from '../../core/utf8';
import { compareValues, type Value } from '../../core/values';
import { valueAt, vectorOf, type Vector } from '../../core/vector';
import type { ColumnStatistics } from '../../segments/segment';
import type { ParquetColumn } from './columns';
import type { Chunk } from './footer';
import { toLogical } from './logical';

function physicalValue(bytes: Uint8Array, { element }: ParquetColumn): Vector | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  switch (`${element.type} ${bytes.length}`) {
    case 'BOOLEAN 1':
      return vectorOf(BOOLEAN, [bytes[0] !== 0]);
    case 'INT32 4':
      return vectorOf(INTEGER, [view.getInt32(0, true)]);
    case 'INT64 8':
      return vectorOf(BIGINT, [view.getBigInt64(0, true)]);
    case 'FLOAT 4':
      return vectorOf(FLOAT, [view.getFloat32(0, true)]);
    case 'DOUBLE 8':
      return vectorOf(DOUBLE, [view.getFloat64(0, true)]);
    case `BYTE_ARRAY ${bytes.length}`:
    case `FIXED_LEN_BYTE_ARRAY ${element.type_length}`:
      return vectorOf(BLOB, [bytes]);
    default:
      // INT96 has no order, and anything else here was cut short.
      return undefined;
  }
}

function boundOf(bytes: Uint8Array, column: ParquetColumn): Value | undefined {
  // Text that was truncated is still a bound, unless the cut fell inside a character.
  if (column.type.kind === 'varchar' && decodeText(bytes).includes('\ufffd')) return undefined;
  const physical = physicalValue(bytes, column);
  return physical && valueAt(toLogical(physical, column), 0);
}

function boundsOf({ bounds }: Chunk, column: ParquetColumn): Pick<ColumnStatistics, 'min' | 'max'> {
  if (!bounds || column.type.kind === 'interval') return {};
  const [min, max] = bounds.map((bytes) => boundOf(bytes, column));
  if (min === undefined || max === undefined || compareValues(min, max) > 0) return {};
  if (column.type.kind !== 'float' && column.type.kind !== 'double') return { min, max };
  // Writers leave NaN out of the bounds, and it is the greatest value. One that let it in may have lost the least.
  return Number.isNaN(min) || Number.isNaN(max) ? {} : { min, max: NaN };
}

/** What the footer says of a chunk, as far as pruning by it is sound. */
export function statisticsOf(chunk: Chunk, column: ParquetColumn): ColumnStatistics {
  return {
    ...boundsOf(chunk, column),
    nullCount: column.element.repetition_type === 'REQUIRED' ? 0 : chunk.nullCount,
    distinctCount: chunk.distinctCount,
    byteCount: chunk.end - chunk.start,
  };
}
