import type { SchemaElement } from 'hyparquet';
import * as types from '../../core/types';
import type { Field, SqlType } from '../../core/types';

/** A field of a Parquet file that has values: how it is stored, and the type that DuckDB gives it. */
export interface ParquetLeaf extends Field {
  readonly element: SchemaElement;
  /** Its place among the chunks of a row group. */
  readonly chunk: number;
  /** For times and timestamps that are stored as one integer. */
  readonly unit?: 'MILLIS' | 'MICROS' | 'NANOS';
}

type Meaning = Pick<ParquetLeaf, 'type' | 'unit'>;

export const PHYSICAL_TYPES: Record<string, SqlType | undefined> = {
  BOOLEAN: types.BOOLEAN,
  INT32: types.INTEGER,
  INT64: types.BIGINT,
  INT96: types.TIMESTAMP,
  FLOAT: types.FLOAT,
  DOUBLE: types.DOUBLE,
  BYTE_ARRAY: types.BLOB,
  FIXED_LEN_BYTE_ARRAY: types.BLOB,
};

const CONVERTED_TYPES: Record<string, Meaning | undefined> = {
  UTF8: { type: types.VARCHAR },
  ENUM: { type: types.VARCHAR },
  JSON: { type: types.VARCHAR },
  DATE: { type: types.DATE },
  TIME_MILLIS: { type: types.TIME, unit: 'MILLIS' },
  TIME_MICROS: { type: types.TIME, unit: 'MICROS' },
  TIMESTAMP_MILLIS: { type: types.TIMESTAMP, unit: 'MILLIS' },
  TIMESTAMP_MICROS: { type: types.TIMESTAMP, unit: 'MICROS' },
  INT_8: { type: types.TINYINT },
  INT_16: { type: types.SMALLINT },
  UINT_8: { type: types.UTINYINT },
  UINT_16: { type: types.USMALLINT },
  UINT_32: { type: types.UINTEGER },
  UINT_64: { type: types.UBIGINT },
  INTERVAL: { type: types.INTERVAL },
};

function decimal(precision = 0, scale = 0): Meaning {
  return { type: precision > types.MAX_PRECISION ? types.DOUBLE : types.decimalType(precision, scale) };
}

/** A logical type comes before the older converted type. One that is unknown leaves the physical type. */
function meaningOf(element: SchemaElement): Meaning | undefined {
  const logical = element.logical_type;
  switch (logical?.type) {
    case 'STRING':
    case 'ENUM':
    case 'JSON':
      return { type: types.VARCHAR };
    case 'DATE':
      return { type: types.DATE };
    case 'UUID':
      return { type: types.UUID };
    case 'FLOAT16':
      return { type: types.FLOAT };
    case 'DECIMAL':
      return decimal(logical.precision, logical.scale);
    case 'INTEGER':
      return { type: types.integerType(logical.bitWidth as 8 | 16 | 32 | 64, logical.isSigned) };
    case 'TIME':
      return { type: types.TIME, unit: logical.unit };
    case 'TIMESTAMP':
      return { type: logical.isAdjustedToUTC ? types.TIMESTAMPTZ : types.TIMESTAMP, unit: logical.unit };
  }
  if (element.converted_type === 'DECIMAL') return decimal(element.precision, element.scale);
  return CONVERTED_TYPES[element.converted_type ?? ''];
}

export const scaleOf = ({ logical_type, scale }: SchemaElement): number =>
  (logical_type?.type === 'DECIMAL' ? logical_type.scale : scale) ?? 0;

export function leafOf(element: SchemaElement, name: string, chunk: number): ParquetLeaf {
  const physical = PHYSICAL_TYPES[element.type ?? ''];
  if (!physical) throw new Error(`the column "${name}" has no known type`);
  return { name, element, chunk, ...(meaningOf(element) ?? { type: physical }) };
}
