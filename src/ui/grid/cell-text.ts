import type { Data, Table } from 'apache-arrow';
import type { SqlType } from '../../client';
import { formatValue } from '../../core/format';
import { decodeText } from '../../core/utf8';
import { fromInteger, type Value } from '../../core/values';

/** Reads Arrow's buffers, since its own getters round timestamps and drop a decimal's scale. */
function valueIn({ values, valueOffsets, offset, stride }: Data, row: number, type: SqlType): Value {
  switch (type.kind) {
    case 'boolean':
      return ((values[(offset + row) >> 3] >> ((offset + row) & 7)) & 1) === 1;
    case 'float':
    case 'double':
      return values[row];
    case 'varchar':
    case 'uuid':
    case 'blob': {
      const bytes = values.subarray(valueOffsets[row], valueOffsets[row + 1]);
      return type.kind === 'blob' ? bytes : decodeText(bytes);
    }
    case 'interval': {
      const [months, days, low, high] = values.subarray(4 * row, 4 * row + 4);
      return { months, days, micros: ((BigInt(high) << 32n) | BigInt(low >>> 0)) / 1000n };
    }
    default: {
      if (stride === 1) return fromInteger(BigInt(values[row]), type);
      const words: Uint32Array = values.subarray(stride * row, stride * (row + 1));
      const unsigned = words.reduceRight((high, word) => (high << 32n) | BigInt(word), 0n);
      return fromInteger(BigInt.asIntN(32 * stride, unsigned), type);
    }
  }
}

/** A cell as SQL would cast it to text, or null for NULL. */
export function cellText(table: Table, row: number, column: number, type: SqlType): string | null {
  let batch = 0;
  while (row >= table.batches[batch].numRows) row -= table.batches[batch++].numRows;
  const data = table.batches[batch].data.children[column];
  if (!data.getValid(row)) return null;
  const value = valueIn(data, row, type);
  // A UUID already comes as text.
  if (typeof value === 'string') return value;
  return formatValue(value, type, table.schema.metadata.get('lochan.timeZone') ?? 'UTC');
}
