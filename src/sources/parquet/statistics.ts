import { isNested } from '../../core/nested';
import { BIGINT, BLOB, BOOLEAN, DOUBLE, FLOAT, INTEGER } from '../../core/types';
import { decodeText } from '../../core/utf8';
import { compareValues, type Value } from '../../core/values';
import { valueAt, vectorOf, type Vector } from '../../core/vector';
import { leavesOf, pathOf, shapeOf } from '../../core/levels/shape';
import { leafKey, type ColumnStatistics } from '../../segments/segment';
import type { ParquetLeaf } from './columns';
import type { Chunk } from './footer';
import { toLogical } from './logical';
import type { ParquetColumn } from './schema';

function physicalValue(bytes: Uint8Array, { element }: ParquetLeaf): Vector | undefined {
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

function boundOf(bytes: Uint8Array, column: ParquetLeaf): Value | undefined {
  // Text that was truncated is still a bound, unless the cut fell inside a character.
  if (column.type.kind === 'varchar' && decodeText(bytes).includes('\ufffd')) return undefined;
  const physical = physicalValue(bytes, column);
  return physical && valueAt(toLogical(physical, column), 0);
}

function boundsOf({ bounds }: Chunk, column: ParquetLeaf): Pick<ColumnStatistics, 'min' | 'max'> {
  if (!bounds || column.type.kind === 'interval') return {};
  const [min, max] = bounds.map((bytes) => boundOf(bytes, column));
  if (min === undefined || max === undefined || compareValues(min, max) > 0) return {};
  if (column.type.kind !== 'float' && column.type.kind !== 'double') return { min, max };
  // Writers leave NaN out of the bounds, and it is the greatest value. One that let it in may have lost the least.
  return Number.isNaN(min) || Number.isNaN(max) ? {} : { min, max: NaN };
}

const ofLeaf = (chunk: Chunk, leaf: ParquetLeaf): ColumnStatistics => ({
  ...boundsOf(chunk, leaf),
  distinctCount: chunk.distinctCount,
  byteCount: chunk.end - chunk.start,
});

/** What the footer says of a column in the row group that has these chunks, as far as pruning by it is sound. */
export function statisticsOf(chunks: readonly Chunk[], { type, leaves }: ParquetColumn): ColumnStatistics {
  const parts = leaves.map((leaf) => ofLeaf(chunks[leaf.chunk], leaf));
  const [{ element, chunk }] = leaves;
  if (!isNested(type))
    return { ...parts[0], nullCount: element.repetition_type === 'REQUIRED' ? 0 : chunks[chunk].nullCount };
  return {
    nullCount: type.required ? 0 : undefined,
    byteCount: parts.reduce((total, { byteCount }) => total + byteCount, 0),
    leaves: Object.fromEntries(leavesOf(shapeOf(type)).map((node, i) => [leafKey(pathOf(node)), parts[i]])),
  };
}
